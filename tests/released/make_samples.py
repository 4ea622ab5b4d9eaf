"""Add a sample of each file that we write, for any version that has none: `python make_samples.py`.

A sample is never written again. Every later release has to open it as it is.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from catan_diplo_baselines import arena
from catan_diplo_env import diplomacy_v0, realm_v0
from catan_diplo_env.games import MODULES
from catan_diplo_env.viewer import read_replays

HERE = Path(__file__).parent
MATCHES = {
    "catan": (["planner+tft+embargo(at_vp=4)", "planner+block"], {"points_to_win": 7}),
    "diplomacy": (["caeneus+stance", "dumbbot"], {"last_year": 1904}),
    "skirmish": (["obedient+dett", "obedient"], {"team_size": 6}),
    "realm": (["steward", "random"], {"lands": 3, "territories": 20, "turns": 14}),
}
TINY = "--steps 256 --games 4 --rollout 16 --minibatch 64 --width 2 --depth 1 --evaluation-games 0"


def record(game, path):
    agents, options = MATCHES[game]
    arena.play(game, agents, 1, 1, options, record=path)


def midway(replay_path):
    """Return the position halfway through a recorded game."""
    games = list(next(read_replays(replay_path)).games())
    return games[len(games) // 2].position()


def train(folder):
    with tempfile.TemporaryDirectory() as scratch:
        command = ["-m", "catan_diplo_train", "train", "skirmish", "--out", f"{scratch}/run"]
        subprocess.run([sys.executable, *command, *TINY.split()], check=True)
        shutil.copytree(
            f"{scratch}/run", folder, ignore=shutil.ignore_patterns("events.*", "*lock")
        )


def write_json(path, data):
    path.write_text(json.dumps(data) + "\n", encoding="utf-8")


if __name__ == "__main__":
    for game, title in MODULES.items():
        if not (replay := HERE / f"{title}.replay").exists():
            record(game, replay)
            write_json(HERE / f"{title}.position.json", midway(replay))
    if not (saved := HERE / "diplomacy.saved.json").exists():
        phases = [
            {"FRANCE": ["A PAR - BUR"], "GERMANY": ["A MUN - RUH"]},
            {"GERMANY": ["A RUH - BEL"]},
        ]
        write_json(saved, diplomacy_v0.saved_game(phases))
    if not (HERE / "scenario").exists():
        realm_v0.write_scenario(HERE / "scenario", lands=3, territories=20)
        shutil.copy(realm_v0.USUAL_MINDS, HERE / "scenario")
    if not (HERE / "run").exists():
        train(HERE / "run")
