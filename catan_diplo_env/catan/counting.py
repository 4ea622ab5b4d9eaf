"""What a player who has watched every card can work out."""

from catan_diplo_env.catan.box import MAX_SEATS, RESOURCES, SUPPLY
from catan_diplo_env.catan.hands import total
from catan_diplo_env.catan.state import Catan
from catan_diplo_env.core.compiler import Array, Int8, Int64, Record, compiled, copy, field


class Count(Record):
    """One observer's knowledge of all hands."""

    known: Array[Array[Int8]] = field(MAX_SEATS, RESOURCES)  # the least that each seat holds
    unknown: Array[Int8] = field(MAX_SEATS)  # how many more cards each seat holds
    unplaced: Array[Int8] = field(RESOURCES)  # what those cards are, taken together
    unplaced_total: Int64


@compiled
def count_cards(game: Catan, observer: int, count: Count) -> None:
    """Fill a zeroed `count` from the cards seen to move and from what the bank lacks."""
    for resource in range(RESOURCES):
        count.unplaced[resource] = SUPPLY - game.bank[resource]
    for seat in range(game.seats):
        player, known = game.players[seat], count.known[seat]
        copy(known, player.counted[observer])
        count.unknown[seat] = total(player.hand) - total(known)
        count.unplaced_total += count.unknown[seat]
        for resource in range(RESOURCES):
            count.unplaced[resource] -= known[resource]
    if count.unplaced_total:
        _deduce(game, count)


@compiled
def _deduce(game: Catan, count: Count) -> None:
    """Unplaced cards that cannot all fit in the other hands must be in this one."""
    for seat in range(game.seats):
        room_elsewhere = count.unplaced_total - count.unknown[seat]
        for resource in range(RESOURCES):
            surplus = max(0, count.unplaced[resource] - room_elsewhere)
            count.known[seat][resource] += surplus
            count.unplaced[resource] -= surplus
            count.unknown[seat] -= surplus
        count.unplaced_total = room_elsewhere + count.unknown[seat]
