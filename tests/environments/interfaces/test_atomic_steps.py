"""A step happens whole or not at all, wherever Ctrl-C falls, and on one thread at a time."""

import collections
import copy
import inspect
import math
import signal
import sys
import threading
import traceback
from functools import partial

import numpy as np
import pytest

from catan_diplo_env import catan_v0, diplomacy_v0, skirmish_v0
from catan_diplo_env.viewer import read_replays
from support.playing import all_by_sight, by_sight

SHORT = {"max_episode_steps": 2, "shaping": 1.0}
STEPS = 6  # so that games end, and others begin


def as_bytes(observation):
    return [each.tobytes() for each in observation.values()]


class Batch:
    """Each of these makes one move through an interface, and says all that a caller can see."""

    def __init__(self, **options):
        self.env = catan_v0.batch(options.pop("games", 3), 0, **SHORT, **options)
        self.env.reset()

    def move(self):
        step = self.env.peek()
        actions = step.action_mask.argmax(axis=1)
        return lambda: self.env.step(actions)

    def seen(self):
        return [each.tobytes() for each in self.env.peek().arrays()]


class Vector:
    def __init__(self, mode="SameStep", **options):
        self.env = catan_v0.vector_env(3, autoreset_mode=mode, seat="random", **SHORT, **options)
        self.env.reset(seed=0)

    def move(self):
        actions = self.env.action_masks().argmax(axis=1)
        return lambda: self.env.step(actions)

    def seen(self):
        return self.env.state().tobytes(), as_bytes(self.env.peek()), self.env.call("seat")


class NextStep(Vector):
    def __init__(self, **options):
        super().__init__("NextStep", **options)


class Gym:
    def __init__(self, **options):
        self.env = catan_v0.gym_env(seat="random", **SHORT, **options)
        self.env.reset(seed=0)

    def move(self):
        mask = self.env.action_masks()
        return (lambda: self.env.step(mask.argmax())) if mask.any() else self.env.reset

    def seen(self):
        return self.env.state().tobytes(), as_bytes(self.env.peek()), self.env.seat


class Aec:
    def __init__(self, opponents, **options):
        seats = dict.fromkeys(["player_1", "player_2"], opponents)
        self.env = catan_v0.env(opponents=seats, **SHORT, **options)
        self.env.reset(seed=0)

    def move(self):
        if not self.env.agents:
            return self.env.reset
        seen, _, *ended, _ = self.env.last()
        action = None if any(ended) else by_sight(*seen.values())
        return lambda: self.env.step(action)

    def seen(self):
        env = self.env
        views = [each.tobytes() for agent in env.agents for each in env.observe(agent).values()]
        last = env.last(observe=False) if env.agents else None
        return copy.deepcopy((views, last, env.agents, env.rewards, env.truncations))


class Parallel:
    def __init__(self, opponents, **options):
        seats = {"player_1": "random" if opponents == "greedy" else opponents}
        self.env = diplomacy_v0.parallel_env(opponents=seats, max_cycles=3, **options)
        self.env.reset(seed=0)

    def move(self):
        actions = {agent: by_sight(*seen.values()) for agent, seen in self.env.peek()[0].items()}
        return (lambda: self.env.step(actions)) if self.env.agents else self.env.reset

    def seen(self):
        views = [each.tobytes() for seen in self.env.peek()[0].values() for each in seen.values()]
        return views, list(self.env.agents), self.env.state().tobytes()


class Game:
    def __init__(self):
        self.env = skirmish_v0.game(0, team_size=2)

    def move(self):
        action = self.env.legal_actions()[-1]
        return lambda: self.env.apply(action)

    def seen(self):
        return self.env.seat, self.env.memory.tobytes(), self.env.events()


def interrupted(move, moment):
    """Send Ctrl-C at one of the points where Python handles signals. Return how many it passed."""
    passed, where = 0, []

    def watch(frame, event, argument):
        nonlocal passed
        closing = frame.f_code.co_flags & inspect.CO_GENERATOR  # which looks like a call
        if event == "c_return" or (event in ("call", "return") and not closing):
            passed += 1
            if passed == moment:
                where.extend(traceback.format_stack(frame, 3))
                signal.raise_signal(signal.SIGINT)

    try:
        sys.setprofile(watch)
        move()
    except KeyboardInterrupt:
        return passed
    finally:
        sys.setprofile(None)
    assert passed < moment, f"Ctrl-C was swallowed in {where}"
    return passed


def views_of(driver, steps):
    views = [driver.seen()]
    for _ in range(steps):
        driver.move()()
        views.append(driver.seen())
    return views


def require_whole_or_not_at_all(driver, views, step):
    made = driver.seen() != views[step]
    assert views_of(driver, len(views) - 1 - step - made) == views[step + made :]
    return made


@pytest.fixture(autouse=True)
def _ctrl_c_raises():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def sweep(driver, steps=STEPS):
    views, outcomes = views_of(copy.deepcopy(driver), steps + 2), set()
    for step in range(steps):
        last = interrupted(copy.deepcopy(driver).move(), math.inf)
        for moment in {*range(1, last, 1 + last // 50), *range(max(1, last - 20), last)}:
            twin = copy.deepcopy(driver)
            interrupted(twin.move(), moment)
            outcomes.add(require_whole_or_not_at_all(twin, views, step))
        driver.move()()
    assert outcomes == {False, True}


@pytest.mark.slow
@pytest.mark.parametrize("opponents", ["greedy", all_by_sight], ids=["bot", "callable"])
@pytest.mark.parametrize("kind", [Batch, Vector, NextStep, Gym, Aec, Parallel])
def test_wherever_it_is_interrupted(kind, opponents):
    sweep(kind(opponents=opponents))


def test_in_the_forward_model():
    sweep(Game())


@pytest.mark.slow
def test_on_threads():
    sweep(Batch(games=200, threads=3, opponents="greedy"), steps=2)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Batch, NextStep, Aec, Parallel])
def test_each_game_is_recorded_once(kind, tmp_path):
    def recorded(path, chance):
        driver = kind(opponents="greedy", record=path)
        for view in views[1:]:
            for moment in 2 ** np.sort(chance.integers(16, size=2)) if chance else ():
                if driver.seen() != view:
                    interrupted(driver.move(), moment + chance.integers(moment))
            if driver.seen() != view:
                driver.move()()
        driver.env.close()
        return collections.Counter(replay.model_dump_json() for replay in read_replays(path))

    views = views_of(kind(opponents="greedy"), 30)
    clean = recorded(tmp_path / "clean", None)
    assert len(clean) > 5
    assert recorded(tmp_path / "stormy", np.random.default_rng(0)) == clean


@pytest.mark.parametrize("kind", [Batch, Vector, Gym, Aec, Parallel])
def test_a_second_thread_is_refused_and_harms_nothing(kind):
    refusals, intrusions = [], []

    def intrude():
        for intrusion in (intrusions.pop(), driver.seen, partial(copy.deepcopy, driver.env)):
            with pytest.raises(RuntimeError, match="Another thread is using") as refusal:
                intrusion()
        refusals.append(refusal)

    def opponent(observations, masks):
        if intrusions:
            (thread := threading.Thread(target=intrude)).start()
            thread.join()
        return all_by_sight(observations, masks)

    driver, views = kind(opponents=opponent), views_of(kind(opponents=all_by_sight), 12)
    for view in views[1:]:
        intrusions[:] = [move := driver.move()]
        move()
        assert driver.seen() == view
    assert refusals
