"""The end of a year: centres change hands, and units are built and removed."""

import numpy as np

from catan_diplo_env.core.action_set import ActionSet, allow
from catan_diplo_env.core.compiler import (
    bit,
    compiled,
    compiled_or_plain,
    has,
    local,
    members,
    popcount,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import Action
from catan_diplo_env.diplomacy.map.tables import (
    ALPHABETICAL,
    BUILDS,
    CENTRES,
    DISTANCE,
    HOME_OF,
    NOWHERE,
    POWERS,
    PROVINCE,
    PROVINCES,
    Arm,
)
from catan_diplo_env.diplomacy.rules.conduct import change_hands, owner_of
from catan_diplo_env.diplomacy.rules.movement import enter
from catan_diplo_env.diplomacy.rules.permissions import (
    Refusal,
    on_building,
    on_removing,
    on_waiving,
)
from catan_diplo_env.diplomacy.rules.retreats import report_change
from catan_diplo_env.diplomacy.state import (
    Cause,
    Diplomacy,
    Unit,
    Verb,
    country_of,
    home_power,
    homes_of,
)

_BUILDER = HOME_OF[PROVINCE[BUILDS[:, 1]]]
_BUILDS_OF = np.array(
    [sum(map(bit, np.flatnonzero(country == _BUILDER).tolist())) for country in range(POWERS)]
)


@compiled
def capture_centres(game: Diplomacy) -> None:
    """Give each centre to the power whose unit stands in it."""
    for centre in members(CENTRES):
        seat = game.provinces[centre].unit.power
        if seat != NOBODY and not has(game.powers[seat].centres, centre):
            loser = owner_of(game, centre)
            if loser != NOBODY:
                game.powers[loser].centres &= ~bit(centre)
            game.powers[seat].centres |= bit(centre)
            change_hands(game, Cause.CENTER, seat, loser)


@compiled_or_plain
def free_homes(game: Diplomacy, seat: int) -> int:
    """Return the home centres that a power owns, and that have no unit."""
    return int(homes_of(game, seat) & game.powers[seat].centres & ~game.land_units)


@compiled_or_plain
def adjustments_of(game: Diplomacy, seat: int) -> int:
    """Return how many units a power can build or, if negative, must remove."""
    surplus = popcount(game.powers[seat].centres) - game.powers[seat].units
    return min(surplus, popcount(free_homes(game, seat)))


@compiled
def allow_adjustments(game: Diplomacy, seat: int, actions: ActionSet) -> None:
    """Allow a power's next build or removal."""
    if on_waiving(game, seat) == Refusal.MUST_REMOVE:
        for province in range(PROVINCES):
            if on_removing(game, seat, province) == Refusal.NONE:
                allow(actions, Action.DISBAND + province)
        return
    allow(actions, Action.WAIVE)
    for build in members(_BUILDS_OF[country_of(game, seat)]):
        if on_building(game, seat, PROVINCE[BUILDS[build, 1]]) == Refusal.NONE:
            allow(actions, Action.BUILD + build)


@compiled
def adjust(game: Diplomacy, seat: int, kind: int, choice: int) -> None:
    """Note a build or a removal, or that the remaining builds are waived."""
    power = game.powers[seat]
    if kind == Action.BUILD:
        order = game.provinces[PROVINCE[BUILDS[choice, 1]]].order
        order.verb, order.subject, order.target = Verb.BUILD, BUILDS[choice, 0], BUILDS[choice, 1]
        power.adjustments -= 1
    elif kind == Action.DISBAND:
        order = game.provinces[choice].order
        order.verb, order.subject, order.target = Verb.DISBAND, NOWHERE, NOWHERE
        power.adjustments += 1
    else:
        power.adjustments = 0


@compiled
def play_adjustments(game: Diplomacy) -> None:
    """Build and remove as ordered. Civil disorder then takes whatever removals are still due."""
    built = local(Unit)
    for number, province in enumerate(game.provinces):
        order = province.order
        if order.verb == Verb.BUILD:
            built.power = home_power(game, number)
            built.arm, built.place = order.subject, order.target
            report_change(game, number, built)
            enter(game, built, order.target)
        elif order.verb == Verb.DISBAND:
            _remove(game, number)
    for seat in range(POWERS):
        for _ in range(-game.powers[seat].adjustments):
            _remove(game, _most_remote(game, seat))


@compiled
def _remove(game: Diplomacy, province: int) -> None:
    report_change(game, province, game.provinces[province].unit)
    game.provinces[province].unit.power = NOBODY


@compiled
def _most_remote(game: Diplomacy, seat: int) -> int:
    """The farthest from any owned centre goes first; then a fleet; then by the alphabet."""
    chosen, most = NOWHERE, (-1, False, 0)
    for number, province in enumerate(game.provinces):
        if province.unit.power == seat:
            distance = PROVINCES
            for centre in members(game.powers[seat].centres):
                distance = min(distance, DISTANCE[number, centre])
            remoteness = (distance, province.unit.arm == Arm.FLEET, -ALPHABETICAL[number])
            if remoteness > most:
                chosen, most = number, remoteness
    return chosen
