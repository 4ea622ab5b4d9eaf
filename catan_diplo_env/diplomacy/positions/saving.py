"""Saving a position: from a game's state to JSON data."""

import functools
from collections.abc import Callable
from typing import Any, cast

from catan_diplo_env.core.compiler import Bytes, members, view
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.rules import Setup
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.diplomacy.display.describe import order_text, pending_orders, phase_name
from catan_diplo_env.diplomacy.map.tables import FIRST_SEA, NOWHERE, PLACE_NAMES
from catan_diplo_env.diplomacy.options import Options
from catan_diplo_env.diplomacy.orders_text.parse import unit_text
from catan_diplo_env.diplomacy.positions.model import FORMAT
from catan_diplo_env.diplomacy.rules.adjustments import adjustments_of
from catan_diplo_env.diplomacy.state import (
    Conduct,
    Dealings,
    Diplomacy,
    Message,
    Reply,
    Result,
    Season,
    Stage,
    power_names,
)


def position_of(setup: Setup, memory: Bytes) -> dict[str, Any]:
    """Return a game's state. Only the keys of the board itself list every power."""
    game: Any = view(Diplomacy, memory)
    pending = [_pending(game, seat) for seat in range(game.seats)]
    in_press, names = game.stage != Stage.ORDER, power_names(game)
    some = functools.partial(_some, names)
    return {
        "format": FORMAT,
        "options": cast(Options, setup.options).for_position(),
        **board_of(game),
        **({"year": int(game.year)} if game.status == Status.TERMINATED else {}),
        "stage": Stage(game.stage).label,
        "press_round": int(game.press_round) if in_press else 0,
        "silent": [names[seat] for seat in (game.powers["silent"] * in_press).nonzero()[0]],
        "messages": some(lambda seat: _messages(game.powers[seat].messages, names)),
        "orders": some(lambda seat: pending[seat][0]),
        "drafts": some(lambda seat: pending[seat][1]),
        "relations": some(lambda seat: some(lambda other: _relation(game.powers[seat], other))),
        "last_moves": some(lambda seat: _last_moves(game.last_moves, seat)),
    }


def board_of(game: Any) -> dict[str, Any]:
    """Return the phase, units, centres, retreats and influence."""
    provinces, each = game.provinces, functools.partial(_all, power_names(game))
    units, dislodged = provinces["unit"].tolist(), provinces["dislodged"].tolist()
    return {
        "phase": phase_name(game),
        "units": each(lambda seat: sorted(unit_text(*u[1:]) for u in units if u[0] == seat)),
        "centers": each(lambda seat: _names(members(game.powers[seat].centres))),
        "retreats": each(
            lambda seat: {
                unit_text(*unit[1:]): _names(retreats_of(game, province))
                for province, unit in enumerate(dislodged)
                if unit[0] == seat
            }
        ),
        "influence": each(lambda seat: _names((provinces["holder"] == seat).nonzero()[0])),
    }


def _all(powers: tuple[str, ...], of_power: Callable[[int], Any]) -> dict[str, Any]:
    return {name: of_power(seat) for seat, name in enumerate(powers)}


def _some(powers: tuple[str, ...], of_power: Callable[[int], Any]) -> dict[str, Any]:
    return {name: value for name, value in _all(powers, of_power).items() if value}


def _names(places: Any) -> list[str]:
    return sorted(PLACE_NAMES[place] for place in places)


def retreats_of(game: Diplomacy, province: int) -> list[int]:
    """Return the places to which the unit dislodged from a province can retreat."""
    water = (FIRST_SEA + offset for offset in members(game.open_water[province]))
    return [*members(game.open_land[province]), *water]


def _pending(game: Any, seat: int) -> tuple[list[str], str | None]:
    orders, draft = pending_orders(game, seat)
    if game.season == Season.WINTER and game.status == Status.RUNNING:
        builds, still_open = adjustments_of(game, seat), game.powers[seat].adjustments
        orders += ["WAIVE"] * (int(builds - len(orders) - still_open) if builds > 0 else 0)
    return orders, draft


def _messages(messages: Any, powers: tuple[str, ...]) -> list[dict[str, str]]:
    written = [_message(message, powers) for message in messages]
    while written and not written[-1]:
        written.pop()
    return written


def _message(message: Message, powers: tuple[str, ...]) -> dict[str, str]:
    data = {} if message.addressee == NOBODY else {"to": powers[message.addressee]}
    if message.subject == NOWHERE:
        return data and data | {"declare": Stance(message.stance).label}
    data["support"] = PLACE_NAMES[message.subject]
    if message.target != NOWHERE:
        data["into"] = PLACE_NAMES[message.target]
    return data | ({"reply": Reply(message.reply).label} if message.reply else {})


def _relation(power: Any, other: int) -> dict[str, Any]:
    counts = power.toward[other].tolist() + power.dealings[other].tolist()
    data = {
        name: n for name, n in zip([*Conduct.fields, *Dealings.fields], counts, strict=True) if n
    }
    return data | ({"stance": Stance(data["stance"]).label} if "stance" in data else {})


def _last_moves(reports: Any, seat: int) -> list[dict[str, str]]:
    return [
        {
            "order": order_text(report.unit, report.order, reports),
            "result": Result(report.result).label,
        }
        | ({} if report.dislodger == NOWHERE else {"dislodged_from": PLACE_NAMES[report.dislodger]})
        for report in (
            reports[number] for number in (reports["unit"]["power"] == seat).nonzero()[0]
        )
    ]
