"""Pools, positions, agents with memory and cross-play in the arena."""

import csv
import json
from collections import Counter as Tally

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.viewer import read_replays
from support.rememberers import Counter, SeededCounter, counted_right, seats_of

SHORT = {"turn_limit": 10}
POOL = {"greedy": 3, "random": 1}


@pytest.mark.parametrize("agent", [Counter(), SeededCounter()], ids=["one thread", "threads"])
@pytest.mark.parametrize("others", ["greedy", "itself", "a pool"])
def test_an_agent_with_memory_counts_its_own_decisions(agent, others, tmp_path):
    table = [
        agent,
        {"greedy": "greedy", "itself": agent, "a pool": {agent: 1, "greedy": 1}}[others],
    ]
    arena.play("catan", table, 36, options=SHORT, threads=3, record=tmp_path / "a.replay")
    replays = list(read_replays(tmp_path / "a.replay"))
    assert len(replays) >= 9
    assert all(counted_right(replay, seats_of(replay)) > 4 for replay in replays)


def test_under_conduct_only_its_memory_leaves_the_autopilots_alone():
    class Quiet(Counter):
        def act(self, observations, masks, state):
            return quiet(observations, masks), state - 1

    def quiet(observations, masks):
        return masks.argmax(axis=1)

    options = {"conduct_only": "planner+tft", "turn_limit": 60}
    with_memory, without = (
        arena.play("catan", [a, "planner"], 8, options=options) for a in (Quiet(), quiet)
    )
    assert with_memory.records == without.records


def test_a_pool_is_drawn_by_weight_for_each_seat_and_deal_and_counts_as_one_agent(tmp_path):
    results = arena.play("catan", ["planner", POOL], 800, options={"turn_limit": 1})
    assert [(a.spec, a.seats) for a in results.agents] == [("planner", 1), ("3*greedy|random", 3)]
    tally = Tally(results.seating.ravel())
    assert tally["planner"] == 800
    assert tally["greedy"] / 2400 == pytest.approx(0.75, abs=0.06)
    for game, seating in enumerate(results.seating):  # a deal's rotations have the same table
        assert list(np.roll(seating, -(game % 4))) == list(results.seating[game - game % 4])
    results.write_csv(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open() as file:
        assert [row["player_2_agent"] for row in csv.DictReader(file)] == list(
            results.seating[:, 2]
        )


def test_a_pool_plays_the_same_however_it_is_written_and_whomever_it_faces():
    spellings = [POOL, "random | 3*GREEDY", {"random": 1, "greedy": 3, "planner": 0}]
    matches = [
        arena.play("catan", ["planner", each], 40, threads=n + 1)
        for n, each in enumerate(spellings)
    ]
    assert all(each.records == matches[0].records for each in matches)
    both = arena.compare("catan", "planner", "random", POOL, 40)
    assert both.first.records == matches[0].records
    assert np.array_equal(both.first.records.drawn[:, 1:], both.second.records.drawn[:, 1:])
    assert catan_v0.batch(1, opponents="3*greedy|random").reset().seat == 0


@pytest.mark.parametrize(
    "pool", ["x*greedy|random", "-1*greedy|random", "greedy|", "1.000*greedy|random", {}]
)
def test_a_bad_pool_is_refused(pool):
    with pytest.raises(ValueError, match=r"pool|spec"):
        arena.play("catan", ["greedy", pool], 4)


@pytest.fixture(scope="module")
def positions():
    def after(seed):
        game = catan_v0.game(seed)
        for _ in range(150):
            game.apply(game.expert_action("greedy"))
        return game.position()

    return [after(seed) for seed in range(3)]


def test_deals_take_the_positions_in_turn(positions, tmp_path):
    table, file = ["greedy", "planner"], tmp_path / "a.replay"
    results = arena.play("catan", table, 20, position=positions, record=file, threads=2)
    starts = [replay.position["board"] for replay in read_replays(file)]
    assert starts == [positions[game // 4 % 3]["board"] for game in range(20)]
    assert arena.play("catan", table, 20, options=results.options).records == results.records
    one = arena.play("catan", table, 4, position=positions[0])
    assert np.array_equal(one.records.steps, results.records.steps[:4])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_command_reads_positions_from_a_file(positions, command, tmp_path, encoding):
    (tmp_path / "p.json").write_text(json.dumps(positions, indent=1), encoding)
    printed = command("arena catan greedy planner --games 12 --json --position p.json")
    expected = arena.play("catan", ["greedy", "planner"], 12, position=positions)
    assert json.loads(printed)["agents"] == json.loads(json.dumps(expected.as_dict()["agents"]))
    assert json.loads(printed)["options"]["position"] == "p.json"


def test_an_environment_draws_a_position_for_each_episode(positions):
    batch = catan_v0.batch(90, seed=0, position=positions)
    boards = [each["board"] for each in positions]

    def drawn():
        batch.reset()
        return [boards.index(batch.position(game)["board"]) for game in range(90)]

    first, second = drawn(), drawn()
    assert min(Tally(first)[number] for number in range(3)) > 15
    assert first != second


@pytest.mark.parametrize(
    ("position", "message"),
    [
        (lambda good: [], "1 to 65,536 positions"),
        (lambda good: [good, None], "Position 1 of the list is None"),
        (lambda good: [good, {"board": 3}], "In position 1 of the list: Bad position"),
        (lambda good: [good, catan_v0.game(players=3).position()], "position 1 has players=3"),
        (lambda good: [good, diplomacy_v0.game().position()], "In position 1"),
    ],
)
def test_a_bad_list_of_positions_is_refused(positions, position, message):
    with pytest.raises(ValueError, match=message):
        arena.play("catan", ["greedy", "random"], 4, position=position(positions[0]))


def test_each_cell_of_cross_play_is_one_seat_against_a_table():
    agents = ["greedy", "random", "planner"]
    report = arena.crossplay("catan", agents, 16, seed=5, options={"points_to_win": 5})
    for (row, column), rate in np.ndenumerate(report.matrix()):
        alone = arena.compare(
            "catan", agents[row], "random", agents[column], 16, 5, report.cells[0][0].options
        )
        assert rate == alone.agents[0].win_rate
    assert report.matrix("score").shape == (3, 3)
    assert report.matrix()[2, 1] > 0.7 > 0.2 > report.matrix()[1, 2]


@pytest.mark.slow
def test_the_command_prints_and_plots_the_matrix(command, tmp_path):
    line = "crossplay catan greedy planner --games 8 --against random greedy|planner greedy"
    data = json.loads(command(f"{line} --json --plot m.png --csv m.csv"))
    assert (data["agents"], data["tables"]) == (
        ["greedy", "planner"],
        ["random", "greedy|planner", "greedy"],
    )
    assert f"{data['cells'][1][2]['win_rate']:.1%} (" in command(line)
    assert (tmp_path / "m.png").read_bytes().startswith(b"\x89PNG")
    assert len((tmp_path / "m.csv").read_text().splitlines()) == 1 + 48
    with pytest.raises(SystemExit, match="greedy is repeated"):
        command("crossplay catan greedy GREEDY")


def test_a_finished_game_is_no_position_to_start_from(positions):
    game = catan_v0.game(0, position=positions[0])
    while not game.over:
        game.apply(game.expert_action("greedy"))
    for position in (game.position(), [positions[0], game.position()]):
        with pytest.raises(ValueError, match="game that is over"):
            arena.play("catan", ["greedy", "random"], 4, position=position)
