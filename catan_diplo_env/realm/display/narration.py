"""A turn's news. Rulers decide in secret, so there is nothing to tell until it is played."""

from collections.abc import Iterator

import numpy as np

from catan_diplo_env.core import events
from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.display.presenter import Remark, listing, written_since
from catan_diplo_env.core.state import NOBODY, State
from catan_diplo_env.realm.catalogue import NOTHING, Cause, Facility, Job
from catan_diplo_env.realm.display import describe
from catan_diplo_env.realm.rulers.actions import ACTION_NAMES, Action, spoken
from catan_diplo_env.realm.state.reading import Realm
from catan_diplo_env.realm.state.records import Kind
from catan_diplo_env.realm.state.world import Block

_DECLARED = {
    Cause.WAR: "declares war on",
    Cause.PEACE: "declares peace toward",
    Cause.ALLIANCE: "offers an alliance to",
}


def narrate(earlier: Bytes, later: Bytes, seat: int, action: int) -> Iterator[Remark]:
    """Tell declarations and conquests to all, and the rest to those whom it concerns."""
    if view(State, earlier).turn == view(State, later).turn:
        return
    before, after = Realm(earlier), Realm(later)
    yield from _decrees(before, seat, action)
    for event in written_since(before.world, after.world, after.shelf(Block.LOG)):
        one, other = after.land_name(event.actor), after.land_name(event.target)
        if event.kind == events.Kind.DECLARE:
            yield Remark(f"{one} {_DECLARED[Cause(event.cause)]} {other}.")
        elif event.cause == Cause.BATTLE:
            sides = (int(event.actor), int(event.target))
            yield Remark(f"There is a battle between {one} and {other}.", sides)
    yield from _appointments(before, after)
    yield from _home_news(before, after)
    yield from _conquests(before, after)
    yield Remark(describe.ending(after) or f"Turn {after.world.turn} is over.")


def _decrees(realm: Realm, last: int, action: int) -> Iterator[Remark]:
    decrees = [
        (land, "everywhere", decree) for land, decree in realm.lands[["number", "decree"]].tolist()
    ]
    for kind, prefix in ((Kind.UNIT, "the army in "), (Kind.TERRITORY, "")):
        agents = realm.living(kind)
        ordered = agents[agents["decree"] != NOTHING][["land", "territory", "decree"]].tolist()
        decrees += [(land, prefix + realm.place_name(place), own) for land, place, own in ordered]
    by_land: dict[int, list[str]] = {}
    for land, subject, decree in decrees:
        if decree != NOTHING:
            by_land.setdefault(land, []).append(f"{subject}: {ACTION_NAMES[decree]}")
    if action > Action.NEXT:
        by_land.setdefault(last, []).append(describe.describe(realm.memory, last, action))
    for land, own in sorted(by_land.items()):
        yield Remark(f"{realm.land_name(land)} decrees. {'; '.join(own)}.", (land,))


def _appointments(before: Realm, after: Realm) -> Iterator[Remark]:
    people = after.shelf(Kind.PERSONALITY)
    for person in people[(people["land"] != before.shelf(Kind.PERSONALITY)["land"])]:
        if person.land != NOBODY:
            name, job = after.land_name(person.land), Job(person.job).label
            yield Remark(
                f"{name} has a new {job}, at {person.salary:.0f} gold.", (int(person.land),)
            )


def _home_news(before: Realm, after: Realm) -> Iterator[Remark]:
    territories = after.territories
    built = territories["facilities"] > before.territories["facilities"]
    eventful = built.any(axis=1) | (territories["emigrants"] + territories["rebels"] > 0)
    for number in np.flatnonzero(eventful).tolist():
        territory, place = territories[number], after.place_name(number)
        news = [f"{spoken(Facility(int(each)))} is built" for each in np.flatnonzero(built[number])]
        news += [f"{territory.emigrants:,.0f} people leave"] if territory.emigrants else []
        if territory.rebels:
            news.append(
                f"{territory.rebels:,.0f} rise" + " but are put down" * bool(territory.quelled)
            )
        yield Remark(f"In {place}, {listing(news)}.", (int(before.territories[number].land),))


def _conquests(before: Realm, after: Realm) -> Iterator[Remark]:
    for number in np.flatnonzero(after.territories["taken"]).tolist():
        old, new = (int(realm.territories[number].land) for realm in (before, after))
        place, loser = after.place_name(number), f" from {after.land_name(old)}" * (old != NOBODY)
        taker = "Rebels free" if new == NOBODY else f"{after.land_name(new)} takes"
        yield Remark(f"{taker} {place}{loser}.")
    for land in np.flatnonzero((after.lands["extent"] == 0) & (before.lands["extent"] > 0)):
        yield Remark(f"{after.land_name(int(land))} has fallen.")
