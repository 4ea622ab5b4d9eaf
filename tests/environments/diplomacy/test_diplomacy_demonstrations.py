"""Saved games as decisions to imitate."""

import pytest

from catan_diplo_env import diplomacy_v0
from catan_diplo_env.diplomacy_v0 import ACTIONS, FIELDS, Action
from support.diplomacy.outside import records
from support.playing import moments


def check_phase(game, orders):
    """Played as actions, the decisions must lead where the orders do."""
    orders = dict.fromkeys(diplomacy_v0.POWERS) | orders
    by_orders, by_actions = game.clone(), game.clone()
    by_orders.play_orders(orders)
    for observation, mask, action in [*game.decisions(orders), (None, None, None)]:
        while by_actions.phase == game.phase and by_actions.action_mask()[Action.PASS]:
            by_actions.apply(Action.PASS)
        if action is not None:
            assert (by_actions.observe(by_actions.seat) == observation).all()
            assert mask[action]
            by_actions.apply(action)
    if by_actions.phase == by_orders.phase:  # a next phase of forced moves is played at once
        assert by_actions.board() == by_orders.board()
    return by_actions.phase == by_orders.phase


def test_orders_are_spelled_step_by_step():
    position = {"phase": "S1901M", "units": {"FRANCE": ["A PAR", "A MAR", "F BRE"]}}
    game = diplomacy_v0.game(position=position)
    steps = game.decisions({"france": ["A MAR S A PAR - BUR", "a par-bur"]})
    spelled = sorted(ACTIONS[action] for *_, action in steps)
    assert spelled == ["... to BUR", "hold", "move to BUR", "support the unit in PAR"]
    assert game.phase == "S1901M"


@pytest.mark.slow
@pytest.mark.parametrize("press", [False, True])
def test_the_decisions_of_any_orders_lead_where_the_orders_do(press):
    kinds, last = set(), None
    for seed in range(3):
        for game in moments(diplomacy_v0, seed, press=False, last_year=1912):
            if last and last.phase != game.phase:
                orders = {power: [] for power in diplomacy_v0.POWERS}
                for outcome in game.outcomes():
                    if any(
                        outcome.order in own for own in last.legal_orders(outcome.power).values()
                    ):
                        orders[outcome.power].append(outcome.order)
                start = diplomacy_v0.game(position=last.board(), press=press)
                kinds |= {start.phase[-1]} if check_phase(start, orders) else set()
            last = game.clone() if not last or last.phase != game.phase else last
        last = None
    assert kinds == set("MRA")


@pytest.mark.slow
@pytest.mark.parametrize("saved", records("games.jsonl")[::5])
def test_recorded_games_give_decisions_until_the_last_year(saved):
    for game, orders in diplomacy_v0.replay(saved):
        if orders:
            check_phase(game, orders)
    seen = [each for each, *_ in diplomacy_v0.demonstrations(saved, last_year=1903)]
    assert {int(each[FIELDS["years_left"].index]) for each in seen} == {0, 1, 2}


def test_absent_powers_and_unreadable_orders_teach_nothing():
    saved = diplomacy_v0.saved_game([{}])
    orders = {"FRANCE": ["A PAR - BUR"], "AUSTRIA": ["A BUD xx", "A VIE - GAL"], "ITALY": None}
    saved["phases"][0]["orders"] = orders
    taught = [ACTIONS[action] for *_, action in diplomacy_v0.demonstrations(saved)]
    assert sorted(taught) == ["hold", "hold", "move to BUR"]
