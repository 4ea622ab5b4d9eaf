"""Restrictions that last some turns between two players: embargoes, blocks and pledges."""

from catan_diplo_env.catan.constants import ALL_RESOURCES, RESOURCES
from catan_diplo_env.catan.rules.hands import kinds_in
from catan_diplo_env.catan.state import ENDLESS, Catan, Cause, Restriction, opponents_of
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
def restriction_on(game: Catan, seat: int, other: int) -> Restriction:
    """Return a seat's restrictions toward another, for the caller to set."""
    game.bound = True
    return game.players[seat].bound[other]


@compiled
def pledge(game: Catan, seat: int, other: int, rounds: int) -> None:
    """Promise not to rob a player for the rest of this turn and some rounds after it."""
    if rounds:
        restriction = restriction_on(game, seat, other)
        restriction.pledge = max(restriction.pledge, rounds * game.seats + 1)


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
    """Take a finished turn off every restriction. A pledge that runs out has been kept."""
    running = 0
    for seat in range(game.seats):
        player = game.players[seat]
        for other in members(opponents_of(game, seat)):
            restriction = player.bound[other]
            if restriction.pledge == 1:
                player.toward[other].kept = tallied(player.toward[other].kept)
                report(game, Kind.PROMISE_KEPT, Cause.PLEDGE, seat, other, 1)
            restriction.embargo = one_less(restriction.embargo)
            restriction.pledge = one_less(restriction.pledge)
            for resource in range(RESOURCES):
                restriction.blocks[resource] = one_less(restriction.blocks[resource])
            running |= restriction.embargo | restriction.pledge | kinds_in(restriction.blocks)
    game.bound = running != 0


@compiled
def one_less(count: int) -> int:
    """Return what is left of a budget or a duration after one more move or turn."""
    return count - (0 < count < ENDLESS)
