"""Moving resource cards, and what each player can count of the others' hands."""

from catan_diplo_env.catan.constants import COST, RESOURCES
from catan_diplo_env.catan.state import OBSERVERS, Catan, Player
from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import Array, compiled, compiled_or_plain
from catan_diplo_env.core.compiler.packed import pack, packed_total


@compiled
def total(counts: Array[int]) -> int:
    """Return the number of cards in a list of counts."""
    return packed_total(pack(counts))


@compiled_or_plain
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
def known_to(player: Player, observer: int, resource: int) -> int:
    """Return how many cards of a resource an observer has counted into a player's hand."""
    return player.hand[resource] - player.unseen[observer][resource]


@compiled
def lose(player: Player, resource: int, count: int) -> None:
    """Take cards from a hand in public. The counted ones are taken to go first."""
    player.hand[resource] -= count
    for observer in range(OBSERVERS):
        unseen = player.unseen[observer]
        unseen[resource] = min(unseen[resource], player.hand[resource])


@compiled
def hand_over(giver: Player, receiver: Player, resource: int, count: int) -> None:
    """Move cards between hands in public."""
    lose(giver, resource, count)
    receiver.hand[resource] += count


@compiled
def draw(game: Catan, player: Player, resource: int, count: int) -> None:
    """Move cards from the bank to a hand."""
    game.bank[resource] -= count
    player.hand[resource] += count


@compiled
def give_back(game: Catan, player: Player, resource: int, count: int) -> None:
    """Move cards from a hand to the bank."""
    game.bank[resource] += count
    lose(player, resource, count)


@compiled
def pay(game: Catan, player: Player, counts: Array[int]) -> None:
    """Move cards of several resources to the bank."""
    for resource in range(RESOURCES):
        if counts[resource]:
            give_back(game, player, resource, counts[resource])


@compiled
def reveal(player: Player, counts: Array[int]) -> None:
    """Let everyone know that a player holds at least these cards."""
    for observer in range(OBSERVERS):
        unseen = player.unseen[observer]
        for resource in range(RESOURCES):
            unseen[resource] = min(unseen[resource], player.hand[resource] - counts[resource])


@compiled
def steal_card(game: Catan, thief: int, victim: int) -> None:
    """Move a random card between two hands. Only their owners see which."""
    gainer, loser = game.players[thief], game.players[victim]
    stolen = rng.weighted(game.rng, loser.hand)
    hand_over(loser, gainer, stolen, 1)
    for observer in range(OBSERVERS):
        if observer in (thief, victim):
            continue
        # For all that a bystander knows, the victim may have lost one of any resource.
        gainer.unseen[observer][stolen] += 1
        for resource in range(RESOURCES):
            if resource != stolen and known_to(loser, observer, resource):
                loser.unseen[observer][resource] += 1
