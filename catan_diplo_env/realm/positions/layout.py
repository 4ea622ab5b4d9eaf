"""Laying a position out as a world's memory."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.compiler.bits import WORD
from catan_diplo_env.core.engine.batch_config import ALIGNMENT
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents.minds import USUAL, Minds
from catan_diplo_env.realm.agents.tables import MindTables
from catan_diplo_env.realm.agents.whiteboards import note_number
from catan_diplo_env.realm.catalogue import USUAL_PRICES, Ware
from catan_diplo_env.realm.options import Terms
from catan_diplo_env.realm.positions.model import (
    AGENTS,
    LAND_WORDS,
    LANDS,
    MAX_AGENTS,
    MORTAL,
    NOTES,
)
from catan_diplo_env.realm.positions.naming import Names
from catan_diplo_env.realm.state.hexes import neighbours_of, square_of
from catan_diplo_env.realm.state.reading import SHELVES, Realm
from catan_diplo_env.realm.state.records import KINDS, Kind
from catan_diplo_env.realm.state.world import Block, World

# The agents for which a world has room, beyond those that it starts with, for each dry territory.
SPARE = {"populations": 2, "units": 2, "contingents": 4}
SPARE_TASKS = 256  # for events that interrupt others
EVENTS_PER_LAND, EVENTS_PER_TERRITORY = 3, 5  # the most social events in a turn
LEAST_SIDE, LANDS_ACROSS = 8, 2  # of a whiteboard, in hexes and in lands of the mean size

Data = Mapping[str, Any]


def numbers_in(data: Data, name: str) -> list[int]:
    """Return the numbers of the agents in one of a position's lists."""
    return [row.get("number", place) for place, row in enumerate(data.get(name, ()))]


def laid_out(data: Data, terms: Terms, minds: Minds) -> Realm:
    """Return a world with a checked position's properties. What follows from them is left blank."""
    text = _text_of(data, minds)
    tables = MindTables(minds, Names(text).find)
    dry_land = sum(not row.get("sea") for row in data["territories"])
    side = _whiteboard_side(dry_land / len(data["lands"]))
    realm = Realm(_allocated(_rooms(data, dry_land, side, tables), json.dumps(text).encode()))
    world: Any = realm.world
    world.turn = data.get("turn", 0)
    world.turns = terms.turns
    world.turn_limit = terms.turn_limit or 0
    world.fog, world.lands, world.dry_land = terms.fog, len(realm.lands), dry_land
    world.prices = [data.get("prices", {}).get(w.label, USUAL_PRICES[w]) for w in Ware]
    world.whiteboard_side = side
    world.two_phase = tables.two_phase
    world.listeners = tables.listeners
    realm.shelf(Block.REFLEXES)[:] = tables.reflexes
    realm.shelf(Block.RULES)[:] = tables.rules
    realm.shelf(Block.PRECONDITIONS)[:] = tables.preconditions
    _fill_lands(realm, data)
    _fill_agents(realm, data, text["mind_names"])
    _fill_whiteboards(realm, data.get("whiteboards", []))
    return realm


def _text_of(data: Data, minds: Minds) -> dict[str, Any]:
    lands = [
        {key: row.get(key, "") for key in LAND_WORDS} | {"name": row.get("name") or f"Land {seat}"}
        for seat, row in enumerate(data["lands"])
    ]
    territories = [
        {
            "name": row.get("name") or square_of(row["x"], row["y"]),
            "facility_names": row.get("facility_names", {}),
        }
        for row in data["territories"]
    ]
    squares = [(row["x"], row["y"]) for row in data["territories"]]
    names = {"lands": lands, "territories": territories, "squares": squares}
    return names | {"minds": minds.data, "mind_names": list(minds.entries)}


def _whiteboard_side(territories_per_land: float) -> int:
    """It is a power of 2."""
    wanted = max(LEAST_SIDE, LANDS_ACROSS * math.sqrt(territories_per_land))
    return 1 << round(math.log2(wanted) + 0.25)


