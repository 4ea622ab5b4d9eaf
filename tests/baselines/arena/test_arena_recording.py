"""A contest records each distinct game once, as it goes, and loses no result to a failed write."""

import errno
import io
import json
import os
import runpy
import sys
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_baselines.arena.running import dispatch
from catan_diplo_env.interfaces import replay
from catan_diplo_env.interfaces.replay import ReplayFile, read_replays
from catan_diplo_env.io import locking
from catan_diplo_env.io.writing import append_whole
from support.playing import all_by_sight

SHORT = {"turn_limit": 2}
ONE_YEAR = {"last_year": 1901, "press": False}


class RarelyOff:
    """Takes its first legal action, or for one seed in `period` its last."""

    takes_seeds = True

    def __init__(self, period):
        self.period = period

    def __call__(self, observations, masks, seeds):
        last = masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)
        return np.where(seeds % self.period == 0, last, masks.argmax(axis=1))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.replay"


def deals_in(path):
    return [each.slot for each in read_replays(path)]


def fail_after(monkeypatch, games):
    """Let the disk be full after so many games."""
    left = iter(range(games))

    def append(path, content):
        if content and next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        append_whole(path, content)

    monkeypatch.setattr(replay, "append_whole", append)


def write_at_most(monkeypatch, size, after_each=lambda: None):
    """Let the system take only so many bytes in one write, as Linux does at 2 GiB."""

    class Short(io.FileIO):
        def write(self, content):
            written = super().write(content[:size])
            after_each()
            return written

    real = Path.open

    def open_short(path, mode, **more):
        return Short(path, mode) if mode == "ab" else real(path, mode, **more)

    monkeypatch.setattr(Path, "open", open_short)


@pytest.mark.parametrize(
    ("agents", "limit", "deals"),
    [
        (["greedy"] * 4, None, [0, 1, 2, 3]),
        (["greedy"] * 4, 3, [0, 1, 2]),
        (["greedy", "random"] * 2, 3, [0, 0, 1]),
        (["greedy", "random"], 5, [0, 0, 0, 0, 1]),
    ],
)
def test_a_deal_is_recorded_once_for_each_way_of_seating_the_agents(agents, limit, deals, path):
    arena.play("catan", agents, 16, options=SHORT, record=path, record_games=limit)
    assert deals_in(path) == deals


def test_a_game_that_comes_again_on_another_deal_or_in_another_match_is_recorded_once(path):
    agents = all_by_sight, all_by_sight, lambda _, masks: masks.argmax(axis=1)
    comparison = arena.compare("diplomacy", *agents, 40, options=SHORT, record=path)
    assert deals_in(path) == [0] * 7
    assert comparison.distinct_games == 7


@pytest.mark.parametrize("threads", [0, 2])
@pytest.mark.parametrize("limit", [10, 1000])
def test_a_limit_keeps_each_matchs_first_distinct_games_however_late_they_come(
    limit, threads, path
):
    def compare(**recording):
        agents = RarelyOff(100), RarelyOff(101), all_by_sight
        with ThreadPoolExecutor(2) as pool:
            executor = pool if threads else None
            return arena.compare(
                "diplomacy", *agents, 70, 0, ONE_YEAR, executor=executor, **recording
            )

    whole = compare(record=path.with_name("whole"))
    assert compare(record=path, record_games=limit) == whole
    games, firsts = list(read_replays(path.with_name("whole"))), whole.first.distinct_games
    assert all(
        len(set(match.records.keys[:10])) < 10 < match.distinct_games for match in whole.matches
    )
    assert list(read_replays(path)) == games[:firsts][:limit] + games[firsts:][:limit]


def test_a_callable_that_cannot_repeat_itself_keeps_its_results_and_gets_no_false_game(path):
    def play(**recording):
        chance, rarely_off = np.random.default_rng(0), RarelyOff(100)

        def agent(observations, masks):
            return rarely_off(observations, masks, chance.integers(100, size=len(masks)))

        return arena.play("diplomacy", [agent, all_by_sight], 70, 0, ONE_YEAR, **recording)

    assert play(record=path, record_games=12) == play(record=path.with_name("whole"))
    whole = list(read_replays(path.with_name("whole")))
    assert len(kept := list(read_replays(path))) >= 7
    assert all(game in whole[:12] for game in kept)


def test_a_limit_that_the_first_games_meet_records_no_others_and_plays_none_again(
    path, monkeypatch
):
    chunks, real = [], dispatch.play_games

    def play_games(*chunk):
        chunks.append(played := real(*chunk))
        return played

    monkeypatch.setattr(dispatch, "play_games", play_games)
    arena.play("catan", ["greedy", "random"], 200, options=SHORT, record=path, record_games=4)
    assert sum(len(played.records) for played in chunks) == 200
    assert sorted(number for played in chunks for number in played.replays) == [0, 1, 2, 3]


