"""Moving resource cards, and what each player can count of the others' hands."""

from catan_diplo_env.catan.box import COST, RESOURCES
from catan_diplo_env.catan.state import OBSERVERS, Catan, Player
from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import Array, compiled


@compiled
def total(counts: Array[int]) -> int:
    """Return the number of cards in a list of counts."""
    cards = 0
    for count in counts:
        cards += count
    return cards


@compiled
def kinds_in(counts: Array[int]) -> int:
    """Return the set of resources of which there is at least one."""
    kinds = 0
    for resource in range(RESOURCES):
        kinds |= (counts[resource] > 0) << resource
    return kinds


@compiled
def holds(player: Player, counts: Array[int]) -> bool:
    """Say whether a player has all these cards."""
    enough = True
    for resource in range(RESOURCES):
        enough &= player.hand[resource] >= counts[resource]
    return enough


@compiled
def can_afford(player: Player, item: int) -> bool:
    """Say whether a player has the cards for an item."""
    return holds(player, COST[item])


@compiled
def change_hand(player: Player, resource: int, count: int) -> None:
    """Add cards to a hand, or take them with a negative count, in everyone's sight."""
    player.hand[resource] += count
    for observer in range(OBSERVERS):
        counted = player.counted[observer]
        counted[resource] = max(0, counted[resource] + count)


@compiled
def draw(game: Catan, player: Player, resource: int, count: int) -> None:
    """Move cards from the bank to a hand, or back with a negative count."""
    game.bank[resource] -= count
    change_hand(player, resource, count)


@compiled
def pay(game: Catan, player: Player, counts: Array[int]) -> None:
    """Return cards to the bank."""
    for resource in range(RESOURCES):
        if counts[resource]:
            draw(game, player, resource, -counts[resource])


@compiled
def show(player: Player, counts: Array[int]) -> None:
    """Let everyone know that a player holds at least these cards."""
    for observer in range(OBSERVERS):
        counted = player.counted[observer]
        for resource in range(RESOURCES):
            counted[resource] = max(counted[resource], counts[resource])


@compiled
def take_unseen(game: Catan, thief: int, victim: int) -> None:
    """Move a random card between two hands. Only their owners see which."""
    gainer, loser = game.players[thief], game.players[victim]
    stolen = rng.weighted(game.rng, loser.hand)
    loser.hand[stolen] -= 1
    gainer.hand[stolen] += 1
    for observer in range(OBSERVERS):
        saw = observer in (thief, victim)
        gainer.counted[observer][stolen] += saw
        counted = loser.counted[observer]
        for resource in range(RESOURCES):
            if counted[resource] and (resource == stolen or not saw):
                counted[resource] -= 1
