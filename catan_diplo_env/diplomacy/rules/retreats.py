"""The retreat phases: a dislodged unit's actions, and carrying them out."""

from catan_diplo_env.core.action_set import ActionSet, allow
from catan_diplo_env.core.compiler import compiled, copy
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import Action
from catan_diplo_env.diplomacy.map.tables import NOWHERE, PROVINCE, PROVINCES
from catan_diplo_env.diplomacy.rules.movement import enter
from catan_diplo_env.diplomacy.rules.orders import allow_places
from catan_diplo_env.diplomacy.state import Diplomacy, Report, Result, Unit, Verb


@compiled
def allow_retreats(game: Diplomacy, province: int, actions: ActionSet) -> None:
    """Allow a dislodged unit to retreat or to disband."""
    allow_places(actions, Action.MOVE, game.open_land[province], game.open_water[province])
    allow(actions, Action.DISBAND + province)


@compiled
def report_change(game: Diplomacy, province: int, unit: Unit) -> Report:
    """Report a unit's pending order, or else its removal, as carried out. Return the report."""
    report = game.last_changes[province]
    copy(report.unit, unit)
    copy(report.order, game.provinces[province].order)
    report.result, report.rival, report.dislodger = Result.SUCCEEDED, NOWHERE, NOWHERE
    if report.order.verb == Verb.NONE:
        report.order.verb, report.result = Verb.DISBAND, Result.DISORDER
        report.order.subject = report.order.target = NOWHERE
    return report


@compiled
def play_retreats(game: Diplomacy) -> None:
    """Units that retreat to one province are all disbanded, as is a unit without an order."""
    for province in range(PROVINCES):
        unit = game.provinces[province].dislodged
        if unit.power != NOBODY:
            report = report_change(game, province, unit)
            if report.order.verb == Verb.MOVE:
                report.rival = _rival_of(game, province)
                if report.rival == NOWHERE:
                    enter(game, unit, report.order.target)
                else:
                    report.result = Result.BOUNCED
            unit.power = NOBODY


@compiled
def _rival_of(game: Diplomacy, province: int) -> int:
    destination = PROVINCE[game.provinces[province].order.target]
    for other in range(PROVINCES):
        order = game.provinces[other].order
        if other != province and order.verb == Verb.MOVE and PROVINCE[order.target] == destination:
            return other
    return NOWHERE
