"""What caeneus asks, answers and declares, in set scenes."""

import pytest

from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.diplomacy_v0 import PLACES, Action
from support.caeneus_scenes import (
    FRANCE,
    GERMANY,
    HOOKS,
    ITALY,
    MEDDLED,
    VETO,
    candidates_of,
    orders_of,
    scene,
)

pytestmark = pytest.mark.usefixtures("meddling")

FRIEND, ENEMY = {"help": 3}, {"attacks": 6}


def treated(conduct):
    return {"GERMANY": {"FRANCE": conduct}}


def asked(seed, conduct, into="TYR", reply="none"):
    """Germany asks France, whose army in Piedmont has little else to do, for support."""
    unit = "MUN" if into == "TYR" else "BUR"
    return scene(
        ["A PIE"],
        [f"A {unit}"],
        seed,
        ["A VEN"],
        press=True,
        stage="answer" if reply == "none" else "order",
        messages={"GERMANY": [{"to": "FRANCE", "support": unit, "into": into, "reply": reply}]},
        relations=treated(conduct),
    )


def acceptances(conduct, weight=1.0, into="TYR"):
    def meddle(state, seat, candidates):
        candidates[1].weight = weight

    HOOKS["reweigh"] = meddle
    games = (asked(seed, conduct, into) for seed in range(60))
    return sum(game.expert_action(MEDDLED) == Action.ACCEPT for game in games)


@pytest.mark.slow
def test_its_answer_follows_the_relation_the_cost_and_the_weight():
    neutral = acceptances({})
    assert acceptances(FRIEND) > neutral > acceptances(ENEMY)
    assert acceptances({}, 1.5) > neutral > acceptances({}, 0.5)
    assert acceptances({}, into="MAR") < neutral / 4


def test_an_acceptance_is_marked_as_the_support_would_be():
    decline, accept = candidates_of(asked(0, {}))
    assert (decline.action, decline.factual, decline.helps) == (Action.DECLINE, 1, 0)
    assert (accept.helps, accept.harms) == (1 << GERMANY, 0)
    assert (accept.defects, accept.dilemma) == (1 << GERMANY | 1 << ITALY, PLACES.index("TYR"))


def test_it_keeps_a_promise_unless_that_is_vetoed():
    support = "A PIE S A MUN - TYR"
    assert orders_of(asked(0, {}, reply="accepted")) == {support}
    assert orders_of(asked(0, {}, reply="accepted"), {support: VETO}) != {support}
    assert support not in candidates_of(asked(0, {}, reply="declined"))


def speaking(conduct, **position):
    game = scene(["A PIE"], ["A TYR"], 0, ["A VEN"], True, relations=treated(conduct), **position)
    while game.seat != FRANCE:
        game.apply(Action.PASS)
    return game


def requests_in(candidates):
    return [c for c in candidates if Action.SUPPORT <= c.action < Action.CONVOY]


def test_it_asks_for_the_support_that_would_win_a_centre_but_not_of_an_enemy():
    game = speaking({})
    for _ in range(3):
        game.apply(game.expert_action("caeneus"))
    (message,) = game.position()["messages"]["FRANCE"]
    assert (message["to"], message["support"], message["into"]) == ("GERMANY", "PIE", "VEN")
    attacks = [c for c in requests_in(candidates_of(speaking(ENEMY))) if c.harms == 1 << ITALY]
    assert [c.factual < 1 for c in attacks] == [True]


def test_a_promised_support_raises_the_factual_value_of_its_move():
    def attack(reply):
        request = {"to": "GERMANY", "support": "PIE", "into": "VEN", "reply": reply}
        game = speaking({}, stage="order", messages={"FRANCE": [request]})
        candidate = candidates_of(game)["A PIE - VEN"]
        return candidate.potential - candidate.factual

    assert attack("accepted") < attack("declined") / 2


@pytest.mark.parametrize(
    ("conduct", "stances"), [({}, []), (FRIEND, [Stance.ALLIANCE]), (ENEMY, [Stance.WAR])]
)
def test_every_declaration_is_listed_and_its_relation_calls_for_one(conduct, stances):
    game = speaking(conduct)
    declarations = [c for c in candidates_of(game) if c.addressee >= 0]
    assert [c.action for c in declarations] == [
        action for action in game.legal_actions() if action >= Action.DECLARE
    ]
    wanted = [(c.addressee, c.declares) for c in declarations if c.factual != 0.5]
    assert wanted == [(GERMANY, stance) for stance in stances]


def test_unasked_it_values_support_of_a_friend_above_holding():
    for conduct, better in ((FRIEND, True), ({}, False)):
        orders = candidates_of(speaking(conduct, stage="order"))
        assert orders["A PIE S A TYR"].helps == 1 << GERMANY
        assert (orders["A PIE S A TYR"].factual > orders["A PIE H"].factual) == better
