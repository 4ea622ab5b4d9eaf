"""A write that fails halfway gets a message, and loses nothing that was saved."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from catan_diplo_baselines import arena
from catan_diplo_train.runs.logs import RunLogger
from support.learners import TINY

resource = pytest.importorskip("resource")

RUN = f"train catan --out run {TINY} --option turn_limit=4 --yardsticks random"


@contextmanager
def room_for(size):
    """The system itself then refuses to write a file past that size."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def files_in(folder):
    kept = (path for path in Path(folder).iterdir() if not path.name.startswith(("events", ".")))
    return {path.name: path.read_bytes() for path in kept}


@pytest.mark.slow
def test_a_run_keeps_its_files_whichever_write_fails(command, monkeypatch):
    command(f"{RUN} --steps 1")
    before = files_in("run")
    with pytest.raises(SystemExit, match="safetensors: File too large"), room_for(99999):
        command(f"{RUN} --resume --steps 500")
    assert files_in("run") == before

    for owner, name, steps, message in [
        (RunLogger, "log", 500, r"run/events\.out.*: File too large"),
        (arena, "play", 1, r"evaluation\.replay.*: No room"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, room_for(100)(getattr(owner, name)))
            with pytest.raises(SystemExit, match=message):
                command(f"{RUN} --resume --steps {steps}")
        after = files_in("run")
        assert after.keys() == before.keys()
        assert all(after[name] == before[name] for name in after if name.startswith("evaluation"))
    assert "Against 3 random" in command(f"{RUN} --resume --steps 500")


def test_a_page_and_a_replay_stay_as_they_were(command):
    record = "arena catan greedy random --games 2 --option turn_limit=4 --record a"
    command(record)
    command("replay a")
    before = files_in(".")
    for line, message in [(record, "a: No room"), ("replay a", r"a\.html: File too large")]:
        with pytest.raises(SystemExit, match=message), room_for(len(before["a"]) + 100):
            command(line)
        assert files_in(".") == before


@pytest.mark.slow
def test_earlier_results_stay_and_new_ones_are_all_there_or_not_at_all(command):
    match = "arena catan greedy random --games 8 --option turn_limit=4 --csv a.csv --plot a.svg"
    command(match)
    before = files_in(".")
    with pytest.raises(SystemExit, match=r"a\.csv: File too.*a\.svg: File too"), room_for(300):
        command(f"{match} --seed 1")
    assert files_in(".") == before
    with pytest.raises(SystemExit, match="File too large"), room_for(20_000):
        command("study dett --games 2 --out study")
    assert not files_in("study")


def test_a_file_is_written_through_its_link(command):
    Path("link.csv").symlink_to("real.csv")
    command("arena catan greedy random --games 2 --option turn_limit=4 --csv link.csv")
    assert Path("link.csv").is_symlink()
    assert Path("real.csv").read_text().startswith("match,")
