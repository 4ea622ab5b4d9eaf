"""Worlds set up for one thing to happen."""

import copy
import functools
import tomllib

from catan_diplo_env import realm_v0

SLICE, DICE = 0, 1
USUAL = tomllib.loads(realm_v0.USUAL_MINDS.read_text(encoding="utf-8"))
MARCHING = "unit.process_day", "unit.arrival"


def only(*behaviours, **more):
    """Return minds with just some of the usual behaviours, each named as "kind.behaviour"."""
    minds = {"complete": True, "two_phase": USUAL["two_phase"], **more}
    for kind, name in (each.split(".") for each in behaviours):
        minds[kind] = {name: copy.deepcopy(USUAL[kind][name])} | minds.get(kind, {})
    return minds


@functools.cache
def _start():
    return realm_v0.game(0).position()


class Trial:
    """A position of the two lands, to change and to play on."""

    def __init__(self, *behaviours, minds=None, position=None):
        self.position = copy.deepcopy(position or _start())
        if behaviours or minds:
            self.position["minds"] = minds or only(*behaviours)
        self.events = []

    def __getitem__(self, name):
        return self.position["territories"][self.number(name)]

    def number(self, name):
        return [each["name"] for each in self.position["territories"]].index(name)

    def land(self, seat):
        return self.position["lands"][seat]

    def populations(self, name):
        return [p for p in self.position["populations"] if p["territory"] == self.number(name)]

    def people(self, name):
        (people,) = self.populations(name)
        return people

    def heads(self, name):
        return sum(people["quantity"] for people in self.populations(name))

    def armies(self, land):
        return [unit for unit in self.position["units"] if unit["land"] == land]

    def army(self, land=SLICE):
        (unit,) = self.armies(land)
        return unit

    def contingents(self, land=SLICE):
        numbers = [unit["number"] for unit in self.armies(land)]
        return [each for each in self.position["contingents"] if each["unit"] in numbers]

    def men(self, land=SLICE):
        return sum(each["quantity"] for each in self.contingents(land))

    def note(self, land, name):
        about = land, self.number(name)
        notes = self.position["whiteboards"]
        return next((n for n in notes if (n["land"], n["territory"]) == about), None)

    def put(self, land, name, men=None, **properties):
        """Move a land's army, and perhaps change its size."""
        self.army(land).update(territory=self.number(name), **properties)
        for contingent in self.contingents(land) if men else ():
            contingent["quantity"] = men / len(self.contingents(land))
        return self

    def march(self, land, name):
        self.army(land).update(order="march", destination=self.number(name), days=3)
        return self

    def raise_army(self, land, name, men, **properties):
        unit = {"number": 20 + len(self.position["units"]), "territory": self.number(name)}
        self.position["units"].append(unit | {"land": land, **properties})
        contingent = {"unit": unit["number"], "quantity": men, "troop": "spearmen"}
        self.position["contingents"].append(contingent | {"number": 30 + unit["number"]})
        return self

    def employ(self, job, post, **properties):
        person = self.position["personalities"][0]
        person.update(land=SLICE, job=job, post=post, **properties)
        return self

    def at_war(self):
        self.land(SLICE)["stances"] = {str(DICE): "war"}
        return self

    def game(self, seed=0, **options):
        return realm_v0.game(seed, position=self.position, **options)

    def play(self, turns=1, seed=0, **decrees):
        """Play on. Slice's decrees for the first turn come by matter: court, rival, army or hex."""
        game = self.game(seed)
        while decrees:
            land = game.position()["lands"][SLICE]
            matter = land["matter"]
            name = self.position["territories"][land["cursor"]]["name"]
            words = decrees.pop(name if matter == "territory" else matter, None)
            game.apply(realm_v0.ACTIONS.index(words) if words else realm_v0.Action.NEXT, SLICE)
        for _ in range(turns):
            for seat in game.acting:
                game.apply(realm_v0.Action.END_TURN, seat)
            self.events += [(e.kind, e.cause, e.actor, e.target) for e in game.events()]
        self.position = game.position()
        return self
