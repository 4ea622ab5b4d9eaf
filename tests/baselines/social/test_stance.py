"""The stance model: its worked examples, and scenes in which the hero is far stronger than A."""

import numpy as np
import pytest

from catan_diplo_baselines.social.temperaments import (
    CURVES,
    Temperament,
    balance,
    chances,
    ratio,
    relationship_score,
)
from catan_diplo_env.core.events import Kind
from catan_diplo_env.core.outlook import Stance
from support.stage import ASK

GOOD, NEUTRAL, EVIL = Temperament


@pytest.mark.parametrize(
    ("temperament", "now", "ratios", "score", "war_peace_neutrality"),
    [
        (EVIL, Stance.NEUTRALITY, (8, 4, 2), -5.777778, (0.136615, 0, 0)),
        (EVIL, Stance.NEUTRALITY, (0.05, 0.25, 0.2), 7.444444, (0, 0.103427, 0)),
        (GOOD, Stance.ALLIANCE, (0.25, 0.25, 3), -2.666667, (0, 0, 0.038025)),
        (NEUTRAL, Stance.WAR, (1, 1, 1), 0, (0, 0, 0.06)),
        (GOOD, Stance.WAR, (4, 2.5, 0.5), 2, (0, 0.041975, 0)),
    ],
)
def test_the_worked_examples(temperament, now, ratios, score, war_peace_neutrality):
    found = relationship_score(temperament, *ratios)
    assert found == pytest.approx(score, abs=1e-6)
    assert chances(CURVES[temperament, now], found) == pytest.approx(war_peace_neutrality, abs=1e-6)


def test_curves_that_overlap_share_the_chance_of_the_highest():
    curves = np.array([(3.3, 0.4, 0.7), (0, 1, 0), (10, 4, 1)])
    assert chances(curves, 4.36) == pytest.approx((0, 0.019531, 0.101764), abs=1e-6)


def test_having_nothing_divides_by_nothing():
    assert [balance(ratio(*pair)) for pair in [(0, 0), (3, 0), (0, 3)]] == pytest.approx(
        [0, 10, -10]
    )


def settled(stage, temperament, **setting):
    scene = stage(f"stance({temperament}, upper_boundary=1)", strong=True, **setting)
    for _ in range(6):
        scene.round()
    return scene


@pytest.mark.slow
@pytest.mark.parametrize("temperament", ["evil", "neutral"])
def test_it_turns_on_the_weak_unasked_and_leaves_its_equal_alone(stage, temperament):
    scene = settled(stage, temperament)
    assert scene.feels("stance.score", "A") < -5
    assert scene.feels("stance.stance", "A") == scene.feels("stance.relation", "A") == Stance.WAR
    assert scene.feels("stance.stance", "B") == Stance.NEUTRALITY
    scene.round(A=ASK, urge="help")
    assert "A" not in scene.did(Kind.HELP)


def test_good_offers_the_weak_an_alliance_which_needs_both_sides(stage):
    scene = settled(stage, "good")
    assert scene.feels("stance.stance", "A") == Stance.ALLIANCE
    assert scene.feels("stance.relation", "A") == Stance.NEUTRALITY
    scene.round(urge="harm")
    assert "A" in scene.did(Kind.ATTACK)


def test_it_never_attacks_an_ally(stage):
    scene = settled(stage, "good", allied=["A"])
    assert scene.feels("stance.relation", "A") == Stance.ALLIANCE
    scene.round(urge="harm")
    assert "A" not in scene.did(Kind.ATTACK)
