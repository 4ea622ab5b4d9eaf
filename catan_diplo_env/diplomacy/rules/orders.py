"""What a unit may be ordered to do in a movement phase. A support or a convoy takes two steps."""

from catan_diplo_env.core.action_set import ActionSet, allow, allow_each
from catan_diplo_env.core.compiler import bit, compiled, has, members
from catan_diplo_env.diplomacy.actions import Action
from catan_diplo_env.diplomacy.map.tables import (
    FIRST_COASTAL,
    FIRST_SEA,
    LAND_BESIDE,
    LAND_IN_REACH,
    LAND_MOVES,
    LAND_NEAR,
    NOWHERE,
    PROVINCE,
    PROVINCES,
    REACHES,
    SEAS_IN_REACH,
    SEAS_NEAR,
    WATER_MOVES,
)
from catan_diplo_env.diplomacy.rules.convoys import carried_through, overseas, shores
from catan_diplo_env.diplomacy.state import Diplomacy, Order, Verb


@compiled
def allow_places(actions: ActionSet, first: int, land: int, water: int) -> None:
    """Allow one kind of action for each of some places."""
    allow_each(actions, first, land)
    allow_each(actions, first + FIRST_SEA, water)


@compiled
def allow_orders(game: Diplomacy, province: int, actions: ActionSet) -> None:
    """Allow a unit's holds and moves, and the first steps of its supports and convoys."""
    unit = game.provinces[province].unit
    allow(actions, Action.HOLD)
    land, water = LAND_MOVES[unit.arm, unit.place], WATER_MOVES[unit.arm, unit.place]
    allow_places(actions, Action.MOVE, land, water)
    allow_each(actions, Action.VIA, game.open_land[province] >> FIRST_COASTAL)
    land = water = 0
    for other in members(LAND_NEAR[province] & game.land_units | game.sailing):
        land |= can_support(game, province, other) << other
    for sea in members(SEAS_NEAR[province] & game.sea_units):
        water |= can_support(game, province, FIRST_SEA + sea) << sea
    allow_places(actions, Action.SUPPORT, land, water)
    if province >= FIRST_SEA:
        allow_each(actions, Action.CONVOY, _passengers(game, province) >> FIRST_COASTAL)


@compiled
def can_support(game: Diplomacy, province: int, other: int) -> bool:
    """Say whether one unit could support another in anything."""
    land, seas = supportable_moves(game, province, other)
    return other != province and (land | seas | reaches(game, province, other)) != 0


@compiled
def reaches(game: Diplomacy, province: int, other: int) -> bool:
    """Say whether the unit in one province could move into another without a convoy."""
    unit = game.provinces[province].unit
    return bool(REACHES[unit.arm, unit.place, other])


@compiled
def supportable_moves(game: Diplomacy, province: int, other: int) -> tuple[int, int]:
    """Return the land and the seas into which one unit could support another's move."""
    helper, mover = game.provinces[province].unit, game.provinces[other].unit
    in_reach, by_sea = LAND_IN_REACH[helper.arm, helper.place], game.open_land[other]
    if province >= FIRST_SEA and by_sea & in_reach:  # a fleet that supports does not convoy
        by_sea = overseas(other, game.sea_units & ~bit(province - FIRST_SEA))
    land = in_reach & (LAND_IN_REACH[mover.arm, mover.place] | by_sea)
    return land, SEAS_IN_REACH[helper.arm, helper.place] & SEAS_IN_REACH[mover.arm, mover.place]


@compiled
def _passengers(game: Diplomacy, fleet: int) -> int:
    armies = game.sailing & LAND_BESIDE[fleet]
    for army in members(game.sailing & shores(bit(fleet - FIRST_SEA), game.sea_units) & ~armies):
        armies |= (carried_through(army, fleet, game.sea_units) != 0) << army
    return int(armies)


@compiled
def allow_targets(game: Diplomacy, province: int, order: Order, actions: ActionSet) -> None:
    """Allow the second step of a support or a convoy. A support may name a coast, or not."""
    if order.verb == Verb.CONVOY:
        allow_each(actions, Action.TO, carried_through(order.subject, province, game.sea_units))
        return
    if reaches(game, province, order.subject):
        allow(actions, Action.IN_PLACE)
    land, water = supportable_moves(game, province, order.subject)
    mover = game.provinces[order.subject].unit
    for coast in members(WATER_MOVES[mover.arm, mover.place] & -bit(PROVINCES - FIRST_SEA)):
        water |= has(land, PROVINCE[FIRST_SEA + coast]) << coast
    allow_places(actions, Action.TO, land, water)


@compiled
def needs_target(order: Order) -> bool:
    """Say whether an order takes a second step."""
    return order.verb in (Verb.SUPPORT, Verb.CONVOY)


@compiled
def take_step(order: Order, kind: int, choice: int) -> bool:
    """Write one action into a unit's order. Return whether the order is then whole."""
    if kind in (Action.TO, Action.IN_PLACE):
        order.target = choice if kind == Action.TO else NOWHERE
        return True
    order.subject = order.target = NOWHERE
    if kind == Action.MOVE:
        order.verb, order.target = Verb.MOVE, choice
    elif kind == Action.VIA:
        order.verb, order.target = Verb.VIA, FIRST_COASTAL + choice
    elif kind == Action.SUPPORT:
        order.verb, order.subject = Verb.SUPPORT, choice
    elif kind == Action.CONVOY:
        order.verb, order.subject = Verb.CONVOY, FIRST_COASTAL + choice
    else:
        order.verb = Verb.HOLD if kind == Action.HOLD else Verb.DISBAND
    return not needs_target(order)
