"""An agent with memory has a state of its own for each seat of each game, in every interface."""

import copy
import pickle
from collections import namedtuple

import numpy as np
import pytest
import torch

from catan_diplo_env import catan_v0, diplomacy_v0, skirmish_v0
from catan_diplo_env.viewer import read_replays
from support import commons
from support.rememberers import Counter, counted_right, nth_legal, seats_of

SHORT = {"turn_limit": 6}


def first_legal(seen):
    return seen["action_mask"].argmax(axis=-1)


def in_batch(face, **options):
    batch = face.batch(5, seed=0, seat="random", **options)
    step = batch.reset()
    for _ in range(40):
        step = batch.step(step.action_mask.argmax(axis=1))


def in_gym(face, **options):
    env = face.gym_env(**options)
    for seed in (0, None):
        seen, over = env.reset(seed=seed)[0], False
        while not over:
            seen, _, terminated, truncated, _ = env.step(first_legal(seen))
            over = terminated or truncated


def in_vector(face, **options):
    envs = face.vector_env(3, autoreset_mode="NextStep", **options)
    seen = envs.reset(seed=0)[0]
    for _ in range(40):
        seen = envs.step(first_legal(seen))[0]


def in_sb3(face, **options):
    envs = face.sb3_vec_env(3, seed=0, **options)
    seen = envs.reset()
    for _ in range(40):
        seen = envs.step(first_legal(seen))[0]


def in_aec(face, **options):
    env = face.env(**options)
    for seed in (0, None):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            env.step(None if terminated or truncated else first_legal(seen))


def in_parallel(face, **options):
    env = face.parallel_env(**options)
    seen = env.reset(seed=0)[0]
    while env.agents:
        seen = env.step({agent: first_legal(own) for agent, own in seen.items()})[0]


CATAN = (catan_v0, SHORT)
DIPLOMACY = (diplomacy_v0, {"last_year": 1901})


@pytest.mark.parametrize(
    ("play", "game"),
    [
        *((play, CATAN) for play in (in_batch, in_gym, in_vector, in_sb3, in_aec)),
        (in_batch, DIPLOMACY),
        (in_parallel, DIPLOMACY),
        (in_gym, (skirmish_v0, {"turn_limit": 4})),
    ],
    ids=lambda each: getattr(each, "__name__", None) or each[0].RULES.name,
)
@pytest.mark.parametrize("pooled", [False, True], ids=["alone", "in a pool"])
def test_it_counts_its_own_decisions(play, game, pooled, tmp_path):
    (face, options), file = game, tmp_path / "games.replay"
    play(
        face, opponents={Counter(): 2, "random": 1} if pooled else Counter(), record=file, **options
    )
    assert sum(counted_right(replay, seats_of(replay)) for replay in read_replays(file)) > 10


def test_as_an_autopilot_and_beside_one_it_counts_only_its_own_decisions():
    class Logged(Counter):
        def __init__(self):
            self.states = []

        def act(self, observations, masks, state):
            self.states += state.tolist()
            return super().act(observations, masks, state)

    pilot, other = Logged(), Logged()
    env = catan_v0.gym_env(opponents=[other, "greedy", "greedy"], autopilot=pilot, turn_limit=40)
    seen, over = env.reset(seed=0)[0], False
    while not over:
        seen, _, _, over, _ = env.step(first_legal(seen))
    for agent in (pilot, other):
        assert agent.states == list(range(max(10, len(agent.states))))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_game_goes_on_alike(duplicate):
    def played(batch, steps):
        for _ in range(steps):
            step = batch.step(batch.expert_actions(teacher))
        return step.observation

    teacher, batch = Counter(), catan_v0.batch(4, seed=0, opponents=Counter())
    batch.reset()
    played(batch, 15)
    twin = duplicate(batch)
    assert np.array_equal(played(batch, 20), played(twin, 20))


