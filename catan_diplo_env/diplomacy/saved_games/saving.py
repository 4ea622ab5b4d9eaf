"""Writing a saved game that the `diplomacy` package loads."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from catan_diplo_env.core.compiler import members
from catan_diplo_env.core.validation import IllegalActionError
from catan_diplo_env.diplomacy.definition import RULES
from catan_diplo_env.diplomacy.display.describe import COMPLETED, Outcome, orders_by_power
from catan_diplo_env.diplomacy.game import DiplomacyGame, Orders
from catan_diplo_env.diplomacy.map.tables import HOMES, PLACE_NAMES, POWER_NAMES, VICTORY
from catan_diplo_env.diplomacy.map.variants import POWERS_OF
from catan_diplo_env.diplomacy.orders_text.parse import DISLODGED, read_order
from catan_diplo_env.diplomacy.positions.model import read_phase
from catan_diplo_env.diplomacy.saved_games.equivalent_orders import equivalent_outcomes
from catan_diplo_env.diplomacy.saved_games.model import MAP_OF
from catan_diplo_env.diplomacy.saved_games.random_end import without_random_end
from catan_diplo_env.diplomacy.saved_games.zobrist import zobrist_hash

Board = dict[str, Any]

_PACKAGE_RULES = ["NO_PRESS", "POWER_CHOICE"]
_SUPPORT_TO_A_COAST = re.compile(r" S .* - .*/")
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


class _Phase(NamedTuple):
    board: Board
    outcomes: list[Outcome]
    original_orders: Mapping[str, str] = {}  # by the hold that is written in place of each


def saved_game(phases: Iterable[Orders], name: str = "game", **options: Any) -> dict[str, Any]:
    """Play each phase's orders, and return a saved game in the `diplomacy` package's format.

    Every unit's order is written out. That package adjudicates a few orders otherwise, such as a
    move next door by `VIA` that no fleet carries. Where its `is_valid_saved_game` might fail for
    that, such orders are written as holds that lead to the same board. The phase then keeps them
    under `original_orders`, and `replay` gives them back.

    Args:
        phases: For each phase in turn, the orders by power, as for `play_orders`.
        name: The saved game's `id`.
        **options: The game's options, and `position` to start elsewhere than at the opening. With
            `earliest_last_year`, the game is completed if the phases stop at the end of a fall in
            that year or a later one.

    Returns:
        JSON data, with one more phase than was played: the last has the final board.

    Raises:
        IllegalActionError: An order is illegal. The message names its phase.
        TypeError: `phases` is not a list of orders by power.

    Example:
        ```python
        from catan_diplo_env import diplomacy_v0

        saved = diplomacy_v0.saved_game([{"FRANCE": ["A PAR - BUR"]}, {}])
        assert [phase["name"] for phase in saved["phases"]] == ["S1901M", "F1901M", "S1902M"]
        ```
    """
    if isinstance(phases, Mapping | str) or not isinstance(phases, Iterable):
        raise TypeError('The phases are a list of orders by power: [{"FRANCE": ["A PAR - BUR"]}]')
    played = list(_with_trapped_units(_played(phases, options)))
    variant = POWERS_OF.index(tuple(played[0].board["units"]))
    header = {"map": MAP_OF[variant], "rules": _rules(played)}
    written = [
        _phase_data(phase, {"game_id": name, "timestamp": number, **header})
        for number, phase in enumerate(played)
    ]
    return {"id": name, **header, "phases": written}


def _played(phases: Iterable[Orders], options: Mapping[str, Any]) -> list[_Phase]:
    """The package's check excuses one phase. With more at risk, equivalent orders are written."""
    options, earliest_last_year = without_random_end(options)
    game, played, rewritten = DiplomacyGame(RULES, 0, **options), [], []
    for orders in phases:
        before = game.clone()
        try:
            game.play_orders(orders)
        except IllegalActionError as error:
            raise IllegalActionError(f"In {game.phase}: {error}") from None
        played.append(_Phase(before.board(), game.outcomes()))
        rewritten.append(_rewritten(played[-1], equivalent_outcomes(before, game)))
    last = game.board()
    if played and _ends_a_fall(played[-1].board["phase"], game.phase, earliest_last_year):
        last["phase"] = COMPLETED
    at_risk = sum(bool(phase.original_orders) for phase in rewritten) + _is_drawn(last)
    return [*(rewritten if at_risk > 1 else played), _Phase(last, [])]


def _ends_a_fall(phase: str, after: str, first_year: int) -> bool:
    """Say whether a phase was the last of a fall, in `first_year` or later."""
    year, _ = read_phase(phase)
    return phase.startswith("F") and not after.startswith("F") and (year or 0) >= first_year


def _rewritten(phase: _Phase, outcomes: list[Outcome]) -> _Phase:
    both = zip(outcomes, phase.outcomes, strict=True)
    originals = {new.order: old.order for new, old in both if new.order != old.order}
    return _Phase(phase.board, outcomes, originals)


