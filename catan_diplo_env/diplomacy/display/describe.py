"""Orders, actions and their outcomes in words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.diplomacy.actions import ACTION_NAMES, KIND, Action
from catan_diplo_env.diplomacy.map.tables import (
    BUILDS,
    FIRST_COASTAL,
    NOWHERE,
    PLACE_NAMES,
)
from catan_diplo_env.diplomacy.orders_text.parse import ParsedOrder, unit_text
from catan_diplo_env.diplomacy.rules.press import addressee_of, asker_of
from catan_diplo_env.diplomacy.state import (
    RETREATS,
    Diplomacy,
    Message,
    Order,
    Report,
    Result,
    Season,
    Stage,
    Unit,
    Verb,
    author_of,
    is_request,
    moving,
    power_names,
    steps_to,
    unit_to_order,
)

COMPLETED = "COMPLETED"
PHASE_LETTERS = ("SM", "SR", "FM", "FR", "WA")  # by season


@dataclass(frozen=True)
class Outcome:
    """What came of one order.

    Attributes:
        power: The power that gave it, such as "FRANCE".
        order: The order in the standard notation or, if it is illegal, as it was written.
        result: "succeeded", "bounced", "no_convoy", "cut", "void", "disrupted", "disorder" (a
            removal for want of an order) or "illegal".
        dislodged: Whether its unit was dislodged.
        reason: Why it failed or who dislodged the unit, in words. Otherwise empty.
    """

    power: str
    order: str
    result: str
    dislodged: bool
    reason: str

    @property
    def unit(self) -> str:
        """The unit that a legal order is for, such as "A PAR"."""
        return " ".join(self.order.split()[:2])

    @property
    def convoyed(self) -> str:
        """The move that a legal order convoys, such as "A LON - BEL". Empty for other orders."""
        return self.order.partition(" C ")[2]


def short_phase(year: int, season: int) -> str:
    """Return a phase as, say, "S1901M"."""
    first, last = tuple(PHASE_LETTERS[season])
    return f"{first}{year}{last}"


def phase_name(game: Diplomacy) -> str:
    """Return a game's phase in short, or `COMPLETED`."""
    return COMPLETED if game.status == Status.TERMINATED else short_phase(game.year, game.season)


def orders_by_power(outcomes: Iterable[Outcome]) -> dict[str, list[str]]:
    """Return the orders that had these outcomes."""
    orders: dict[str, list[str]] = {}
    for outcome in outcomes:
        orders.setdefault(outcome.power, []).append(outcome.order)
    return orders


def phase_in_words(game: Diplomacy) -> str:
    """Return the phase as, say, "Spring 1901"."""
    if int(game.status) == Status.TERMINATED:
        return f"The end, {game.year}"
    season, *retreats = Season(game.season).label.split("_")
    return " ".join([season.title(), str(game.year), *retreats])


def name_of(unit: Unit) -> str:
    """Return a unit as, say, "A PAR"."""
    return unit_text(unit.arm, unit.place)


def order_text(unit: Unit, order: Order, board: Sequence[Any], retreat: bool = False) -> str:
    """Return an order. `board` has, by province, the `unit` that stood there."""
    if order.verb == Verb.BUILD:
        return str(ParsedOrder(Verb.BUILD, order.subject, order.target))
    parsed = ParsedOrder(order.verb, unit.arm, unit.place, target=order.target, retreat=retreat)
    if order.verb in (Verb.SUPPORT, Verb.CONVOY):
        other = board[order.subject].unit
        parsed = parsed._replace(other_arm=other.arm, other_place=other.place)
    return str(parsed)


def pending_orders(game: Any, seat: int) -> tuple[list[str], str | None]:
    """Return a power's whole orders so far, and the first step of another, if it has taken one."""
    retreat, orders, draft = game.season in RETREATS, [], None
    for number in game.provinces["order"]["verb"].nonzero()[0]:
        if author_of(game, number) == seat:
            unit, order = unit_to_order(game, number), game.provinces[number].order
            text = order_text(unit, order, game.provinces, retreat)
            if number == game.powers[seat].at_hand:
                draft = text
            else:
                orders.append(text)
    return orders, draft


def is_idle(game: Diplomacy, seat: int) -> bool:
    """Say whether a power has nothing to order. Only an empty position asks such a power."""
    return bool(game.powers[seat].at_hand == NOWHERE and not game.powers[seat].adjustments)


def last_reports(game: Diplomacy) -> Any:
    """Return the last phase's reports, by province."""
    moved = int(game.last_season) in (Season.SPRING, Season.FALL)
    return game.last_moves if moved else game.last_changes


def outcomes(game: Any) -> list[Outcome]:
    """Return what came of each order of the last phase."""
    if game.last_season == NOWHERE:
        return []
    reports, powers = last_reports(game), power_names(game)
    given = [reports[number] for number in (reports["unit"]["power"] != NOBODY).nonzero()[0]]
    return [
        Outcome(
            powers[report.unit.power],
            order_text(report.unit, report.order, reports, game.last_season in RETREATS),
            Result(report.result).label,
            bool(report.dislodger != NOWHERE),
            _reason(report, reports),
        )
        for report in sorted(given, key=lambda report: report.unit.power)
    ]


