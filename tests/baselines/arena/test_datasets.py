"""Data sets hold what the agents saw and did."""

import errno
import json
import tracemalloc

import numpy as np
import pytest

from catan_diplo_baselines import arena, datasets
from catan_diplo_baselines.datasets import folder
from catan_diplo_env import catan_v0
from catan_diplo_env.viewer import read_replays
from support.rememberers import Counter, nth_legal

ARRAYS = (*folder.BY_DECISION, *folder.BY_EPISODE)
TABLE = ["planner", {"planner+proud": 1, "planner+avenger": 1}]
MATCHES = [
    ("catan", TABLE, {"turn_limit": 60}),
    ("catan", [Counter(), "greedy"], {"points_to_win": 4, "history": 6}),
    ("diplomacy", ["caeneus+stance", "dumbbot"], {"last_year": 1902}),
    ("skirmish", ["obedient+dett", "obedient"], {"turn_limit": 12}),
    ("realm", ["steward", "random"], {"turns": 4}),
]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "agents", "options"), MATCHES, ids=[each[0] for each in MATCHES])
def test_it_has_the_arenas_games_decision_by_decision_as_has_that_of_their_replays(
    game, agents, options, tmp_path
):
    file, history = tmp_path / "a.replay", options.get("history", 0)
    results = arena.play(game, agents, 3, 7, options, record=file)
    data = datasets.write(game, agents, tmp_path / "a", 3, 7, options)
    place = 0
    for number, replay in enumerate(read_replays(file)):
        assert data.episode_starts[number] == place
        played = replay.start(history=history)
        for step, (seat, action) in enumerate(zip(replay.seats, replay.actions, strict=True), 1):
            if (mask := played.action_mask(seat)).sum() > 1:
                assert (data.episodes[place], data.seats[place], data.actions[place]) == (
                    number,
                    seat,
                    action,
                )
                assert np.array_equal(data.observations[place], played.observe(seat))
                assert np.array_equal(data.masks[place], mask)
                after = replay.players[(seat + 1) % played.seats].spec
                assert [data.spec_names[n] for n in data.specs[place, :2]] == [
                    replay.players[seat].spec,
                    after,
                ]
                place += 1
            played._follow(seat, action, replay.expressions.get(step, ()))
        assert np.array_equal(data.results[number], played.returns)
        assert np.array_equal(data.final_observations[number, 1], played.observe(1))
    assert place == len(data)
    for own in data.trajectories():
        episode, seat, ends = (
            data.episodes[own[0]],
            data.seats[own[0]],
            data.terminated | data.truncated,
        )
        assert ends[own].tolist() == [False] * (len(own) - 1) + [True]
        assert data.rewards[own].sum() == data.rewards[own[-1]] == data.results[episode, seat]
        assert data.truncated[own[-1]] == results.records.truncated[episode]

    again = datasets.write_replays(file, tmp_path / "b", history)
    for name in ARRAYS:
        assert np.array_equal(getattr(again, name), getattr(data, name)), name
    assert again.inner_state.keys() == data.inner_state.keys()
    for name, values in data.inner_state.items():
        if not name.startswith("caeneus"):  # which changes between a replay's readings
            np.testing.assert_allclose(again.inner_state[name], values, atol=1e-3)


def test_inner_state_is_counted_from_the_observer(tmp_path):
    others = ["planner+proud", "planner+emotions", "planner+avenger"]
    data = datasets.write("catan", ["random", *others], tmp_path, 3, first_only=True)
    own = np.flatnonzero(data.episodes == 2)
    assert set(data.seats[own]) == {2}
    batch = catan_v0.batch(1, seed=0, opponents=others, seat=2)
    batch.reset()
    for place in own:
        labels = batch.inner_state()
        assert labels.keys() == data.inner_state.keys()
        for name, (values,) in labels.items():
            rolled = np.roll(values, -2, axis=tuple(range(values.ndim)))
            np.testing.assert_array_equal(data.inner_state[name][place], rolled)
        batch.step([data.actions[place]])
    assert np.nanmax(data.inner_state["proud.sanction"][own, 1, 0]) > 0


