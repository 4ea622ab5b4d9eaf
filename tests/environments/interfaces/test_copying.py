"""Copies, pickles and other processes continue a game exactly."""

import copy
import multiprocessing
import pickle

import numpy as np
import pytest

from catan_diplo_env.interfaces.step import Step
from support.playing import all_by_sight, bot_names, by_sight


class Driver:
    """Any interface in mid-game. `advance` plays one decision and returns all that came back."""

    def __init__(self, face, interface):
        self.interface = interface
        rare = 0.03 if interface == "batch" else 1  # whose many games would take a search long
        pool = {name: rare if name.startswith("search") else 1 for name in bot_names(face)}
        options = {"opponents": pool, "turn_limit": 10, "shaping": 1.0}
        if interface == "game":
            self.env = (
                face.game(seed=1, rounds=999) if face.rules.name == "commons" else face.game(1)
            )
        elif interface == "batch":
            self.env = face.batch(600, 1, threads=2, **options)
            self.env.reset()
        elif interface == "aec":
            self.env = face.env(**options)
            self.env.reset(seed=1)
        elif interface == "sb3":
            self.env = face.sb3_vec_env(2, 1, **options)
            self.seen = self.env.reset()
        else:
            self.env = (
                face.gym_env(**options) if interface == "gym" else face.vector_env(2, **options)
            )
            self.seen, _ = self.env.reset(seed=1)
        self.play(7)

    def play(self, decisions=60):
        return [self.advance() for _ in range(decisions)]

    def advance(self):
        env = self.env
        if self.interface == "game":
            env.apply(env.expert_action("random"))
            return env.position()
        if self.interface == "batch":
            return [array[-5:] for array in env.step(env.expert_actions("random")).arrays()]
        if self.interface == "aec":
            seen, *rest = env.last()
            env.reset() if rest[1] or rest[2] else env.step(by_sight(*seen.values()))
            return seen, rest
        choose = by_sight if self.interface == "gym" else all_by_sight
        self.seen, *rest = env.step(choose(*self.seen.values()))
        if self.interface == "gym" and (rest[1] or rest[2]):
            self.seen, _ = env.reset()
        return self.seen, rest[:2]


INTERFACES = ["game", "batch", "aec", "gym", "vector", "sb3"]


@pytest.mark.slow
@pytest.mark.parametrize("interface", INTERFACES)
def test_deep_copies_and_pickles_continue_identically(face, interface):
    driver = Driver(face, interface)
    twins = [copy.deepcopy(driver), pickle.loads(pickle.dumps(driver))]
    expected = driver.play()
    for twin in twins:
        np.testing.assert_equal(twin.play(), expected)


# Python 3.12 warns of any fork with threads about. That it works is the point here.
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_worker_forked_after_threads_have_run_continues_identically(face):
    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("this platform cannot fork")
    driver, context = Driver(face, "batch"), multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    worker = context.Process(target=lambda: sender.send(driver.play()), daemon=True)
    worker.start()
    assert receiver.poll(120)
    np.testing.assert_equal(receiver.recv(), driver.play())
    worker.join()


@pytest.mark.slow
def test_a_spawned_worker_continues_identically(face):
    driver = Driver(face, "gym")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        abroad = pool.apply_async(Driver.play, (driver,)).get(300)
    np.testing.assert_equal(abroad, driver.play())


def test_a_pickle_with_another_memory_layout_is_refused(face):
    engine = face.batch(1)._engine
    *arguments, layout = engine.__getstate__()
    with pytest.raises(ValueError, match="another release"):
        copy.copy(engine).__setstate__((*arguments, layout[:-1]))


@pytest.mark.slow
def test_a_copy_made_of_lent_buffers_has_memory_of_its_own(face):
    for interface in ("game", "batch", "gym"):
        driver, buffers = Driver(face, interface), []
        data = pickle.dumps(driver, 5, buffer_callback=buffers.append)
        twin = pickle.loads(data, buffers=[buffer.raw().toreadonly() for buffer in buffers])
        np.testing.assert_equal(twin.play(), driver.play())


def test_a_clone_is_independent_and_has_the_same_future(face):
    game = face.game(seed=2, turn_limit=5)
    start, clone = game.position(), game.clone()
    actions = []
    while not game.over:
        actions.append(game.expert_action("random"))
        game.apply(actions[-1])
    assert clone.position() == start
    for action in actions:
        clone.apply(action)
    assert clone.over
    assert clone.position() == game.position()


@pytest.mark.slow
@pytest.mark.parametrize("interface", INTERFACES[1:])
def test_returned_arrays_are_never_written_again(face, interface):
    driver = Driver(face, interface)
    returned = driver.play(5)
    remembered = copy.deepcopy(returned)
    driver.play(30)
    np.testing.assert_equal(returned, remembered)


def test_a_batch_writes_into_the_callers_buffers_when_told_to(face):
    plain, frugal = (face.batch(5, 0, turn_limit=2) for _ in range(2))
    buffers = Step(*(np.full_like(array, 1) for array in plain.reset().arrays()))
    assert frugal.reset(out=buffers) is buffers
    endings = 0
    for _ in range(200):
        actions = plain.expert_actions("random")
        step = plain.step(actions)
        frugal.step(actions, out=buffers)
        np.testing.assert_equal(buffers.arrays(), step.arrays())
        assert np.array_equal(buffers.final_observation, step.final_observation)
        endings += len(step.ended)
    assert endings
