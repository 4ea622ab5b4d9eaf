"""Realm in words: actions, refusals, and the world as text."""

from collections.abc import Iterator

from catan_diplo_env.core.compiler import Bytes, Kernel, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.display.presenter import listing
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.core.engine.kernels import INT
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.realm.catalogue import COMPANY, NOTHING, TOP_LEVEL, Plight
from catan_diplo_env.realm.display.knowledge import Army, Knowledge, Place, Power
from catan_diplo_env.realm.rulers.actions import ACTION_NAMES, KINDS, Action, Matter, decrees_on
from catan_diplo_env.realm.rulers.permissions import MOST_SCOUTS, Refusal, refusal_of
from catan_diplo_env.realm.rulers.tour import under_cursor
from catan_diplo_env.realm.state.reading import Realm
from catan_diplo_env.realm.state.world import World, land_at

_REASONS = {
    Refusal.OTHER_MATTER: "the cursor is on {matter}",
    Refusal.SO_ALREADY: "that is so already",
    Refusal.TOO_DEAR: "the treasury cannot pay for it, beside this turn's other decrees",
    Refusal.INVADED: "the territory is invaded",
    Refusal.BUSY: "something is being built there already",
    Refusal.TOP_LEVEL: f"nothing is built above level {TOP_LEVEL}",
    Refusal.NO_RESOURCE: "the territory lacks what that facility needs",
    Refusal.NO_RECRUITS: f"the territory has not {COMPANY} men-at-arms to spare",
    Refusal.POST_TAKEN: "that post is taken",
    Refusal.NO_CANDIDATE: "nobody is looking for a job",
    Refusal.NO_WAY: "there is no dry land that way",
    Refusal.NEUTRAL: "that is a land with which it is neither at war nor allied",
    Refusal.NO_ENEMY: "the army is not in an enemy's territory, nor in a free one",
    Refusal.NO_WALLS: "the territory has no walls",
    Refusal.TOO_MANY: f"over {MOST_SCOUTS} men cannot go unseen",
}


def cursor_place(realm: Realm, seat: int) -> int:
    """Return the territory under a ruler's cursor."""
    return _cursor_place.run(realm.memory, seat)


@Kernel.taking(BYTES, INT)
def _cursor_place(memory: Bytes, seat: int) -> int:
    world = view(World, memory)
    return under_cursor(world, land_at(world, seat)).number


def matter_of(realm: Realm, seat: int) -> str:
    """Say what a ruler's cursor is on."""
    land, place = realm.lands[seat], realm.place_name(cursor_place(realm, seat))
    if land.matter == Matter.RIVAL:
        return realm.land_name(land.cursor)
    return {Matter.ARMY: f"the army in {place}", Matter.TERRITORY: place}.get(
        land.matter, "the court"
    )


def describe(memory: Bytes, seat: int, action: int) -> str:
    """Say what an action would do now."""
    realm, name = Realm(memory), ACTION_NAMES[action]
    matter = Matter(realm.lands[seat].matter)
    if matter == Matter.DONE or action not in decrees_on(matter):
        return name
    if KINDS[action] == Action.MARCH:
        goal = realm.territories[cursor_place(realm, seat)].neighbours[action - Action.MARCH]
        name += "" if goal == NOBODY else f" to {realm.place_name(goal)}"
    return f"{'everywhere' if matter == Matter.COURT else matter_of(realm, seat)}: {name}"


def refusal(memory: Bytes, seat: int, action: int) -> str:
    """Say why a ruler may not take an action."""
    reason = _REASONS[Refusal(_refusal.run(memory, seat, action))]
    return reason.format(matter=matter_of(Realm(memory), seat))


@Kernel.taking(BYTES, INT, INT)
def _refusal(memory: Bytes, seat: int, action: int) -> int:
    world = view(World, memory)
    return refusal_of(world, land_at(world, seat), action)


def ending(realm: Realm) -> str:
    """Say who has won, once the game is over."""
    if realm.world.status != Status.TERMINATED:
        return "The game was cut off at its turn limit." * bool(realm.world.status)
    if not realm.world.living:
        return "All lands have fallen."
    if realm.world.leaders > 2:
        return f"{realm.world.leaders} lands share the win."
    leaders = (realm.lands["extent"] == realm.world.largest).nonzero()[0]
    names = listing(map(realm.land_name, leaders))
    return f"{names} wins." if len(leaders) == 1 else f"{names} share the win."


def caption(realm: Realm) -> str:
    """Return the game's clock."""
    world = realm.world
    return f"After turn {world.turn}" if world.status else f"Turn {world.turn + 1} of {world.turns}"


def counted(number: int, thing: str, things: str) -> str:
    """Return a number with its noun."""
    return f"{number:,} {thing if number == 1 else things}"


def means_of(power: Power) -> str:
    """Say what a land has."""
    return f"{'' if power.exact else 'about '}{power.men:,} men, {power.gold:,} gold"


def ties_of(realm: Realm, power: Power) -> Iterator[str]:
    """Name a land's enemies, and its allies."""
    for words, lands in (("at war with", power.enemies), ("allied with", power.allies)):
        if lands and power.territories:
            yield f"{words} {listing(map(realm.land_name, lands))}"


def facts_of(realm: Realm, place: Place) -> list[str]:
    """Say what is known of a territory."""
    owner = "free" if place.land == NOBODY else f"{realm.land_name(place.land)}'s"
    facts = [owner + " capital" * place.capital]
    if place.people is not None:
        facts.append(f"{place.people:,} people" + " when last seen" * (not place.in_sight))
    facts += [f"walls {place.walls}"] if place.walls else []
    facts += [f"tax {place.tax:.0%}"] if place.tax is not None and place.land != NOBODY else []
    return facts + ([f"under {Plight(place.plight).label}"] if place.plight else [])


def _army(realm: Realm, army: Army) -> str:
    words = f"{army.men:,} men of {realm.land_name(army.land)}"
    if army.order is not None:
        words += f", to {army.order.label}" + _pending(army.decree)
    return words + " when last seen" * (not army.in_sight)


def _pending(decree: int) -> str:
    return "" if decree == NOTHING else f" (decreed: {ACTION_NAMES[decree]})"


def render(memory: Bytes, viewer: int | None) -> str:
    """List the lands and the dry territories, with what `viewer` knows of them."""
    realm = Realm(memory)
    known, lines = Knowledge(realm, viewer), [f"{caption(realm)}. {ending(realm)}".strip()]
    for power in known.powers():
        facts = [counted(power.territories, "territory", "territories"), means_of(power)]
        facts += ties_of(realm, power)
        if power.exact and power.territories and realm.lands[power.seat].matter != Matter.DONE:
            facts.append(f"deciding on {matter_of(realm, power.seat)}")
        lines.append(f"{power.name} ({seat_name(power.seat)}): {'; '.join(facts)}")
    armies: dict[int, list[str]] = {}
    for army in known.armies():
        armies.setdefault(army.territory, []).append(_army(realm, army))
    for place in known.places():
        facts = [", ".join(facts_of(realm, place)) + _pending(place.decree)]
        lines.append(f"{place.name}: {'; '.join(facts + armies.get(place.number, []))}")
    return "\n".join(lines)
