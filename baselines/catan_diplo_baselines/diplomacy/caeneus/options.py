"""Turning the candidates, as the modifiers left them, into each unit's options."""

import math

import numpy as np

from catan_diplo_baselines.diplomacy.caeneus.listing import is_half_given
from catan_diplo_baselines.diplomacy.caeneus.operations import (
    end_of,
    fulfils,
    origin_of,
    subject_of,
    target_of,
    verb_of,
)
from catan_diplo_baselines.diplomacy.caeneus.pruning import is_retreating
from catan_diplo_baselines.diplomacy.caeneus.tree import MAX_NEEDS, NONE, Option, Options, Piece
from catan_diplo_baselines.diplomacy.caeneus.valuation import odds, strength_of
from catan_diplo_env.core.candidates import Candidate, Candidates
from catan_diplo_env.core.compiler import bit, compiled, compiled_apart, has
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import DISTANCE, FIRST_SEA, NOWHERE, PROVINCES
from catan_diplo_env.diplomacy.rules.convoys import overseas
from catan_diplo_env.diplomacy.state import Diplomacy, Verb

SWAY = 0.25  # what each doubling of its weight adds to an order's value. A centre is worth 1
LEAST_WEIGHT = 1e-6
_DISTANCE = DISTANCE.astype(np.int8)


@compiled_apart
def gather(game: Diplomacy, candidates: Candidates, options: Options) -> None:
    """Fill in all but the survey. Vetoed orders, and those that need one, are left out."""
    _muster(game, options)
    for number in range(candidates.count):
        _enter(game, candidates.entries[number], number, options)
    for number in range(candidates.count):
        if verb_of(options.entries[number].operation) == Verb.VIA:
            _need_fleets(game, options, options.entries[number], candidates.count)
    for number in range(candidates.count):
        _need_subject(game, options, number)
    for unit in range(options.unit_count):
        _size_up(options, options.units[unit])
        _sift(game, options, options.units[unit])


@compiled
def _muster(game: Diplomacy, options: Options) -> None:
    """Number its units, those nearest to an enemy first."""
    seat, options.unit_count = options.survey.seat, 0
    for province in range(PROVINCES):
        options.unit_at[province], options.front[province] = NONE, PROVINCES
    for enemy in range(PROVINCES):
        if game.provinces[enemy].unit.power not in (NOBODY, seat):
            for province in range(PROVINCES):
                options.front[province] = min(options.front[province], _DISTANCE[enemy, province])
    for origin in range(PROVINCES):
        if game.provinces[origin].unit.power == seat:
            _line_up(options, origin)
    for unit in range(options.unit_count):
        piece = options.units[unit]
        options.unit_at[piece.origin] = unit
        piece.first = piece.hold = piece.forced = NONE


@compiled
def _line_up(options: Options, origin: int) -> None:
    rank = options.unit_count
    while rank and options.front[options.units[rank - 1].origin] > options.front[origin]:
        options.units[rank].origin = options.units[rank - 1].origin
        rank -= 1
    options.units[rank].origin = origin
    options.unit_count += 1


@compiled
def _enter(game: Diplomacy, candidate: Candidate, number: int, options: Options) -> None:
    option, operation = options.entries[number], candidate.detail
    origin = origin_of(operation)
    option.operation, option.unit, option.need_count = operation, options.unit_at[origin], 0
    piece = options.units[option.unit]
    option.next, piece.first = piece.first, number
    option.worth, option.favoured = candidate.factual + sway_of(candidate), candidate.weight > 1
    option.vetoed = candidate.vetoed
    option.strength = strength_of(game, options.survey, operation)
    option.chance = odds(options.survey, end_of(operation), option.strength)
    gap = max(0.0, candidate.potential - candidate.factual)
    option.upside = gap / (1 - option.chance) if option.chance < 1 else 0.0
    if verb_of(operation) == Verb.HOLD:
        piece.hold = number
    given = game.provinces[origin].order.verb != Verb.NONE
    if given and not is_half_given(game, options.survey.seat, origin):
        piece.forced = number


