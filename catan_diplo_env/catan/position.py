"""From options and positions to a game's memory, and back."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

import numpy as np

from catan_diplo_env.catan import building, opening, persuasion, turn
from catan_diplo_env.catan.actions import TALK, Action
from catan_diplo_env.catan.awards import award_largest_army, award_longest_road, measure_road
from catan_diplo_env.catan.box import AWARD_POINTS, DECK, SUPPLY
from catan_diplo_env.catan.budgets import MOVES, TURNS, as_count
from catan_diplo_env.catan.island import EDGE_LIST, HALF, HALVES, as_set
from catan_diplo_env.catan.opening import ON_THE_DESERT
from catan_diplo_env.catan.options import HARBOUR_NAMES, TERRAIN_NAMES, GivenBoard, Options
from catan_diplo_env.catan.position_model import (
    ANSWERED,
    BEFORE_THE_ROLL,
    FORMAT,
    NEGOTIATING,
    VOTING,
    BondData,
    PlayerData,
    Position,
)
from catan_diplo_env.catan.state import (
    ENDLESS,
    EVERYONE,
    LOG_SIZE,
    OBSERVERS,
    Answer,
    Bond,
    Catan,
    Conduct,
    Move,
    Phase,
    Player,
    Terms,
    Vote,
    total_points,
)
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.compiler import (
    Bytes,
    Kernel,
    clear,
    compiled,
    in_python,
    local,
    members,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.rules import Setup
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.core.validation import validated

_AS_THEY_ARE = (
    *("hand", "cards", "new_cards", "played", "to_discard", "discards", "declined"),
    *("followed", "offers", "trades", "received"),
)


def setup(keywords: Mapping[str, Any], data: Any) -> Setup:
    """Return the starting state. Keyword options override those that a position carries."""
    position = None if data is None else validated(Position, data, "position")
    if position is not None:
        keywords = {"players": len(position.players), **position.options, **keywords}
    options = validated(Options, keywords, "options")
    memory = np.zeros(Catan.dtype.itemsize, np.uint8)
    game: Any = view(Catan, memory)
    game.seats, game.points_to_win = options.players, options.points_to_win
    game.offers_per_turn = options.offers_per_turn if options.trading else 0
    game.pledge_rounds, game.free_choice = options.pledge_rounds, options.compliance == "choice"
    game.turn_limit = options.turn_limit
    game.longest_road = game.largest_army = game.persuader = NOBODY
    game.bank, game.deck, game.robber = SUPPLY, DECK, ON_THE_DESERT
    board = options.board or (position.board if position else None)
    game.random_board = board is None
    if board:
        _lay(game, board)
    if position is not None:
        _restore(game, position)
    for seat in range(options.players):
        _empower(game, seat, options, position.players[seat] if position else PlayerData())
    if position is not None and not _work_out.run(memory):
        raise ValueError(f"Bad position: there is no legal move in phase {position.phase.label}")
    talk = TALK if game.offers_per_turn else ()
    dealt = position is not None
    return Setup(options, options.players, memory, LOG_SIZE, dealt, talk=talk, handover=Action.PASS)


def _empower(game: Any, seat: int, options: Options, data: PlayerData) -> None:
    player, usual_turns = game.players[seat], (options.players, 1, 0)
    player.fixed.left, player.fixed.turns, player.fixed.at_vp = options.fixed_powers(seat)
    for move in Move:
        power = getattr(data, move.label)
        player.made[move] = power.made
        turns = as_count(power.turns or usual_turns[move])
        in_python(persuasion.grant)(player, move, as_count(power.moves), turns, power.at_vp)


def _lay(game: Any, board: GivenBoard) -> None:
    game.layout.terrain = [TERRAIN_NAMES.index(name) for name in board.terrain]
    game.layout.numbers = board.numbers
    game.layout.harbours = [HARBOUR_NAMES.index(name) for name in board.harbours]


def _restore(game: Any, position: Position) -> None:
    phase = position.phase
    if game.seats != len(position.players):
        raise ValueError(f"Bad position: it has {len(position.players)} players, not {game.seats}")
    if phase in NEGOTIATING and position.offers_made >= game.offers_per_turn:
        raise ValueError("Bad position: it has an offer under way, which the options do not allow")
    game.robber = ON_THE_DESERT if position.robber is None else position.robber
    game.turn, game.current, game.phase = position.turn, position.current, phase
    game.roll = 0 if phase in BEFORE_THE_ROLL else position.roll or 0
    if phase in (Phase.ROBBER, Phase.STEAL, Phase.ROAD_BUILDING):  # a card may precede the roll
        game.rolled = position.rolled or game.roll > 0
    else:
        game.rolled = phase not in BEFORE_THE_ROLL
    game.card_played, game.free_roads = position.card_played, position.free_roads
    game.offers_made = min(position.offers_made, game.offers_per_turn)
    game.audience = as_set(position.audience)
    game.bank, game.deck = position.bank_left, position.deck_left
    game.longest_road = NOBODY if position.longest_road is None else position.longest_road
    game.largest_army = NOBODY if position.largest_army is None else position.largest_army
    game.persuader = NOBODY if position.persuader is None else position.persuader
    game.bound = any(bond != BondData() for data in position.players for bond in data.bound)
    for seat, data in enumerate(position.players):
        shown = phase in ANSWERED or (phase == Phase.ANSWER and seat == position.current)
        _restore_player(game.players[seat], data, seat, shown)
        unanswered = phase == Phase.ANSWER and seat in position.audience and not data.answer
        game.waiting |= (data.to_discard > 0 or unanswered) << seat


def _restore_player(player: Any, data: PlayerData, seat: int, terms_shown: bool) -> None:
    player.settlements, player.cities = as_set(data.settlements), as_set(data.cities)
    player.roads = divmod(as_set(map(EDGE_LIST.index, data.roads)), 1 << HALF)[::-1]
    for name in (*_AS_THEY_ARE, "answer", "vote"):
        setattr(player, name, getattr(data, name))
    player.terms = tuple(getattr(data, name) for name in Terms.fields)
    for other, bond in enumerate(data.bound):
        player.bound[other] = tuple(bond.model_dump()[name] for name in Bond.fields)
    for other, conduct in enumerate(data.toward):
        player.toward[other] = tuple(getattr(conduct, name) for name in Conduct.fields)
    # Nobody knows of more cards than there are, even if the hand was edited.
    known = np.tile(
        np.maximum(data.known_to_all, np.multiply(data.give, terms_shown)), (OBSERVERS, 1)
    )
    for observer, counts in enumerate(data.known_to):
        known[observer] = np.maximum(known[observer], counts)
    known[seat] = data.hand
    player.unseen = np.maximum(0, data.hand - known)


@Kernel.taking(BYTES)
def _work_out(memory: Bytes) -> int:
    """Derive the rest of the state by placing the pieces. Return whether play can go on."""
    game = view(Catan, memory)
    given = local(Catan)
    for seat in range(game.seats):
        player = game.players[seat]
        given.players[seat].settlements, given.players[seat].cities = (
            player.settlements,
            player.cities,
        )
        player.settlements = player.cities = 0
    opening.deal(game)
    for seat in range(game.seats):
        player, pieces = game.players[seat], given.players[seat]
        for corner in members(pieces.settlements | pieces.cities):
            building.found_settlement(game, seat, corner)
        for corner in members(pieces.cities):
            building.build_city(game, seat, corner)
        for half in range(HALVES):
            for offset in members(player.roads[half]):
                building.lay_road(game, player, half * HALF + offset)
        player.points += AWARD_POINTS * ((seat == game.longest_road) + (seat == game.largest_army))
    for player in game.players:
        player.road_length = measure_road(game, player)
    award_longest_road(game)
    award_largest_army(game)
    clear(game.log)
    game.events_written = 0
    turn.judge(game)
    return _can_go_on(game) or game.status != Status.RUNNING


@compiled
def _can_go_on(game: Catan) -> bool:
    """Wait for those who have yet to vote, and see that someone has a move."""
    if game.phase in VOTING:
        if game.persuader != NOBODY:
            voters = persuasion.listeners(game)
        else:
            move = Move.BLOCK if game.rolled else Move.EMBARGO
            voters = persuasion.critics(game, move) & ~game.audience
        for seat in members(voters):
            game.waiting |= (game.players[seat].vote == Vote.NONE) << seat
        if not game.waiting:
            return False
    actions = local(ActionSet)
    turn.legal(game, turn.acting(game, 0), actions)
    return actions.count > 0


def position_of(setup: Setup, memory: Bytes) -> dict[str, Any]:
    """Return a game's state as JSON data."""
    game = view(Catan, memory)
    seats = range(game.seats)
    return {
        "format": FORMAT,
        "options": setup.options.model_dump(exclude={"board", "players"}),
        "board": {
            "terrain": [TERRAIN_NAMES[kind] for kind in game.layout.terrain],
            "numbers": _ints(game.layout.numbers),
            "harbours": [HARBOUR_NAMES[kind] for kind in game.layout.harbours],
        },
        "robber": int(game.robber),
        "turn": int(game.turn),
        "current": int(game.current),
        "phase": Phase(game.phase).label,
        "roll": int(game.roll) or None,
        "rolled": bool(game.rolled),
        "card_played": bool(game.card_played),
        "free_roads": int(game.free_roads),
        "offers_made": int(game.offers_made),
        "audience": list(members(game.audience)),
        "persuader": None if game.persuader == NOBODY else int(game.persuader),
        "bank": _ints(game.bank),
        "deck": _ints(game.deck),
        "longest_road": None if game.longest_road == NOBODY else int(game.longest_road),
        "largest_army": None if game.largest_army == NOBODY else int(game.largest_army),
        "players": [_player_data(game.players[seat], len(seats)) for seat in seats],
    }


