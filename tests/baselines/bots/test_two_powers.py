"""Bots, modifiers, contests and data sets in Diplomacy's games for two."""

import json

import pytest

from catan_diplo_baselines import arena, datasets
from catan_diplo_env import diplomacy_v0
from catan_diplo_env.agents import modifiers_for

DUEL = {"variant": "france_austria", "last_year": 1906}
FLAGS = "--option variant=france_austria --option last_year=1904 --games 8 --json"


@pytest.mark.parametrize("variant", ["france_austria", "germany_italy"])
@pytest.mark.parametrize("bot", ["greedy", "dumbbot", "caeneus", "search(budget=2000)"])
def test_each_bot_outgrows_random_play_from_both_sides(bot, variant):
    results = arena.play("diplomacy", [bot, "random"], 4, 0, DUEL | {"variant": variant})
    assert [(role.games, role.win_rate) for role in results.agents[0].roles.values()] == [
        (2, 1)
    ] * 2


@pytest.mark.slow
@pytest.mark.parametrize("modifier", modifiers_for("diplomacy"))
def test_each_modifier_plays(modifier):
    results = arena.play("diplomacy", [f"caeneus+{modifier}", "caeneus"], 4, 0, DUEL)
    assert results.truncated == 0
    assert results.agents[0].mean_score > 3


def test_the_arena_plays_both_sides_and_names_them(command):
    first, second = json.loads(command(f"arena diplomacy caeneus dumbbot {FLAGS}"))["agents"]
    assert {name: role["games"] for name, role in first["roles"].items()} == {
        "AUSTRIA": 4,
        "FRANCE": 4,
    }
    assert first["win_rate"] + second["win_rate"] == pytest.approx(1)


@pytest.mark.parametrize(
    "line",
    [
        "compare diplomacy dumbbot greedy random",
        "ladder diplomacy dumbbot random",
        "crossplay diplomacy dumbbot random",
    ],
)
def test_the_other_contests_take_the_option(command, line):
    assert json.loads(command(f"{line} {FLAGS}"))["options"]["variant"] == "france_austria"


def test_a_search_sees_two_seats():
    sizes = set()

    def first_legal(game, rng):
        sizes.add(game.powers)
        return game.legal_actions()[0]

    arena.play("diplomacy", [diplomacy_v0.searcher(first_legal), "greedy"], 2, 0, DUEL)
    assert sizes == {("AUSTRIA", "FRANCE")}


def test_a_data_set_has_two_seats(tmp_path):
    arena.play("diplomacy", ["caeneus", "dumbbot"], 2, 0, DUEL, record=tmp_path / "games.replay")
    data = datasets.write_replays(tmp_path / "games.replay", tmp_path / "data")
    assert (data.results.shape, set(data.seats.tolist())) == ((2, 2), {0, 1})
    assert data.inner_state["caeneus.regard"].shape[1:] == (2, 2)
