"""Why an action or a written order is refused, in words. The reason is found by elimination."""

from catan_diplo_env.core.compiler import Bytes, has, view
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import KIND, Action
from catan_diplo_env.diplomacy.display.describe import is_idle, name_of, pending_orders, phase_name
from catan_diplo_env.diplomacy.map.tables import (
    BORDERS,
    BUILDS,
    FIRST_COASTAL,
    FIRST_SEA,
    HOME_OF,
    NOWHERE,
    PLACE_NAMES,
    POWER_NAMES,
    PROVINCE,
    REACHES,
    Arm,
)
from catan_diplo_env.diplomacy.orders_text.parse import UNSAID, ParsedOrder
from catan_diplo_env.diplomacy.orders_text.submit import Fault
from catan_diplo_env.diplomacy.positions.saving import retreats_of
from catan_diplo_env.diplomacy.state import (
    RETREATS,
    Diplomacy,
    Result,
    Season,
    Stage,
    Unit,
    Verb,
    unit_to_order,
)

_SECOND_STEPS = (Action.TO, Action.IN_PLACE)
_FIRST_STEPS = (Action.MOVE, Action.VIA, Action.SUPPORT, Action.CONVOY)
_FINISH_REQUEST = "it has to finish its request, or pass"
_PLAIN_FAULTS: dict[int, str] = {
    Fault.TWICE: "that unit has an order already",
    Fault.NO_MORE_BUILDS: "it has no more builds",
    Fault.NO_MORE_REMOVALS: "it has no more units to remove",
}


def fault_text(game: Diplomacy, seat: int, parsed: ParsedOrder, fault: int) -> str:
    """Say why a written order was refused."""
    if fault in _PLAIN_FAULTS:
        return _PLAIN_FAULTS[fault]
    if fault == Fault.WRONG_PHASE:
        return f"there is no such order in the phase {phase_name(game)}"
    if parsed.verb == Verb.NONE:
        return "it has units to remove, not to build"
    unit, retreat = unit_to_order(game, PROVINCE[parsed.place]), game.season in RETREATS
    if fault == Fault.NO_SUCH_UNIT:
        return _no_unit(parsed.arm, parsed.place, "dislodged " if retreat else "")
    if fault == Fault.NO_SUCH_SUBJECT:
        return _no_unit(parsed.other_arm, parsed.other_place)
    if fault == Fault.FOREIGN:
        return f"that unit belongs to {POWER_NAMES[unit.power]}"
    if game.season == Season.WINTER:
        return _refuse_adjustment(game, seat, parsed)
    if parsed.other_place != NOWHERE:
        return _refuse_help(game, unit, parsed)
    return _refuse_retreat(game, unit, parsed.target) if retreat else _refuse_move(unit, parsed)


def _no_unit(arm: int, place: int, kind: str = "") -> str:
    name = "unit" if arm == UNSAID else Arm(arm).label
    return f"there is no {kind}{name} in {PLACE_NAMES[PROVINCE[place]]}"


def _reachable_places(unit: Unit, target: int) -> list[int]:
    """Return the places in a province that a unit borders."""
    return list((BORDERS[unit.arm, unit.place] * (target == PROVINCE)).nonzero()[0].tolist())


def _refuse_coast(coasts: list[int]) -> str:
    names = " or ".join(PLACE_NAMES[place] for place in coasts)
    return f"it has to name a coast: {names}" if len(coasts) > 1 else f"it can reach only {names}"


def _refuse_retreat(game: Diplomacy, unit: Unit, place: int) -> str:
    origin, target = PROVINCE[unit.place], PROVINCE[place]
    name, coasts = PLACE_NAMES[target], _reachable_places(unit, target)
    if not coasts:
        return f"{name_of(unit)} does not border {name}"
    if game.provinces[target].unit.power != NOBODY:
        return f"{name} is occupied"
    if _had_standoff(game, target):
        return f"{name} was left empty by a standoff"
    if open_coasts := [each for each in coasts if each in retreats_of(game, origin)]:
        return _refuse_coast(open_coasts)
    defeat = game.last_moves[origin]
    if defeat.unit.power != NOBODY and defeat.dislodger == target:
        return f"the attacker came from {name}"
    return f"{name} is not among the retreats that the position gives it"


def _had_standoff(game: Diplomacy, province: int) -> bool:
    """One bounced move is no standoff: it has lost head-on."""
    bounced = [
        PROVINCE[report.order.target]
        for report in game.last_moves
        if report.unit.power != NOBODY and report.result == Result.BOUNCED
    ]
    return bounced.count(province) > 1


def _refuse_move(unit: Unit, parsed: ParsedOrder) -> str:
    target, name = PROVINCE[parsed.target], PLACE_NAMES[parsed.target]
    if target == PROVINCE[unit.place]:
        return "the unit is there already"
    if parsed.verb == Verb.VIA and unit.arm == Arm.FLEET:
        return "only an army can be convoyed"
    coastal = all(FIRST_COASTAL <= end < FIRST_SEA for end in (unit.place, target))
    if parsed.verb == Verb.VIA or (unit.arm == Arm.ARMY and coastal):
        return f"no chain of fleets could carry it to {name}"
    if coasts := _reachable_places(unit, target):
        return _refuse_coast(coasts)
    return f"{name_of(unit)} cannot reach {name}"


