"""The tactical layer: a tree of tactics, grown breadth first with a bound on each level."""

import numpy as np

from catan_diplo_baselines.diplomacy.caeneus.mind import MAX_TACTICS, CaeneusMind
from catan_diplo_baselines.diplomacy.caeneus.pruning import (
    FIRST_MARGIN,
    is_inconsistent,
    is_reserved,
    is_useless_hold,
    loses_roulette,
)
from catan_diplo_baselines.diplomacy.caeneus.tree import (
    NONE,
    Option,
    Options,
    Piece,
    Tactic,
    begin,
    take,
)
from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int64,
    Record,
    compiled,
    compiled_apart,
    copy,
    field,
    scratch,
)

BISECTIONS = 10


class _Level(Record):
    """The tactics in which the units so far have their orders."""

    count: Int64
    limit: Int64
    depth: Float64
    top: Float64  # the highest value
    tactics: Array[Tactic] = field(MAX_TACTICS + 1)  # the one after the last is for trials


class _Tree(Record):
    levels: Array[_Level] = field(2)  # parents and children, by turns


@compiled_apart
def make_plan(options: Options, mind: CaeneusMind) -> None:
    """Grow the tree and choose a tactic. A unit that no tactic has room for is ordered first."""
    tree, unit = scratch(_Tree), 0
    while unit < options.unit_count:
        parents, children = tree.levels[unit % 2], tree.levels[(unit + 1) % 2]
        if unit == 0:
            _plant(options, parents)
        children.limit, children.depth = mind.max_tactics, unit / options.unit_count
        _grow(options, unit, parents, children, mind.rng)
        if children.count:
            unit += 1
        else:
            options.units[unit].forced, unit = options.units[unit].last_resort, 0
    _choose_tactic(options, tree.levels[unit % 2], mind)


@compiled
def _plant(options: Options, level: _Level) -> None:
    """Begin with the orders that are settled, and with those that they make mandatory."""
    root = level.tactics[0]
    begin(root)
    for unit in range(options.unit_count):
        if options.units[unit].forced != NONE:
            take(options, root, options.units[unit].forced)
    for unit in range(options.unit_count):
        if options.units[unit].forced != NONE:
            forced = options.entries[options.units[unit].forced]
            if forced.need_count and not forced.vetoed:
                trial = level.tactics[1]
                copy(trial, root)
                if _take_mandatory(options, trial, forced):
                    copy(root, trial)
    level.count, level.top = 1, root.value


@compiled_apart
def _admits(options: Options, tactic: Tactic, number: int) -> bool:
    operation = options.entries[number].operation
    return not (
        is_inconsistent(options, tactic, operation) or is_reserved(options, tactic, operation)
    )


@compiled
def _take_mandatory(options: Options, tactic: Tactic, option: Option) -> bool:
    """Add the operations that an option needs of other units. Return whether they all fit."""
    for need in range(option.need_count):
        number = option.needs[need]
        if tactic.chosen[options.entries[number].unit] != number:
            if not _admits(options, tactic, number):
                return False
            take(options, tactic, number)
    return True


@compiled
def _grow(
    options: Options, unit: int, parents: _Level, children: _Level, stream: rng.Stream
) -> None:
    """Give a unit its orders in the best of the tactics so far, as many as there is room for."""
    piece = options.units[unit]
    room = max(1, children.limit // (piece.count + 1))
    bar = _bar(parents, room)
    children.count, children.top = 0, -np.inf
    for number in range(parents.count):
        parent = parents.tactics[number]
        if parent.value < bar or not room:
            continue
        if loses_roulette(parents.top - parent.value, children.depth, stream):
            continue
        room -= 1
        if parent.chosen[unit] == NONE:
            _branch(options, piece, parent, children)
        else:
            copy(children.tactics[children.count], parent)
            _keep(children)


@compiled
def _bar(level: _Level, room: int) -> float:
    """Return a value that about as many tactics reach as there is room for, and no more."""
    low, high = level.top - FIRST_MARGIN, level.top
    if level.count <= room:
        return low
    for _ in range(BISECTIONS):
        middle, count = (low + high) / 2, 0
        for number in range(level.count):
            count += level.tactics[number].value >= middle
        low, high = (middle, high) if count > room else (low, middle)
    return high


@compiled
def _branch(options: Options, piece: Piece, parent: Tactic, children: _Level) -> None:
    """Try each of a unit's options. A useless hold is tried only if nothing as good fits."""
    number, last = piece.first, options.entries[piece.last_resort]
    outdone = False
    while number != NONE:
        option = options.entries[number]
        if _extend(options, parent, number, children):
            outdone |= option.worth >= last.worth and not option.need_count
        number = option.next
    if not (outdone and is_useless_hold(options.survey, last.operation)):
        _extend(options, parent, piece.last_resort, children)


@compiled_apart
def _extend(options: Options, parent: Tactic, number: int, children: _Level) -> bool:
    """Add the child of a tactic that has one more option. Return whether the rules allow it."""
    if not _admits(options, parent, number):
        return False
    child = children.tactics[children.count]
    copy(child, parent)
    take(options, child, number)
    if not _take_mandatory(options, child, options.entries[number]):
        return False
    _keep(children)
    return True


@compiled
def _keep(level: _Level) -> None:
    """Keep the tactic on trial, unless it is hopeless. On a full level, only a new best stays."""
    trial = level.tactics[level.count]
    if level.count == level.limit:
        if trial.value > level.top:
            copy(level.tactics[0], trial)
    elif not level.count or trial.value >= level.top - FIRST_MARGIN:
        level.count += 1
    level.top = max(level.top, trial.value)


@compiled
def _choose_tactic(options: Options, leaves: _Level, mind: CaeneusMind) -> None:
    """The ChooseTactic module: by factual value, and a dash of chance."""
    chosen, most = 0, -np.inf
    for number in range(leaves.count):
        value = leaves.tactics[number].value + mind.noise * rng.uniform(mind.rng)
        if value > most:
            chosen, most = number, value
    mind.tactics = leaves.count
    for unit in range(options.unit_count):
        option = options.entries[leaves.tactics[chosen].chosen[unit]]
        mind.plan[options.units[unit].origin] = option.operation
