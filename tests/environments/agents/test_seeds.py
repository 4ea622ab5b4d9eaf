"""A callable that asks for them gets a seed for each decision, from its seat's own stream."""

import copy

import numpy as np
import pytest
from scipy import stats

from catan_diplo_baselines import arena
from catan_diplo_env import diplomacy_v0
from support.playing import by_seeds

ONE_YEAR = {"last_year": 1901, "press": False}


class Drawing:
    """Plays at random by its seeds, and keeps them."""

    takes_seeds = True

    def __init__(self):
        self.seeds = []

    def __call__(self, observations, masks, seeds):
        assert (seeds.dtype, seeds.shape) == (np.uint64, (len(masks),))
        self.seeds += seeds.tolist()
        return by_seeds()(observations, masks, seeds)


def first_games(batch, steps=30):
    step, seen = batch.reset(), []
    for _ in range(steps):
        step = batch.step(step.action_mask.argmax(axis=1))
        seen.append(step.observation[:2].copy())
    return np.array(seen)


def test_its_games_follow_from_the_seed_in_a_batch_of_any_size(face):
    small, large, other = (
        first_games(face.batch(games, seed=seed, threads=threads, opponents=Drawing()))
        for games, seed, threads in ((2, 0, 1), (9, 0, 2), (2, 1, 1))
    )
    assert np.array_equal(small, large)
    assert not np.array_equal(small, other)


def test_every_decision_of_every_seat_and_episode_has_a_seed_of_its_own():
    agent = Drawing()
    first_games(diplomacy_v0.batch(4, seed=0, opponents=agent, **ONE_YEAR), 60)
    assert len(set(agent.seeds)) == len(agent.seeds) > 1000
    assert stats.kstest(np.array(agent.seeds, float) / 2**64, "uniform").pvalue > 0.01


def test_a_seats_seeds_do_not_show_how_much_the_others_did():
    def seeds_beside(others):
        agent = Drawing()
        arena.play("diplomacy", [agent, others], 1, options={"last_year": 1901})
        return agent.seeds[:6]

    assert seeds_beside("greedy") == seeds_beside(Drawing()) == seeds_beside("random")


def test_a_copy_in_mid_game_draws_what_the_original_does():
    batch = diplomacy_v0.batch(2, seed=0, opponents=Drawing(), **ONE_YEAR)
    step = batch.step(batch.reset().action_mask.argmax(axis=1))
    twin = copy.deepcopy(batch)
    for _ in range(20):
        actions = step.action_mask.argmax(axis=1)
        step = batch.step(actions)
        assert np.array_equal(step.observation, twin.step(actions).observation)


@pytest.mark.parametrize("seed", [None, 5])
def test_advice_uses_up_no_seed_and_can_be_given_another(seed):
    game, agent = diplomacy_v0.game(seed=0), Drawing()
    for each in (seed, seed, 6):
        game.expert_action(agent, each)
    assert agent.seeds[0] == agent.seeds[1] != agent.seeds[2]
