"""Extended DETT: its equations, and contagion as a scene."""

import pytest

from catan_diplo_baselines.social.dett import Nerves, Tendency, feel
from catan_diplo_env import catan_v0
from catan_diplo_env.agents import resolve
from catan_diplo_env.core.compiler import view
from catan_diplo_env.core.events import Kind

COWARD = "dett(cowardly, per_enemy=100, per_friend=0)"


def nerves(parameters=""):
    mind = view(Nerves, resolve(f"planner+dett({parameters})", catan_v0.RULES).parts[1].fresh_mind)
    mind.emotion = mind.disposition
    return mind


def test_one_tick_follows_the_reports_equations():
    mind = nerves("irritable, 0.7, spring=0.25, per_enemy=40, per_friend=3")
    mind.emotion, mind.persistent = 0.6, 10
    feel(mind, 0.5, 2, -50.0)
    assert mind.emotion == pytest.approx(0.6 - 0.25 * (0.6 - 1) + 0.7 * -50 / 100)
    assert mind.anxiety == pytest.approx(10 * 0.99 + 40 * 0.5 - 2 * 3)
    assert mind.expressed == pytest.approx(mind.anxiety * mind.emotion)


def test_it_recovers_twice_as_fast_in_peace_and_a_calm_coward_shows_no_anger():
    mind = nerves()
    mind.persistent = 1
    feel(mind, 0.0, 5, 0.0)
    assert (mind.persistent, mind.anxiety, mind.expressed) == (pytest.approx(0.98), 0, 0)


@pytest.mark.parametrize(
    ("disposition", "anxiety", "tendency"),
    [
        (-1, 25, Tendency.OBEY),
        (1, 25, Tendency.OBEY),
        (-1, 91, Tendency.ROUT),
        (-1, 90, Tendency.RETREAT),
        (-0.25, 60, Tendency.HOLD),
        (0.25, 60, Tendency.HOLD),
        (1, 26, Tendency.ADVANCE),
        (1, 91, Tendency.CHARGE),
    ],
)
def test_the_thresholds_give_the_five_tendencies(disposition, anxiety, tendency):
    mind = nerves(f"{disposition}, per_enemy={anxiety}")
    feel(mind, 1.0, 0, 0.0)
    assert mind.tendency == tendency


@pytest.mark.slow
@pytest.mark.parametrize(
    ("impressionability", "allied", "spreads"),
    [(0.7, ["friend"], True), (0, ["friend"], False), (0.7, [], False)],
)
def test_fear_spreads_to_an_impressionable_ally_alone(stage, impressionability, allied, spreads):
    scene = stage(f"dett(irritable, {impressionability})", friend=COWARD, allied=allied)
    scene.round()
    assert scene.feels("dett.expressed", who="friend") < -5
    assert (scene.feels("dett.emotion") < 1) == spreads


def test_fear_that_is_not_shown_does_not_spread(stage):
    stoic = COWARD.replace(")", ", expressiveness=0)")
    scene = stage("dett(irritable)", friend=stoic, allied=["friend"])
    scene.round()
    assert (scene.feels("dett.expressed", who="friend") < -5, scene.feels("dett.emotion")) == (1, 1)


def test_in_a_rout_it_attacks_nobody_and_in_a_charge_it_does(stage):
    for disposition, tendency in (("cowardly", Tendency.ROUT), ("irritable", Tendency.CHARGE)):
        scene = stage(f"dett({disposition}, per_enemy=1000)")
        scene.round()
        assert scene.feels("dett.tendency") == tendency
        assert bool(scene.did(Kind.ATTACK)) == (tendency == Tendency.CHARGE)


def test_a_disposition_may_be_named_in_any_letter_case():
    assert [nerves(name).disposition for name in ("Irritable", "COWARDLY")] == [1, -1]


@pytest.mark.parametrize("value", ["brave", "1.5", "True"])
def test_a_bad_disposition_is_refused(value):
    with pytest.raises(ValueError, match="disposition"):
        nerves(value)
