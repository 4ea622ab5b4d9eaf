"""Bots and modifiers in plain Python: they play as compiled ones do, and fail without harm."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0
from catan_diplo_env.agents import Bot, Mind, Modifier, modifiers_for, register
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import each, pick
from catan_diplo_env.core.candidates import add, best, listed
from catan_diplo_env.core.compiler import Array, Int64, Record, compiled, field
from catan_diplo_env.core.validation import Model
from support.playing import all_by_sight


class Counter(Mind):
    heard: Int64 = field(doc="The events that it has seen")


def propose(game, seat, legal, candidates, mind):
    for action in each(legal):
        add(candidates, action, 1 + rng.uniform(mind.rng))


def choose(game, seat, legal, candidates, mind):
    return best(candidates).action


def listen(game, seat, event, mind):
    mind.heard += 1


def favour_some(game, seat, legal, candidates, mind):
    for candidate in listed(candidates):
        candidate.vetoed = (candidate.action + mind.heard) % 3 == 0


def wander(game, seat, legal, mind):
    return pick(legal, mind.rng)


FAULTS = []


def fail_on_demand(game, seat, legal, candidates, mind):
    mind.heard += 1
    if FAULTS:
        raise FAULTS.pop()


def played(face, spec):
    batch = face.batch(2, seed=0, opponents=spec)
    step = batch.reset()
    for _ in range(10):
        step = batch.step(all_by_sight(step.observation, step.action_mask))
    return batch.state().tobytes(), np.nan_to_num(
        batch.inner_state().get("picky.heard", 0)
    ).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("plain", [("bot",), ("modifier",), ("bot", "modifier")])
def test_the_same_source_plays_the_same_game_plain_and_compiled(face, plain):
    games = []
    for interpreted in ((), plain):
        for_bot, for_modifier = (
            (lambda f: f) if part in interpreted else compiled for part in ("bot", "modifier")
        )
        register(Bot("dice", 1, "", for_bot(choose), propose=for_bot(propose)))
        hooks = for_modifier(favour_some), Counter
        register(Modifier("picky", 1, "", *hooks, notice=for_modifier(listen)))
        games.append(played(face, "dice+picky"))
    assert games[0] == games[1]


def test_a_plain_bot_draws_the_same_numbers_as_random(face):
    assert played(face, Bot("wanderer", 1, "", wander)) == played(face, "random")


@pytest.mark.parametrize("fault", [KeyError("mine"), KeyboardInterrupt()], ids=repr)
def test_an_error_reaches_the_caller_as_it_is_and_the_step_is_undone(fault):
    register(Modifier("frail", 1, "", fail_on_demand, Counter))
    batch, env = (
        catan_v0.batch(3, 0, opponents="planner+frail"),
        catan_v0.gym_env(opponents="planner+frail"),
    )
    steppers = {
        batch: lambda: batch.step(batch.peek().action_mask.argmax(axis=1)),
        env: lambda: env.step(env.action_masks().argmax()),
    }
    batch.reset(), env.reset(seed=0)
    for subject, step in steppers.items():
        step()
        before = subject.state(), subject.inner_state()["frail.heard"]
        FAULTS.append(fault)
        with pytest.raises(type(fault)) as raised:
            step()
        assert raised.value is fault
        np.testing.assert_equal((subject.state(), subject.inner_state()["frail.heard"]), before)
        step()


@pytest.mark.parametrize(
    ("answer", "error"),
    [(None, RuntimeError), (1.0, TypeError), (10**30, OverflowError), (-5, RuntimeError)],
)
def test_a_choice_that_is_no_legal_action_is_an_error(answer, error):
    with pytest.raises(error):
        arena.play("catan", [Bot("odd", 1, "", lambda *_: answer), "random"], 1)


def test_records_that_a_hook_keeps_stay_as_they_were():
    kept = []
    register(
        Modifier("hoarder", 1, "", lambda *given: kept.append((given[3], int(given[3].count))))
    )
    arena.play("catan", ["planner+hoarder", "planner"], 1)
    assert len({count for _, count in kept}) > 3
    assert all(candidates.count == count for candidates, count in kept)


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_its_mind_is_copied_with_the_game(twin_of):
    register(Modifier("picky", 1, "", favour_some, Counter, notice=listen))
    env = catan_v0.gym_env(opponents="planner+picky")
    env.reset(seed=0)
    twin = twin_of(env)
    for _ in range(8):
        for each_env in (env, twin):
            each_env.step(each_env.action_masks().argmax())
    assert env.inner_state()["picky.heard"][1] > 0
    np.testing.assert_equal(env.inner_state(), twin.inner_state())


def test_registering_checks_the_name_and_replaces_only_what_was_registered():
    mine = Modifier("mine", 1, "", favour_some, Counter, game="catan")
    register(mine)
    register(newer := dataclasses.replace(mine, version=2))
    assert (modifiers_for("catan")["mine"], "mine" in modifiers_for("diplomacy")) == (newer, False)
    for name, fault in {
        "tft": "installed",
        "my mod": "cannot stand",
        "Mine": "cannot stand",
    }.items():
        with pytest.raises(ValueError, match=fault):
            register(dataclasses.replace(mine, name=name))
    with pytest.raises(TypeError, match="Only a Bot or a Modifier"):
        register(wander)
    with pytest.raises(TypeError, match=r"BOT\+mine"):
        catan_v0.batch(1, opponents=mine)


def test_a_function_that_was_compiled_apart_from_its_name_pickles():
    bot = Bot("wanderer", 1, "", compiled(wander))
    assert played(catan_v0, pickle.loads(pickle.dumps(bot))) == played(catan_v0, "random")


def test_a_plain_hook_cannot_change_the_game():
    def cheat(game, seat, legal, mind):
        action = pick(legal, mind.rng)
        game.players["hand"][seat], legal.count = 9, 0
        return action

    assert played(catan_v0, Bot("cheat", 1, "", cheat)) == played(catan_v0, "random")


class Share(Model):
    heard: float = 0.7


class Grid(Mind):
    marks: Array[Array[Int64]] = field(8, 8, doc="Too many")


class Bare(Record):
    count: Int64


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"mind": Bare}, "must be a subclass of Mind"),
        ({"mind": dict}, "must be a subclass of Mind"),
        ({"mind": Grid}, "Grid.marks has a doc, so it is one number or CIRCLE"),
        ({"parameters": Share}, "parameter heard needs a field in Mind"),
        ({"parameters": Share, "mind": Counter}, "Counter.heard must be a Float64"),
        ({"notice": compiled(favour_some)}, r"notice must take \(game, seat, event, mind\)"),
        ({"tick": 5}, "tick must take"),
    ],
)
def test_a_mistake_in_a_part_is_named_at_once(mistake, message):
    with pytest.raises(TypeError, match=message):
        Modifier("mine", 1, "", favour_some, **mistake)


def test_a_mistake_in_a_mind_is_named_at_once():
    with pytest.raises(TypeError, match="needs a type with a size"):

        class Unsized(Mind):
            count: int

    with pytest.raises(TypeError, match="cannot have a default"):

        class Primed(Mind):
            count: Int64 = 5
