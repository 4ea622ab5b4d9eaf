"""Where chains of fleets can carry an army. Fleets come as sets of seas."""

from catan_diplo_env.core.compiler import (
    Array,
    Int64,
    Record,
    bit,
    compiled,
    compiled_apart,
    field,
    lowest,
    scratch,
)
from catan_diplo_env.diplomacy.map.tables import FIRST_SEA, LAND_BESIDE, PROVINCES, SEAS_BESIDE


class _Link(Record):
    """A chain of fleets so far."""

    untried: Int64  # the fleets that could come next
    barred: Int64  # those that would make a shorter chain
    coasts: Int64  # that it has passed
    through: Int64  # whether it has the fleet in question


class _Chain(Record):
    links: Array[_Link] = field(PROVINCES - FIRST_SEA + 1)


@compiled
def shores(ahead: int, fleets: int) -> int:
    """Return the provinces beside some fleets, and beside all that are linked with those."""
    coasts = 0
    while ahead:
        sea = lowest(ahead)
        fleets &= ~bit(sea)
        coasts |= LAND_BESIDE[FIRST_SEA + sea]
        ahead = (ahead | SEAS_BESIDE[FIRST_SEA + sea]) & fleets
    return coasts


@compiled
def overseas(army: int, fleets: int) -> int:
    """Return the provinces to which some of these fleets could carry an army."""
    return shores(SEAS_BESIDE[army] & fleets, fleets) & ~bit(army)


@compiled_apart
def carried_through(army: int, fleet: int, fleets: int) -> int:
    """Return where an army could go by a chain that has a given fleet, and none to spare."""
    links, depth, found = scratch(_Chain).links, 0, 0
    first = links[0]
    first.untried, first.barred = SEAS_BESIDE[army] & fleets, SEAS_BESIDE[army]
    first.coasts, first.through = bit(army), False
    while depth >= 0:
        link = links[depth]
        if not link.untried:
            depth -= 1
            continue
        sea = FIRST_SEA + lowest(link.untried)
        link.untried &= ~bit(sea - FIRST_SEA)
        depth += 1
        onward = links[depth]
        onward.through = link.through or sea == fleet
        onward.untried = SEAS_BESIDE[sea] & fleets & ~link.barred
        onward.barred, onward.coasts = (
            link.barred | SEAS_BESIDE[sea],
            link.coasts | LAND_BESIDE[sea],
        )
        if onward.through:
            found |= LAND_BESIDE[sea] & ~link.coasts
    return found
