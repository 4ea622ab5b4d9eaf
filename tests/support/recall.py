"""A toy game that only memory can solve: a delayed match-to-sample task, for two seats.

Each seat is shown a cue of its own at its first decision, and wins by naming it at its last. In
between, the seats are asked in a random order, so a memory that mixed them up would fail.
"""

import numpy as np

from catan_diplo_env.core import events, rng
from catan_diplo_env.core.action_set import allow
from catan_diplo_env.core.compiler import (
    Array,
    Byte,
    Int8,
    Named,
    Record,
    clear,
    compiled,
    compiled_view,
    field,
    view,
)
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.state import NOBODY, State, Status
from catan_diplo_env.core.validation import Model

SEATS, CUES, DECISIONS = 2, 4, 4


class Cause(Named):
    NONE = 0


class Recall(State):
    mover: Int8
    cue: Array[Int8] = field(SEATS)
    made: Array[Int8] = field(SEATS)
    answer: Array[Int8] = field(SEATS)
    log: Array[events.Event] = field(2)


class Observation(Record):
    cue: Array[Byte] = field(CUES, doc="At the first decision, one-hot")
    last: Byte = field(doc="Whether this decision counts")


@compiled
def opened(memory, shared):
    return view(Recall, memory)


@compiled
def reset(game):
    for seat in range(SEATS):
        game.cue[seat] = rng.below(game.rng, CUES)


@compiled
def acting(game, first):
    return game.mover if game.mover >= first else NOBODY


@compiled
def legal(game, seat, actions):
    for cue in range(CUES):
        allow(actions, cue)


@compiled
def apply(game, seat, action):
    game.made[seat] += 1
    game.answer[seat], game.mover = action, rng.below(game.rng, SEATS)
    if game.made[game.mover] == DECISIONS:
        game.mover = 1 - game.mover
    if game.made[game.mover] == DECISIONS:
        game.status = Status.TERMINATED


@compiled
def observe(game, seat, memory):
    seen = view(Observation, memory)
    clear(seen)
    seen.cue[game.cue[seat]] = game.made[seat] == 0
    seen.last = game.made[seat] == DECISIONS - 1


@compiled
def result(game, seat):
    return 1.0 if game.answer[seat] == game.cue[seat] else 0.0


@compiled
def nothing(game, seat):
    return 0.0


@compiled_view
def log_of(game):
    return game.log


def setup(keywords, position):
    return Setup(Model(), SEATS, np.zeros(Recall.dtype.itemsize, np.uint8), 2)


def statistics(setup, memories):
    games = memories.view(Recall.dtype)[:, 0]
    return {"score": games["answer"] == games["cue"]}


def no_text(*_):
    return ""


RULES = Rules(
    name="recall",
    version=0,
    options=Model,
    state=Recall,
    observation=Observation,
    actions=tuple(map(str, range(CUES))),
    action_kinds=(0,) * CUES,
    causes=Cause,
    open=opened,
    reset=reset,
    acting=acting,
    legal=legal,
    apply=apply,
    observe=observe,
    resample_hidden=nothing,
    result=result,
    potential=nothing,
    events=log_of,
    setup=setup,
    position=no_text,
    describe=no_text,
    refusal=no_text,
    render=no_text,
    statistics=statistics,
)
