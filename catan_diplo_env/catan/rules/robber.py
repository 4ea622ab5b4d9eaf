"""A roll of seven: discards, the robber's move and the theft."""

from catan_diplo_env.catan.actions import Action
from catan_diplo_env.catan.board import ALL_HEXES, AROUND_HEX, HEXES
from catan_diplo_env.catan.constants import PIPS, RESOURCES, SAFE_HAND
from catan_diplo_env.catan.rules.awards import blocked_corners
from catan_diplo_env.catan.rules.conduct import attack, cooperate, defect
from catan_diplo_env.catan.rules.hands import pay, steal_card, total
from catan_diplo_env.catan.rules.production import set_producing
from catan_diplo_env.catan.rules.refusals import (
    Refusal,
    Why,
    only,
)
from catan_diplo_env.catan.state import Catan, Cause, Phase, Player, resume_turn, steps_to
from catan_diplo_env.catan.trade.restrictions import break_pledge
from catan_diplo_env.core.action_set import ActionSet, allow, allow_each
from catan_diplo_env.core.compiler import bit, clear, compiled, members
from catan_diplo_env.core.events import Kind, report, tallied


@compiled
def demand_discards(game: Catan) -> None:
    """Ask every player with too many cards for half of them. They all choose at once."""
    for seat in range(game.seats):
        player = game.players[seat]
        if total(player.hand) > SAFE_HAND:
            player.to_discard = total(player.hand) // 2
            game.waiting |= bit(seat)
    game.phase = Phase.DISCARD if game.waiting else Phase.ROBBER


@compiled
def allow_discards(player: Player, actions: ActionSet, why: Why) -> None:
    """Allow each card that the player has not chosen yet."""
    left = 0
    for resource in range(RESOURCES):
        left |= (player.hand[resource] > player.discards[resource]) << resource
    allow_each(actions, Action.DISCARD, only(why, Action.DISCARD, left, Refusal.NOT_IN_HAND))


@compiled
def discard(game: Catan, seat: int, resource: int) -> None:
    """Choose one card. All the choices go to the bank together, after the last."""
    player = game.players[seat]
    player.discards[resource] += 1
    player.to_discard -= 1
    if not player.to_discard:
        game.waiting &= ~bit(seat)
    if not game.waiting:
        for other in range(game.seats):
            pay(game, game.players[other], game.players[other].discards)
            clear(game.players[other].discards)
        game.phase = Phase.ROBBER


@compiled
def allow_moves(game: Catan, actions: ActionSet, why: Why) -> None:
    """Allow the robber to go to any other hex."""
    hexes = only(why, Action.ROBBER, ALL_HEXES & ~bit(game.robber), Refusal.ROBBER_MUST_MOVE)
    allow_each(actions, Action.ROBBER, hexes)


@compiled
def move_robber(game: Catan, hex_: int) -> None:
    """Move the robber, which stops one hex and frees another."""
    _record_conduct(game, hex_)
    set_producing(game, game.robber, True)
    set_producing(game, hex_, False)
    game.board.robber[game.robber], game.board.robber[hex_] = 0, 1
    game.robber = hex_
    if victims(game):
        game.phase = Phase.STEAL
    else:
        resume_turn(game)


@compiled
def _record_conduct(game: Catan, hex_: int) -> None:
    """Hitting a player when an empty hex was open is a defection; hitting nobody, cooperation."""
    seat, mover = game.current, game.players[game.current]
    harmless = not AROUND_HEX[hex_] & blocked_corners(game, mover)
    had_choice = empty_hex_open(game)
    for other in range(game.seats):
        if other == seat:
            continue
        cards = game.stakes[hex_][other]
        if cards:
            attack(game, Cause.ROBBER, seat, other, cards * PIPS[game.layout.numbers[hex_]])
            break_pledge(game, seat, other)
            if had_choice:
                defect(game, Cause.ROBBER, seat, other)
        else:
            mover.toward[other].spared = tallied(mover.toward[other].spared)
            if harmless:
                cooperate(game, Cause.ROBBER, seat, other)


@compiled
def empty_hex_open(game: Catan) -> bool:
    """Say whether the robber could move to a hex with no buildings."""
    for hex_ in range(HEXES):
        if hex_ != game.robber and not AROUND_HEX[hex_] & game.buildings:
            return True
    return False


@compiled
def victims(game: Catan) -> int:
    """Return the opponents who have a building at the robber's hex and a card to lose."""
    seats = 0
    for seat in range(game.seats):
        player = game.players[seat]
        if seat != game.current and game.stakes[game.robber][seat] and total(player.hand):
            seats |= bit(seat)
    return seats


@compiled
def allow_thefts(game: Catan, actions: ActionSet, why: Why) -> None:
    """Allow a theft from each victim."""
    for seat in members(only(why, Action.STEAL, victims(game), Refusal.NO_VICTIM)):
        allow(actions, Action.STEAL + steps_to(game, game.current, seat) - 1)


@compiled
def steal(game: Catan, victim: int) -> None:
    """Take a random card from a victim."""
    steal_card(game, game.current, victim)
    report(game, Kind.ATTACK, Cause.THEFT, game.current, victim, 1)
    report(game, Kind.LOSS, Cause.THEFT, game.current, victim, 1)
    resume_turn(game)