def test_in_a_copy_two_advisers_of_one_class_keep_their_own_memories():
    early, late, batch = Counter(), Counter(), catan_v0.batch(2, seed=0, opponents="greedy")
    batch.reset()
    for number in range(3):
        step = batch.step([batch.expert_actions(each) for each in (early, late)[: 1 + number]][-1])
    twin = copy.deepcopy(batch)
    assert np.array_equal(twin.expert_actions(late), nth_legal(step.action_mask, 2))
    assert np.array_equal(twin.expert_actions(early), nth_legal(step.action_mask, 3))
    twin, own = pickle.loads(pickle.dumps((batch, late)))
    assert np.array_equal(twin.expert_actions(own), nth_legal(step.action_mask, 2))
    with pytest.raises(ValueError, match="several agents called Counter"):
        twin.expert_actions(late)


def test_a_failed_step_leaves_the_memories_as_they_were():
    class Moody(Counter):
        calls_left = np.inf

        def act(self, observations, masks, state):
            self.calls_left -= 1
            if self.calls_left == 0:
                raise KeyboardInterrupt
            return super().act(observations, masks, state)

    moody = Moody()
    batches = [catan_v0.batch(3, seed=0, opponents=agent) for agent in (moody, Counter())]
    for each in batches:
        actions = each.step(each.reset().action_mask.argmax(axis=1)).action_mask.argmax(axis=1)
    moody.calls_left = 4
    with pytest.raises(KeyboardInterrupt):
        batches[0].step(actions)
    assert np.array_equal(*(each.step(actions).observation for each in batches))


def test_asked_for_advice_in_self_play_it_remembers_each_seat_and_asking_twice_is_free(tmp_path):
    agent, batch = Counter(), catan_v0.batch(3, seed=0, record=tmp_path / "a.replay", **SHORT)
    for _ in range(2):
        batch.reset(seed=0)
        for _ in range(120):
            actions = batch.expert_actions(agent)
            assert np.array_equal(batch.expert_actions(agent), actions)
            batch.step(actions)
    replays = list(read_replays(tmp_path / "a.replay"))
    assert len(replays) > 6
    assert all(counted_right(replay, range(4)) for replay in replays)


def test_as_the_adviser_it_follows_the_decisions_that_it_is_not_asked():
    agent = Counter()
    batch = catan_v0.batch(3, seed=0, opponents="greedy", adviser=agent)
    step = batch.reset()
    for _ in range(7):
        step = batch.step(step.action_mask.argmax(axis=1))
    assert np.array_equal(batch.expert_actions(agent), nth_legal(step.action_mask, 7))
    assert np.array_equal(batch.expert_actions(Counter()), nth_legal(step.action_mask, 0))


def test_in_a_game_a_clone_has_its_own_memories_and_a_guess_only_the_observers():
    def expected(game, count):
        return game.legal_actions()[count % len(game.legal_actions())]

    agent, game, counts = Counter(), catan_v0.game(seed=0), [0] * 4
    for _ in range(60):
        seat, action = game.seat, game.expert_action(agent)
        assert action == expected(game, counts[seat])
        for twin in (game.clone(), game.resample_hidden(seat, 1)):
            assert twin.expert_action(agent) == action
            twin.apply(action)
            twin.expert_action(agent)
        assert twin.expert_action(agent) == expected(twin, (counts[seat] + 1) * (twin.seat == seat))
        game.apply(action)
        counts[seat] += 1


Pair = namedtuple("Pair", "first second")


def test_a_state_may_be_any_tree_of_arrays_and_tensors():
    class Nested(torch.nn.Module):
        def initial_state(self, n):
            halves = Pair(torch.ones(n, 2, 3, dtype=torch.bfloat16), np.zeros((n, 0)))
            flags = [torch.zeros(n, dtype=torch.bool), np.full((n, 3), 0.5, np.float32), None]
            return {"count": torch.zeros(n, dtype=torch.long), "halves": halves, "flags": flags}

        def act(self, observations, masks, state):
            count, (odd, halves, nothing) = state["count"], state["flags"]
            assert state["halves"].first.dtype == torch.bfloat16
            assert (odd == (count % 2 == 1)).all()
            assert (0.5 + count.numpy() == halves.T).all()
            weight = torch.ones((), requires_grad=True)
            state["halves"] = (state["halves"].first * weight, state["halves"].second)
            state = {"flags": (~odd, halves + np.ones(3), nothing), "halves": state["halves"]}
            return torch.tensor(nth_legal(masks, count.numpy())), state | {"count": count + 1}

    views = []
    for agent in (Nested(), Counter()):
        batch = commons.FACE.batch(3, seed=0, opponents=agent, players=3)
        batch.reset()
        views.append([batch.step(batch.expert_actions("random")).observation for _ in range(30)])
    assert np.array_equal(*views)


