"""The other lands as a ruler and the social models see them."""

from catan_diplo_env.core.compiler import bit, compiled, compiled_apart
from catan_diplo_env.core.outlook import CIRCLE, Figure, Outlook
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.rulers.frontier import border_with
from catan_diplo_env.realm.rulers.tour import next_rival
from catan_diplo_env.realm.state.records import Land
from catan_diplo_env.realm.state.relations import tie_of
from catan_diplo_env.realm.state.world import World, land_at


@compiled
def size_up(world: World, seat: int, outlook: Outlook) -> None:
    """Power is men and wealth gold, both by rumour. Of many lands, it takes in its first rivals."""
    land, crowded = land_at(world, seat), world.lands > CIRCLE
    outlook.goal, outlook.own_turn = world.dry_land, True
    outlook.is_circle, outlook.me = crowded, 0 if crowded else seat
    _describe(world, land, land, outlook.seats[outlook.me])
    rival, rank = next_rival(world, land, NOBODY) if land.extent else NOBODY, 1
    while rival != NOBODY and rank < CIRCLE:
        place = rank if crowded else rival
        outlook.others |= bit(place)
        _describe(world, land, land_at(world, rival), outlook.seats[place])
        rival, rank = next_rival(world, land, rival), rank + 1


@compiled_apart
def place_in_circle(world: World, land: Land, other: int) -> int:
    """Return where `size_up` puts another land, or NOBODY."""
    if world.lands <= CIRCLE or other == NOBODY:
        return other
    rival = NOBODY
    for place in range(1, CIRCLE):
        rival = next_rival(world, land, rival)
        if rival in (other, NOBODY):
            return place if rival == other else NOBODY
    return NOBODY


@compiled
def _describe(world: World, land: Land, other: Land, figure: Figure) -> None:
    figure.seat, figure.power, figure.wealth = other.number, other.rumoured_men, other.rumoured_gold
    figure.score = figure.terrain = other.extent
    if other.number != land.number:
        figure.to_me = tie_of(world, other.number, land.number).stance
        figure.from_me = tie_of(world, land.number, other.number).stance
        figure.nearness = border_with(world, land, other.number) / max(1, land.extent)
