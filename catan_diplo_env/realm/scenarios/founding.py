"""Founding a world on a scenario: the lands get their treasuries, armies and job markets."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from catan_diplo_env.realm.behaviours.populations import DAYS_STORED, RATION
from catan_diplo_env.realm.behaviours.territories import MEN_AT_ARMS
from catan_diplo_env.realm.catalogue import COMPANY, Race, Troop
from catan_diplo_env.realm.positions.rows import Row
from catan_diplo_env.realm.scenarios.scenario import (
    LEVELS,
    PEOPLE,
    STORED,
    TERRAIN,
    WILD,
    Founder,
    Scenario,
    Site,
)

TREASURY = {"gold": 1500, "food": 300, "wood": 100, "stone": 100, "iron": 50, "mounts": 25}
PERSONALITIES = 11  # for each land, as in the thesis's scenarios


def founded(scenario: Scenario) -> dict[str, Any]:
    """Return a new world as a position. Its personalities are dealt anew in each game."""
    lands, sites = scenario
    numbers = {(site.x, site.y): number for number, site in enumerate(sites)}
    capitals = [numbers[land.capital] for land in lands]
    armed = [seat for seat, land in enumerate(lands) if land.contingents]
    terrain = np.array([site.terrain for site in sites])
    shares = (terrain / terrain.max(axis=0).clip(min=1)).tolist()
    return {
        "lands": list(map(_land, lands, capitals)),
        "territories": list(map(_territory, sites, shares)),
        "populations": [
            {"territory": number, "race": race, "social_state": estate, "quantity": heads}
            for number, site in enumerate(sites)
            for (race, estate), heads in _picked(site, PEOPLE).items()
        ],
        "units": [{"land": seat, "territory": capitals[seat]} for seat in armed],
        "contingents": [
            _contingent(unit, lands[seat], place)
            for unit, seat in enumerate(armed)
            for place in range(lands[seat].contingents)
        ],
        "personalities": [{"territory": capital} for capital in capitals] * PERSONALITIES,
    }


def _picked(site: Site, columns: Mapping[str, Any]) -> dict[Any, float]:
    """Return a site's figures in some columns, by what those are about, in no file's own order."""
    return {
        columns[key]: value
        for key, value in sorted(site.figures.items())
        if key in columns and value
    }


def _land(land: Founder, capital: int) -> Row:
    words = {"title": land.name_male, "government": land.type, "description": land.description}
    return words | {
        "name": land.name,
        "race": land.race.label,
        "capital": capital,
        "wares": TREASURY,
    }


def _territory(site: Site, terrain: list[float]) -> Row:
    people, levels = _picked(site, PEOPLE), _picked(site, LEVELS)
    heads = sum(people.values())
    stocked = any(key in STORED for key in site.figures)
    return dict(zip(TERRAIN, terrain, strict=True)) | {
        "x": site.x,
        "y": site.y,
        "sea": site.sea,
        "altitude": site.altitude,
        "name": site.name,
        "land": site.owner,
        "race": max(people, key=people.__getitem__)[0] if people else Race.HUMAN.label,
        "first_people": heads,
        "recruits": MEN_AT_ARMS * heads,
        "first_facilities": levels,
        "facilities": levels,
        "facility_names": site.facility_names,
        "wild": _picked(site, WILD),
        "stored": _picked(site, STORED) if stocked else {"grain": heads * RATION * DAYS_STORED},
    }


def _contingent(unit: int, land: Founder, place: int) -> Row:
    troop = Troop(place % Troop.MOB).label
    return {"unit": unit, "troop": troop, "race": land.race.label, "quantity": COMPANY}