def roads_of(player: Player) -> list[tuple[int, int]]:
    """Return a player's roads as pairs of corners."""
    halves = enumerate(player.roads)
    return [EDGE_LIST[half * HALF + offset] for half, roads in halves for offset in members(roads)]


def _player_data(player: Player, seats: int) -> dict[str, Any]:
    known = _ints(np.asarray(player.hand) - np.asarray(player.unseen))
    return {
        **{name: np.asarray(getattr(player, name)).tolist() for name in _AS_THEY_ARE},
        "settlements": list(members(player.settlements)),
        "cities": list(members(player.cities)),
        "roads": [list(road) for road in roads_of(player)],
        "road_length": int(player.road_length),
        "points": int(in_python(total_points)(player)),
        "known_to_all": known[EVERYONE],
        "known_to": known[:seats],
        "give": _ints(player.terms.give),
        "get": _ints(player.terms.get),
        "pledge": int(player.terms.pledge),
        "forced": bool(player.terms.forced),
        "answer": Answer(player.answer).label,
        "vote": Vote(player.vote).label,
        "toward": [
            dict(zip(Conduct.fields, row, strict=True)) for row in _ints(player.toward)[:seats]
        ],
        "bound": [_bond_data(player.bound[other]) for other in range(seats)],
        **{move.label: _power_data(player, move) for move in Move},
    }


def _bond_data(bond: Bond) -> dict[str, Any]:
    return {
        "embargo": TURNS.written(bond.embargo),
        "blocks": [TURNS.written(turns) for turns in bond.blocks],
        "pledge": int(bond.pledge),
    }


def _power_data(player: Player, move: Move) -> dict[str, Any]:
    left, made = int(player.powers.left[move]), int(player.made[move])
    lasting = move != Move.FORCE_ACCEPT
    return {
        "moves": MOVES.written(left if left == ENDLESS else min(left + made, MOVES.high)),
        **({"turns": TURNS.written(player.powers.turns[move])} if lasting else {}),
        "at_vp": int(player.powers.at_vp[move]),
        "made": made,
    }


def _ints(counts: Iterable[Any]) -> list[Any]:
    return cast(list[Any], np.asarray(counts).tolist())
