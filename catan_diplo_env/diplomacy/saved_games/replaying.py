"""Replaying a saved game, also where the engine that recorded it has other conventions."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from catan_diplo_env.core.engine.agent import Decision
from catan_diplo_env.diplomacy.definition import RULES
from catan_diplo_env.diplomacy.display.describe import COMPLETED, Outcome, orders_by_power
from catan_diplo_env.diplomacy.game import DiplomacyGame, Orders
from catan_diplo_env.diplomacy.options import MAX_YEAR, read_variant
from catan_diplo_env.diplomacy.positions.model import phase_rank, read_phase
from catan_diplo_env.diplomacy.saved_games.model import (
    Phase,
    Saved,
    pairs,
    record_of,
    without_empty,
)
from catan_diplo_env.diplomacy.saved_games.random_end import without_random_end

Played = dict[str, list[str]]  # legal orders by power, as we write them

_LEFT_OUT = ("RA", "RM", "AM")  # our kind of phase, and the record's when it has passed ours


def replay(
    saved: Saved, *, strict: bool = True, **options: Any
) -> Iterator[tuple[DiplomacyGame, dict[str, list[str]]]]:
    """Replay a saved game of the `diplomacy` package or of dipcc, one phase at a time.

    Args:
        saved: The saved game as a dict, or the path of a JSON file that holds one.
        strict: Whether it is an error if a phase comes out otherwise than recorded. If not, play
            goes on from the record's board.
        **options: The game's options. By default there is no press and no last year, and the
            `variant` is that of the record's map. The record says when the game ended, so
            `earliest_last_year` has no effect.

    Yields:
        A game at the start of each phase, and the orders played in it by power. Illegal orders are
        left out, and holds are written out. The last game comes without orders.

    Raises:
        ValueError: The record is malformed, lists a phase twice or out of order or, if `strict`,
            has a phase that comes out otherwise. It is raised during the iteration.
        TypeError: `saved` is neither a dict nor a path.

    Example:
        ```python
        from catan_diplo_env import diplomacy_v0

        saved = diplomacy_v0.saved_game([{"FRANCE": ["A PAR - BUR"]}])
        (first, orders), (last, _) = diplomacy_v0.replay(saved)
        assert (first.phase, last.phase) == ("S1901M", "F1901M")
        assert "A PAR - BUR" in orders["FRANCE"]
        ```
    """
    return ((game, orders) for game, orders, _ in replay_in_full(saved, strict, options))


def replay_in_full(
    saved: Saved, strict: bool, options: Mapping[str, Any], keep_trapped: bool = False
) -> Iterator[tuple[DiplomacyGame, Played, Phase]]:
    """As `replay`, and also yield each phase as the record has it.

    With `keep_trapped`, a unit with nowhere to go stays for a retreat phase if it does in the
    record. Such a game is only to be shown: its `position()` does not load as it is.
    """
    record = record_of(saved)
    defaults = {"press": False, "last_year": MAX_YEAR, "variant": record.variant.label}
    phases, (options, _) = record.phases, without_random_end({**defaults, **options})
    variant = read_variant(options["variant"])
    if strangers := record.strangers_to(variant):
        raise ValueError(f"The record has {strangers[0]}, which does not play in {variant.label}")
    game = DiplomacyGame(RULES, 0, position=phases[0].position, **options)
    for phase, after in itertools.pairwise(phases):
        if game.over and not phase.name.endswith("R"):
            break
        game = _with_trapped(game, phase, options) if keep_trapped else game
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
            yield game, orders, phase
        game = later
    yield _with_trapped(game, phases[-1], options) if keep_trapped else game, {}, phases[-1]


def demonstrations(saved: Saved, **options: Any) -> Iterator[Decision]:
    """Turn a saved game into its players' decisions, for behaviour cloning.

    A power is left out of a phase in which it gave no order, or an illegal one. Where a phase comes
    out otherwise than recorded, play goes on from the record's board.

    Args:
        saved: The saved game as a dict, or the path of a JSON file that holds one.
        **options: The options of the game that the learner will play, since observations show
            them. The decisions stop where these options end the game. By default the `variant` is
            that of the record's map.

    Yields:
        The observation, the action mask and the action of each step of each order.

    Raises:
        ValueError: The record is malformed, or an option is not valid.
        TypeError: `saved` is neither a dict nor a path.

    Example:
        ```python
        from catan_diplo_env import diplomacy_v0

        saved = diplomacy_v0.saved_game([{"FRANCE": ["A PAR - BUR"]}])
        for observation, mask, action in diplomacy_v0.demonstrations(saved, press=False):
            assert mask[action]
        ```
    """
    left_to_the_record = {"variant"} - options.keys()
    every_option = RULES.setup(options, None).options.model_dump(exclude=left_to_the_record)
    for game, orders, phase in replay_in_full(saved, False, every_option):
        if orders:
            voided = _with_trapped(game, phase, every_option).play_orders(phase.orders, "void")
            careless = {each.power for each in voided}
            active = phase.orders.keys() - careless
            yield from game.decisions({power: orders.get(power) for power in active})


def _with_trapped(game: DiplomacyGame, phase: Phase, options: Mapping[str, Any]) -> DiplomacyGame:
    """Return a copy of a game, with any dislodged units that the record has and we have removed."""
    if not phase.name.endswith("R"):
        return game.clone()
    retreats = game.board()["retreats"]
    if not (trapped := phase.state.dislodged - pairs(retreats)):
        return game.clone()
    position = _as_recorded(game, phase, phase) | {"retreats": retreats}
    copy = DiplomacyGame(RULES, 0, position=position, **options)
    copy._add_trapped(sorted(trapped))
    return copy


def _called_off(phase: Phase, after: Phase) -> bool:
    """A draw leaves the board as it was, whatever orders had been given."""
    return after.name == COMPLETED and phase.state.holdings == after.state.holdings


def _fault(game: DiplomacyGame, phase: Phase, after: Phase) -> str:
    """Say how a game differs from the record after a phase, if it does."""
    astray = f"The record has {after.name} where the rules lead to {game.phase}"
    if _leaves_out_movement(game, after):
        return astray
    if differences := _differences(game, after):
        return f"{phase.name} comes out otherwise than recorded, in {differences}"
    if game.phase == after.name or (game.over and not after.name.endswith("R")):
        for power, centres in game.board()["centers"].items():
            if names := ", ".join(sorted(set(centres) ^ set(after.state.centers.get(power, ())))):
                return f"In {after.name} the record differs on whether {power} owns {names}"
    elif after.name.endswith("M"):
        return astray
    return ""


def _leaves_out_movement(game: DiplomacyGame, after: Phase) -> bool:
    later = after.name != COMPLETED and phase_rank(after.name) > phase_rank(game.phase)
    return later and game.phase.endswith("M")


def _goes_its_own_way(game: DiplomacyGame, after: Phase) -> bool:
    """A record may end in a draw, or offer other retreats, as the package does after a convoy."""
    if after.name == COMPLETED:
        return game.phase != COMPLETED
    offered = after.open_retreats
    return bool(offered) and offered != without_empty(game.board()["retreats"])


def _as_recorded(game: DiplomacyGame, phase: Phase, after: Phase) -> dict[str, Any]:
    """Return the record's board after a phase, with the game's options and history."""
    position = game.position()
    history = {key: position[key] for key in ("options", "influence", "relations", "last_moves")}
    year = {"year": read_phase(phase.name)[0]} if after.name == COMPLETED else {}
    return after.position | history | year


def _reproduce(game: DiplomacyGame, phase: Phase, after: Phase) -> tuple[Played, DiplomacyGame]:
    """Where the recording engine's conventions differ from ours, spell out what it did."""
    outcomes, later = _played(game, phase.orders, after)
    if _differences(later, after):
        tries = (_played(game, each, after) for each in _other_conventions(outcomes, phase, after))
        fitting = (each for each in tries if not _differences(each[1], after))
        outcomes, later = next(fitting, (outcomes, later))
    return orders_by_power(outcomes), later


