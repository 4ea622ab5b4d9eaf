"""Building a game's starting state from its options, and from a position if one is given."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from catan_diplo_env.catan.actions import ROBBERY, TALK, Action
from catan_diplo_env.catan.board import HALF, HALVES
from catan_diplo_env.catan.constants import AWARD_POINTS, DECK, SUPPLY
from catan_diplo_env.catan.display.reasons import not_entitled
from catan_diplo_env.catan.observe.visibility import terms_public
from catan_diplo_env.catan.options import HARBOUR_NAMES, TERRAIN_NAMES, GivenBoard, Options
from catan_diplo_env.catan.positions.checks import check, require
from catan_diplo_env.catan.positions.fields import restore
from catan_diplo_env.catan.positions.model import PlayerData, Position
from catan_diplo_env.catan.rules import building, opening, turn
from catan_diplo_env.catan.rules.awards import award_largest_army, award_longest_road, measure_road
from catan_diplo_env.catan.state import (
    BEFORE_THE_ROLL,
    JOINING,
    LOG_SIZE,
    OBSERVERS,
    ON_THE_DESERT,
    VOTING,
    Catan,
    Move,
    Phase,
    Vote,
)
from catan_diplo_env.catan.trade import persuasion
from catan_diplo_env.catan.trade.budgets import as_count
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.compiler import (
    Bytes,
    Kernel,
    clear,
    compiled,
    local,
    members,
    view,
)
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.rules import OPENINGS_KEPT, Setup
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.core.validation import validated


def setup(keywords: Mapping[str, Any], data: Any) -> Setup:
    """Return the starting state. Keyword options override those that a position carries."""
    if data is None:
        return _opening(validated(Options, keywords, "options"))
    position = validated(Position, data, "position")
    keywords = {"players": len(position.players), **position.options, **keywords}
    return _built(validated(Options, keywords, "options"), position)


@functools.lru_cache(OPENINGS_KEPT)
def _opening(options: Options) -> Setup:
    return _built(options, None)


def _built(options: Options, position: Position | None) -> Setup:
    memory = np.zeros(Catan.dtype.itemsize, np.uint8)
    game: Any = view(Catan, memory)
    _set_up(game, options, options.board or (position.board if position else None))
    if position is None:
        for seat in range(options.players):
            _grant_powers(game, seat, options, PlayerData())
    else:
        _load(memory, position, options)
    talk = (*(ROBBERY if options.keep_robber else ()), *(TALK if game.offers_per_turn else ()))
    dealt = position is not None
    return Setup(options, options.players, memory, LOG_SIZE, dealt, talk=talk, handover=Action.PASS)


def _set_up(game: Any, options: Options, board: GivenBoard | None) -> None:
    game.seats, game.points_to_win = options.players, options.points_to_win
    game.offers_per_turn = options.offers_per_turn if options.trading else 0
    game.pledge_rounds, game.free_choice = options.pledge_rounds, options.compliance == "choice"
    game.turn_limit = options.turn_limit
    game.longest_road = game.largest_army = game.persuader = NOBODY
    game.bank, game.deck, game.robber = SUPPLY, DECK, ON_THE_DESERT
    game.random_board = board is None
    if board:
        _lay(game, board)


def _load(memory: Bytes, position: Position, options: Options) -> None:
    game = view(Catan, memory)
    check(position, options)
    _restore(game, position)
    for seat, data in enumerate(position.players):
        _grant_powers(game, seat, options, data)
    playable = _derive_state.run(memory)
    for seat, move in _pending_moves(game, position):
        refusal = persuasion.refusal_to_persuade(game, seat, move)
        words = not_entitled(game, seat, move, refusal) if refusal else ""
        require(not refusal, f"seat {seat} is about to persuade, but {words}")
    require(playable, f"there is no legal move in phase {position.phase.label}")


def _pending_moves(game: Catan, position: Position) -> Iterator[tuple[int, Move]]:
    """Yield the persuasion moves that seats have chosen and not yet paid for."""
    phase = position.phase
    for seat, player in enumerate(position.players):
        if player.vote == Vote.YES and phase not in JOINING:
            yield seat, Move.EMBARGO if phase == Phase.EMBARGO else Move.BLOCK
        if player.forced and not terms_public(game, seat):
            yield seat, Move.FORCE_ACCEPT


def _grant_powers(game: Any, seat: int, options: Options, data: PlayerData) -> None:
    player = game.players[seat]
    player.fixed = tuple(options.fixed_powers(seat, learning=False))
    game.fixed_for_learner[seat] = tuple(options.fixed_powers(seat, learning=True))
    turns = (data.embargo.turns or options.players, data.block.turns or 1, 0)
    for move, power in zip(Move, (data.embargo, data.block, data.force_accept), strict=True):
        player.made[move] = power.made
        moves = as_count(power.moves)
        persuasion.grant(player, move, moves, as_count(turns[move]), power.at_vp)


def _lay(game: Any, board: GivenBoard) -> None:
    game.layout.terrain = [TERRAIN_NAMES.index(name) for name in board.terrain]
    game.layout.numbers = board.numbers
    game.layout.harbours = [HARBOUR_NAMES.index(name) for name in board.harbours]


def _restore(game: Any, position: Position) -> None:
    restore(game, position)
    phase = position.phase
    if phase in BEFORE_THE_ROLL:
        game.roll = 0
    if phase in (Phase.ROBBER, Phase.STEAL, Phase.ROAD_BUILDING):  # a card may precede the roll
        game.rolled = position.rolled or game.roll > 0
    else:
        game.rolled = phase not in BEFORE_THE_ROLL
    game.offers_made = min(position.offers_made, game.offers_per_turn)
    game.bank, game.deck = position.bank_left, position.deck_left
    game.bound = bool(position.restrictions)
    for seat, data in enumerate(position.players):
        _restore_player(game.players[seat], data, seat, terms_public(game, seat))
        unanswered = phase == Phase.ANSWER and seat in position.audience and not data.answer
        game.waiting |= (data.to_discard > 0 or unanswered) << seat


def _restore_player(player: Any, data: PlayerData, seat: int, terms_shown: bool) -> None:
    restore(player, data)
    for other, restriction in enumerate(data.bound):
        restore(player.bound[other], restriction)
    for other, conduct in enumerate(data.toward):
        restore(player.toward[other], conduct)
    # Nobody knows of more cards than there are, even if the hand was edited.
    known = np.tile(
        np.maximum(data.known_to_all, np.multiply(data.give, terms_shown)), (OBSERVERS, 1)
    )
    for observer, counts in enumerate(data.known_to):
        known[observer] = np.maximum(known[observer], counts)
    known[seat] = data.hand
    player.unseen = np.maximum(0, data.hand - known)


@Kernel.taking(BYTES)
def _derive_state(memory: Bytes) -> int:
    """Derive the rest of the state by placing the pieces. Return whether play can go on."""
    game = view(Catan, memory)
    given = local(Catan)
    for seat in range(game.seats):
        player, pieces = game.players[seat], given.players[seat]
        pieces.settlements, pieces.cities = player.settlements, player.cities
        player.settlements = player.cities = 0
    opening.set_up_board(game)
    for seat in range(game.seats):
        player, pieces = game.players[seat], given.players[seat]
        for corner in members(pieces.settlements | pieces.cities):
            building.place_settlement(game, seat, corner)
        for corner in members(pieces.cities):
            building.build_city(game, seat, corner)
        for half in range(HALVES):
            for offset in members(player.roads[half]):
                building.place_road(game, player, half * HALF + offset)
        player.points += AWARD_POINTS * ((seat == game.longest_road) + (seat == game.largest_army))
    for player in game.players:
        player.road_length = measure_road(game, player)
    award_longest_road(game)
    award_largest_army(game)
    clear(game.log)
    game.events_written = 0
    turn.check_end(game)
    return _has_a_move(game) or game.status != Status.RUNNING


@compiled
def _has_a_move(game: Catan) -> bool:
    """Wait for those who have yet to vote, and see that someone has a move."""
    persuasion.await_voters(game)
    if game.phase in VOTING and not game.waiting:
        return False
    actions = local(ActionSet)
    turn.legal(game, turn.acting(game, 0), actions)
    return actions.count > 0
