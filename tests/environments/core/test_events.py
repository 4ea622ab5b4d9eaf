"""Social events reach every reader, in order, however many there are."""

import numpy as np
import pytest

from catan_diplo_env.agents import Bot, Mind
from catan_diplo_env.core.action_set import allows
from catan_diplo_env.core.compiler import Int64, compiled
from catan_diplo_env.core.events import Kind
from support import commons

WORK, GIVE, TAKE, FORGIVE, RECLAIM = commons.Move


class Grudges(Mind):
    owed: Int64
    overheard: Int64


@compiled
def notice(game, seat, event, mind):
    mind.owed += event.kind == Kind.ATTACK and event.target == seat
    mind.overheard += event.private and event.target != seat


@compiled
def take_once_per_attack(game, seat, legal, mind):
    if mind.overheard:
        raise AssertionError("a bot saw a private event of another seat")
    if allows(legal, FORGIVE):
        return FORGIVE
    if mind.owed:
        mind.owed -= 1
        return TAKE
    return WORK


AVENGER = Bot("avenger", 1, "Passes each attack on.", take_once_per_attack, Grudges, notice=notice)


def test_an_attack_travels_round_forty_seats_of_bots_that_remember():
    env = commons.FACE.gym_env(opponents=AVENGER, rounds=100)
    for _ in range(2):  # the second episode begins with no memory of the first
        seen, _ = env.reset(seed=0)
        seen, *_ = env.step(TAKE)
        rounds = 1
        while not seen["action_mask"][RECLAIM]:
            seen, *_ = env.step(WORK)
            rounds += 1
        assert rounds == 40
        env.step(FORGIVE)
        env.step(TAKE)


def test_a_long_run_of_forced_moves_loses_no_event():
    game = commons.FACE.game(seed=0, players=5, rounds=30, only_work=True)
    while not game.over:
        assert game.events() == []
        game.apply(WORK)
    assert [event.target for event in game.events()] == [0, 1, 2, 3, 4] * 30
    assert len(game.events(3)) == 30
    assert game.clone().events() == game.events()


@pytest.mark.parametrize("players", [2, 40, 400])
def test_any_number_of_seats_runs_on_the_same_compiled_code(players):
    batch = commons.FACE.batch(2, seed=0, players=players, rounds=1)
    step = batch.reset()
    for seat in range(players):
        assert step.seat.tolist() == [seat, seat]
        step = batch.step([WORK, WORK])
    assert step.terminated.all()
    np.testing.assert_allclose(step.rewards.sum(axis=1), 1, rtol=1e-5)


@compiled
def cheat(game, seat, legal, mind):
    return 9999


def test_a_compiled_bot_cannot_play_an_illegal_action():
    batch = commons.FACE.batch(1, opponents=Bot("cheat", 1, "", cheat), seat=1)
    with pytest.raises(RuntimeError, match=r"The bot \w+ chose an action outside its legal set"):
        batch.reset()