def test_its_seeds_make_its_games_the_same_in_any_batch():
    class Wanderer(Counter):
        takes_seeds = True

        def act(self, observations, masks, state, seeds):
            state = state + (seeds % 97).astype(int)
            return nth_legal(masks, state), state

    def views(games):
        batch = catan_v0.batch(games, seed=3, opponents=Wanderer())
        batch.reset()
        return [batch.step(batch.expert_actions("greedy")).observation[:2] for _ in range(25)]

    assert np.array_equal(views(2), views(9))
    assert not np.array_equal(*views(2)[-1])


def agent_with(initial_state=Counter.initial_state, act=Counter.act):
    return type("Mine", (), {"initial_state": initial_state, "act": act})()


@pytest.mark.parametrize(
    ("agent", "error", "message"),
    [
        (Counter, TypeError, r"is a class: pass an instance of it, as in Counter\(\)"),
        (type("Half", (), {"act": Counter.act})(), TypeError, "with initial_state and act"),
        (agent_with(lambda _, n: torch.zeros(1, n, 8)), ValueError, "along its first axis"),
        (agent_with(lambda _, n: {"a": [0] * n}), TypeError, r"state\['a'\]\[0\] must be an array"),
        (agent_with(lambda _, n: np.full(n, None)), TypeError, "a tensor of numbers"),
        (agent_with(lambda _, n: np.empty((n, 2**20))), ValueError, "at most 4,194,304 bytes"),
        (agent_with(act=lambda _, o, m, s: m.argmax(1)), TypeError, r"\(actions, state\)"),
        (agent_with(act=lambda _, o, m, s: (m.argmax(1), s + 0.5)), TypeError, "do not fit"),
        (agent_with(act=lambda _, o, m, s: (m.argmax(1), np.c_[s, s])), ValueError, "keeps the sh"),
        (agent_with(act=lambda _, o, m, s: (m.argmax(1), (s, s))), ValueError, "has the parts"),
        (agent_with(act=lambda _, o, m, s: (m.argmin(1), s)), ValueError, "Mine failed.*cannot"),
    ],
)
def test_a_mistake_in_an_agent_is_named(agent, error, message):
    with pytest.raises(error, match=message):
        catan_v0.batch(2, seed=0, opponents=agent, seat=1).reset()


def test_a_search_keeps_a_memory_and_sees_the_events_that_its_seat_has():
    told = []

    @diplomacy_v0.searcher
    def diarist(game, rng, memory=None):
        memory.setdefault("days", []).append(game.seat)
        told.append((len(memory["days"]), game.events()))
        return rng.choice(game.legal_actions())

    env = diplomacy_v0.gym_env(opponents=[diarist, *["random"] * 5], last_year=1903)
    everything = diplomacy_v0.env(opponents=[diarist, *["random"] * 5], last_year=1903)
    everything.reset(seed=0)
    seen = everything.events(1)
    while not everything.terminations["player_0"]:
        everything.step(first_legal(everything.last()[0]))
        seen += everything.events(1)
    counts, events = zip(*told, strict=True)
    assert counts == tuple(range(1, len(told) + 1))
    assert events[-1] == seen[: len(events[-1])]
    assert len(events[-1]) > len(seen) / 2 > 20
    assert all(1 in (each.actor, each.target) for each in events[-1] if each.private)

    view = env.reset(seed=0)[0]
    for _ in range(8):
        view = env.step(first_legal(view))[0]
    twin, before = copy.deepcopy(env), told[-1][0]
    for each in (env, twin):
        told.clear()
        own = view
        while not told:
            own = each.step(first_legal(own))[0]
        assert told[0][0] == before + 1 < len(counts)


def test_a_search_is_told_when_its_memory_is_too_large():
    @catan_v0.searcher
    def hoarder(game, rng, memory):
        memory["hoard"] = bytes(70_000)
        return game.legal_actions()[0]

    with pytest.raises(ValueError, match="memory of hoarder has grown to 70,0"):
        catan_v0.gym_env(opponents=hoarder, seat=1).reset(seed=0)