def test_games_are_in_the_file_before_the_next_are_played(path):
    seen = []

    def progress(games):
        seen.append((games, len(deals_in(path))))

    arena.ladder("catan", ["greedy", "random"], 16, 0, SHORT, 1, progress, record=path)
    assert len(seen) > 2
    assert all(kept == sum(n for n, _ in seen[: at + 1]) for at, (_, kept) in enumerate(seen))


def test_an_interruption_keeps_the_games_that_wait_for_earlier_ones(path):
    class OnlyTheSecond(Executor):
        def submit(self, function, job, start, stop):
            future = Future()
            if start == 1:
                future.set_result(function(job, start, stop))
            return future

    def interrupt(games):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        arena.play("catan", ["greedy", "random"], 8, 0, SHORT, 2, interrupt, OnlyTheSecond(), path)
    (kept,) = read_replays(path)
    assert kept.players[1].spec == "greedy"


@pytest.mark.parametrize(
    "contest",
    [
        lambda **more: arena.play("catan", ["greedy", "random"], **more),
        lambda **more: arena.compare("catan", "greedy", "random", "random", **more),
        lambda **more: arena.ladder("catan", ["greedy", "random"], **more),
    ],
    ids=["match", "comparison", "ladder"],
)
def test_a_failed_write_keeps_the_earlier_games_and_the_results(contest, path, monkeypatch):
    fail_after(monkeypatch, 3)
    with pytest.raises(arena.RecordingError, match=r"No room.*games\.replay") as caught:
        contest(games=8, options=SHORT, record=path)
    assert caught.value.report == contest(games=8, options=SHORT)
    assert len(deals_in(path)) == 3


def test_the_command_gives_out_its_results_and_then_fails(command, capsys, monkeypatch):
    fail_after(monkeypatch, 1)
    with pytest.raises(SystemExit, match=r"Cannot write .*full: No room"):
        command("arena catan greedy random --games 4 --record full --csv a.csv --json")
    assert json.loads(capsys.readouterr().out)["games"] == 4
    assert len(Path("a.csv").read_text().splitlines()) == 1 + 4


def test_a_write_that_the_system_takes_in_parts_is_whole_and_unmixed(path, monkeypatch):
    write_at_most(monkeypatch, 100)
    contents = [bytes([number]) * 5000 for number in range(8)] * 5
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(append_whole, [path] * len(contents), contents))
    written = path.read_bytes()
    assert sorted(written[at : at + 5000] for at in range(0, len(written), 5000)) == sorted(
        contents
    )


def test_ctrl_c_in_a_write_leaves_the_file_as_it_was(path, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    path.write_bytes(b"before")
    write_at_most(monkeypatch, 2, interrupt)
    with pytest.raises(KeyboardInterrupt):
        append_whole(path, b"after")
    assert path.read_bytes() == b"before"


def test_a_game_that_another_is_adding_is_waited_for_and_not_taken_for_damage(path):
    arena.play("catan", ["greedy", "random"], 1, options=SHORT, record=path)
    game = path.read_bytes()
    with ThreadPoolExecutor(1) as thread:
        with locking.appending_to(path) as file:
            file.write(game[:50])
            opened = thread.submit(ReplayFile, path)
            wait([opened], timeout=0.05)
            file.write(game[50:])
        opened.result().add(game)
    assert len(deals_in(path)) == 3


def test_a_file_system_without_locks_is_still_written_to(path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    append_whole(path, b"game")
    assert path.read_bytes() == b"game"


def test_on_windows_a_writer_waits_for_the_lock_and_then_finds_the_new_end(path, monkeypatch):
    calls = []

    def lock(descriptor, mode, size):
        calls.append((mode, os.lseek(descriptor, 0, os.SEEK_CUR), size))
        if len(calls) == 1:  # another process has the lock, and adds its game
            path.write_bytes(b"theirs")
            raise PermissionError

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        mock = SimpleNamespace(locking=lock, LK_NBLCK="lock", LK_UNLCK="unlock")
        patch.setitem(sys.modules, "msvcrt", mock)
        windows = runpy.run_path(locking.__file__)
    with windows["appending_to"](path) as file:
        assert file.tell() == len(b"theirs")
    assert calls == [(mode, windows["LOCKED_BYTE"], 1) for mode in ("lock", "lock", "unlock")]