def _played(
    game: DiplomacyGame, orders: Orders, after: Phase
) -> tuple[list[Outcome], DiplomacyGame]:
    """Play a phase on a copy, and pass over retreats and a winter that the record leaves out."""
    later = game.clone()
    later.play_orders(orders, illegal="void")
    outcomes = later.outcomes()
    while not later.over and later.phase[-1] + after.name[-1] in _LEFT_OUT:
        later.play_orders({})
    return outcomes, later


def _differences(game: DiplomacyGame, after: Phase) -> str:
    units = pairs(game.board()["units"]) ^ pairs(after.state.standing)
    return ", ".join(f"{power}'s {unit}" for power, unit in sorted(units))


def _other_conventions(outcomes: list[Outcome], phase: Phase, after: Phase) -> Iterator[Played]:
    """Yield the orders that would, by our rules, do what another engine may have done."""
    orders = orders_by_power(outcomes)
    if phase.name.endswith("A"):
        yield orders | _removals(phase, after)
    else:
        marching = _marching_without_convoy(outcomes)
        yield from (marching, _sailing_only_with_via(orders), _sailing_only_with_via(marching))


def _removals(phase: Phase, after: Phase) -> Played:
    """Its civil disorder removed other units."""
    return {
        power: [f"{unit} D" for unit in gone]
        for power, units in phase.state.standing.items()
        if (gone := set(units) - set(after.state.standing.get(power, ())))
    }


def _marching_without_convoy(outcomes: list[Outcome]) -> Played:
    """An army that lacked its convoy fell back on the land."""
    stranded = [outcome.order for outcome in outcomes if outcome.result == "no_convoy"]
    sunk = {f"{each.convoyed} VIA" for each in outcomes if each.dislodged}
    marches = {order: order.removesuffix(" VIA") for order in stranded if order not in sunk}
    orders = {
        power: [marches.get(order, order) for order in own]
        for power, own in orders_by_power(outcomes).items()
    }
    return _without_convoys(orders, marches.values())


def _sailing_only_with_via(orders: Played) -> Played:
    """A move next door without VIA went by land, though a fleet was ordered to carry it."""
    return _without_convoys(orders, itertools.chain(*orders.values()))


def _without_convoys(orders: Played, moves: Iterable[str]) -> Played:
    """Leave out the convoys of some moves. None ends in VIA, so such a move keeps its own."""
    convoys = tuple(f" C {move}" for move in moves)
    return {
        power: [order for order in own if not order.endswith(convoys)]
        for power, own in orders.items()
    }
