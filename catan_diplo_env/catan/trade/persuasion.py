"""The persuasion moves of Guhe and Lascarides (2014): embargo, block and force-accept.

An embargo or a block is an appeal against the current player. All who may make one vote at once,
and the first in order of play who wants to makes it. The other opponents are its listeners.
"""

from catan_diplo_env.catan.actions import Action
from catan_diplo_env.catan.rules.conduct import attack, cooperate, defect
from catan_diplo_env.catan.rules.hands import kinds_in
from catan_diplo_env.catan.rules.refusals import (
    Refusal,
    Why,
    passes,
)
from catan_diplo_env.catan.state import (
    ENDLESS,
    JOINING,
    OPEN,
    VOTING,
    Catan,
    Cause,
    Move,
    Phase,
    Player,
    Vote,
    appeal_at_issue,
    opponents_of,
    seat_after,
)
from catan_diplo_env.catan.trade import restrictions
from catan_diplo_env.core.action_set import ActionSet, allow
from catan_diplo_env.core.compiler import bit, compiled, compiled_or_plain, copy, members
from catan_diplo_env.core.events import Kind, report
from catan_diplo_env.core.state import NOBODY


@compiled_or_plain
def grant(player: Player, move: int, moves: int, turns: int, at_vp: int) -> None:
    """Give a seat a move's budget, duration and threshold, except those that options fix."""
    powers, fixed = player.powers, player.fixed
    budget = moves if fixed.left[move] == OPEN else fixed.left[move]
    powers.left[move] = budget if budget == ENDLESS else max(0, budget - player.made[move])
    powers.turns[move] = turns if fixed.turns[move] == OPEN else fixed.turns[move]
    powers.at_vp[move] = at_vp if fixed.at_vp[move] == OPEN else fixed.at_vp[move]


@compiled
def grant_on_seating(game: Catan, seat: int, move: int, moves: int, turns: int, at_vp: int) -> None:
    """Grant a bot its power as it takes its seat, in time for any vote under way in a position."""
    grant(game.players[seat], move, moves, turns, at_vp)
    await_voters(game)


@compiled
def welcome(game: Catan, seat: int) -> None:
    """Give a learner what the options hold for it, in whichever seat it has drawn."""
    player, powers = game.players[seat], game.players[seat].powers
    copy(player.fixed, game.fixed_for_learner[seat])
    for move in range(len(player.made)):
        left = powers.left[move]
        moves = left if left == ENDLESS else left + player.made[move]
        grant_on_seating(game, seat, move, moves, powers.turns[move], powers.at_vp[move])


@compiled
def await_voters(game: Catan) -> None:
    """Wait for everyone who has a vote to cast in this phase, and has not cast it."""
    if game.phase not in VOTING:
        return
    if game.phase in JOINING:
        voters = listeners(game)
    else:
        voters = able_to_appeal(game, appeal_at_issue(game)) & ~game.audience
    for seat in members(voters):
        game.waiting |= (game.players[seat].vote == Vote.NONE) << seat


@compiled_or_plain
def leading_points(game: Catan) -> int:
    """Return the most points that anyone has on the table."""
    most = 0
    for player in game.players:
        most = max(most, player.points)
    return most


@compiled_or_plain
def refusal_to_persuade(game: Catan, seat: int, move: int) -> int:
    """Return the `Refusal` of a move: a seat needs one left, and the leader at its threshold."""
    powers = game.players[seat].powers
    if powers.left[move] <= 0:
        return Refusal.NO_MOVE_LEFT
    return Refusal.BELOW_THRESHOLD if leading_points(game) < powers.at_vp[move] else Refusal.NONE


@compiled
def entitled(game: Catan, seat: int, move: int) -> bool:
    """Say whether a seat may make a persuasion move."""
    return refusal_to_persuade(game, seat, move) == Refusal.NONE


@compiled
def able_to_appeal(game: Catan, move: int) -> int:
    """Return the opponents who may make this appeal against the current player."""
    seats = 0
    for seat in members(opponents_of(game, game.current)):
        seats |= entitled(game, seat, move) << seat
    return seats


@compiled
def listeners(game: Catan) -> int:
    """Return the seats that an appeal asks to join in."""
    return opponents_of(game, game.current) & ~bit(game.persuader)


