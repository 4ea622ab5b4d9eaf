"""`catan-diplo train` from start to finish."""

import gzip
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.diplomacy_v0 import ACTIONS
from catan_diplo_train import checkpoint
from catan_diplo_train.checkpoint import Checkpoint
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.inference.agent import PolicyAgent
from catan_diplo_train.ppo.recorded import Recordings
from catan_diplo_train.runs import run_dir
from catan_diplo_train.runs.config import settings_for
from catan_diplo_train.runs.learner import Clock
from catan_diplo_train.runs.objects import Cast
from catan_diplo_train.sb3 import Sb3Learner
from support.learners import CPU, SMALL, TINY
from support.playing import run_python

SHORT = f"{TINY} --option points_to_win=3 --option turn_limit=60"
OPENING = {"FRANCE": ["A PAR - BUR", "A MAR S A PAR - BUR", "F BRE - MAO"]}


def clock_of(folder):
    return Checkpoint.read(Path(folder, run_dir.CHECKPOINT_FILE), catan_v0.RULES).header.clock


@pytest.mark.slow
def test_train_leaves_logs_and_a_policy_that_is_an_agent(command):
    printed = command(f"train catan --steps 12000 {SHORT} --out", "[bold] run")
    assert "[bold] run/policy.safetensors" in printed
    assert all(f"Against 3 {name}: wins" in printed for name in ("random", "greedy", "planner"))
    assert set(EventAccumulator("[bold] run").Reload().Tags()["scalars"]) >= {
        *(f"win_rate/{name}" for name in ("planner", "greedy", "random", "mixed", "self", "past")),
        *("imitation/loss", "policy/loss", "value/loss", "run/steps_per_second"),
        *("games/trades", "evaluation/planner"),
    }
    assert json.loads(Path("[bold] run/settings.json").read_text())["width"] == 16
    line = "arena catan --games 40 --option points_to_win=3 --option turn_limit=30 --json --threads"
    alone, shared = (command(line, n, "[bold] run/policy.safetensors", "greedy") for n in "12")
    assert alone == shared

    before = Path("[bold] run/policy.safetensors").read_bytes()
    with pytest.raises(SystemExit, match=r"never overwritten.*--resume"):
        command(f"train catan --steps 1 {SHORT} --out", "[bold] run")
    assert Path("[bold] run/policy.safetensors").read_bytes() == before


@pytest.mark.slow
def test_a_finished_run_can_be_made_longer_and_does_not_imitate_again(command):
    Path("a.toml").write_text("imitation = 0.5\nsteps = 1000\n[options]\nautopilot = 'planner'")
    command(f"train catan --config a.toml {SHORT}")
    (folder,) = Path("runs").iterdir()
    steps = clock_of(folder).steps
    with pytest.raises(SystemExit, match="points_to_win=3, not 5"):
        command("train catan --resume --option points_to_win=5")
    assert f"after {steps:,} decisions" in command("train catan --resume --evaluation-games 0")
    assert "planner" in json.loads((folder / run_dir.EVALUATION_FILE).read_text())
    command("train catan --resume --steps 4000 --evaluation-games 0")
    assert not (folder / run_dir.EVALUATION_FILE).exists()
    logs = EventAccumulator(str(folder)).Reload()
    assert max(each.step for each in logs.Scalars("imitation/loss")) < steps
    assert logs.Scalars("policy/loss")[-1].step == clock_of(folder).steps >= 4000


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_run_goes_on_after_ctrl_c_or_a_kill(command, tmp_path, stop):
    line = f"train catan --steps 20000 --checkpoint-seconds 0.01 {SHORT} --out {tmp_path}"
    program = [sys.executable, "-u", "-m", "catan_diplo_train", *line.split()]
    with subprocess.Popen(program, stdout=subprocess.PIPE, text=True) as process:
        assert any("%: " in printed for printed in process.stdout)
        with pytest.raises(SystemExit, match="Another process is training"):
            command(f"{line} --resume")
        process.send_signal(stop)
        assert ("add --resume" in process.stdout.read()) == (stop != signal.SIGKILL)
    assert process.returncode == (-stop if stop == signal.SIGKILL else 130)
    stopped = clock_of(tmp_path).steps
    assert 1500 < stopped < 20_000
    checkpoint.load(tmp_path / run_dir.POLICY_FILE, catan_v0.RULES)

    command(f"{line} --resume --steps {stopped + 300}".replace("--steps 20000", ""))
    assert stopped + 300 <= clock_of(tmp_path).steps < stopped + 500
    logged = EventAccumulator(str(tmp_path)).Reload().Scalars("run/steps_per_second")
    assert [each.step for each in logged] == sorted({each.step for each in logged})


@pytest.mark.slow
def test_runs_begun_in_the_same_second_get_a_folder_each(command, monkeypatch):
    monkeypatch.setattr(run_dir, "dated", lambda folder, name: folder / name)
    for _ in range(2):
        command(f"train catan --steps 1 {SHORT} --yardsticks random greedy")
    assert sorted(path.name for path in Path("runs").iterdir()) == ["catan", "catan-2"]


