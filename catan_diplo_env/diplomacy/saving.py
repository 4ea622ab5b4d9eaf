"""Writing a saved game that the `diplomacy` package loads."""

from collections.abc import Iterable, Mapping
from typing import Any

from catan_diplo_env.core.compiler import members
from catan_diplo_env.core.validation import IllegalActionError
from catan_diplo_env.diplomacy.game import DiplomacyGame, Orders
from catan_diplo_env.diplomacy.geography import HOMES, PLACE_NAMES, POWER_NAMES, VICTORY
from catan_diplo_env.diplomacy.rules import RULES
from catan_diplo_env.diplomacy.words import COMPLETED, Outcome, orders_by_power

Board = dict[str, Any]

_PACKAGE_RULES = ["NO_PRESS", "POWER_CHOICE"]
_RESULTS = {
    "succeeded": [],
    "bounced": ["bounce"],
    "no_convoy": ["no convoy"],
    "cut": ["cut"],
    "void": ["void"],
    "disrupted": ["disrupted"],
    "disorder": ["disband"],
}
_HOMES = {
    name: sorted(PLACE_NAMES[home] for home in members(homes))
    for name, homes in zip(POWER_NAMES, HOMES, strict=True)
}


def saved_game(phases: Iterable[Orders], name: str = "game", **options: Any) -> dict[str, Any]:
    """Play each phase's orders, from the opening or `position=`, and return the saved game.

    Every unit's order is written out, so that other engines need not fill in any by their customs.
    """
    if isinstance(phases, Mapping | str) or not isinstance(phases, Iterable):
        raise TypeError('The phases are a list of orders by power: [{"FRANCE": ["A PAR - BUR"]}]')
    game = DiplomacyGame(RULES, 0, **options)
    written: list[dict[str, Any]] = []
    for orders in phases:
        board = game.board()
        try:
            game.play_orders(orders)
        except IllegalActionError as error:
            raise IllegalActionError(f"In {game.phase}: {error}") from None
        written.append(_phase_data(board, game.outcomes(), name, len(written)))
    written.append(_phase_data(game.board(), [], name, len(written)))
    return {"id": name, "map": "standard", "rules": _PACKAGE_RULES, "phases": written}


def _phase_data(board: Board, outcomes: list[Outcome], name: str, number: int) -> dict[str, Any]:
    orders = orders_by_power(outcomes)
    return {
        "name": board["phase"],
        "state": _state_data(board, name) | {"timestamp": number},
        "orders": {power: orders.get(power, []) for power in POWER_NAMES},
        "results": {
            " ".join(each.order.split()[:2]): _RESULTS[each.result] + ["dislodged"] * each.dislodged
            for each in outcomes
        },
        "messages": [],
    }


def _state_data(board: Board, name: str) -> dict[str, Any]:
    winners = [power[:3] for power, own in board["centers"].items() if len(own) >= VICTORY]
    return {
        "name": board["phase"],
        "note": f"Victory by: {winners[0]}" if winners and board["phase"] == COMPLETED else "",
        "units": {
            power: [*units, *(f"*{unit}" for unit in board["retreats"][power])]
            for power, units in board["units"].items()
        },
        **{key: board[key] for key in ("retreats", "centers", "influence")},
        "homes": {power: list(homes) for power, homes in _HOMES.items()},
        "civil_disorder": dict.fromkeys(POWER_NAMES, 0),
        "builds": {power: _builds(board, power) for power in POWER_NAMES},
        "game_id": name,
        "map": "standard",
        "rules": _PACKAGE_RULES,
    }


def _builds(board: Board, power: str) -> dict[str, Any]:
    centres, units = board["centers"][power], board["units"][power]
    surplus = len(centres) - len(units) if board["phase"].endswith("A") else 0
    occupied = {unit[2:5] for own in board["units"].values() for unit in own}
    homes = [home for home in _HOMES[power] if home in centres and home not in occupied]
    return {"count": min(surplus, len(homes)), "homes": homes if surplus > 0 else []}
