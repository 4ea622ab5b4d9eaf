"""Card counting: what a player who has watched every card can work out."""

from catan_diplo_env.catan.constants import MAX_SEATS
from catan_diplo_env.catan.state import Catan, Player
from catan_diplo_env.core.compiler import Array, Int64, Record, compiled, field
from catan_diplo_env.core.compiler.packed import excess_over, pack, packed_total


class Count(Record):
    """One observer's knowledge of all hands. Cards are packed counts, by resource."""

    known: Array[Int64] = field(MAX_SEATS)  # the cards that each seat certainly holds
    unknown: Array[Int64] = field(MAX_SEATS)  # how many more it holds
    unplaced: Int64  # all of those together, which follow from the bank's cards


@compiled
def counted(player: Player, observer: int) -> int:
    """Return, packed, the cards that an observer has seen go into a hand and not leave it."""
    return pack(player.hand) - pack(player.unseen[observer])


@compiled
def count_cards(game: Catan, observer: int, count: Count) -> None:
    """Fill in `count`. Unplaced cards that cannot all fit in the other hands are in this one."""
    unplaced = 0
    for seat in range(MAX_SEATS):
        unplaced += pack(game.players[seat].unseen[observer])
    count.unplaced = unplaced
    for seat in range(MAX_SEATS):
        player = game.players[seat]
        unseen = packed_total(pack(player.unseen[observer]))
        deduced = excess_over(unplaced, packed_total(unplaced) - unseen)
        count.known[seat] = counted(player, observer) + deduced
        count.unknown[seat] = unseen - packed_total(deduced)
        count.unplaced -= deduced
