"""One seed gives one game, through every interface, batch size and thread count."""

import copy
import itertools
import pickle

import numpy as np
import pytest

from catan_diplo_env import catan_v0
from support.playing import all_by_sight, by_sight

SEED = 11
LIMIT = 12  # turns: several episodes fit in a test


def through_game(face, **options):
    game = face.game(seed=SEED, **options)
    while not game.over:
        observation = game.observe(game.seat)
        yield observation.tobytes()
        game.apply(by_sight(observation, game.action_mask()))
    yield game.returns.tolist()


def through_aec(face, **options):
    env = face.env(**options)
    env.reset(seed=SEED)
    while True:
        returns = dict.fromkeys(env.agents, 0.0)
        for agent in env.agent_iter():
            seen, reward, terminated, truncated, _ = env.last()
            returns[agent] += reward
            if not (terminated or truncated):
                yield seen["observation"].tobytes()
            env.step(None if terminated or truncated else by_sight(*seen.values()))
        yield list(returns.values())
        env.reset()


def through_batch(face, games=1, slot=0, **options):
    batch = face.batch(games, seed=SEED, **options)
    step = batch.reset()
    learners = batch.seating[slot] == None  # noqa: E711
    while True:
        yield step.observation[slot].tobytes()
        actions = batch.expert_actions("random")
        actions[slot] = by_sight(step.observation[slot], step.action_mask[slot])
        step = batch.step(actions)
        if slot in step.ended:
            yield step.rewards[slot, learners].tolist()


def through_gym(face, **options):
    env = face.gym_env(**options)
    seen, _ = env.reset(seed=SEED)
    while True:
        yield seen["observation"].tobytes()
        seen, reward, terminated, truncated, _ = env.step(by_sight(*seen.values()))
        if terminated or truncated:
            yield [reward]
            seen, _ = env.reset()


def through_vector(face, **options):
    envs = face.vector_env(3, **options)
    seen, _ = envs.reset(seed=SEED)
    while True:
        yield seen["observation"][0].tobytes()
        seen, rewards, terminated, truncated, _ = envs.step(all_by_sight(*seen.values()))
        if terminated[0] or truncated[0]:
            yield [rewards[0]]


def through_sb3(face, **options):
    envs = face.sb3_vec_env(2, **options)
    envs.seed(SEED)
    seen = envs.reset()
    while True:
        yield seen["observation"][0].tobytes()
        seen, rewards, dones, _ = envs.step(all_by_sight(*seen.values()))
        if dones[0]:
            yield [rewards[0]]


def episodes(transcript, count):
    seen = []
    for entry in transcript:
        seen.append(entry)
        count -= isinstance(entry, list)
        if not count:
            break
    return seen


@pytest.mark.slow
@pytest.mark.parametrize("skip_forced", [True, False])
def test_a_whole_game_is_the_same_as_game_aec_and_batch(face, skip_forced):
    expected = list(through_game(face, skip_forced=skip_forced))
    assert sum(expected[-1]) == pytest.approx(1)
    for through in (through_aec, through_batch):
        assert episodes(through(face, skip_forced=skip_forced), 1) == expected


@pytest.mark.parametrize("opponents", ["random", all_by_sight], ids=["compiled", "python"])
def test_episodes_against_opponents_are_the_same_through_every_interface(face, opponents):
    options = {"opponents": opponents, "comrades": opponents, "turn_limit": LIMIT}
    expected = episodes(through_gym(face, **options), 3)
    for through in (through_aec, through_batch, through_vector, through_sb3):
        assert episodes(through(face, **options), 3) == expected, through.__name__


@pytest.mark.slow
def test_a_slot_does_not_depend_on_batch_size_or_threads(face):
    options = {"opponents": "random", "turn_limit": LIMIT, "slot": 700}
    expected = episodes(through_batch(face, 701, **options), 3)
    for games, threads in [(701, 2), (1100, 1), (1100, 3)]:
        assert episodes(through_batch(face, games, threads=threads, **options), 3) == expected


@pytest.mark.slow
def test_threads_change_no_byte_of_any_step(face):
    batches = [face.batch(600, 1, threads, turn_limit=2, shaping=1.0) for threads in (1, 2)]
    one, two = (batch.reset() for batch in batches)
    endings = 0
    for _ in range(150):
        actions = batches[0].expert_actions("random")
        one, two = (batch.step(actions) for batch in batches)
        assert all(map(np.array_equal, one.arrays(), two.arrays()))
        assert np.array_equal(one.ended_observation, two.ended_observation)
        endings += len(one.ended)
    assert endings >= 600


def last_to_act(face):
    """In a game with no deal, chance comes in through the opponents."""
    return {"opponents": "random", "seat": face.game().seats - 1}


def test_seeds_slots_and_episodes_all_differ(face):
    states = []
    for seed in (0, 1, 2**64 - 1):
        batch = face.batch(3, seed=seed, **last_to_act(face))
        for _ in range(3):
            batch.reset()
            states += [str(batch.position(game)) for game in range(3)]
    assert len(set(states)) == 27


def test_an_episode_does_not_depend_on_how_earlier_ones_went(face):
    played, skipped = face.batch(1, seed=4, turn_limit=2), face.batch(1, seed=4, turn_limit=2)
    step = played.reset()
    while not len(step.ended):
        step = played.step(played.expert_actions("random"))
    skipped.reset()
    skipped.reset()
    assert np.array_equal(played.state(), skipped.state())


def test_skipping_forced_moves_changes_nothing_else(face):
    skipping, plodding = face.game(seed=5), face.game(seed=5, skip_forced=False)
    for _ in itertools.takewhile(lambda _: not skipping.over, range(1500)):
        assert len(skipping.legal_actions()) > 1
        while len(plodding.legal_actions()) == 1:
            plodding.apply(*plodding.legal_actions())
        for seat in range(2):
            assert np.array_equal(skipping.observe(seat), plodding.observe(seat))
        action = skipping.expert_action("random")
        skipping.apply(action)
        plodding.apply(action)


def test_without_a_seed_games_differ(face):
    first, second = (face.batch(4, **last_to_act(face)) for _ in range(2))
    first.reset()
    second.reset()
    assert first.position(0) != second.position(0)


def test_a_game_leaves_nothing_to_the_next_with_the_same_options(face):
    first, second = (list(through_game(face, turn_limit=LIMIT)) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("begun", [False, True])
@pytest.mark.parametrize("seed", [None, SEED])
@pytest.mark.parametrize("kind", ["batch", "vector_env", "gym_env", "env"])
def test_copies_repeat_each_other_only_if_there_was_a_seed(kind, seed, begun):
    env = getattr(catan_v0, kind)(*[2] * (kind in ("batch", "vector_env")))
    if begun or seed:
        env.reset(seed=seed)
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]
    for twin in twins:
        twin.reset()
    assert len({twin.state().tobytes() for twin in twins}) == (1 if seed else 3)


@pytest.mark.parametrize("seed", [None, SEED])
def test_copies_restart_with_the_same_games_only_if_there_was_a_seed(seed):
    batch = catan_v0.batch(4, seed, max_episode_steps=1)
    actions = batch.reset().action_mask.argmax(axis=1)
    steps = [copy.deepcopy(batch).step(actions) for _ in range(3)]
    assert len({step.ended_observation.tobytes() for step in steps}) == 1
    assert len({own.tobytes() for step in steps for own in step.observation}) == (4 if seed else 12)
