"""What a player who has watched every card can work out."""

from catan_diplo_env.catan.box import MAX_SEATS, RESOURCES
from catan_diplo_env.catan.hands import known_to, total
from catan_diplo_env.catan.state import Catan
from catan_diplo_env.core.compiler import Array, Int8, Record, compiled, field


class Count(Record):
    """One observer's knowledge of all hands."""

    known: Array[Array[Int8]] = field(MAX_SEATS, RESOURCES)  # the least that each seat holds
    unknown: Array[Int8] = field(MAX_SEATS)  # how many more cards each seat holds
    unplaced: Array[Int8] = field(RESOURCES)  # what those cards are, taken together


@compiled
def count_cards(game: Catan, observer: int, count: Count) -> None:
    """Fill a zeroed `count`. The observer knows `unplaced`, since the bank's cards are public."""
    for seat in range(MAX_SEATS):
        player = game.players[seat]
        count.unknown[seat] = total(player.unseen[observer])
        for resource in range(RESOURCES):
            count.known[seat][resource] = known_to(player, observer, resource)
            count.unplaced[resource] += player.unseen[observer][resource]
    _deduce(count)


@compiled
def _deduce(count: Count) -> None:
    """Unplaced cards that cannot all fit in the other hands must be in this one."""
    commonest = max(count.unplaced)
    for seat in range(MAX_SEATS):
        room_elsewhere = total(count.unknown) - count.unknown[seat]
        if commonest > room_elsewhere:
            for resource in range(RESOURCES):
                surplus = max(0, count.unplaced[resource] - room_elsewhere)
                count.known[seat][resource] += surplus
                count.unplaced[resource] -= surplus
                count.unknown[seat] -= surplus
