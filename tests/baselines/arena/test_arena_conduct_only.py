"""The first agent of a table, of any kind, on an autopilot."""

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0
from catan_diplo_env.agents import Bot, Mind, lineup_of, resolve, with_conduct_only
from catan_diplo_env.catan.actions import KIND, ROBBERY, TALK
from catan_diplo_env.catan_v0 import Action
from catan_diplo_env.core.action_set import allows, each
from catan_diplo_env.core.compiler import Int64, field
from catan_diplo_env.core.engine.batch_config import Settings
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.inner_state import inner_state
from catan_diplo_env.viewer import read_replays

RULES = catan_v0.RULES
CONDUCT = {"conduct_only": "planner"}
SOCIAL = [*ROBBERY, *TALK]


def mute(observations, masks):
    return np.where(masks[:, Action.PASS], Action.PASS, Action.REJECT)


def scores(agents, games=8, **options):
    results = arena.play("catan", agents, games, options=options)
    return results.records.columns["score"].tolist()


def test_a_bot_that_never_trades_leaves_the_whole_game_to_its_autopilot():
    alone = scores(["planner(trades=False)", "greedy"])
    assert scores(["planner(trades=False)", "greedy"], **CONDUCT) == alone
    assert scores([mute, "greedy"], **CONDUCT) == alone


def test_a_bot_s_talk_is_played_and_its_board_moves_are_not():
    options = {**CONDUCT, "keep_robber": True}
    greedy = arena.play("catan", ["greedy", "planner"], 8, options=options)
    assert greedy.options["conduct_only"] == "planner"
    assert greedy.agents[0].stats["offers"] == 0 < greedy.agents[0].stats["trades"]
    assert greedy.records.columns["score"].tolist() != scores(["greedy", "planner"])


def test_only_the_first_agent_and_its_copies_have_the_autopilot():
    first, others = arena.play("catan", ["random", "random"], 8, options=CONDUCT).agents
    assert (first.seats, others.seats, first.win_rate) == (1, 3, 1)
    table = ["random", "greedy(noise=1)", "random", "greedy(noise=1)"]
    copies = arena.play("catan", table, 8, options=CONDUCT)
    assert (copies.agents[0].seats, copies.agents[0].win_rate) == (2, 0.5)
    assert copies.records.columns["win"][:, [0, 2]].any(axis=0).all()


@pytest.mark.parametrize("option", ["conduct_only", "autopilot"])
def test_a_callable_can_ask_for_every_legal_move_under_conduct_only(option):
    seen = []

    def idler(observations, masks):
        seen.append(masks.copy())
        return np.where(masks[:, Action.END_TURN], Action.END_TURN, mute(observations, masks))

    idler.plays_whole_game = True
    assert scores([idler, "greedy"], **{option: "planner"}) == scores([mute, "greedy"], **CONDUCT)
    masks = np.concatenate(seen)
    assert masks[:, Action.END_TURN].any() == (option == "conduct_only")
    assert masks[:, TALK].any(axis=1).all()


class Tally(Mind):
    seated: Int64 = field(doc="How often it has taken a seat")
    events: Int64 = field(doc="The events that it has seen")
    turns: Int64 = field(doc="The turns that it has seen begin")
    choices: Int64 = field(doc="The decisions that it was asked for")


def tallying(name, asked):
    def begin(game, seat, mind):
        mind.seated += 1

    def notice(game, seat, event, mind):
        mind.events += 1

    def tick(game, seat, outlook, mind):
        mind.turns += 1

    def choose(game, seat, legal, mind):
        mind.choices += 1
        asked.append(list(each(legal)))
        return Action.REJECT if allows(legal, Action.REJECT) else asked[-1][0]

    hooks = {"begin": begin, "notice": notice, "tick": tick, "caption": lambda *_: name}
    return Bot(name, 1, "Counts its calls.", choose, Tally, game="catan", **hooks)


def test_a_bot_and_its_autopilot_each_have_a_mind_and_their_own_decisions(tmp_path):
    of_holder, of_pilot = [], []
    holder, pilot = tallying("holder", of_holder), tallying("pilot", of_pilot)
    options = {"keep_robber": True, "turn_limit": 60}
    setup, lineup = RULES.setup(options, None), lineup_of([holder, *["planner"] * 3], RULES)
    lineup = with_conduct_only(lineup, resolve(pilot, RULES), setup, [1])
    engine = Engine(RULES, setup, lineup, Settings())
    rows = engine.new_rows(1, seed=1)
    engine.play_out(rows, threads=1)
    labels = {name: values[0, 0] for name, values in inner_state(engine, rows).items()}
    assert labels["holder.seated"] == labels["pilot.seated"] == 1
    assert labels["holder.events"] == labels["pilot.events"] > 0
    assert labels["holder.turns"] == labels["pilot.turns"] == 61
    assert (labels["holder.choices"], labels["pilot.choices"]) == (len(of_holder), len(of_pilot))
    assert all(np.isin(legal, SOCIAL).any() for legal in of_holder)
    assert {Action.END_TURN, Action.ROBBER} <= {*KIND[np.concatenate(of_holder)]}
    assert not np.isin(np.concatenate(of_pilot), SOCIAL).any()

    path = tmp_path / "games.replay"
    options |= {"conduct_only": pilot, "turn_limit": 4}
    arena.play("catan", [holder, "planner"], 1, options=options, record=path)
    (replay,) = read_replays(path)
    assert replay.changes[0].values["words"] == "holder; pilot"
    assert list(replay.games())[-1].over


def test_it_is_refused_where_it_has_no_meaning():
    agents = ["greedy", "planner"]
    with pytest.raises(ValueError, match="one autopilot"):
        arena.play("catan", agents, options={**CONDUCT, "autopilot": "planner"})
    with pytest.raises(ValueError, match="nothing to decide"):
        arena.play("catan", agents, options={**CONDUCT, "trading": False})
    with pytest.raises(ValueError, match="a ladder has no first"):
        arena.ladder("catan", agents, options=CONDUCT)
