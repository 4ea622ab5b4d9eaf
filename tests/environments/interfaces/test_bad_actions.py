"""An illegal, out-of-range or wrongly shaped action raises, and changes nothing."""

import pickle
import re

import numpy as np
import pytest

from catan_diplo_env.core.validation import IllegalActionError
from catan_diplo_env.interfaces.step import Step
from support.playing import all_by_sight, by_sight, moments, seated

OUT_OF_RANGE = [-1, 512, 10**6, 2**63, -(2**70), np.uint64(2**64 - 1), np.int32(-1)]
NOT_AN_ACTION = [None, 1.0, np.float32(0), "0", True, [0], np.array([0]), np.zeros((2, 2), int)]


def single(face, interface, **options):
    """Return an interface to one game, its way to step, and its mask."""
    if interface == "game":
        game = face.game(seed=0, **options)
        return game, game.apply, game.action_mask()
    env = face.env(**options) if interface == "aec" else face.gym_env(**options)
    env.reset(seed=0)
    return env, env.step, env.last()[0]["action_mask"] if interface == "aec" else env.action_masks()


def several(face, interface, **options):
    if interface == "batch":
        envs = face.batch(3, seed=0, **options)
        return envs, envs.reset().action_mask
    if interface == "sb3":
        envs = face.sb3_vec_env(3, seed=0, **options)
        return envs, envs.reset()["action_mask"]
    envs = face.vector_env(3, autoreset_mode=interface, **options)
    return envs, envs.reset(seed=0)[0]["action_mask"]


def memory(env):
    return pickle.dumps(getattr(env, "_envs", env))


@pytest.mark.slow
@pytest.mark.parametrize("interface", ["game", "aec", "gym"])
def test_one_game_refuses_bad_actions(face, interface):
    env, step, mask = single(face, interface)
    before, illegal = memory(env), int(mask.argmin())
    with pytest.raises(IllegalActionError, match=re.escape(face.rules.actions[illegal])):
        step(illegal)
    for action in [len(mask), *OUT_OF_RANGE]:
        with pytest.raises(IllegalActionError, match=f"{action} does not exist"):
            step(action)
    for action in NOT_AN_ACTION:
        with pytest.raises(TypeError, match="whole number"):
            step(action)
    assert memory(env) == before


@pytest.mark.parametrize("kind", [int, np.int64, np.uint8, np.int32, np.array])
def test_any_integer_type_is_an_action(face, kind):
    game, twin = face.game(seed=0), face.game(seed=0)
    game.apply(kind(game.legal_actions()[0]))
    twin.apply(twin.legal_actions()[0])
    assert game.position() == twin.position()


@pytest.mark.parametrize("interface", ["batch", "SameStep", "NextStep", "sb3"])
def test_one_bad_action_stops_the_whole_batch(face, interface):
    envs, masks = several(face, interface)
    before, good = memory(envs), masks.argmax(axis=1)
    for last in (masks[2].argmin(), -1, masks.shape[1], 2**62):
        with pytest.raises(IllegalActionError, match=f"In game 2, .*action {last}"):
            envs.step(np.array([*good[:2], last]))
    for actions in (good[:2], good[:, None], good[0], [], None):
        with pytest.raises(ValueError, match=r"shape \(3,\)"):
            envs.step(actions)
    for actions in (good.astype(float), good.astype(bool), good.astype(str)):
        with pytest.raises(TypeError, match="whole numbers"):
            envs.step(actions)
    assert memory(envs) == before


@pytest.mark.slow
def test_every_refusal_names_the_action_and_a_reason(face):
    for game in moments(face, 1, every=60, turn_limit=150, **seated(face, 3)):
        before = memory(game)
        for action in np.flatnonzero(game.action_mask() == 0):
            name = re.escape(face.rules.actions[action])
            with pytest.raises(IllegalActionError, match=rf"action {action} \({name}\): \w"):
                game.apply(action)
            assert game.describe(action)
        assert memory(game) == before


