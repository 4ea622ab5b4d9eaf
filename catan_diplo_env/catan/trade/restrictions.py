"""What binds one player toward another for some turns: embargoes, blocks and pledges."""

from catan_diplo_env.catan.constants import ALL_RESOURCES, RESOURCES
from catan_diplo_env.catan.rules.hands import kinds_in
from catan_diplo_env.catan.state import ENDLESS, Bond, Catan, Cause, opponents_of
from catan_diplo_env.core.compiler import bit, compiled, compiled_or_plain, members
from catan_diplo_env.core.events import Kind, report, tallied


@compiled_or_plain
def partners_of(game: Catan, seat: int) -> int:
    """Return the opponents from whom no embargo parts a seat."""
    partners = opponents_of(game, seat)
    if game.bound:
        for other in members(partners):
            if game.players[seat].bound[other].embargo or game.players[other].bound[seat].embargo:
                partners &= ~bit(other)
    return partners


@compiled_or_plain
def givable(game: Catan, giver: int, receiver: int) -> int:
    """Return the resources that no block keeps one seat from giving another."""
    return ALL_RESOURCES & ~kinds_in(game.players[giver].bound[receiver].blocks)


@compiled_or_plain
def tradable(game: Catan, seat: int, others: int) -> tuple[int, int]:
    """Return the resources that a seat may give to any of some others, and get from any."""
    if not game.bound:
        return ALL_RESOURCES, ALL_RESOURCES
    outward = inward = 0
    for other in members(others):
        outward |= givable(game, seat, other)
        inward |= givable(game, other, seat)
    return outward, inward


@compiled
def embargo_in_force(game: Catan) -> bool:
    """Say whether anyone is under an embargo."""
    for seat in range(game.seats):
        if partners_of(game, seat) != opponents_of(game, seat):
            return True
    return False


@compiled
def bond(game: Catan, seat: int, other: int) -> Bond:
    """Return a seat's bond toward another, for the caller to set running."""
    game.bound = True
    return game.players[seat].bound[other]


@compiled
def pledge(game: Catan, seat: int, other: int, rounds: int) -> None:
    """Promise not to rob a player for the rest of this turn and some rounds after it."""
    if rounds:
        tie = bond(game, seat, other)
        tie.pledge = max(tie.pledge, rounds * game.seats + 1)


@compiled
def break_pledge(game: Catan, seat: int, other: int) -> None:
    """End a pledge, if there is one, as the robber comes to the player who was promised."""
    player = game.players[seat]
    if player.bound[other].pledge:
        player.bound[other].pledge = 0
        player.toward[other].broken = tallied(player.toward[other].broken)
        report(game, Kind.PROMISE_BROKEN, Cause.PLEDGE, seat, other, 1)


@compiled
def count_down(game: Catan) -> None:
    """Take a finished turn off every bond. A pledge that runs out has been kept."""
    running = 0
    for seat in range(game.seats):
        player = game.players[seat]
        for other in members(opponents_of(game, seat)):
            tie = player.bound[other]
            if tie.pledge == 1:
                player.toward[other].kept = tallied(player.toward[other].kept)
                report(game, Kind.PROMISE_KEPT, Cause.PLEDGE, seat, other, 1)
            tie.embargo, tie.pledge = one_less(tie.embargo), one_less(tie.pledge)
            for resource in range(RESOURCES):
                tie.blocks[resource] = one_less(tie.blocks[resource])
            running |= tie.embargo | tie.pledge | kinds_in(tie.blocks)
    game.bound = running != 0


@compiled
def one_less(count: int) -> int:
    """Return what is left of a budget or a duration after one more move or turn."""
    return count - (0 < count < ENDLESS)
