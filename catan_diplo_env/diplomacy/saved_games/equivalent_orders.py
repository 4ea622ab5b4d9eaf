"""Orders that the `diplomacy` package may adjudicate otherwise, and holds that do the same."""

from collections.abc import Iterator

from catan_diplo_env.diplomacy.display.describe import Outcome, orders_by_power
from catan_diplo_env.diplomacy.game import DiplomacyGame
from catan_diplo_env.diplomacy.map.tables import BORDERS, NOWHERE, PROVINCE, Arm
from catan_diplo_env.diplomacy.orders_text.parse import read_order


def equivalent_outcomes(before: DiplomacyGame, after: DiplomacyGame) -> list[Outcome]:
    """Return a phase's outcomes, with holds for disputed orders wherever the board ends alike."""
    outcomes = after.outcomes()
    for units in _disputed(outcomes):
        trial = before.clone()
        trial.play_orders(orders_by_power(each for each in outcomes if each.unit not in units))
        if trial.board() == after.board():
            outcomes = trial.outcomes()
    return outcomes


def _disputed(outcomes: list[Outcome]) -> Iterator[set[str]]:
    """Yield groups of units that have to hold together, if they are to hold at all."""
    supports = [each for each in outcomes if " S " in each.order]
    convoys = [each for each in outcomes if each.convoyed]
    yield from _stranded_armies(outcomes, supports, convoys)
    yield from _supports_against_own_units(outcomes, supports, convoys)
    yield from _false_paradoxes(supports, convoys)


def _stranded_armies(
    outcomes: list[Outcome], supports: list[Outcome], convoys: list[Outcome]
) -> Iterator[set[str]]:
    """The package lets an army without its convoy march next door, or still cut a support.

    The army's supporters hold too, since their void support might count once it holds.
    """
    for army in (each for each in outcomes if each.result == "no_convoy"):
        origin, target = _origin(army), _target(army)
        cuts = origin in map(_subject, convoys) and target in map(_origin, supports)
        if cuts or BORDERS[Arm.ARMY, origin, target]:
            yield {army.unit, *(each.unit for each in supports if _subject(each) == origin)}


def _supports_against_own_units(
    outcomes: list[Outcome], supports: list[Outcome], convoys: list[Outcome]
) -> Iterator[set[str]]:
    """The package miscounts a support against a power's own unit, head-on or with a convoy."""
    by_province = {_origin(each): each for each in outcomes}
    for support in supports:
        mover, target = _subject(support), _target(support)
        defender = by_province.get(target)
        if not defender or defender.power != support.power or support.result != "succeeded":
            continue
        head_on = defender not in supports and _target(defender) == mover
        if head_on or defender in convoys or mover in map(_subject, convoys):
            yield {support.unit}
        if head_on:
            ends = {mover, target}
            yield {each.unit for each in supports if {_subject(each), _target(each)} == ends}


def _false_paradoxes(supports: list[Outcome], convoys: list[Outcome]) -> Iterator[set[str]]:
    """The package may fail a convoy that cuts a support for, or against, a convoying fleet."""
    fleets, landings = set(map(_origin, convoys)), set(map(_target, convoys))
    for each in supports:
        cut_by_convoy = each.result == "cut" and _origin(each) in landings
        if cut_by_convoy and fleets & {_subject(each), _target(each)}:
            yield {each.unit}


def _origin(outcome: Outcome) -> int:
    return _province(read_order(outcome.order).place)


def _subject(outcome: Outcome) -> int:
    return _province(read_order(outcome.order).other_place)


def _target(outcome: Outcome) -> int:
    return _province(read_order(outcome.order).target)


def _province(place: int) -> int:
    return NOWHERE if place == NOWHERE else int(PROVINCE[place])
