"""Rewards and endings."""

import numpy as np
import pytest

from catan_diplo_env import catan_v0
from support.playing import by_sight


def play(face, steps, **options):
    batch = face.batch(16, seed=0, **options)
    batch.reset()
    for _ in range(steps):
        yield batch, batch.step(batch.expert_actions("random"))


@pytest.mark.slow
def test_by_default_the_only_reward_is_a_share_of_the_win(face):
    endings = 0
    for _, step in play(face, 3000, opponents="random"):
        np.testing.assert_allclose(step.rewards.sum(axis=1), step.terminated, rtol=1e-5)
        assert not (step.terminated & step.truncated).any()
        assert np.array_equal(step.ended, np.flatnonzero(step.terminated | step.truncated))
        np.testing.assert_allclose(step.ended_result, step.rewards[step.ended], rtol=1e-5)
        assert step.action_mask.any(axis=1).all()
        endings += step.terminated.sum()
    assert endings >= 8


@pytest.mark.slow
def test_shaping_adds_up_to_nothing_over_a_game(face):
    game = face.game(seed=3, shaping=2.0)
    batch = face.batch(1, seed=3, shaping=2.0)
    step, paid, shaped = batch.reset(), 0, 0
    while not game.over:
        action = game.expert_action("random")
        game.apply(action)
        step = batch.step([action])
        paid = paid + step.rewards[0]
        shaped += step.rewards.any()
        np.testing.assert_allclose(paid, game.returns, atol=1e-5)
    assert shaped > 2
    assert paid == pytest.approx(step.ended_result[0], abs=1e-5)


def test_discounted_shaping_adds_nothing_to_the_discounted_return(face):
    def rewards_of(**options):
        env = face.gym_env(**options)
        seen, _ = env.reset(seed=1)
        rewards, terminated = [], False
        while not terminated:
            seen, reward, terminated, _, _ = env.step(by_sight(*seen.values()))
            rewards.append(reward)
        return rewards

    shaped = rewards_of(shaping=2.0, shaping_gamma=0.999)
    discounts = 0.999 ** np.arange(len(shaped))
    assert np.count_nonzero(shaped) > 2
    assert shaped @ discounts / discounts[-1] == pytest.approx(rewards_of()[-1], abs=0.005)


def test_what_is_earned_before_the_first_decision_is_paid_with_the_first_step(face):
    batch = face.batch(8, seed=0, opponents="random", seat=1, shaping=1.0)
    for _ in range(2):
        assert not batch.reset().rewards.any()
    returns, endings = np.zeros((8, batch.seats)), 0
    while endings < 10:
        step = batch.step(batch.expert_actions("random"))
        returns += step.rewards
        np.testing.assert_allclose(returns[step.ended], step.ended_result, atol=1e-4)
        returns[step.ended], endings = 0, endings + len(step.ended)


def test_the_final_observation_is_each_seats_last_view(face):
    game, batch = face.game(seed=2, turn_limit=2), face.batch(2, seed=2, turn_limit=2)
    batch.reset()
    while not game.over:
        actions = batch.expert_actions("random")
        game.apply(actions[0])
        step = batch.step(actions)
        assert step.truncated[0] == game.over
        assert np.array_equal(step.final_observation.any(axis=(1, 2)), step.truncated)
    assert np.array_equal(step.final_observation[0], [game.observe(s) for s in range(game.seats)])
    assert not step.rewards.any()


def test_kept_shaping_adds_up_to_the_progress_made():
    batch = catan_v0.batch(8, seed=0, opponents="greedy", shaping=2.0, keep_shaping=True)
    batch.reset()
    returns, endings = np.zeros((8, 4)), 0
    while endings < 10:
        step = batch.step(batch.expert_actions("greedy"))
        returns += step.rewards
        if len(step.ended):
            points = step.ended_statistics["score"].clip(max=10)
            np.testing.assert_allclose(returns[step.ended], step.ended_result + points / 5, 1e-4)
            assert np.array_equal(step.ended_result, points == 10)
        else:
            assert not step.ended_statistics
        returns[step.ended], endings = 0, endings + len(step.ended)


def test_an_ending_tells_the_result_without_the_shaping(face):
    options = {"opponents": "random", "comrades": "random", "shaping": 2.0, "keep_shaping": True}
    env, envs, batch = (
        face.gym_env(**options),
        face.sb3_vec_env(1, 3, **options),
        face.batch(1, 3, **options),
    )
    env.reset(seed=3), envs.reset()
    step = batch.reset()
    while not len(step.ended):
        actions = batch.expert_actions("random")
        step, info, (infos,) = batch.step(actions), env.step(actions[0])[-1], envs.step(actions)[-1]
    assert info["result"] == infos["result"] == step.ended_result[0, 0]


@pytest.mark.parametrize("opponents", [None, "random"])
@pytest.mark.parametrize("reuse", [False, True])
def test_an_ended_game_is_scored_from_its_own_step(face, opponents, reuse):
    seating = {"opponents": opponents, "seat": "random"} if opponents else {}
    batch = face.batch(16, seed=0, max_episode_steps=5, **seating)
    step, ended = batch.reset(), 0
    for _ in range(20):
        seats, true_seats, observation = step.seat, step.seat.copy(), step.observation
        step = batch.step(batch.expert_actions("random"), out=step if reuse else None)
        assert step.ended_seat.tolist() == true_seats[step.ended].tolist()
        assert np.array_equal(seats, true_seats)
        assert (step.observation is observation) == reuse
        ended += len(step.ended)
    assert ended >= 64
