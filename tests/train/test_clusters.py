"""Training under a scheduler: requeues, memory limits, and file systems without locks."""

import errno
import os
import signal
from contextlib import ExitStack
from pathlib import Path

import pytest
import torch

from catan_diplo_env import skirmish_v0
from catan_diplo_train.checkpoint import Checkpoint
from catan_diplo_train.runs import locks, memory, run_dir
from catan_diplo_train.runs.config import settings_for
from catan_diplo_train.runs.logs import RunLogger
from support.learners import TINY

fcntl = pytest.importorskip("fcntl")

SKIRMISH = skirmish_v0.RULES
JOB = f"train skirmish --resume --out job/7 --steps 1000 {TINY}".replace("-games 8", "-games 0")
UNLIMITED = "9223372036854771712"  # as version 1 of cgroups writes it


def steps_done():
    return Checkpoint.read(Path("job/7", run_dir.CHECKPOINT_FILE), SKIRMISH).header.clock.steps


def stopped_by(stop, command, monkeypatch):
    """Run the job, signal it once it has learned something, and return its exit status."""

    def log(logger, values, steps, done):
        if steps > before:
            signal.raise_signal(stop)

    before = steps_done() if Path("job/7").exists() else 0
    with monkeypatch.context() as patch:
        patch.setattr(RunLogger, "log", log)
        with pytest.raises(SystemExit) as failure:
            command(JOB)
    return failure.value.code


def test_one_command_starts_a_run_goes_on_with_it_and_leaves_it_finished(command, monkeypatch):
    assert stopped_by(signal.SIGTERM, command, monkeypatch) == 130
    first = steps_done()
    assert stopped_by(signal.SIGTERM, command, monkeypatch) == 130
    assert 0 < first < steps_done() < 1000
    command(JOB)
    assert (last := steps_done()) >= 1000
    command(JOB)
    assert steps_done() == last


@pytest.mark.parametrize("left", [(), (".lock", "checkpoint.safetensors.partial")])
def test_a_job_that_was_killed_before_its_first_checkpoint_starts_again(command, left):
    Path("job/7").mkdir(parents=True)
    for name in left:
        Path("job/7", name).write_text("half")
    command(JOB)
    assert steps_done() >= 1000


@pytest.mark.parametrize(
    ("name", "out", "message"),
    [
        ("notes.txt", "a", "a new run needs an empty folder"),
        ("policy.safetensors", "a", "a policy but no checkpoint.safetensors.*--init"),
        ("policy.safetensors", "a/policy.safetensors", "it is a file. Name the run's folder"),
    ],
)
def test_resuming_never_starts_a_run_over_other_files(command, name, out, message):
    Path("a").mkdir()
    Path("a", name).write_text("mine")
    with pytest.raises(SystemExit, match=f"no run to resume in {out}: .*{message}"):
        command(f"train skirmish --resume --out {out}")
    assert [(path.name, path.read_text()) for path in Path("a").iterdir()] == [(name, "mine")]


def test_ctrl_c_saves_on_a_torch_without_distributed(command, monkeypatch):
    monkeypatch.setattr(torch.distributed, "is_available", lambda: False)
    monkeypatch.delattr(torch.distributed, "is_initialized")
    assert stopped_by(signal.SIGINT, command, monkeypatch) == 130
    assert steps_done() > 0
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(SystemExit, match=r"has no torch\.distributed"):
        command(JOB)


@pytest.mark.parametrize(
    ("size", "message"), [("2", "RANK is not set: start with torchrun"), ("", "WORLD_SIZE must")]
)
def test_a_launch_without_torchrun_is_named(command, monkeypatch, size, message):
    monkeypatch.setenv("WORLD_SIZE", size)
    monkeypatch.delenv("RANK", raising=False)
    with pytest.raises(SystemExit, match=message):
        command(JOB)


@pytest.fixture
def cgroups(monkeypatch, tmp_path):
    """Puts this process into made-up cgroups, with some files of limits."""
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)

    def enter(own, limits):
        for name, text in {"own": own, **limits}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return enter


def require_about_270_mb():
    memory.require_memory(SKIRMISH, settings_for(SKIRMISH, {"width": 2200, "games": 16}))


@pytest.mark.parametrize(
    ("own", "limits"),
    [
        ("0::/job/step", {"job/step/memory.max": 10**8, "job/memory.max": 10**10}),
        ("0::/job/step", {"job/step/memory.max": "max", "job/memory.max": 10**8}),
        ("0::/", {"memory.max": 10**8}),
        ("4:memory:/docker/unseen\n0::/", {"memory/memory.limit_in_bytes": 10**8}),
        (
            "5:cpu,cpuacct:/other\n4:memory:/slurm/job/step",
            {
                "memory/slurm/job/step/memory.limit_in_bytes": UNLIMITED,
                "memory/slurm/job/memory.limit_in_bytes": 10**8,
            },
        ),
    ],
)
def test_a_run_has_to_fit_the_least_limit_of_its_cgroups(cgroups, own, limits):
    require_about_270_mb()
    cgroups(own, limits)
    with pytest.raises(
        MemoryError, match=r"at least 0\.\d+ GB, and this job's cgroup allows 0\.1:"
    ):
        require_about_270_mb()


def test_a_jobs_processes_share_its_limit_and_other_jobs_do_not_count(cgroups, monkeypatch):
    cgroups("0::/job", {"job/memory.max": 10**9, "other/memory.max": 1, "memory.max": "max"})
    require_about_270_mb()
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "8")
    with pytest.raises(MemoryError, match="cgroup allows 1:"):
        require_about_270_mb()


@pytest.fixture(params=[errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP], ids=errno.errorcode.get)
def _no_flock(request, monkeypatch):
    def refuse(*_):
        raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr(fcntl, "flock", refuse)
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    monkeypatch.delenv("SLURM_RESTART_COUNT", raising=False)


def leave_a_stale_lock(folder):
    folder.mkdir(parents=True)
    with locks.lock(folder):
        content = (folder / locks.HOLDER_FILE).read_bytes()
    assert not any(folder.iterdir())
    (folder / locks.HOLDER_FILE).write_bytes(content)


@pytest.mark.usefixtures("_no_flock")
def test_without_flock_a_second_writer_is_still_refused(tmp_path):
    with ExitStack() as claims:
        run_dir.claim(tmp_path, claims)
        for _ in range(2):
            with pytest.raises(FileExistsError, match=f"process {os.getpid()} on .*SLURM job 7"):
                run_dir.claim(tmp_path, claims)


@pytest.mark.slow
@pytest.mark.usefixtures("_no_flock")
def test_a_stale_lock_is_named_and_only_its_own_requeued_job_takes_it(command, monkeypatch):
    leave_a_stale_lock(Path("job/7"))
    monkeypatch.setenv("SLURM_RESTART_COUNT", "1")
    monkeypatch.setenv("SLURM_JOB_ID", "8")
    with pytest.raises(SystemExit, match=r"no flock.*delete the stale lock job/7/\.lock-holder$"):
        command(JOB)
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    command(JOB)
    assert steps_done() >= 1000
    assert not Path("job/7", locks.HOLDER_FILE).exists()
