"""What the social modifiers read about each power: its strength, stances and neighbours."""

from catan_diplo_env.core.compiler import bit, compiled, members, popcount
from catan_diplo_env.core.outlook import Outlook, Stance, stance_by_conduct
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import (
    FIRST_SEA,
    LAND_BESIDE,
    POWERS,
    PROVINCES,
    SEAS_BESIDE,
    VICTORY,
)
from catan_diplo_env.diplomacy.rules.permissions import in_play
from catan_diplo_env.diplomacy.state import Diplomacy


@compiled
def size_up(game: Diplomacy, seat: int, outlook: Outlook) -> None:
    """Power is units, terrain the provinces last stood in, and wealth supply centres."""
    outlook.goal, outlook.own_turn, outlook.declared = VICTORY, True, game.press_rounds > 0
    for other in range(POWERS):
        figure, power = outlook.seats[other], game.powers[other]
        figure.score = figure.wealth = popcount(power.centres)
        figure.power = power.units
        figure.to_me, figure.from_me = _stance(game, other, seat), _stance(game, seat, other)
        outlook.others |= (other != seat and in_play(game, other) and in_play(game, seat)) << other
    for province in game.provinces:
        if province.holder != NOBODY:
            outlook.seats[province.holder].terrain += 1
    _measure_nearness(game, seat, outlook)


@compiled
def _stance(game: Diplomacy, seat: int, other: int) -> int:
    """With press it is what was declared. Without press it is inferred from conduct."""
    if game.press_rounds:
        return Stance.NEUTRALITY if seat == other else game.powers[seat].dealings[other].stance
    conduct = game.powers[seat].toward[other]
    return stance_by_conduct(conduct.help, conduct.attacks)


@compiled
def _measure_nearness(game: Diplomacy, seat: int, outlook: Outlook) -> None:
    """Of a power's centres and units' provinces, count the share beside each other's units."""
    holdings = 0
    for province in range(PROVINCES):
        owned = province < FIRST_SEA and game.powers[seat].centres & bit(province) != 0
        if owned or game.provinces[province].unit.power == seat:
            holdings += 1
            for other in members(_powers_about(game, province) & outlook.others):
                outlook.seats[other].nearness += 1
    for other in range(POWERS):
        outlook.seats[other].nearness /= max(1, holdings)


@compiled
def _powers_about(game: Diplomacy, province: int) -> int:
    here = game.provinces[province].unit.power
    seats = 0 if here == NOBODY else bit(here)
    for land in members(LAND_BESIDE[province] & game.land_units):
        seats |= bit(game.provinces[land].unit.power)
    for sea in members(SEAS_BESIDE[province] & game.sea_units):
        seats |= bit(game.provinces[FIRST_SEA + sea].unit.power)
    return seats
