"""The five emotions, as transcripts."""

import pytest

from catan_diplo_baselines.social.emotions import Emotion, Feelings
from catan_diplo_env.core.engine.inner_state import text_of
from catan_diplo_env.core.events import Kind
from support.stage import ASK, BETRAY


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
    engine, row = scene.env._runner.engine, scene.env._runner.row
    assert "anger" in text_of(engine, row, None)
    assert "anger" not in text_of(engine, row, scene.seats["A"])


def test_full_anger_ends_all_support(stage):
    scene = stage("emotions(large=100, fading=0)")
    assert helps_when_asked(scene)
    scene.round(A=BETRAY, urge="help")
    if scene.feels("emotions.anger", "A") < 100:  # in Diplomacy, it may not promise again
        scene.round(A=BETRAY, urge="help")
    assert not any(helps_when_asked(scene) for _ in range(5))


@pytest.mark.slow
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


@pytest.mark.parametrize(
    ("joy", "admiration", "anger"), [(-40, -90, 60), (-15, -90, 0), (-40, -15, 0), (40, -90, 0)]
)
def test_anger_is_the_geometric_mean_of_distress_and_reproach(stage, joy, admiration, anger):
    scene = stage("emotions(small=0, medium=0, large=0, fading=0)")
    scene.round()
    mind = scene.mind(Feelings)
    mind.joy, mind.admiration[scene.seats["A"]] = joy, admiration
    scene.round()
    assert (scene.feels("emotions.anger", "A"), scene.feels("emotions.anger", "B")) == (anger, 0)


def test_the_strongest_emotion_toward_a_seat_suppresses_the_others(stage):
    scene = stage("emotions(small=0, medium=0, large=0, fading=0)")
    scene.round()
    mind, a = scene.mind(Feelings), scene.seats["A"]
    mind.anger[a], mind.admiration[a] = 99, 100
    assert all(helps_when_asked(scene) for _ in range(5))
    assert scene.feels("emotions.strongest", "A") == Emotion.ADMIRATION


def test_it_fears_a_mighty_neighbour_and_admires_one_that_keeps_the_peace(stage):
    weak, mighty = stage("emotions+always_cooperate"), stage("emotions", strong=True)
    for scene in (weak, mighty):
        scene.round()
    assert mighty.feels("emotions.fear", "B") > weak.feels("emotions.fear", "B") >= 0
    near = max(("A", "B"), key=lambda name: weak.feels("emotions.fear", name))
    assert weak.feels("emotions.admiration", near) > 0


def test_nothing_acts_below_its_threshold(stage):
    names = ("joy", "admiration", "anger", "fear", "guilt")
    scene = stage(f"emotions({', '.join(f'{name}_threshold=100' for name in names)})")
    scene.round(A=BETRAY, urge="help")
    assert scene.feels("emotions.anger", "A") > 0
    assert scene.feels("emotions.strongest", "A") == Emotion.NONE
    assert all(helps_when_asked(scene) for _ in range(5))