@compiled
def spend(player: Player, move: int) -> None:
    """Use up one move."""
    player.powers.left[move] = restrictions.one_less(player.powers.left[move])
    player.made[move] += 1


@compiled
def begin_turn(game: Catan) -> None:
    """Wait for the roll, after asking those who may embargo the current player."""
    seats = able_to_appeal(game, Move.EMBARGO) if game.offers_per_turn else 0
    if seats and not restrictions.embargo_in_force(game):
        game.waiting, game.phase = seats, Phase.EMBARGO
    else:
        game.phase = Phase.ROLL


@compiled
def allow_votes(game: Catan, seat: int, actions: ActionSet, why: Why) -> None:
    """Allow a seat to join an appeal or not, or else to make one or not."""
    if game.phase in JOINING:
        allow(actions, Action.COMPLY)
        allow(actions, Action.DEFY)
        return
    allow(actions, Action.PASS)
    if passes(why, Action.EMBARGO, refusal_to_persuade(game, seat, Move.EMBARGO)):
        allow(actions, Action.EMBARGO)


@compiled
def vote(game: Catan, seat: int, action: int) -> None:
    """Note a seat's choice, which stays secret until the last one is in."""
    game.players[seat].vote = Vote.NO if action in (Action.PASS, Action.DEFY) else Vote.YES
    game.waiting &= ~bit(seat)


@compiled
def vote_on_embargo(game: Catan, seat: int, action: int) -> None:
    """Play a vote that comes before the roll."""
    vote(game, seat, action)
    if not game.waiting:
        count_votes(game, Move.EMBARGO)
    if not game.waiting:
        game.phase = Phase.ROLL


@compiled
def count_votes(game: Catan, move: int) -> None:
    """Make the appeal that was voted for, if any. Its listeners may then have to be waited for."""
    if game.phase in JOINING:
        for seat in members(listeners(game)):
            _count_listener(game, move, seat)
    else:
        for steps in range(1, game.seats):
            seat = seat_after(game, game.current, steps)
            if game.players[seat].vote == Vote.YES:
                _appeal(game, move, seat)
                break
    for player in game.players:
        player.vote = Vote.NONE
    if not game.waiting:
        game.persuader = NOBODY


@compiled
def _appeal(game: Catan, move: int, seat: int) -> None:
    game.persuader = seat
    spend(game.players[seat], move)
    _record_attack(game, move, seat)
    _restrict(game, move, seat)
    if game.free_choice and listeners(game):
        game.waiting = listeners(game)
        game.phase = Phase.JOIN_EMBARGO if move == Move.EMBARGO else Phase.JOIN_BLOCK
    else:
        for listener in members(listeners(game)):
            _restrict(game, move, listener)


@compiled
def _count_listener(game: Catan, move: int, seat: int) -> None:
    """A listener with a choice answers for it: it has sided with one player or the other."""
    if game.players[seat].vote == Vote.YES:
        report(game, Kind.HELP, _cause(move), seat, game.persuader, 1)
        _record_attack(game, move, seat)
        _restrict(game, move, seat)
    else:
        cooperate(game, _cause(move), seat, game.current)


@compiled
def _cause(move: int) -> int:
    return Cause.EMBARGO if move == Move.EMBARGO else Cause.BLOCK


@compiled
def _record_attack(game: Catan, move: int, seat: int) -> None:
    attack(game, _cause(move), seat, game.current, 1)
    defect(game, _cause(move), seat, game.current)


@compiled
def _restrict(game: Catan, move: int, seat: int) -> None:
    """Keep a seat from trading with the current player, or from giving what its offer asks."""
    turns = game.players[game.persuader].powers.turns[move]
    restriction = restrictions.restriction_on(game, seat, game.current)
    if move == Move.EMBARGO:
        restriction.embargo = turns
    else:
        for resource in members(kinds_in(game.players[game.current].terms.get)):
            restriction.blocks[resource] = max(restriction.blocks[resource], turns)
    game.players[seat].followed += seat != game.persuader


@compiled
def force(game: Catan, seat: int, addressees: int) -> None:
    """Spend a force-accept on an offer or a counter-offer, as it is shown."""
    spend(game.players[seat], Move.FORCE_ACCEPT)
    for other in members(addressees):
        attack(game, Cause.FORCE_ACCEPT, seat, other, 1)
