"""A toy game that asks of the core what Catan does not.

It has any number of seats, so its state varies in size; it reads a shared table; all seats move at
once; and a seat that is robbed reacts out of turn. Each round every seat works, for a wage that
depends on its secret skill, or gives a coin to the next seat, or takes one from it.
"""

from typing import NamedTuple

import numpy as np

from catan_diplo_env.core import events, rng
from catan_diplo_env.core.action_set import allow
from catan_diplo_env.core.compiler import (
    Array,
    Byte,
    Int8,
    Int64,
    Named,
    Record,
    array,
    clear,
    compiled,
    compiled_view,
    field,
    view,
)
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.state import NOBODY, State, Status
from catan_diplo_env.core.validation import Model, validated
from catan_diplo_env.interfaces.face import Face

SKILLS = 3
UNDECIDED = -1


class Move(Named):
    WORK = 0
    GIVE = 1
    TAKE = 2
    FORGIVE = 3
    RECLAIM = 4


class Cause(Named):
    COIN = 0


class Options(Model):
    players: int = 40
    turn_limit: int = 1000
    rounds: int = 12
    only_work: bool = False


class Head(State):
    seats: Int64
    rounds: Int64
    turn_limit: Int64
    only_work: Int64
    reacting: Int64


class Farmer(Record):
    coins: Int64
    skill: Int8
    move: Int8
    robbed: Int8


class Wage(Record):
    coins: Int8


class Commons(NamedTuple):
    head: Head
    farmers: Array[Farmer]
    log: Array[events.Event]
    wages: Array[Wage]


class Observation(Record):
    skill: Array[Byte] = field(SKILLS, doc="Own skill, one-hot")
    coins: Array[Byte] = field(2, high=255, doc="Own coins, and the next seat's")
    turn: Byte = field(high=255, doc="Rounds finished")


HEAD, FARMER = Head.dtype.itemsize, Farmer.dtype.itemsize


def parts(memory, shared):
    head = view(Head, memory)
    log = HEAD + head.seats * FARMER
    farmers = array(Farmer, memory[HEAD:log])
    return Commons(head, farmers, array(events.Event, memory[log:]), array(Wage, shared))


@compiled
def reset(game):
    for farmer in game.farmers:
        farmer.skill, farmer.move = rng.below(game.head.rng, SKILLS), UNDECIDED


@compiled
def acting(game, first):
    for seat in range(first, game.head.seats):
        farmer = game.farmers[seat]
        if farmer.robbed if game.head.reacting else farmer.move == UNDECIDED:
            return seat
    return NOBODY


@compiled
def legal(game, seat, actions):
    if game.head.reacting:
        allow(actions, Move.FORGIVE)
        allow(actions, Move.RECLAIM)
        return
    allow(actions, Move.WORK)
    if game.farmers[seat].coins and not game.head.only_work:
        allow(actions, Move.GIVE)
    if not game.head.only_work or game.head.turn == 0:
        allow(actions, Move.TAKE)


@compiled
def report(game, kind, actor, target, private):
    event = events.append(game.head, game.log)
    event.kind, event.actor, event.target = kind, actor, target
    event.cause, event.amount, event.private = Cause.COIN, 1, private


@compiled
def apply(game, seat, action):
    head, farmers = game.head, game.farmers
    farmers[seat].move, farmers[seat].robbed = action, 0
    if acting(game, 0) != NOBODY:
        return
    for mover, farmer in enumerate(farmers):
        after = (mover + 1) % head.seats
        if farmer.move == Move.WORK:
            farmer.coins += game.wages[farmer.skill].coins
            report(game, events.Kind.GAIN, mover, mover, True)
        elif farmer.move == Move.GIVE:
            farmer.coins -= 1
            farmers[after].coins += 1
            report(game, events.Kind.HELP, mover, after, False)
        elif farmer.move == Move.TAKE:
            farmers[after].robbed = 1
            report(game, events.Kind.ATTACK, mover, after, False)
        elif farmer.move == Move.FORGIVE:
            farmers[(mover - 1) % head.seats].coins += 2
        farmer.move = UNDECIDED
    head.reacting = 0
    for farmer in farmers:
        head.reacting |= farmer.robbed
    head.turn += not head.reacting
    if head.turn == head.rounds:
        head.status = Status.TERMINATED
    elif head.turn == head.turn_limit:
        head.status = Status.TRUNCATED


@compiled
def observe(game, seat, memory):
    seen = view(Observation, memory)
    clear(seen)
    seen.skill[game.farmers[seat].skill] = 1
    seen.coins[0] = min(255, game.farmers[seat].coins)
    seen.coins[1] = min(255, game.farmers[(seat + 1) % game.head.seats].coins)
    seen.turn = min(255, game.head.turn)


@compiled
def resample_hidden(game, observer):
    for seat, farmer in enumerate(game.farmers):
        if seat != observer:
            farmer.skill = rng.below(game.head.rng, SKILLS)
            if farmer.move != UNDECIDED:
                farmer.move = Move.RECLAIM if game.head.reacting else Move.WORK


@compiled
def result(game, seat):
    most = richest = 0
    for farmer in game.farmers:
        if farmer.coins > most:
            most, richest = farmer.coins, 0
        richest += farmer.coins == most
    return (game.farmers[seat].coins == most) / richest


@compiled
def potential(game, seat):
    return game.farmers[seat].coins / 8


@compiled_view
def log_of(game):
    return game.log


WAGES = np.array([1, 2, 3], np.uint8)


def setup(keywords, position):
    options = validated(Options, keywords, "options")
    log_size = 2 * options.players
    size = HEAD + options.players * FARMER + log_size * events.Event.dtype.itemsize
    memory = np.zeros(size, np.uint8)
    head = view(Head, memory)
    head.seats, head.rounds, head.only_work = options.players, options.rounds, options.only_work
    head.turn_limit = options.turn_limit
    return Setup(options, options.players, memory, log_size, shared=WAGES)


def position(setup, memory):
    game = parts(memory, WAGES)
    return {"turn": int(game.head.turn), "farmers": game.farmers.tolist()}


def statistics(setup, memories):
    return {"score": np.array([parts(memory, WAGES).farmers["coins"] for memory in memories])}


def describe(memory, seat, action):
    return Move(action).label


def refusal(memory, seat, action):
    return "it is not the time for that"


def render(memory, seat):
    return f"coins: {parts(memory, WAGES).farmers['coins']}"


opened = compiled_view(parts)
opened.__qualname__ = "opened"  # the name by which pickle finds it

RULES = Rules(
    name="commons",
    version=0,
    options=Options,
    state=Head,
    observation=Observation,
    actions=tuple(move.label for move in Move),
    action_kinds=tuple(range(len(Move))),
    causes=Cause,
    open=opened,
    reset=reset,
    acting=acting,
    legal=legal,
    apply=apply,
    observe=observe,
    resample_hidden=resample_hidden,
    result=result,
    potential=potential,
    events=log_of,
    setup=setup,
    position=position,
    describe=describe,
    refusal=refusal,
    render=render,
    statistics=statistics,
)
FACE = Face(RULES)
