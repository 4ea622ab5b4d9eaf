"""The five emotions, as transcripts."""

import math

import pytest

from catan_diplo_baselines.social.emotions import Emotion
from catan_diplo_env.core.events import Kind
from social.stage import ASK, BETRAY


def helps_when_asked(scene):
    scene.round(A=ASK, urge="help")
    return "A" in scene.did(Kind.HELP)


def test_a_broken_promise_brings_anger_at_the_one_who_broke_it(stage):
    scene = stage("emotions")
    scene.round(A=BETRAY, urge="help")
    assert scene.feels("emotions.strongest", "A") == Emotion.ANGER
    assert scene.feels("emotions.admiration", "A") < 0
    assert scene.feels("emotions.anger", "B") == 0
    assert scene.feels("emotions.elation") == 0
    assert "anger" in scene.env._episodes.text(None)
    assert "anger" not in scene.env._episodes.text(scene.seats["A"])


def test_full_anger_ends_all_support(stage):
    scene = stage("emotions(large=100, fading=0)")
    assert helps_when_asked(scene)
    scene.round(A=BETRAY, urge="help")
    if scene.feels("emotions.anger", "A") < 100:  # in Diplomacy, it may not promise again
        scene.round(A=BETRAY, urge="help")
    assert not any(helps_when_asked(scene) for _ in range(5))


def test_anger_loses_support_about_as_often_as_it_is_strong(stage):
    refusals = anger = 0
    for seed in range(20):
        scene = stage("emotions(large=60, fading=0)", seed)
        scene.round(A=BETRAY, urge="help")
        anger += scene.feels("emotions.anger", "A") / 100
        refusals += not helps_when_asked(scene)
    assert 8 < anger < 19
    assert refusals == pytest.approx(anger, abs=5)


def test_an_attack_brings_guilt_and_helping_clears_it(stage):
    scene = stage("emotions", allied=["A"])
    scene.round(urge="harm")
    assert "A" in scene.did(Kind.ATTACK)
    assert scene.feels("emotions.guilt", "A") > 13
    assert helps_when_asked(scene)
    assert scene.feels("emotions.guilt", "A") == 0


def test_it_feels_worse_about_attacking_an_ally_than_a_stranger(stage):
    guilt = []
    for allied in (["A"], []):
        scene = stage("emotions(fading=0)", allied=allied)
        scene.round(urge="harm")
        guilt.append(scene.feels("emotions.guilt", "A"))
    assert 6 <= guilt[1] <= 12 < 15 <= guilt[0] <= 30


def test_anger_is_the_geometric_mean_of_distress_and_reproach(stage):
    scene = stage("emotions(small=100, medium=0, large=0, fading=0)")
    scene.round()
    assert scene.feels("emotions.anger", "A") == 0
    scene = stage("emotions(medium=100, large=40, fading=0)")
    scene.round(A=BETRAY, urge="help")
    joy, admiration = scene.feels("emotions.joy"), scene.feels("emotions.admiration", "A")
    assert joy < -15
    assert scene.feels("emotions.anger", "A") >= min(100, math.sqrt(joy * admiration)) - 1e-4


def test_nothing_acts_below_its_threshold(stage):
    names = ("joy", "admiration", "anger", "fear", "guilt")
    scene = stage(f"emotions({', '.join(f'{name}_threshold=100' for name in names)})")
    scene.round(A=BETRAY, urge="help")
    assert scene.feels("emotions.anger", "A") > 0
    assert scene.feels("emotions.strongest", "A") == Emotion.NONE
    assert all(helps_when_asked(scene) for _ in range(5))
