"""Trying actions on copies of a batch's games."""

import copy

import numpy as np
import pytest

from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.catan_v0 import Action
from catan_diplo_env.core.fields import fields_of, upper_bounds

SUMMARY = fields_of(catan_v0.RULES.summary)
GAMES = np.arange(16)


def started(steps=0, **options):
    seating = {"opponents": "planner", "shaping": 2.0, "keep_shaping": True}
    batch = catan_v0.batch(len(GAMES), seed=0, **seating | options)
    step = batch.reset()
    for _ in range(steps):
        step = batch.step(batch.expert_actions("planner"))
    return batch, step


@pytest.mark.slow
@pytest.mark.parametrize("pilot", ["adviser", "autopilot"])
def test_previews_change_nothing_and_follow_from_the_game_alone(pilot):
    batch, step = started(30, threads=2, **{pilot: "planner"})
    untouched, (games, actions) = copy.deepcopy(batch), step.action_mask.nonzero()
    many = batch.preview(games.repeat(4), actions.repeat(4))
    for together, alone in zip(many, untouched.preview(games[::-1], actions[::-1]), strict=True):
        assert np.array_equal(together, alone[::-1].repeat(4, axis=0))
    assert (many.summary <= upper_bounds(catan_v0.RULES.summary)).all()
    for _ in range(20):
        actions = untouched.expert_actions("planner")
        assert np.array_equal(batch.step(actions).observation, untouched.step(actions).observation)


def test_a_branch_is_what_happens_if_the_learner_has_no_more_to_say_in_that_turn():
    batch, step = started(adviser="planner", points_to_win=5)
    wins = gains = 0
    for _ in range(400):
        actions, seats, turns = batch.expert_actions("planner"), step.seat, batch.turns
        preview, step = batch.preview(GAMES, actions), batch.step(actions)
        over = preview.terminated & (preview.decisions == 0)
        assert step.terminated[over].all()
        np.testing.assert_allclose(preview.reward[over], step.rewards[GAMES, seats][over], 1e-5)
        assert not preview.decisions[batch.turns > turns].any()
        wins, gains = wins + (preview.reward[over] > 1).sum(), gains + (preview.reward > 0).sum()
    assert 5 < wins < gains


@pytest.mark.slow
def test_the_summary_is_the_position_as_the_next_turn_begins():
    batch, step = started(adviser="planner", opponents=None, skip_forced=False)
    compared = 0
    for _ in range(600):
        actions, seats = batch.expert_actions("planner"), step.seat
        preview, step = batch.preview(GAMES, actions), batch.step(actions)
        for game in np.flatnonzero(actions == Action.END_TURN)[:1]:
            players = np.roll(batch.position(game)["players"], -seats[game])
            own = {name: preview.summary[game, at.index].tolist() for name, at in SUMMARY.items()}
            assert own["players.current"] == [0, 1, 0, 0]
            assert own["players.hand"] == [list(player["hand"]) for player in players]
            assert own["players.road_length"] == [player["road_length"] for player in players]
            for pieces in ("roads", "settlements", "cities"):
                assert own[f"players.{pieces}"] == [len(player[pieces]) for player in players]
            assert all(sorted(each) == each for each in own["players.richest_site"])
            compared += 1
    assert compared > 100


def test_a_handover_gives_the_autopilot_a_board_move_and_its_stand_in_makes_no_offer():
    batch, step = started(40, autopilot="planner")
    games = np.flatnonzero(step.action_mask[:, Action.PASS])
    others = catan_v0.FIELDS["players.hand_size"].index[1:]
    preview = batch.preview(games, np.full(len(games), Action.PASS))
    assert len(games) >= 3
    sizes = preview.summary[:, SUMMARY["players.hand_size"].index[1:]]
    assert (sizes <= step.observation[games][:, others]).all()


def test_bad_previews_get_a_message():
    batch, step = started(adviser="planner", on_illegal="forfeit")
    legal = step.action_mask[0].argmax()
    assert not len(batch.preview(GAMES[:0], GAMES[:0]).reward)
    for games, actions, message in [
        ([16], [legal], "game must be from 0 to 15"),
        ([-1], [legal], "game must be from 0 to 15"),
        ([0], [Action.ROLL], "cannot take action 0"),
        ([0, 0], [legal], "one action per game"),
    ]:
        with pytest.raises(ValueError, match=message):
            batch.preview(games, actions)
    for batch, message in [
        (catan_v0.batch(1), "needs an adviser"),
        (diplomacy_v0.batch(1, adviser="dumbbot"), "no summary"),
    ]:
        with pytest.raises(ValueError, match=message):
            batch.preview([0], batch.reset().action_mask.argmax(axis=1))
