"""A power's legal actions as provinces to click, and as rows of buttons."""

from collections.abc import Sequence

from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.display.picture import INK, WHITE, Disc, Polygon, Shape, beside
from catan_diplo_env.core.display.presenter import Choice, Prompt
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.diplomacy.actions import KIND, Action
from catan_diplo_env.diplomacy.display.board import ASIDE
from catan_diplo_env.diplomacy.display.describe import (
    describe,
    name_of,
    next_request,
    pending_orders,
    request_text,
)
from catan_diplo_env.diplomacy.display.europe import RADIUS, europe
from catan_diplo_env.diplomacy.map.tables import (
    BUILDS,
    FIRST_COASTAL,
    NOWHERE,
    POWERS,
    PROVINCE,
)
from catan_diplo_env.diplomacy.rules.press import addressee_of
from catan_diplo_env.diplomacy.state import (
    RETREATS,
    Diplomacy,
    Season,
    Stage,
    power_names,
    unit_to_order,
)

# The place that the first action of each kind names.
_FIRST_PLACES = dict.fromkeys((Action.MOVE, Action.SUPPORT, Action.TO, Action.DISBAND), 0)
_FIRST_PLACES |= dict.fromkeys((Action.VIA, Action.CONVOY), FIRST_COASTAL)


def prompt(memory: Bytes, seat: int, legal: Sequence[int]) -> Prompt:
    """Ask for the next step of a message or an order, and ring the unit that it is about."""
    game = view(Diplomacy, memory)
    question, province = _question(game, seat)
    choices = [_choice(memory, seat, action, province) for action in legal]
    marks = () if province == NOWHERE else _ring(game, province)
    if last := _is_last(game, seat):
        question += " This is your last order."
    return Prompt(question, choices, marks, last)


def _is_last(game: Diplomacy, seat: int) -> bool:
    power = game.powers[seat]
    if game.stage != Stage.ORDER or power.at_hand == NOWHERE:
        return bool(abs(power.adjustments) == 1)
    return bool(game.provinces[power.at_hand].next == NOWHERE)


def _question(game: Diplomacy, seat: int) -> tuple[str, int]:
    power = game.powers[seat]
    if game.stage == Stage.ANSWER:
        return f"{''.join(next_request(game, seat))}.", NOWHERE
    if game.stage == Stage.SPEAK:
        message = power.messages[game.press_round]
        if message.subject == NOWHERE:
            return "Press: click a unit of yours to ask support for it, declare, or pass.", NOWHERE
        wish = request_text(game, message.subject, message.target)
        step = "Click where it is to go." if message.target == NOWHERE else "Whom do you ask?"
        return (
            f"Support for {wish}{'' if message.target == NOWHERE else '.'} {step}",
            message.subject,
        )
    if game.season == Season.WINTER:
        count = power.adjustments
        return f"Build up to {count}." if count > 0 else f"Disband {-count}.", NOWHERE
    if power.at_hand == NOWHERE:
        return "There is nothing to order.", NOWHERE
    if draft := pending_orders(game, seat)[1]:
        return f"{draft} ... Click where that unit is to go.", power.at_hand
    unit = name_of(unit_to_order(game, power.at_hand))
    if game.season in RETREATS:
        return f"{unit} is dislodged: click where it is to retreat.", power.at_hand
    return f"Order {unit}: click where it is to go, or a unit to help.", power.at_hand


def _ring(game: Diplomacy, province: int) -> tuple[Shape, ...]:
    stand = europe().stands[unit_to_order(game, province).place]
    place = beside(stand, *(ASIDE if game.season in RETREATS else (0, 0)))
    return Disc(place, RADIUS + 8, "", WHITE, 7), Disc(place, RADIUS + 8, "", INK, 3.5)


def _choice(memory: Bytes, seat: int, action: int, at_hand: int) -> Choice:
    kind, words = Action(KIND[action]), describe(memory, seat, action)
    game, choice = view(Diplomacy, memory), action - kind
    if kind in (Action.DECLARE, Action.ASK):
        stance = choice // (POWERS - 1)
        group = "Ask" if kind == Action.ASK else f"Declare {Stance(stance).label} to"
        return Choice(action, power_names(game)[addressee_of(game, seat, choice)], group)
    if kind == Action.BUILD:
        return Choice(action, words, "Build", _spot(BUILDS[choice, 1]))
    if kind == Action.DISBAND:
        return Choice(action, words, "Disband", None if choice == at_hand else _spot(choice))
    if kind in _FIRST_PLACES:
        return Choice(action, words, spot=_spot(_FIRST_PLACES[kind] + choice))
    if kind == Action.HOLD:
        return Choice(action, words, "Hold")
    if kind == Action.IN_PLACE:
        helped = game.provinces[at_hand].order.subject if game.stage == Stage.ORDER else None
        return Choice(action, words, "To hold", None if helped is None else _spot(helped))
    return Choice(action, kind.label if kind in (Action.ACCEPT, Action.DECLINE) else words)


def _spot(place: int) -> Polygon:
    return Polygon(europe().outlines[PROVINCE[place]], "")
