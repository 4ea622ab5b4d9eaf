"""Carrying out a movement phase: the reports, the moves, and where the dislodged may retreat."""

from catan_diplo_env.core.compiler import (
    Array,
    Int64,
    Record,
    bit,
    compiled,
    copy,
    field,
    local,
    members,
    scratch,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import (
    FIRST_SEA,
    LAND_MOVES,
    NOWHERE,
    POWERS,
    PROVINCE,
    PROVINCES,
    WATER_MOVES,
)
from catan_diplo_env.diplomacy.rules.adjudication import adjudicate
from catan_diplo_env.diplomacy.rules.conduct import change_hands, judge_order, judge_pact
from catan_diplo_env.diplomacy.rules.dilemmas import judge_dilemmas
from catan_diplo_env.diplomacy.rules.permissions import Refusal, on_retreating
from catan_diplo_env.diplomacy.rules.strengths import (
    Resolution,
    Verdict,
    collect_orders,
    cutter_of,
    matches,
    obstacle,
    winner_at,
)
from catan_diplo_env.diplomacy.state import Cause, Diplomacy, Report, Result, Unit, Verb


class _Foes(Record):
    attacked: Array[Int64] = field(POWERS)


@compiled
def play_moves(game: Diplomacy) -> None:
    """Adjudicate the pending orders. A unit without one holds."""
    resolution, foes = scratch(Resolution), local(_Foes)
    collect_orders(game, resolution)
    adjudicate(resolution)
    for province in range(PROVINCES):
        unit = game.provinces[province].unit
        copy(game.last_moves[province].unit, unit)
        if unit.power != NOBODY:
            _write_report(game, resolution, province, game.last_moves[province])
            foe = judge_order(game, province)
            foes.attacked[unit.power] |= bit(foe) if foe != NOBODY else 0
    for seat in range(POWERS):  # an attack answers those that the other power has made
        for foe in members(foes.attacked[seat]):
            game.powers[foe].toward[seat].streak = 0
            judge_pact(game, seat, foe)
    judge_dilemmas(game)
    _move_units(game, resolution)


@compiled
def _write_report(game: Diplomacy, resolution: Resolution, province: int, report: Report) -> None:
    entry, order = resolution.entries[province], game.provinces[province].order
    if order.verb == Verb.NONE:
        order.verb, order.subject, order.target = Verb.HOLD, NOWHERE, NOWHERE
    copy(report.order, order)
    report.result, report.rival = Result.SUCCEEDED, NOWHERE
    left = entry.moves == Verdict.YES
    report.dislodger = NOWHERE if left else winner_at(resolution, province, False)
    if order.verb == Verb.HOLD or left:
        return
    if entry.destination != NOWHERE:
        if entry.route == Verdict.NO:
            report.result = Result.NO_CONVOY
        else:
            report.result, report.rival = Result.BOUNCED, obstacle(resolution, province, False)
    elif not matches(game, order):
        report.result = Result.VOID
    elif order.verb == Verb.SUPPORT:
        report.rival = cutter_of(resolution, province, False)
        report.result = Result.SUCCEEDED if report.rival == NOWHERE else Result.CUT
    elif report.dislodger != NOWHERE or resolution.entries[order.subject].route == Verdict.NO:
        report.result = Result.DISRUPTED


@compiled
def _move_units(game: Diplomacy, resolution: Resolution) -> None:
    movers = resolution.movers[: resolution.mover_count]  # type: ignore[index]
    for mover in movers:  # type: ignore[attr-defined]
        if resolution.entries[mover].moves == Verdict.YES:
            game.provinces[mover].unit.power = NOBODY
    for mover in movers:  # type: ignore[attr-defined]
        if resolution.entries[mover].moves == Verdict.YES:
            entered = game.provinces[resolution.entries[mover].destination]
            copy(entered.dislodged, entered.unit)
            enter(game, game.last_moves[mover].unit, game.last_moves[mover].order.target)
    for mover in movers:  # type: ignore[attr-defined]
        entry = resolution.entries[mover]
        if entry.moves == Verdict.YES and game.provinces[entry.destination].dislodged.power >= 0:
            _open_retreats(game, entry.destination, NOWHERE if entry.by_sea else mover)


@compiled
def enter(game: Diplomacy, unit: Unit, place: int) -> None:
    """Put a unit in a place, whose province then is its power's."""
    province = game.provinces[PROVINCE[place]]
    province.unit.power, province.unit.arm, province.unit.place = unit.power, unit.arm, place
    if province.holder != unit.power:
        change_hands(game, Cause.PROVINCE, unit.power, province.holder)
        province.holder = unit.power


@compiled
def _open_retreats(game: Diplomacy, province: int, attacker: int) -> None:
    """A unit may not go where its attacker marched from. With nowhere to go, it is gone at once."""
    unit, land, water = game.provinces[province].dislodged, 0, 0
    for place in members(LAND_MOVES[unit.arm, unit.place]):
        land |= (on_retreating(game, place, attacker) == Refusal.NONE) << place
    for offset in members(WATER_MOVES[unit.arm, unit.place]):
        there = PROVINCE[FIRST_SEA + offset]
        water |= (on_retreating(game, there, attacker) == Refusal.NONE) << offset
    game.open_land[province], game.open_water[province] = land, water
    if not land | water:
        unit.power = NOBODY
