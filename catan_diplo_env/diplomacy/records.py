"""Saved games in the JSON format of the `diplomacy` package, which dipcc writes too."""

import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from catan_diplo_env.core.compiler import members
from catan_diplo_env.core.validation import validated
from catan_diplo_env.diplomacy.game import DiplomacyGame, Orders
from catan_diplo_env.diplomacy.geography import HOMES, PLACE_NAMES, POWER_NAMES, VICTORY
from catan_diplo_env.diplomacy.options import MAX_YEAR
from catan_diplo_env.diplomacy.position_model import BY_POWER
from catan_diplo_env.diplomacy.rules import RULES
from catan_diplo_env.diplomacy.words import COMPLETED, Outcome

Board = dict[str, Any]
_ByPower = Annotated[dict[str, list[str]], BY_POWER]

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


class _State(BaseModel, defer_build=True):
    units: _ByPower
    centers: _ByPower
    retreats: Annotated[dict[str, dict[str, list[str]]], BY_POWER] = Field(default_factory=dict)

    @property
    def standing(self) -> dict[str, list[str]]:
        """The units, without the dislodged ones."""
        return {power: [u for u in us if not u.startswith("*")] for power, us in self.units.items()}


class _Phase(BaseModel, defer_build=True):
    name: str
    state: _State
    orders: _ByPower = Field(default_factory=dict)

    @property
    def refuges(self) -> dict[str, dict[str, list[str]]]:
        """Where each dislodged unit can go, if anywhere."""
        taken = {unit[2:5] for units in self.state.standing.values() for unit in units}
        return {
            power: {
                unit: free
                for unit, places in self.state.retreats.get(power, {}).items()
                if (free := sorted(place for place in places if place[:3] not in taken))
            }
            for power in POWER_NAMES
        }

    @property
    def position(self) -> dict[str, Any]:
        """The board as the phase begins."""
        board = {"units": self.state.standing, "centers": self.state.centers}
        return {"phase": self.name, "retreats": self.refuges, **board}


class _SavedGame(BaseModel, defer_build=True):
    map: Literal["standard"] = "standard"
    phases: list[_Phase] = Field(min_length=1)


def replay(
    saved: Mapping[str, Any] | str | os.PathLike[str], **options: Any
) -> Iterator[tuple[DiplomacyGame, dict[str, list[str]]]]:
    """Play a saved game again. Yield a game as each phase begins, and that phase's legal orders.

    The last one comes without orders. A ValueError names the first phase that comes out otherwise
    than in the record.
    """
    data = saved if isinstance(saved, Mapping) else _read(Path(saved))
    phases = validated(_SavedGame, data, "saved game").phases
    options = {"press": False, "last_year": MAX_YEAR, **options}
    game = DiplomacyGame(RULES, 0, position=phases[0].position, **options)
    for phase, after in itertools.pairwise(phases):
        if phase.name.endswith("R") and phase.refuges != game.board()["retreats"]:
            # After a convoy, the package offers retreats that we do not. The record's hold.
            history = {key: game.position()[key] for key in ("relations", "last_moves")}
            if any(phase.refuges.values()):
                game = DiplomacyGame(RULES, 0, position=phase.position | history, **options)
        if game.phase == phase.name:  # some engines keep a phase in which nobody can do anything
            _check_centres(game, phase)
            orders, later = _reproduce(game, phase, after)
            yield game, orders
            game = later
        elif phase.name.endswith("M"):
            raise ValueError(f"The record has {phase.name} where the rules lead to {game.phase}")
    if differences := _differences(game, phases[-1]):
        raise ValueError(f"The game ends otherwise than recorded, in {differences}")
    yield _ending(game, phases[-1], options), {}


def _ending(game: DiplomacyGame, last: _Phase, options: dict[str, Any]) -> DiplomacyGame:
    """A record may end in a draw, which our rules would have played on."""
    if last.name == COMPLETED and not game.over:
        ended = last.position | {"year": int(game.phase[1:-1])}
        return DiplomacyGame(RULES, 0, position=ended, **options)
    if game.phase == last.name:
        _check_centres(game, last)
    elif last.name.endswith("M"):
        raise ValueError(f"The record has {last.name} where the rules lead to {game.phase}")
    return game


def _check_centres(game: DiplomacyGame, phase: _Phase) -> None:
    for power, centres in game.board()["centers"].items():
        if differing := set(centres) ^ set(phase.state.centers.get(power, ())):
            names = ", ".join(sorted(differing))
            raise ValueError(f"In {phase.name} the record differs on whether {power} owns {names}")


def _read(path: Path) -> Any:
    try:
        return json.loads(path.expanduser().read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} does not hold one saved game as JSON: {error}") from None


def _reproduce(
    game: DiplomacyGame, phase: _Phase, after: _Phase
) -> tuple[dict[str, list[str]], DiplomacyGame]:
    """Where the recording engine's customs differ from ours, spell out what it did."""
    later = game.clone()
    later.play_orders(phase.orders, illegal="void")
    if _differences(later, after):
        orders = _spelled_out(later.outcomes(), phase, after)
        later = game.clone()
        later.play_orders(orders, illegal="void")
    if differences := _differences(later, after):
        raise ValueError(f"{phase.name} comes out otherwise than recorded, in {differences}")
    return _by_power(later.outcomes()), later


def _differences(game: DiplomacyGame, after: _Phase) -> str:
    ours = game.board()["units"]
    units = {(power, unit) for power, own in ours.items() for unit in own}
    units ^= {(power, unit) for power, own in after.state.standing.items() for unit in own}
    return ", ".join(f"{power}'s {unit}" for power, unit in sorted(units))


def _spelled_out(outcomes: list[Outcome], phase: _Phase, after: _Phase) -> dict[str, list[str]]:
    """Its civil disorder removed other units, or an army that lacked its convoy marched."""
    orders = _by_power(outcomes)
    if phase.name.endswith("A"):
        for power, units in phase.state.standing.items():
            if gone := set(units) - set(after.state.standing.get(power, ())):
                orders[power] = [f"{unit} D" for unit in gone]
        return orders
    stranded = [outcome.order for outcome in outcomes if outcome.result == "no_convoy"]
    sunk = {f"{each.order.partition(' C ')[2]} VIA" for each in outcomes if each.dislodged}
    marches = {order: order.removesuffix(" VIA") for order in stranded if order not in sunk}
    convoys = tuple(f" C {order}" for order in marches.values())
    return {
        power: [marches.get(order, order) for order in own if not order.endswith(convoys)]
        for power, own in orders.items()
    }


def _by_power(outcomes: Iterable[Outcome]) -> dict[str, list[str]]:
    orders: dict[str, list[str]] = {}
    for outcome in outcomes:
        orders.setdefault(outcome.power, []).append(outcome.order)
    return orders


def saved_game(phases: Iterable[Orders], name: str = "game", **options: Any) -> dict[str, Any]:
    """Play each phase's orders, from the opening or `position=`, and return the saved game.

    Every unit's order is written out, so that other engines need not fill in any by their customs.
    """
    game = DiplomacyGame(RULES, 0, **options)
    written: list[dict[str, Any]] = []
    for orders in phases:
        board = game.board()
        game.play_orders(orders)
        written.append(_phase_data(board, game.outcomes(), name, len(written)))
    written.append(_phase_data(game.board(), [], name, len(written)))
    return {"id": name, "map": "standard", "rules": _PACKAGE_RULES, "phases": written}


def _phase_data(board: Board, outcomes: list[Outcome], name: str, number: int) -> dict[str, Any]:
    orders = _by_power(outcomes)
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