def _with_trapped_units(phases: list[_Phase]) -> Iterator[_Phase]:
    """In the package a unit that a convoy dislodges always stays for the retreat phase."""
    yield phases[0]
    for before, phase in itertools.pairwise(phases):
        if not (trapped := _trapped_by_convoys(before.outcomes, phase.board)):
            yield phase
        elif phase.board["phase"].endswith("R"):
            yield _disbanding(trapped, phase.board, phase.outcomes, played=bool(phase.outcomes))
        else:
            earlier = {
                "phase": before.board["phase"][:-1] + "R",
                "centers": before.board["centers"],
            }
            yield _disbanding(trapped, phase.board | earlier, [], played=True)
            yield phase


def _trapped_by_convoys(outcomes: list[Outcome], after: Board) -> list[tuple[str, str]]:
    """Return each unit that was dislodged from the sea and has nowhere to go, with its power."""
    convoyed = {(each.power, each.convoyed) for each in outcomes}
    landings = {
        PLACE_NAMES[read_order(each.order).target]
        for each in outcomes
        if each.result == "succeeded"
        and (each.order.endswith(" VIA") or (each.power, each.order) in convoyed)
    }
    return [
        (each.power, each.unit)
        for each in outcomes
        if each.dislodged
        and each.unit[2:5] in landings
        and each.unit not in after["retreats"][each.power]
    ]


def _disbanding(
    trapped: list[tuple[str, str]], board: Board, outcomes: list[Outcome], played: bool
) -> _Phase:
    """Return a retreat phase with some more dislodged units, which can only disband."""
    retreats = {
        power: own | {unit: [] for owner, unit in trapped if owner == power}
        for power, own in board["retreats"].items()
    }
    disbands = [Outcome(power, f"{unit} D", "succeeded", False, "") for power, unit in trapped]
    return _Phase(board | {"retreats": retreats}, outcomes + disbands * played)


def _rules(phases: list[_Phase]) -> list[str]:
    """Return the package's rules that describe the game.

    It strikes the coast from a support, unless NO_CHECK has it keep orders as they are written.
    DIFFERENT_ADJUDICATION lets one phase end otherwise than it would have it. It has no last year.
    """
    orders, last = (each.order for phase in phases for each in phase.outcomes), phases[-1].board
    names_a_coast = any(map(_SUPPORT_TO_A_COAST.search, orders))
    differs = _is_drawn(last) or any(map(_may_differ, phases))
    return _PACKAGE_RULES + ["NO_CHECK"] * names_a_coast + ["DIFFERENT_ADJUDICATION"] * differs


def _may_differ(phase: _Phase) -> bool:
    """Its rulings depart from ours only with a convoy, or a support against a power's own unit."""
    own = {(each.power, each.unit[2:5]) for each in phase.outcomes}
    return any(
        each.convoyed
        or each.order.endswith(" VIA")
        or (" S " in each.order and (each.power, each.order.partition(" - ")[2][:3]) in own)
        for each in phase.outcomes
    )


def _is_drawn(board: Board) -> bool:
    return board["phase"] == COMPLETED and not _winners(board)


def _winners(board: Board) -> list[str]:
    return [power for power, own in board["centers"].items() if len(own) >= VICTORY]


def _phase_data(phase: _Phase, header: Mapping[str, Any]) -> dict[str, Any]:
    orders, state = orders_by_power(phase.outcomes), _state_data(phase.board)
    return {
        "name": phase.board["phase"],
        "state": {**state, **header, "zobrist_hash": zobrist_hash(state)},
        "orders": {power: orders.get(power, []) for power in phase.board["units"]},
        "results": {
            each.unit: _RESULTS[each.result] + ["dislodged"] * each.dislodged
            for each in phase.outcomes
        },
        "messages": [],
        **({"original_orders": phase.original_orders} if phase.original_orders else {}),
    }


def _state_data(board: Board) -> dict[str, Any]:
    winners, powers = _winners(board), list(board["units"])
    return {
        "name": board["phase"],
        "note": f"Victory by: {winners[0][:3]}" if winners and board["phase"] == COMPLETED else "",
        "units": {
            power: [*units, *(DISLODGED + unit for unit in board["retreats"][power])]
            for power, units in board["units"].items()
        },
        **{key: board[key] for key in ("retreats", "centers", "influence")},
        "homes": {power: list(_HOMES[power]) for power in powers},
        "civil_disorder": dict.fromkeys(powers, 0),
        "builds": {power: _builds(board, power) for power in powers},
    }


def _builds(board: Board, power: str) -> dict[str, Any]:
    centres, units = board["centers"][power], board["units"][power]
    surplus = len(centres) - len(units) if board["phase"].endswith("A") else 0
    occupied = {unit[2:5] for own in board["units"].values() for unit in own}
    homes = [home for home in _HOMES[power] if home in centres and home not in occupied]
    return {"count": min(surplus, len(homes)), "homes": homes if surplus > 0 else []}