def _rooms(data: Data, dry_land: int, side: int, tables: MindTables) -> dict[int, int]:
    """Return how many records each shelf holds or, if it has none, how many bytes."""
    rooms, lands = dict.fromkeys(range(KINDS), 1), len(data["lands"])
    for name, (kind, _) in AGENTS.items():
        rooms[kind] = max(numbers_in(data, name), default=NOBODY) + 1
        if name in MORTAL:
            usual = min(MAX_AGENTS, rooms[kind] + SPARE[name] * dry_land)
            rooms[kind] = max(rooms[kind], data.get("room", {}).get(name, usual))
    agents = np.array(list(rooms.values()))
    return rooms | {
        Block.LANDS: lands,
        Block.TIES: lands**2,
        Block.NOTES: lands * side**2,
        Block.REFLEXES: len(tables.reflexes),
        Block.RULES: len(tables.rules),
        Block.PRECONDITIONS: len(tables.preconditions),
        Block.MESSAGES: int(agents.sum()) + 2 * (dry_land + lands),
        Block.TASKS: int((agents @ tables.most_rules).max()) + SPARE_TASKS,
        Block.LOG: 2 * (EVENTS_PER_LAND * lands + EVENTS_PER_TERRITORY * dry_land),
        Block.CONTESTED: (rooms[Kind.TERRITORY] // WORD + 1) * np.int64().nbytes,
    }


def _allocated(rooms: Mapping[int, int], text: bytes) -> Bytes:
    shelves, end = [], World.dtype.itemsize
    for table, room in {**rooms, Block.TEXT: len(text)}.items():
        stride = SHELVES[table].dtype.itemsize if table in SHELVES else 1
        shelves.append((end, room * stride, stride, room, 0, 0))
        end += -(-room * stride // ALIGNMENT) * ALIGNMENT
    memory = np.zeros(end, np.uint8)
    world: Any = view(World, memory)
    world.shelves = shelves
    Realm(memory).bytes_of(Block.TEXT)[:] = np.frombuffer(text, np.uint8)
    return memory


def _fill_lands(realm: Realm, data: Data) -> None:
    realm.lands["number"] = numbers = np.arange(len(realm.lands))
    LANDS.fill(realm.lands, numbers, data["lands"])
    stances = realm.stances
    for seat, row in enumerate(data["lands"]):
        for other, stance in row.get("stances", {}).items():
            stances[seat, other] = Stance[stance.upper()]


def _fill_agents(realm: Realm, data: Data, minds: list[str]) -> None:
    for name, (kind, rows) in AGENTS.items():
        agents, numbers, own = realm.shelf(kind), numbers_in(data, name), data.get(name, [])
        rows.fill(agents, numbers, own)
        agents["alive"][numbers] = True
        agents["mind"][numbers] = [minds.index(row.get("mind", USUAL)) for row in own]
    for kind in Kind:
        agents = realm.shelf(kind)
        agents["kind"], agents["number"], agents["commander"] = kind, range(len(agents)), NOBODY
        if kind >= Kind.BATTLE_MANAGER:
            agents["alive"], agents["land"], agents["territory"] = True, NOBODY, NOBODY
        realm.world.shelves[kind].used = max(agents["alive"].nonzero()[0], default=NOBODY) + 1
    realm.territories["territory"] = realm.territories["number"]
    realm.territories["neighbours"] = neighbours_of(realm.territories[["x", "y"]].tolist())


def _fill_whiteboards(realm: Realm, rows: list[dict[str, Any]]) -> None:
    notes, side = realm.shelf(Block.NOTES), int(realm.world.whiteboard_side)
    notes["territory"] = NOBODY
    about = realm.territories[[row["territory"] for row in rows]]
    lands = np.array([row["land"] for row in rows], int)
    NOTES.fill(notes, note_number(side, lands, about["x"], about["y"]), rows)
