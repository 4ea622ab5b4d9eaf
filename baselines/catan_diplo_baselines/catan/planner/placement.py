"""The two opening settlements and their roads."""

from catan_diplo_baselines.catan.sites import richest_corner
from catan_diplo_env.catan.actions import Action
from catan_diplo_env.catan.board import EDGES, ENDS, HEXES_AT, NEIGHBOURS
from catan_diplo_env.catan.constants import DESERT, OPENING_SETTLEMENTS, PIPS, RESOURCES, Resource
from catan_diplo_env.catan.rules.building import open_harbour
from catan_diplo_env.catan.rules.opening import roadless_settlement
from catan_diplo_env.catan.state import Catan, Player
from catan_diplo_env.core.action_set import ActionSet, allows
from catan_diplo_env.core.candidates import Candidates, add
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int8,
    Record,
    bit,
    compiled,
    compiled_apart,
    copy,
    field,
    has,
    local,
    lowest,
    members,
    popcount,
)

REPEATED_NUMBER, REPEATED_HEX = 0.95, 0.7  # what a hex still counts for
ROAD_WEIGHT, CARD_WEIGHT = 0.5, 0.25  # against 1 for settlements and for cities
LIKELY_TAKEN = 0.1  # what a site counts for if others will probably settle it first


class _Income(Record):
    pips: Array[Float64] = field(RESOURCES)
    effective: Array[Float64] = field(RESOURCES)  # with all the others traded for it
    rates: Array[Int8] = field(RESOURCES)


@compiled
def propose_settlements(game: Catan, player: Player, candidates: Candidates) -> None:
    """List every open corner."""
    for corner in members(game.open_corners):
        add(candidates, Action.SETTLEMENT + corner, 1 + _score(game, player, corner))


@compiled
def propose_roads(game: Catan, player: Player, legal: ActionSet, candidates: Candidates) -> None:
    """List each road by the best site beyond it that the rest of the opening should leave."""
    surviving = _surviving_corners(game)
    for edge in range(EDGES):
        if not allows(legal, Action.ROAD + edge):
            continue
        best, head = 0.0, lowest(ENDS[edge] & ~roadless_settlement(game))
        for site in members(NEIGHBOURS[head] & game.open_corners):
            chance = 1.0 if has(surviving, site) else LIKELY_TAKEN
            best = max(best, chance * _score(game, player, site))
        add(candidates, Action.ROAD + edge, 1 + best)


@compiled
def _surviving_corners(game: Catan) -> int:
    corners = game.open_corners
    for _ in range(OPENING_SETTLEMENTS * game.seats - popcount(game.buildings)):
        richest = richest_corner(game, corners)
        corners &= ~(bit(richest) | NEIGHBOURS[richest])
    return corners


@compiled_apart
def _score(game: Catan, player: Player, corner: int) -> float:
    """Return the pips of a player's settlements with one more, plus how well they fit each item."""
    income, pips, tradable = local(_Income), 0.0, 0.0
    _count_pips(game, player.settlements | bit(corner), income)
    copy(income.rates, player.rates)
    open_harbour(game, corner, income.rates)
    for resource in range(RESOURCES):
        pips += income.pips[resource]
        tradable += income.pips[resource] / income.rates[resource]
    for resource in range(RESOURCES):
        own = income.pips[resource]
        income.effective[resource] = own + tradable - own / income.rates[resource]
    wood, brick = income.effective[Resource.WOOD], income.effective[Resource.BRICK]
    sheep, wheat = income.effective[Resource.SHEEP], income.effective[Resource.WHEAT]
    ore = income.effective[Resource.ORE]
    road, settlement = (wood * brick) ** (1 / 2), (wood * brick * sheep * wheat) ** (1 / 4)
    city, card = (ore**3 * wheat**2) ** (1 / 5), (ore * sheep * wheat) ** (1 / 3)
    return float(pips + ROAD_WEIGHT * road + settlement + city + CARD_WEIGHT * card)


@compiled
def _count_pips(game: Catan, corners: int, income: _Income) -> None:
    numbers = hexes = 0
    for corner in members(corners):
        for hex_ in members(HEXES_AT[corner]):
            resource, number = game.layout.terrain[hex_], game.layout.numbers[hex_]
            if resource != DESERT:
                share = REPEATED_NUMBER if has(numbers, number) else 1.0
                share *= REPEATED_HEX if has(hexes, hex_) else 1.0
                income.pips[resource] += share * PIPS[number]
                numbers, hexes = numbers | bit(number), hexes | bit(hex_)
