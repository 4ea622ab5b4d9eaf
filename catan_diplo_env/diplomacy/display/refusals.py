"""Why an action or a whole order is refused, in words.

`rules.permissions` gives the reason for builds, removals, retreats and declarations. The masks of
moves, supports, convoys and requests carry no reason, so theirs is worked out here after the fact.
"""

from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import KIND, Action
from catan_diplo_env.diplomacy.display.describe import is_idle, name_of, pending_orders, phase_name
from catan_diplo_env.diplomacy.map.tables import (
    BORDERS,
    BUILDS,
    FIRST_COASTAL,
    FIRST_SEA,
    NOWHERE,
    PLACE_NAMES,
    POWERS,
    PROVINCE,
    REACHES,
    Arm,
)
from catan_diplo_env.diplomacy.orders_text.parse import UNSAID, ParsedOrder
from catan_diplo_env.diplomacy.positions.saving import retreats_of
from catan_diplo_env.diplomacy.rules import permissions, press
from catan_diplo_env.diplomacy.rules.permissions import Refusal
from catan_diplo_env.diplomacy.state import (
    RETREATS,
    Diplomacy,
    Season,
    Stage,
    Unit,
    Verb,
    power_names,
    unit_to_order,
)

_SECOND_STEPS = (Action.TO, Action.IN_PLACE)
_FIRST_STEPS = (Action.MOVE, Action.VIA, Action.SUPPORT, Action.CONVOY)
_FINISH_REQUEST = "it has to finish its request, or pass"
_REASONS: dict[int, str] = {
    Refusal.ORDERED_ALREADY: "there is an order for {} already",
    Refusal.NO_MORE_BUILDS: "it has no more builds",
    Refusal.NOT_A_HOME: "{} is not a home centre that it owns",
    Refusal.OCCUPIED: "{} is occupied",
    Refusal.NO_MORE_REMOVALS: "it has no more units to remove",
    Refusal.MUST_REMOVE: "it has units to remove, not to build",
    Refusal.STANDOFF: "{} was left empty by a standoff",
    Refusal.ATTACKERS_ORIGIN: "the attacker came from {}",
    Refusal.OUT_OF_PLAY: "that power is out of the game",
    Refusal.DECLARED_ALREADY: "that is its stance already",
}


def order_refusal(game: Diplomacy, parsed: ParsedOrder, refusal: int) -> str:
    """Put an order's `Refusal` into words."""
    province = PROVINCE[parsed.place]
    if refusal == Refusal.ORDERED_ALREADY and parsed.verb != Verb.BUILD:
        return "that unit has an order already"
    if refusal in _REASONS:
        return _REASONS[refusal].format(PLACE_NAMES[province])
    if refusal == Refusal.WRONG_PHASE:
        return f"there is no such order in the phase {phase_name(game)}"
    unit, retreat = unit_to_order(game, province), game.season in RETREATS
    if refusal == Refusal.NO_SUCH_UNIT:
        return _no_unit(parsed.arm, parsed.place, "dislodged " if retreat else "")
    if refusal == Refusal.NO_SUCH_SUBJECT:
        return _no_unit(parsed.other_arm, parsed.other_place)
    if refusal == Refusal.FOREIGN_UNIT:
        return f"that unit belongs to {power_names(game)[unit.power]}"
    if refusal == Refusal.NO_SUCH_BUILD:
        coast = "a fleet needs a coast, and has to name it where there are two"
        return "a build has to say A or F" if parsed.arm == UNSAID else coast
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
    if open_coasts := [each for each in coasts if each in retreats_of(game, origin)]:
        return _refuse_coast(open_coasts)
    defeat = game.last_moves[origin]
    attacker = NOWHERE if defeat.unit.power == NOBODY else defeat.dislodger
    if refusal := permissions.on_retreating(game, target, attacker):
        return _REASONS[refusal].format(name)
    return f"{name} is not among the retreats that the position gives it"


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


def action_refusal(memory: Bytes, seat: int, action: int) -> str:
    """Find the reason for an action that the rules have already refused."""
    game, kind = view(Diplomacy, memory), Action(KIND[action])
    if game.stage == Stage.ANSWER:
        return "it has to answer a request"
    if game.stage == Stage.SPEAK:
        return _refuse_message(game, seat, kind, action - kind)
    if is_idle(game, seat):
        return "it has nothing to order"
    if game.season != Season.WINTER:
        return _refuse_order(game, seat, kind, action - kind)
    return _refuse_adjustment(game, seat, kind, action - kind)


def _refuse_adjustment(game: Diplomacy, seat: int, kind: Action, choice: int) -> str:
    if kind == Action.BUILD:
        build = ParsedOrder(Verb.BUILD, *BUILDS[choice])
        refusal = permissions.on_building(game, seat, PROVINCE[build.place])
        return order_refusal(game, build, refusal)
    if kind == Action.DISBAND:
        removal = ParsedOrder(Verb.DISBAND, place=choice)
        return order_refusal(game, removal, permissions.on_removing(game, seat, choice))
    if permissions.on_waiving(game, seat) == Refusal.MUST_REMOVE:
        return "it has to remove one of its own units"
    return "it has to build, or waive its builds"


def _refuse_message(game: Diplomacy, seat: int, kind: Action, choice: int) -> str:
    message = game.powers[seat].messages[game.press_round]
    other = press.addressee_of(game, seat, choice)
    if kind in (Action.ASK, Action.DECLARE) and other == NOBODY:
        return "this variant has no such power"
    if message.subject == NOWHERE and kind == Action.DECLARE:
        return _REASONS[permissions.on_declaring(game, seat, other, choice // (POWERS - 1))]
    if message.subject == NOWHERE:
        unsupportable = "it has no unit there that another power could support"
        return unsupportable if kind == Action.SUPPORT else "it has to send a message or pass"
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