@pytest.mark.slow
def test_sb3_trains_resumes_and_plays_in_the_arena(command):
    assert "Against 3 random: wins" in command(
        f"train catan --algo sb3 --steps 1280 {SHORT} --out a"
    )
    assert "after 2,560 decisions" in command("train catan --resume --steps 2560 --out a")
    assert {"train/value_loss", "games/result"} <= set(
        EventAccumulator("a").Reload().Tags()["scalars"]
    )
    assert "4 games" in command("arena catan a/policy.safetensors greedy --games 4")


def test_sb3s_divergence_is_called_by_its_name(command):
    with pytest.raises(SystemExit, match="diverged"):
        command(f"train catan --algo sb3 --steps 999 --value-weight 1e300 {SHORT}")


def test_the_file_of_an_sb3_run_plays_as_maskable_ppo_does(tmp_path):
    settings = settings_for(catan_v0.RULES, SMALL, {"algo": "sb3", "steps": 1024})
    learner, path = (
        Sb3Learner(catan_v0.RULES, settings, Hardware(CPU), 0, Cast(catan_v0.RULES)),
        tmp_path / "p.safetensors",
    )
    list(learner.run(Clock()))
    checkpoint.save(learner, Clock(), catan_v0.RULES, path, whole_run=False)
    batch = catan_v0.batch(32, seed=0)
    step = batch.reset()
    for _ in range(40):
        seen = {"observation": step.observation, "action_mask": step.action_mask}
        actions, _ = learner._model.predict(seen, action_masks=step.action_mask, deterministic=True)
        assert (batch.expert_actions(path) == actions).all()
        step = batch.step(actions)


@pytest.mark.slow
def test_it_imitates_recorded_games(command):
    Path("games").mkdir()
    text = json.dumps(diplomacy_v0.saved_game([OPENING]))
    Path("games/one.JSON").write_text(text, encoding="utf-16")
    Path("games/more.jsonl").write_text(f"{text}\r\n\r\n{text}", encoding="utf-8-sig")
    Path("games/list.json.gz").write_bytes(gzip.compress(f"[{text},\n{text}]".encode()))
    records = {"records": ["games", "games/one.JSON"]}
    recordings = Recordings(diplomacy_v0.RULES, settings_for(diplomacy_v0.RULES, records), 0)
    assert len(recordings._places) == 6
    line = f"train diplomacy --records games {TINY}".replace("-games 8", "-games 0")
    command(f"{line} --imitation 1 --steps 12000 --out a")
    agent = PolicyAgent(checkpoint.load("a/policy.safetensors", diplomacy_v0.RULES))
    game, played = diplomacy_v0.game(last_year=1910), set()
    while game.phase == "S1901M":
        mask = game.action_mask()
        action = 0 if mask[0] else agent(game.observe(game.seat)[None], mask[None])[0]
        played.add(ACTIONS[action])
        game.apply(action)
    assert played == {
        "pass",
        "hold",
        "move to BUR",
        "move to MAO",
        "support the unit in PAR",
        "... to BUR",
    }

    Path("games/more.jsonl").write_text(f"{text}\n{text[:-9]}\n")
    with pytest.raises(SystemExit, match=r"more\.jsonl, line 2, is cut off"):
        command(f"{line} --out b")
    assert not Path("b").exists()


BESIDE_ANOTHER = """
import os, sys, torch
from catan_diplo_train import cli, run

loop = run._training_loop

def loop_and_tell(learner, *arguments):
    first = learner.collector.env_groups[0].observations.clone()
    finished = loop(learner, *arguments)
    told = [first, learner.policy.state_dict(), learner.critic.state_dict()]
    torch.save(told, f"{os.environ['RANK']}.pt")
    return finished

run._training_loop = loop_and_tell
cli.main()
"""


@pytest.mark.slow
def test_two_processes_train_one_policy_on_different_games(tmp_path):
    (tmp_path / "script.py").write_text(BESIDE_ANOTHER)
    (_, loopback), *_ = socket.if_nameindex()
    environment = os.environ | {"GLOO_SOCKET_IFNAME": loopback, "OMP_NUM_THREADS": "1"}
    torchrun = "-m torch.distributed.run --nproc-per-node 2 --rdzv-backend c10d "
    torchrun += "--rdzv-endpoint 127.0.0.1:0 --local-addr 127.0.0.1 script.py train catan --out a"
    for flags, steps in ((SHORT, 2000), ("--resume", 3000)):
        line = f"{torchrun} --device cpu --steps {steps} {flags}"
        printed = run_python(*line.split(), cwd=tmp_path, env=environment, timeout=300)
        assert printed.count("in 2 processes") == printed.count("Against 3 random") == 1
        assert steps <= clock_of(tmp_path / "a").steps < steps + 2 * 16 * 8
        told = (torch.load(tmp_path / f"{rank}.pt", weights_only=True) for rank in "01")
        (games, *learned), (other_games, *same) = told
        assert not torch.equal(games, other_games)
        torch.testing.assert_close(learned, same, rtol=0, atol=0)
