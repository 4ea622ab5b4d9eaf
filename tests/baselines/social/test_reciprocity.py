"""The strategies, as transcripts. A round returns whom the hero defected against in it."""

import pytest

from support.stage import DEFECT, MIRROR, NOBODY


def test_tit_for_tat_never_defects_first(stage):
    scene = stage("tft")
    assert [scene.round() for _ in range(4)] == [NOBODY] * 4


def test_tit_for_tat_retaliates_once_and_spares_the_third_party(stage):
    scene = stage("tft")
    assert scene.round(A=DEFECT) == NOBODY
    assert (scene.feels("tft.grudges", "A"), scene.feels("tft.grudges", "B")) == (1, 0)
    assert scene.round() == {"A": 1}
    assert scene.round() == NOBODY
    assert scene.round(B=DEFECT) == NOBODY
    assert scene.round() == {"B": 1}
    assert scene.round() == NOBODY


def test_tit_for_tat_repays_every_defection_of_a_run(stage):
    scene = stage("tft")
    assert scene.round(A=DEFECT) == NOBODY
    assert scene.round(A=DEFECT) == {"A": 1}
    assert scene.round(A=DEFECT) == {"A": 1}
    assert scene.round() == {"A": 1}
    assert scene.round() == NOBODY


def test_tit_for_tat_keeps_its_grudges_until_it_can_repay_them(stage):
    scene = stage("always_cooperate+tft")
    assert [scene.round(A=DEFECT, B=DEFECT), scene.round(A=DEFECT)] == [NOBODY] * 2
    assert (scene.feels("tft.grudges", "A"), scene.feels("tft.grudges", "B")) == (2, 1)


def test_friedman_never_defects_first_and_never_forgives(stage):
    scene = stage("friedman")
    assert scene.round() == NOBODY
    assert scene.round(A=DEFECT) == NOBODY
    for _ in range(6):
        assert "B" in scene.round()  # which never did it any harm
    assert scene.feels("friedman.defecting") == 1


def test_the_unconditional_strategies_ignore_the_others(stage):
    saint, villain = stage("always_cooperate"), stage("always_defect")
    for moves in ({}, {"A": DEFECT, "B": DEFECT}, {}):
        assert saint.round(**moves) == NOBODY
        assert {"A", "B"} <= villain.round(**moves).keys()


@pytest.mark.slow
def test_joss_is_tit_for_tat_with_some_sneaking(stage):
    honest = stage("joss(sneak=0)")
    assert [honest.round(A=DEFECT), honest.round(), honest.round()] == [NOBODY, {"A": 1}, NOBODY]
    sly = stage("joss")
    assert 2 <= sum(sly.round() != NOBODY for _ in range(60)) <= 30


def test_a_sneak_of_joss_repays_nothing(stage):
    scene = stage("joss(sneak=1)")
    assert scene.round(A=DEFECT, B=DEFECT) != NOBODY
    assert (scene.feels("joss.grudges", "A"), scene.feels("joss.grudges", "B")) == (1, 1)


def test_strategy_x_defects_from_a_split_until_all_cooperate(stage):
    scene = stage("strategy_x")
    assert scene.round() == NOBODY
    assert scene.round(A=DEFECT, B=DEFECT) == NOBODY
    assert scene.round(A=DEFECT) == NOBODY  # they were alike before, and now they differ
    assert scene.round(A=DEFECT, B=DEFECT) != NOBODY
    assert scene.round() != NOBODY
    assert scene.round() == NOBODY


def test_downing_defects_first_and_exploits_those_who_let_it(stage):
    scene = stage("downing")
    assert all(scene.round() != NOBODY for _ in range(6))
    assert scene.feels("downing.after_defection", "B") > 0.8


@pytest.mark.slow
def test_downing_learns_to_leave_alone_a_seat_that_always_hits_back(stage):
    scene = stage("downing")
    defections = [scene.round(B=MIRROR) for _ in range(20)]
    assert "B" in defections[0]
    assert scene.feels("downing.after_defection", "B") < 0.2
    assert scene.feels("downing.after_cooperation", "B") > 0.8
    assert not any("B" in each for each in defections[-4:])


@pytest.mark.parametrize("stack", ["tft+always_defect", "always_defect+tft"])
def test_a_veto_of_one_strategy_beats_the_zeal_of_another(stage, stack):
    scene = stage(stack)
    assert [scene.round(A=DEFECT), scene.round(), scene.round()] == [NOBODY, {"A": 1}, NOBODY]