def test_an_agent_with_memory_is_right_and_an_autopilots_moves_are_left_out(tmp_path):
    options = {"autopilot": "planner", "turn_limit": 40}
    data = datasets.write(
        "catan", [Counter(), "planner"], tmp_path, 4, options=options, first_only=True
    )
    assert not data.masks[:, : catan_v0.Action.OFFER].any()
    for own in data.trajectories():
        assert np.array_equal(data.actions[own], nth_legal(data.masks[own], np.arange(len(own))))


def test_threads_change_nothing_and_the_files_are_plain_arrays(tmp_path):
    one, many = (datasets.write("catan", TABLE, tmp_path / str(n), 9, threads=n) for n in (1, 4))
    for name in ARRAYS:
        assert np.array_equal(np.load(tmp_path / "4" / f"{name}.npy"), getattr(one, name))
    assert one.spec_names == ["planner", "planner+avenger", "planner+proud"]
    assert isinstance(many.observations, np.memmap)
    assert not many.observations.flags.writeable


@pytest.mark.slow
def test_ten_times_the_games_take_no_more_memory(tmp_path):
    def peak(games):
        def note(_):
            peaks.append(tracemalloc.get_traced_memory()[1])

        peaks = []
        tracemalloc.start()
        datasets.write("catan", ["greedy"] * 2, tmp_path / str(games), games, 0, None, 1, note)
        tracemalloc.stop()
        return peaks[-1]

    peak(1)
    assert peak(300) < 2 * peak(30) < 2e7


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
def test_after_a_fault_the_whole_games_are_a_data_set(fault, tmp_path, monkeypatch):
    whole, add, calls = (
        datasets.write("catan", TABLE, tmp_path / "a", 4),
        folder._GrowingArray.add,
        [],
    )

    def failing(self, rows):
        add(self, rows)
        calls.append(rows.dtype == np.int16)
        if sum(calls) == 3:
            raise fault

    monkeypatch.setattr(folder._GrowingArray, "add", failing)
    with pytest.raises(type(fault)):
        datasets.write("catan", TABLE, tmp_path / "b", 4)
    part = datasets.read(tmp_path / "b")
    assert len(part.results) == 2
    assert np.array_equal(part.observations, whole.observations[: whole.episode_starts[2]])


def test_the_command_writes_games_and_replays_and_never_overwrites(command, tmp_path):
    assert "of 2 games to a" in command("dataset catan planner greedy|random --games 2 --out a")
    command("arena catan greedy random --games 2 --record g.replay")
    assert "of 2 games to b" in command("dataset g.replay --out b --option history=4")
    assert datasets.read("b").observations.shape[1] == 1791 + 4 * 10
    command("arena catan greedy random --games 1 --record g.replay --option players=3")
    for line, message in [
        ("catan planner greedy --out a", "never overwritten"),
        ("catan --out c", "name an agent for each"),
        ("katan --out c", "neither a game"),
        ("g.replay --out c --games 3", "takes no --games"),
        ("g.replay --out c", "catan_v0 for 3 and catan_v0 for 4"),
    ]:
        with pytest.raises(SystemExit, match=message):
            command(f"dataset {line}")
    assert not (tmp_path / "c").exists()


def test_a_damaged_data_set_is_refused(tmp_path):
    datasets.write("catan", TABLE, tmp_path, 1)
    about = json.loads((tmp_path / "dataset.json").read_text())
    (tmp_path / "masks.npy").write_bytes((tmp_path / "masks.npy").read_bytes()[:-5])
    with pytest.raises(ValueError, match=r"masks\.npy is cut off"):
        datasets.read(tmp_path)
    (tmp_path / "dataset.json").write_text(json.dumps(about | {"labels": ["../masks"]}))
    with pytest.raises(ValueError, match="labels"):
        datasets.read(tmp_path)
    with pytest.raises(FileNotFoundError, match="no data set"):
        datasets.read(tmp_path / "inner_state")
