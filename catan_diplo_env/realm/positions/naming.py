"""Finding the lands, territories and agents that minds name, and giving them those minds."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from catan_diplo_env.core.validation import brief
from catan_diplo_env.realm.agents.minds import Holders, Minds
from catan_diplo_env.realm.files import folded
from catan_diplo_env.realm.positions.model import AGENTS
from catan_diplo_env.realm.state.hexes import square_of
from catan_diplo_env.realm.state.reading import Realm
from catan_diplo_env.realm.state.records import Kind


class Names:
    """Finds lands and territories by name, in any letter case, and territories by square too."""

    def __init__(self, text: Mapping[str, Any]) -> None:
        self._text, self._numbers = text, dict[str, dict[str, int]]()

    def find(self, among: str, name: str) -> int:
        """Return the number of one of the "lands" or "territories"."""
        if among not in self._numbers:
            self._numbers[among] = {folded(key): number for key, number in self._keys(among)}
        if (number := self._numbers[among].get(folded(name))) is None:
            raise ValueError(f"none of the {among} is called {brief(name)}")
        return number

    def _keys(self, among: str) -> list[tuple[str, int]]:
        squares = enumerate(self._text["squares"] if among == "territories" else ())
        keys = [(key, n) for n, (x, y) in squares for key in (f"{x}X{y}", square_of(x, y))]
        return keys + [(row["name"], n) for n, row in enumerate(self._text.get(among, ()))]


def give_minds(realm: Realm, minds: Minds) -> None:
    """Give each newly named mind to those whom it lists."""
    names = Names(realm.text)
    for number, (name, holders) in enumerate(minds.holders.items(), 1):
        try:
            if name in minds.newly_named:
                _give(realm, number, holders, names)
        except ValueError as error:
            raise ValueError(f"Bad {minds.what}, at minds.{name}: {error}") from error


def _give(realm: Realm, mind: int, holders: Holders, names: Names) -> None:
    lands = [names.find("lands", name) for name in holders.lands]
    territories = [names.find("territories", name) for name in holders.territories]
    for name, (kind, _) in AGENTS.items():
        agents, listed = realm.shelf(kind), [] if kind == Kind.TERRITORY else getattr(holders, name)
        if missing := set(listed) - set(agents["number"][agents["alive"]].tolist()):
            raise ValueError(f"none of the {name} has the number {min(missing)}")
        there = np.isin(agents["land"], lands) | np.isin(agents["territory"], territories)
        given = there & (kind != Kind.PERSONALITY) | np.isin(agents["number"], listed)
        agents["mind"][given] = mind
