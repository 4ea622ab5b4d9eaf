"""Saved games in the JSON format of the `diplomacy` package, which dipcc writes too."""

import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from catan_diplo_env.core.agent import Decision
from catan_diplo_env.core.compiler import members
from catan_diplo_env.core.validation import IllegalActionError, validated
from catan_diplo_env.diplomacy.game import DiplomacyGame, Orders
from catan_diplo_env.diplomacy.geography import HOMES, PLACE_NAMES, POWER_NAMES, VICTORY
from catan_diplo_env.diplomacy.options import MAX_YEAR
from catan_diplo_env.diplomacy.position_model import BY_POWER, PhaseName, read_phase
from catan_diplo_env.diplomacy.rules import RULES
from catan_diplo_env.diplomacy.words import COMPLETED, Outcome

Board = dict[str, Any]
Saved = Mapping[str, Any] | str | os.PathLike[str]
_ByPower = Annotated[dict[str, list[str]], BY_POWER]
# The package's maps that differ from the standard one only in their opening.
_StandardMap = Literal[
    "standard", "standard_fleet_rome", "standard_france_austria", "standard_germany_italy"
]

_LEFT_OUT = ("RA", "RM", "AM")  # our kind of phase, and the record's when it has passed ours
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


def _pairs(by_power: Mapping[str, Iterable[str]]) -> set[tuple[str, str]]:
    return {(power, each) for power, own in by_power.items() for each in own}


class _State(BaseModel, defer_build=True):
    units: _ByPower
    centers: _ByPower
    retreats: Annotated[dict[str, dict[str, list[str]]], BY_POWER] = Field(default_factory=dict)

    @property
    def standing(self) -> dict[str, list[str]]:
        """The units, without the dislodged ones."""
        return {power: [u for u in us if not u.startswith("*")] for power, us in self.units.items()}

    @property
    def holdings(self) -> set[tuple[str, str]]:
        """Each standing unit and each centre, with its power."""
        return _pairs(self.standing) | _pairs(self.centers)


class _Phase(BaseModel, defer_build=True):
    name: PhaseName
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
    map: _StandardMap = "standard"
    phases: list[_Phase] = Field(min_length=1)


def replay(
    saved: Saved, *, strict: bool = True, **options: Any
) -> Iterator[tuple[DiplomacyGame, dict[str, list[str]]]]:
    """Play a saved game again. Yield a game as each phase begins, and the orders played in it.

    The last one comes without orders. A ValueError names the first phase that comes out otherwise
    than in the record. If not `strict`, play goes on from the record's board instead.
    """
    return ((game, orders) for game, orders, _ in replay_in_full(saved, strict, options))


def replay_in_full(
    saved: Saved, strict: bool, options: Mapping[str, Any]
) -> Iterator[tuple[DiplomacyGame, dict[str, list[str]], Orders]]:
    """As `replay`, and also yield each phase's orders as the record has them."""
    data = saved if isinstance(saved, Mapping) else _read(Path(saved))
    phases = validated(_SavedGame, data, "saved game").phases
    options = {"press": False, "last_year": MAX_YEAR, **options}
    game = DiplomacyGame(RULES, 0, position=phases[0].position, **options)
    for phase, after in itertools.pairwise(phases):
        if game.over and not phase.name.endswith("R"):
            break
        played = game.phase == phase.name  # some engines keep phases with nothing to do
        orders, later = _reproduce(game, phase, after) if played else ({}, game)
        if _called_off(phase, after):
            later = game
        fault = _fault(later, phase, after)
        if fault and strict:
            raise ValueError(f"{fault}. With strict=False, replay follows the record")
        if fault or _goes_its_own_way(later, after):
            later = DiplomacyGame(RULES, 0, position=_as_recorded(later, phase, after), **options)
        if played:
            yield game, orders, phase.orders
        game = later
    yield game, {}, {}


def demonstrations(saved: Saved, **options: Any) -> Iterator[Decision]:
    """Yield the decisions of a saved game's players, as `game(**options)` would ask for them.

    A power is left out of a phase in which it gave no order, or one that is illegal.
    """
    every_option = RULES.setup(options, None).options.model_dump()
    for game, orders, given in replay_in_full(saved, False, every_option):
        if orders:
            careless = {each.power for each in game.clone().play_orders(given, illegal="void")}
            active = {power for power, own in given.items() if own} - careless
            yield from game.decisions({power: orders.get(power) for power in active})


def _called_off(phase: _Phase, after: _Phase) -> bool:
    """A draw leaves the board as it was, whatever orders had been given."""
    return after.name == COMPLETED and phase.state.holdings == after.state.holdings


def _fault(game: DiplomacyGame, phase: _Phase, after: _Phase) -> str:
    """Say how a game differs from the record after a phase, if it does."""
    if differences := _differences(game, after):
        return f"{phase.name} comes out otherwise than recorded, in {differences}"
    if game.phase == after.name or (game.over and not after.name.endswith("R")):
        for power, centres in game.board()["centers"].items():
            if names := ", ".join(sorted(set(centres) ^ set(after.state.centers.get(power, ())))):
                return f"In {after.name} the record differs on whether {power} owns {names}"
    elif after.name.endswith("M"):
        return f"The record has {after.name} where the rules lead to {game.phase}"
    return ""


def _goes_its_own_way(game: DiplomacyGame, after: _Phase) -> bool:
    """A record may end in a draw, or offer other retreats, as the package does after a convoy."""
    if after.name == COMPLETED:
        return game.phase != COMPLETED
    return any(after.refuges.values()) and after.refuges != game.board()["retreats"]


def _as_recorded(game: DiplomacyGame, phase: _Phase, after: _Phase) -> dict[str, Any]:
    """Return the record's board after a phase, with the game's history."""
    position = game.position()
    history = {key: position[key] for key in ("influence", "relations", "last_moves")}
    year = {"year": read_phase(phase.name)[0]} if after.name == COMPLETED else {}
    return after.position | history | year


def _read(path: Path) -> Any:
    try:
        return json.loads(path.expanduser().read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} does not hold one saved game as JSON: {error}") from None


def _reproduce(
    game: DiplomacyGame, phase: _Phase, after: _Phase
) -> tuple[dict[str, list[str]], DiplomacyGame]:
    """Where the recording engine's customs differ from ours, spell out what it did."""
    outcomes, later = _played(game, phase.orders, after)
    if _differences(later, after):
        attempt = _played(game, _spelled_out(outcomes, phase, after), after)
        if not _differences(attempt[1], after):
            outcomes, later = attempt
    return _by_power(outcomes), later


def _played(
    game: DiplomacyGame, orders: Orders, after: _Phase
) -> tuple[list[Outcome], DiplomacyGame]:
    """Play a phase on a copy, and pass over retreats and a winter that the record leaves out."""
    later = game.clone()
    later.play_orders(orders, illegal="void")
    outcomes = later.outcomes()
    while not later.over and later.phase[-1] + after.name[-1] in _LEFT_OUT:
        later.play_orders({})
    return outcomes, later


def _differences(game: DiplomacyGame, after: _Phase) -> str:
    units = _pairs(game.board()["units"]) ^ _pairs(after.state.standing)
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
    if isinstance(phases, Mapping):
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