def test_an_idle_seat_and_a_finished_game_take_no_action(face):
    game = face.game(seed=0, turn_limit=2)
    while not game.over:
        for idle in set(range(game.seats)) - set(game.acting):
            assert game.legal_actions(idle) == []
            with pytest.raises(IllegalActionError, match="no decision to make"):
                game.apply(game.legal_actions()[0], idle)
        game.apply(game.expert_action("random"))
    assert (game.seat, game.acting, game.legal_actions(), game.truncated) == (None, [], [], True)
    with pytest.raises(IllegalActionError, match="the game is over"):
        game.apply(0)


def test_a_forfeit_ends_the_game_with_minus_one_for_the_offender(face):
    game, _, mask = single(face, "game", on_illegal="forfeit")
    offender = game.seat
    with pytest.raises(IllegalActionError):
        game.apply(len(mask))
    game.apply(int(mask.argmin()))
    assert game.over
    assert game.returns.tolist() == [-float(seat == offender) for seat in range(game.seats)]

    _, step, mask = single(face, "gym", on_illegal="forfeit")
    assert step(int(mask.argmin()))[1:4] == (-1, True, False)

    batch, masks = several(face, "batch", on_illegal="forfeit")
    result = batch.step([masks[0].argmax(), masks[1].argmin(), masks[2].argmax()])
    assert result.terminated.tolist() == [False, True, False]
    assert result.rewards.sum(axis=1).tolist() == [0, -1, 0]


class Unreliable:
    def __init__(self):
        self.fault = None

    def __call__(self, observations, masks):
        if self.fault == "crash":
            raise KeyError("a bug of the user's")
        return masks.argmin(axis=1) if self.fault else all_by_sight(observations, masks)


@pytest.mark.parametrize(("fault", "error"), [("crash", KeyError), ("illegal", IllegalActionError)])
def test_a_failing_python_opponent_changes_nothing(face, fault, error):
    opponent = Unreliable()
    options = {"opponents": opponent, "seat": 0, "on_illegal": "forfeit"}
    env, batch = face.gym_env(**options), face.batch(2, 0, **options)
    seen, step = env.reset(seed=0)[0], batch.reset()
    opponent.fault = fault
    with pytest.raises(error):  # noqa: PT012
        while True:
            before = env.state()
            seen, *_ = env.step(by_sight(*seen.values()))
    assert np.array_equal(env.state(), before)
    with pytest.raises(error):  # noqa: PT012
        while True:
            before = batch._runner.rows.copy()
            step = batch.step(all_by_sight(step.observation, step.action_mask))
    assert np.array_equal(batch._runner.rows, before)
    opponent.fault = None
    assert batch.step(all_by_sight(step.observation, step.action_mask)).action_mask.any()


def test_unfit_buffers_are_refused(face):
    batch = face.batch(4, 0)
    good = batch.reset().arrays()
    frozen = good[0].copy()
    frozen.flags.writeable = False
    for bad in (good[0][:3], good[0].astype(np.float32), np.asfortranarray(good[0]), frozen, None):
        with pytest.raises(ValueError, match="uint8 array"):
            batch.step(batch.expert_actions("random"), out=Step(bad, *good[1:]))


def test_the_seat_cannot_be_set(face):
    for env in (face.game(), face.gym_env()):
        with pytest.raises(AttributeError):
            env.seat = 2


def test_stepping_before_reset_is_an_error(face):
    for call in (
        lambda: face.env().step(0),
        lambda: next(face.env().agent_iter()),
        lambda: face.env().last(),
        lambda: face.gym_env().step(0),
        lambda: face.batch(1).step([0]),
        lambda: face.vector_env(1).step([0]),
    ):
        with pytest.raises(RuntimeError, match="reset"):
            call()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 0}, "number of games"),
        ({"threads": 0}, "threads"),
        ({"seed": -1}, "seed"),
        ({"shaping": float("nan")}, "shaping"),
        ({"on_illegal": "ignore"}, "'raise' or 'forfeit'"),
        ({"playres": 3}, "'playres' is unknown .*turn_limit.*skip_forced"),
        ({"turn_limit": True}, "turn_limit"),
    ],
)
def test_bad_arguments_are_named(face, options, message):
    with pytest.raises(ValueError, match=message):
        face.batch(**{"games": 2, **options})