def _reason(report: Report, reports: Sequence[Report]) -> str:
    rival = name_of(reports[report.rival].unit) if report.rival != NOWHERE else ""
    reason = {
        Result.SUCCEEDED: "",
        Result.BOUNCED: f"stopped by {rival}",
        Result.NO_CONVOY: "no chain of fleets carried it",
        Result.CUT: f"attacked by {rival}",
        Result.VOID: "the other unit was not ordered to do that",
        Result.DISRUPTED: "the convoy was broken",
        Result.DISORDER: "removed for want of an order",
    }[Result(report.result)]
    if report.dislodger == NOWHERE:
        return reason
    return "; ".join(
        filter(None, [reason, f"dislodged by {name_of(reports[report.dislodger].unit)}"])
    )


def request_text(game: Diplomacy, subject: int, target: int) -> str:
    """Return what a request wants supported, as "A PAR - BUR", or "A PAR H"."""
    unit = name_of(game.provinces[subject].unit)
    if target == NOWHERE:
        return f"{unit} ..."
    return f"{unit} H" if target == subject else f"{unit} - {PLACE_NAMES[target]}"


def message_text(game: Diplomacy, sender: int, message: Message) -> str:
    """Return a message that has been sent, without its reply."""
    speaker, hearer = power_names(game)[sender], power_names(game)[message.addressee]
    if not is_request(message):
        return f"{speaker} declares {Stance(message.stance).label} to {hearer}"
    return (
        f"{speaker} asks {hearer} to support {request_text(game, message.subject, message.target)}"
    )


def describe(memory: Bytes, seat: int, action: int) -> str:
    """Say what an action would do now, in terms that the power may know."""
    game, name, kind = view(Diplomacy, memory), ACTION_NAMES[action], Action(KIND[action])
    choice = action - kind
    if kind in (Action.ASK, Action.DECLARE):
        if (other := addressee_of(game, seat, choice)) == NOBODY:
            return name
        return name.replace(f"power {steps_to(game, seat, other)}", power_names(game)[other])
    if kind == Action.BUILD:
        return str(ParsedOrder(Verb.BUILD, *BUILDS[choice]))
    if game.stage == Stage.ANSWER and kind in (Action.ACCEPT, Action.DECLINE):
        return ": ".join([name, *next_request(game, seat)])
    if game.stage == Stage.SPEAK:
        return _describe_request(game, seat, kind, choice) or name
    if kind == Action.WAIVE and is_idle(game, seat):
        return "go on: there is nothing to order"
    if game.season == Season.WINTER and kind == Action.DISBAND:
        unit = game.provinces[choice].unit
        return f"{name_of(unit)} D" if unit.power == seat else name
    return _describe_order(game, seat, kind, choice) or name


def next_request(game: Diplomacy, seat: int) -> list[str]:
    """Return the request that a power has to answer now, if there is one."""
    if (sender := asker_of(game, seat)) == NOBODY:
        return []
    return [message_text(game, sender, game.powers[sender].messages[game.press_round])]


def _describe_request(game: Diplomacy, seat: int, kind: Action, choice: int) -> str:
    subject = game.powers[seat].messages[game.press_round].subject
    if kind == Action.SUPPORT and game.provinces[choice].unit.power == seat:
        return f"ask for support of {request_text(game, choice, NOWHERE)}"
    if kind in (Action.TO, Action.IN_PLACE) and subject != NOWHERE:
        target = choice if kind == Action.TO else subject
        return f"ask for support of {request_text(game, subject, target)}"
    return ""


def _describe_order(game: Diplomacy, seat: int, kind: Action, choice: int) -> str:
    if (at_hand := game.powers[seat].at_hand) == NOWHERE:
        return ""
    unit = name_of(unit_to_order(game, at_hand))
    if kind in (Action.SUPPORT, Action.CONVOY):
        other = game.provinces[choice + FIRST_COASTAL * (kind == Action.CONVOY)].unit
        return f"{unit} {kind.name[0]} {name_of(other)} ..." if other.power != NOBODY else ""
    if kind in (Action.TO, Action.IN_PLACE):
        draft = pending_orders(game, seat)[1]
        return f"{draft} - {PLACE_NAMES[choice]}" if draft and kind == Action.TO else draft or ""
    if kind == Action.MOVE:
        return f"{unit} {'-' if moving(game) else 'R'} {PLACE_NAMES[choice]}"
    if kind == Action.VIA:
        return f"{unit} - {PLACE_NAMES[FIRST_COASTAL + choice]} VIA"
    if kind == Action.DISBAND and choice == at_hand:
        return f"{unit} D"
    return f"{unit} H" if kind == Action.HOLD else ""