def _refuse_help(game: Diplomacy, unit: Unit, parsed: ParsedOrder) -> str:
    subject = PROVINCE[parsed.other_place]
    other = game.provinces[subject].unit
    if subject == PROVINCE[unit.place]:
        return "a unit cannot support or convoy itself"
    if parsed.verb == Verb.CONVOY:
        if PROVINCE[unit.place] < FIRST_SEA or other.arm != Arm.ARMY:
            return "only a fleet at sea can convoy, and only an army"
        if parsed.target == NOWHERE:
            return "a convoy needs a destination"
        return "the fleet is on no chain that could carry that army there, with no fleet to spare"
    aim = subject if parsed.target == NOWHERE else PROVINCE[parsed.target]
    if not REACHES[unit.arm, unit.place, aim]:
        return f"{name_of(unit)} cannot reach {PLACE_NAMES[aim]}"
    return f"{name_of(other)} cannot move to {PLACE_NAMES[parsed.target]}, or not without this unit"


def _refuse_adjustment(game: Diplomacy, seat: int, parsed: ParsedOrder) -> str:
    number, power = PROVINCE[parsed.place], game.powers[seat]
    province, name = game.provinces[number], PLACE_NAMES[number]
    if province.order.verb == parsed.verb and seat in (HOME_OF[number], province.unit.power):
        return f"there is such an order for {name} already"
    if HOME_OF[number] != seat or not has(power.centres, number):
        return f"{name} is not a home centre that it owns"
    if province.unit.power != NOBODY:
        return f"there is a unit in {name}"
    if parsed.arm == UNSAID:
        return "a build has to say A or F"
    if parsed.arm == Arm.FLEET and not BORDERS[Arm.FLEET, parsed.place].any():
        return "a fleet needs a coast, and has to name it where there are two"
    return _PLAIN_FAULTS[Fault.NO_MORE_BUILDS]


def refusal(memory: Bytes, seat: int, action: int) -> str:
    """Find the reason for an action that the rules have already refused."""
    game, kind = view(Diplomacy, memory), Action(KIND[action])
    if game.stage == Stage.ANSWER:
        return "it has to answer a request"
    if game.stage == Stage.SPEAK:
        return _refuse_message(game, seat, kind)
    if is_idle(game, seat):
        return "it has nothing to order"
    if game.season != Season.WINTER:
        return _refuse_order(game, seat, kind, action - kind)
    if kind == Action.BUILD:
        return _refuse_adjustment(game, seat, ParsedOrder(Verb.BUILD, *BUILDS[action - kind]))
    if game.powers[seat].adjustments >= 0:
        return "it has to build, or waive its builds"
    return "it has to remove one of its own units, and each only once"


def _refuse_message(game: Diplomacy, seat: int, kind: Action) -> str:
    message = game.powers[seat].messages[game.press_round]
    if message.subject == NOWHERE:
        return {
            Action.DECLARE: "that is its stance already, or that power is out of the game",
            Action.SUPPORT: "it has no unit there that another power could support",
        }.get(kind, "it has to send a message or pass")
    if message.target == NOWHERE:
        return "no other power could support that" if kind in _SECOND_STEPS else _FINISH_REQUEST
    return (
        "that power has no unit that could give the support"
        if kind == Action.ASK
        else _FINISH_REQUEST
    )


def _refuse_order(game: Diplomacy, seat: int, kind: Action, choice: int) -> str:
    at_hand, retreat = game.powers[seat].at_hand, game.season in RETREATS
    unit, order = unit_to_order(game, at_hand), game.provinces[at_hand].order
    if draft := pending_orders(game, seat)[1]:
        if kind not in _SECOND_STEPS:
            return f"it has to finish the order {draft}"
        target = choice if kind == Action.TO else NOWHERE
        return _refuse_help(
            game, unit, ParsedOrder(order.verb, other_place=order.subject, target=target)
        )
    if kind not in _FIRST_STEPS or (retreat and kind != Action.MOVE):
        return f"it has to {'retreat or disband' if retreat else 'order'} {name_of(unit)}"
    place = choice + FIRST_COASTAL * (kind in (Action.VIA, Action.CONVOY))
    if kind == Action.MOVE and not BORDERS[unit.arm, unit.place, place]:
        return f"{name_of(unit)} does not border {PLACE_NAMES[place]}"
    if retreat:
        return _refuse_retreat(game, unit, place)
    if kind == Action.VIA:
        return _refuse_move(unit, ParsedOrder(Verb.VIA, target=place))
    other = game.provinces[place].unit
    if other.power == NOBODY:
        return _no_unit(UNSAID, place)
    return f"{name_of(unit)} cannot {kind.label} {name_of(other)} in anything"
