"""Estimated time to build, in rolls of the dice by any player. Hands and costs are packed."""

import numpy as np

from catan_diplo_env.catan.board import HEXES_AT
from catan_diplo_env.catan.constants import (
    BANK_RATE,
    COST,
    DESERT,
    MAX_PRODUCTION,
    OWN_HARBOUR_RATE,
    PIPS,
    RESOURCES,
    THROWS,
)
from catan_diplo_env.catan.rules.building import open_harbour
from catan_diplo_env.catan.state import Catan
from catan_diplo_env.core.compiler import (
    Array,
    Byte,
    Int8,
    Int64,
    Record,
    compiled,
    compiled_apart,
    copy,
    field,
    local,
    members,
)
from catan_diplo_env.core.compiler.packed import beyond, count_at, packed_of, packed_total

NEVER = 1000  # rolls for a card of a resource that is not produced
UNEVENNESS = 0.5
PRICE = np.array([packed_of(cost) for cost in COST])


# Time runs in whole ticks, in steps coarse enough to leave room for a resource in the low bits.
_GRAIN = 8
_ROLL = 1024 * _GRAIN
_PERIODS = np.array([NEVER, *THROWS / np.arange(1, MAX_PRODUCTION + 1)])
_TICKS = np.round(_PERIODS * _ROLL / _GRAIN).astype(np.int64) * _GRAIN  # for one card, by pips


class Economy(Record):
    """What a player produces, wherever the robber is for now, and what the bank charges it."""

    pips: Array[Byte] = field(RESOURCES)
    rates: Array[Int8] = field(RESOURCES)


class _Queue(Record):
    """By resource."""

    lacking: Array[Int64] = field(RESOURCES)
    due: Array[Int64] = field(RESOURCES)  # the tick at which it next helps, plus the resource


@compiled
def read_economy(game: Catan, seat: int, economy: Economy) -> None:
    """Fill in a seat's economy."""
    copy(economy.pips, game.players[seat].production)
    copy(economy.rates, game.players[seat].rates)
    add_hex(game, economy, game.robber, game.stakes[game.robber][seat])


@compiled
def add_hex(game: Catan, economy: Economy, hex_: int, cards: int) -> None:
    """Draw more cards from a hex, or fewer."""
    if game.layout.terrain[hex_] != DESERT:
        economy.pips[game.layout.terrain[hex_]] += cards * PIPS[game.layout.numbers[hex_]]


@compiled
def add_building(game: Catan, economy: Economy, corner: int) -> None:
    """Add a settlement at a corner, or turn one into a city."""
    for hex_ in members(HEXES_AT[corner]):
        add_hex(game, economy, hex_, 1)
    open_harbour(game, corner, economy.rates)


@compiled
def period(economy: Economy, resource: int) -> float:
    """Return the rolls that one card of a resource takes."""
    return float(_TICKS[economy.pips[resource]] / _ROLL)


@compiled_apart
def time_to(economy: Economy, hand: int, cost: int) -> float:
    """Return the rolls until a hand can pay, if cards come evenly and the bank takes the spares.

    A resource helps with each card that is lacking, and after those with each lot for the bank.
    Dice are uneven, so that any of those may come last: the earlier ones count for a part.
    """
    queue, short = local(_Queue), 0
    spare, lacking = beyond(hand, cost), beyond(cost, hand)
    for resource in range(RESOURCES):
        rate, queue.lacking[resource] = economy.rates[resource], count_at(lacking, resource)
        lots, odd = divmod(count_at(spare, resource), rate)
        short += queue.lacking[resource] - lots
        cards = 1 if queue.lacking[resource] else rate - odd
        queue.due[resource] = cards * _TICKS[economy.pips[resource]] + resource
    last = earlier = 0
    for _ in range(short):
        earlier += last
        first = min(queue.due[0], queue.due[1], queue.due[2], queue.due[3], queue.due[4])
        resource = first % _GRAIN
        last = first - resource
        queue.lacking[resource] -= 1
        cards = 1 if queue.lacking[resource] > 0 else economy.rates[resource]
        queue.due[resource] += cards * _TICKS[economy.pips[resource]]
    return (last + UNEVENNESS * earlier) / _ROLL


@compiled
def slowness(economy: Economy) -> float:
    """Return the times to buy each item from an empty hand, added up."""
    total = 0.0
    for price in PRICE:
        total += time_to(economy, 0, price)
    return total


@compiled_apart
def cards_left(economy: Economy, hand: int, cost: int) -> int:
    """Return the cards that a hand keeps after paying at once, through the bank where it must."""
    left, short = packed_total(hand) - packed_total(cost), packed_total(beyond(cost, hand))
    for rate in range(OWN_HARBOUR_RATE, BANK_RATE + 1):
        for resource in range(RESOURCES):
            if short and economy.rates[resource] == rate:
                lots = min(short, count_at(beyond(hand, cost), resource) // rate)
                short, left = short - lots, left - lots * (rate - 1)
    return left
