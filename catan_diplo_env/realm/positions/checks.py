"""What a position must hold to, beyond the bounds of each property."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from catan_diplo_env.core.compiler import Bytes, Kernel, compiled, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.core.validation import brief
from catan_diplo_env.realm.agents.minds import USUAL
from catan_diplo_env.realm.catalogue import NOTHING
from catan_diplo_env.realm.positions.layout import numbers_in
from catan_diplo_env.realm.positions.model import AGENTS, LISTS
from catan_diplo_env.realm.positions.rows import Row
from catan_diplo_env.realm.rulers import permissions, tour
from catan_diplo_env.realm.state.hexes import steps_between
from catan_diplo_env.realm.state.reading import Realm
from catan_diplo_env.realm.state.records import Land
from catan_diplo_env.realm.state.world import World, land_at, territories_in_land, units_in_land

# The most in one place. Each may look at all the others, so that a turn takes their square.
_MOST_TOGETHER = {
    ("populations", "territory"): 100_000,
    ("units", "territory"): 30_000,
    ("contingents", "unit"): 100_000,
}
_POSTS = {"general": "units", "governor": "territories"}
_CURSORS = {"army": "units", "territory": "territories"}

Index = Mapping[str, Mapping[int, Row]]  # the rows of each list, by number


def check_rows(data: Mapping[str, Any], minds: Sequence[str]) -> None:
    """Raise for the first row of a position that does not fit the others."""
    index = {
        name: dict(zip(numbers_in(data, name), data.get(name, ()), strict=True)) for name in LISTS
    }
    for faults in (_repeats(data), _crowds(data), _dangling(index, minds), _misfits(index)):
        if fault := next(faults, None):
            raise ValueError(f"Bad position: {fault}")


def _repeats(data: Mapping[str, Any]) -> Iterator[str]:
    employed = [row for row in data.get("personalities", ()) if row.get("job")]
    keys: dict[str, list[Any]] = {
        f"two {name} have the number": numbers_in(data, name) for name in AGENTS
    }
    keys["two territories are at"] = [(row["x"], row["y"]) for row in data["territories"]]
    keys["two personalities have the post"] = [(row["job"], row.get("post", 0)) for row in employed]
    for words, values in keys.items():
        yield from (f"{words} {value}" for value, times in Counter(values).items() if times > 1)


def _crowds(data: Mapping[str, Any]) -> Iterator[str]:
    for (name, key), most in _MOST_TOGETHER.items():
        for number, count in Counter(row[key] for row in data.get(name, ())).most_common(1):
            if count > most:
                yield f"{key} {number} has {count:,} {name}, and may have {most:,}"


def _dangling(index: Index, minds: Sequence[str]) -> Iterator[str]:
    for name, rows in LISTS.items():
        references = [(key, about.refers) for key, about in rows.properties.items() if about.refers]
        for number, row in index[name].items():
            for key, among in references:
                if row.get(key) is not None and row[key] not in index[among]:
                    yield f"{name}.{number}.{key}: none of the {among} has the number {row[key]}"
            if row.get("mind", USUAL) not in minds:
                yield f"{name}.{number}.mind: {brief(row['mind'])} is not one of {', '.join(minds)}"


def _misfits(index: Index) -> Iterator[str]:
    owners = {row.get("land") for row in index["territories"].values()}
    if all(row.get("sea") for row in index["territories"].values()):
        yield "it has no dry land"
    manned = {row["unit"] for row in index["contingents"].values()}
    tests: dict[str, Any] = {
        "lands": lambda number, row: _of_land(index, number, row, number in owners),
        "territories": lambda _, row: _of_territory(row),
        "populations": lambda _, row: _at_sea(index, row["territory"]),
        "units": lambda number, row: _of_unit(index, row) if number in manned else "has no men",
        "personalities": lambda _, row: _of_personality(index, row),
    }
    for name, test in tests.items():
        for number, row in index[name].items():
            if fault := test(number, row):
                yield f"{name}.{number} {fault}"


def _at_sea(index: Index, territory: int) -> str:
    return "is in the sea" * bool(index["territories"][territory].get("sea"))


def _of_land(index: Index, number: int, row: Row, living: bool) -> str:
    matter, cursor = row.get("matter"), row.get("cursor", 0)
    others = [*row.get("stances", ()), *[cursor] * (matter == "rival")]
    others += [row.get("addressee")] if row.get("declaration") else []
    if living and index["territories"][row["capital"]].get("land") != number:
        return "does not own its capital"
    if any(other == number or other not in index["lands"] for other in others):
        return "has a stance, a declaration or a cursor that is not on another land"
    if row.get("addressee") is not None and not row.get("declaration"):
        return "has an addressee and no declaration"
    if matter in _CURSORS and index[_CURSORS[matter]].get(cursor, {}).get("land") != number:
        return f"has its cursor on no {matter} of its own"
    return ""


def _of_territory(row: Row) -> str:
    if row.get("sea") and row.get("land") is not None:
        return "is sea, which nobody owns"
    return "has a decree and no ruler" * bool(row.get("decree") and row.get("land") is None)


def _of_unit(index: Index, row: Row) -> str:
    if (row.get("order") == "march") != (row.get("destination") is not None):
        return "has to have a destination if it is marching, and none otherwise"
    if row.get("order") == "march":
        start, end = (index["territories"][row[key]] for key in ("territory", "destination"))
        if end.get("sea") or steps_between(start["x"], start["y"], end["x"], end["y"]) != 1:
            return "is not marching to dry land beside it"
    if row.get("decree") and row.get("land") is None:
        return "has a decree and no ruler"
    return _at_sea(index, row["territory"])


def _of_personality(index: Index, row: Row) -> str:
    if (row.get("land") is None) != (row.get("job") is None):
        return "has to have both a land and a job, or neither"
    if row.get("job"):
        post = index[_POSTS[row["job"]]].get(row.get("post", 0), {})
        return "has a post that is not its land's" * bool(post.get("land") != row["land"])
    return ""


def check_decrees(realm: Realm) -> None:
    """Set money aside for a position's pending decrees, and raise if it could not have them."""
    if (seat := _reserve.run(realm.memory)) == len(realm.lands):
        raise ValueError("Bad position: every ruler is done, so its turn would have been played")
    if seat != NOBODY:
        raise ValueError(f"Bad position: lands.{seat} has a decree pending that is not legal")


@Kernel.taking(BYTES)
def _reserve(memory: Bytes) -> int:
    """Return a seat with an illegal decree, the number of seats if nobody can act, or NOBODY."""
    world = view(World, memory)
    for seat in range(world.lands):
        if not _has_legal_decrees(world, land_at(world, seat)):
            return seat
    stuck = world.status == Status.RUNNING and tour.acting(world, 0) == NOBODY
    return world.lands if stuck else NOBODY


@compiled
def _has_legal_decrees(world: World, land: Land) -> bool:
    for unit in units_in_land(world, land.units):
        if unit.decree != NOTHING and permissions.on_army(world, land, unit, unit.decree):
            return False
    for territory in territories_in_land(world, land.territories):
        if territory.decree != NOTHING:
            if permissions.on_territory(world, land, territory, territory.decree):
                return False
            tour.add_cost_of(land.reserved, territory, territory.decree)
    return True