@compiled
def sway_of(candidate: Candidate) -> float:
    """Return what an order's weight adds to its value.

    A unit's orders are so close in value that the plain product would turn a weight of 0.7 into a
    veto, and one of 1.3 into a command.
    """
    return SWAY * math.log2(max(candidate.weight, LEAST_WEIGHT))


@compiled
def _need(options: Options, option: Option, number: int) -> None:
    """Make another unit's option mandatory. Needing one that is vetoed is as bad as a veto."""
    needed = options.entries[number]
    option.vetoed |= needed.vetoed or needed.unit == option.unit or option.need_count == MAX_NEEDS
    if option.need_count < MAX_NEEDS:
        option.needs[option.need_count] = number
        option.need_count += 1


@compiled
def _need_fleets(game: Diplomacy, options: Options, move: Option, count: int) -> None:
    """A move by sea needs all the convoys that are listed for it, and they have to reach."""
    army, fleets = origin_of(move.operation), 0
    for number in range(count):
        aid = options.entries[number].operation
        if verb_of(aid) == Verb.CONVOY and subject_of(aid) == army and fulfils(move.operation, aid):
            _need(options, move, number)
            fleets |= bit(origin_of(aid) - FIRST_SEA)
    given = options.units[move.unit].forced != NONE
    move.vetoed |= not given and not has(overseas(army, fleets), end_of(move.operation))


@compiled
def _need_subject(game: Diplomacy, options: Options, number: int) -> None:
    """A support or a convoy of its own unit's move needs that move, and all that it needs."""
    aid = options.entries[number]
    if subject_of(aid.operation) == NOWHERE or target_of(aid.operation) == NOWHERE:
        return
    unit = options.unit_at[subject_of(aid.operation)]
    if unit == NONE:
        return
    found = _best_fulfilling(options, options.units[unit], aid.operation)
    if found == NONE:
        aid.vetoed = True
        return
    _need(options, aid, found)
    move = options.entries[found]
    for need in range(move.need_count):
        if move.needs[need] != number:
            _need(options, aid, move.needs[need])


@compiled
def _best_fulfilling(options: Options, piece: Piece, aid: int) -> int:
    found, number = NONE, piece.first
    while number != NONE:
        if fulfils(options.entries[number].operation, aid):
            found = _better_of(options, number, found)
        number = options.entries[number].next
    return found


@compiled
def _better_of(options: Options, number: int, other: int) -> int:
    """Return the option of more worth, or the one without a veto. The second may be NONE."""
    if other == NONE:
        return number
    first, second = options.entries[number], options.entries[other]
    wins = first.worth > second.worth if first.vetoed == second.vetoed else second.vetoed
    return number if wins else other


@compiled
def _size_up(options: Options, piece: Piece) -> None:
    """Find a unit's best option, and its last resort: to hold, unless that alone is vetoed."""
    top, number = NONE, piece.first
    while number != NONE:
        top, number = _better_of(options, number, top), options.entries[number].next
    hold = top if piece.hold == NONE else piece.hold
    piece.last_resort = hold if options.entries[hold].vetoed == options.entries[top].vetoed else top
    piece.staying, piece.most = options.entries[hold].worth, options.entries[top].worth


@compiled
def _sift(game: Diplomacy, options: Options, piece: Piece) -> None:
    """Take the vetoed options, the retreats and the last resort out of a unit's list."""
    number, piece.first, piece.count = piece.first, NONE, 0
    while number != NONE:
        option = options.entries[number]
        following, spared = option.next, option.favoured or option.worth == piece.most
        sound = spared or not is_retreating(game, options, option.operation)
        if sound and not option.vetoed and number != piece.last_resort:
            option.next, piece.first, piece.count = piece.first, number, piece.count + 1
        number = following
