"""A world's memory, for Python to read."""

import functools
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Bytes, Kernel, Record, array, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine.batch_config import slice_of
from catan_diplo_env.core.engine.kernels import FLAGS, INT
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents import whiteboards
from catan_diplo_env.realm.agents.records import Message, Precondition, Reflexes, Rule, Task
from catan_diplo_env.realm.state.records import RECORDS, Kind, Land, Note, Tie
from catan_diplo_env.realm.state.world import Block, World, numbers_of, territory_at

SHELVES: dict[int, type[Record]] = {
    **{int(kind): record for kind, record in RECORDS.items()},
    Block.LANDS: Land,
    Block.TIES: Tie,
    Block.NOTES: Note,
    Block.REFLEXES: Reflexes,
    Block.RULES: Rule,
    Block.PRECONDITIONS: Precondition,
    Block.MESSAGES: Message,
    Block.TASKS: Task,
    Block.LOG: Event,
}
REBELS = "the rebels"


class Realm:
    """Views of one world's arrays. Those of agents have the dead among them."""

    def __init__(self, memory: Bytes) -> None:
        self.memory, self.world = memory, view(World, memory)
        self.lands, self.territories = self.shelf(Block.LANDS), self.shelf(Kind.TERRITORY)

    def bytes_of(self, table: int) -> Bytes:
        """Return a shelf's memory."""
        return self.memory[slice_of(self.world.shelves[table])]

    def shelf(self, table: int) -> Any:
        """Return a shelf as an array of records."""
        return array(SHELVES[table], self.bytes_of(table))

    def living(self, kind: Kind) -> Any:
        """Return a copy of the agents of a kind."""
        agents = self.shelf(kind)
        return agents[agents["alive"]]

    @property
    def stances(self) -> NDArray[np.int8]:
        """By land and other land, how the first has declared itself."""
        return self.shelf(Block.TIES)["stance"].reshape(len(self.lands), -1)  # type: ignore[no-any-return]

    @functools.cached_property
    def text(self) -> dict[str, Any]:
        """The `lands` and `territories`, each with its words, and the `minds`. Never change it."""
        return _parsed(self.bytes_of(Block.TEXT).tobytes())

    def land_name(self, land: int) -> str:
        """Return a land's name, or that of those who serve none."""
        return REBELS if land == NOBODY else str(self.text["lands"][land]["name"])

    def place_name(self, territory: int) -> str:
        """Return a territory's name."""
        return str(self.text["territories"][territory]["name"])

    def heads(self, kind: Kind, by: str, count: int) -> NDArray[np.float64]:
        """Return the people or the men in each territory, army or land, of so many."""
        agents = self.living(kind)
        agents = agents[agents[by] != NOBODY]
        return np.bincount(agents[by], agents["quantity"], count).astype(float)

    def survey(self, viewer: int | None) -> tuple[Any, NDArray[np.bool_]]:
        """Return by territory what a land knows of it, if anything, and whether it is in sight."""
        notes = np.zeros(len(self.territories) * Note.dtype.itemsize, np.uint8)
        in_sight = np.zeros(len(self.territories), bool)
        _survey.run(self.memory, NOBODY if viewer is None else viewer, notes, in_sight)
        return array(Note, notes), in_sight


@functools.lru_cache(8)
def _parsed(text: bytes) -> dict[str, Any]:
    return json.loads(text)  # type: ignore[no-any-return]


@Kernel.taking(BYTES, INT, BYTES, FLAGS)
def _survey(memory: Bytes, land: int, notes: Bytes, in_sight: Any) -> int:
    world = view(World, memory)
    for number in numbers_of(world, Kind.TERRITORY):
        territory, note = territory_at(world, number), array(Note, notes)[number]
        in_sight[number] = land == NOBODY or whiteboards.sees(world, land, territory)
        if in_sight[number]:
            whiteboards.glance(world, land, territory, note)
        elif not whiteboards.read(world, land, territory, note):
            note.territory = NOBODY
    return 0
