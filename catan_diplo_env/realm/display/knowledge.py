"""A world as one ruler knows it, or with every secret: all that text and pictures are made of."""

from typing import NamedTuple

import numpy as np

from catan_diplo_env.core.outlook import Stance, relation_of
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.catalogue import NOTHING, Order, Plight, Ware
from catan_diplo_env.realm.rulers.actions import TAX_RATES, Action
from catan_diplo_env.realm.state.reading import Realm
from catan_diplo_env.realm.state.records import Kind

_RELATIONS = np.array(
    [[relation_of(mine, theirs) for theirs in Stance] for mine in Stance], np.int8
)


class Place(NamedTuple):
    """A territory. What the viewer does not know is None."""

    number: int
    name: str
    x: int
    y: int
    land: int
    capital: bool
    relief: float
    in_sight: bool
    people: int | None
    walls: int
    tax: float | None
    plight: int
    rebels: int
    fought: bool
    decree: int  # pending, or NOTHING


class Army(NamedTuple):
    """An army in sight, or what the whiteboard has of one that is not."""

    territory: int
    land: int
    men: int
    in_sight: bool
    order: Order | None = None
    destination: int = NOBODY
    decree: int = NOTHING


class Power(NamedTuple):
    """A land. Its men and gold are a rumour, unless they are `exact`."""

    seat: int
    name: str
    territories: int
    men: int
    gold: int
    exact: bool
    enemies: tuple[int, ...]
    allies: tuple[int, ...]


class Knowledge:
    """What a seat, or None for all, knows."""

    def __init__(self, realm: Realm, viewer: int | None) -> None:
        self.realm, self.viewer = realm, viewer
        self._notes, self.in_sight = realm.survey(viewer)

    def owns(self, land: int) -> bool:
        """Say whether a land has no secrets from the viewer."""
        return self.viewer in (None, land)

    def places(self) -> tuple[Place, ...]:
        """Return the dry land."""
        realm, capitals = self.realm, self.realm.lands["capital"].tolist()
        dry = (~realm.territories["sea"]).nonzero()[0]
        public = realm.territories[["number", "x", "y", "land", "relief"]][dry].tolist()
        visible = realm.territories[["tax", "plight", "rebels", "fought", "decree"]][dry].tolist()
        notes = self._notes[["territory", "people", "walls"]][dry].tolist()
        places, decrees = [], realm.lands["decree"].tolist()
        for row in zip(public, visible, notes, self.in_sight[dry].tolist(), strict=True):
            (number, x, y, land, relief), (tax, plight, rebels, fought, decree), note, seen = row
            capital = land != NOBODY and capitals[land] == number
            if land != NOBODY and self.owns(land) and decrees[land] != NOTHING:
                tax = float(TAX_RATES[decrees[land] - Action.TAX])
            noted = (None, 0) if note[0] == NOBODY else note[1:]
            news = (tax, plight, round(rebels), fought) if seen else (None, Plight.PEACE, 0, False)
            own = decree if self.owns(land) else NOTHING
            name = realm.place_name(number)
            public_facts = number, name, x, y, land, capital, relief
            places.append(Place._make((*public_facts, seen, *noted, *news, own)))
        return tuple(places)

    def armies(self) -> tuple[Army, ...]:
        """Return the armies. Of another's in sight, it knows only the side and the men."""
        realm, armies = self.realm, []
        men = realm.heads(Kind.CONTINGENT, "unit", len(realm.shelf(Kind.UNIT))).round().tolist()
        keys = ["number", "territory", "land", "hidden", "order", "destination", "decree"]
        for number, place, land, hidden, order, *plans in realm.living(Kind.UNIT)[keys].tolist():
            army = Army(place, land, int(men[number]), True)
            if self.owns(land):
                armies.append(Army(*army[:4], Order(order), *plans))
            elif self.in_sight[place] and not hidden:
                armies.append(army)
        notes = self._notes[~self.in_sight & (self._notes["territory"] != NOBODY)]
        remembered = notes[notes["men"] > 0][["territory", "army", "men"]].tolist()
        return (*armies, *(Army(place, land, men, False) for place, land, men in remembered))

    def powers(self) -> tuple[Power, ...]:
        """Return the lands."""
        realm, stances = self.realm, self.realm.stances
        men = realm.heads(Kind.CONTINGENT, "land", len(realm.lands))
        relations, living = _RELATIONS[stances, stances.T], realm.lands["extent"] > 0
        at_war, allied = (living & (relations == each) for each in (Stance.WAR, Stance.ALLIANCE))
        return tuple(
            Power(
                seat,
                realm.land_name(seat),
                int(land.extent),
                round(men[seat] if self.owns(seat) else land.rumoured_men),
                round(land.wares[Ware.GOLD] if self.owns(seat) else land.rumoured_gold),
                self.owns(seat),
                tuple(at_war[seat].nonzero()[0].tolist()),
                tuple(allied[seat].nonzero()[0].tolist()),
            )
            for seat, land in enumerate(realm.lands)
        )
