"""Minds as data: reading them from TOML, and changing the usual ones by them."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, create_model, model_validator
from pydantic_core import to_jsonable_python

from catan_diplo_env.core.validation import brief, member_of, validated
from catan_diplo_env.io.text_files import read_toml
from catan_diplo_env.realm.agents.records import Delivery, Reach, Topic
from catan_diplo_env.realm.behaviours.repertoire import BEHAVIOURS
from catan_diplo_env.realm.files import path_of
from catan_diplo_env.realm.options import require_clear_quantities
from catan_diplo_env.realm.state.records import Kind

USUAL_MINDS = Path(__file__).parents[1] / "minds.toml"
MAX_MINDS = 200
USUAL = "usual"  # the name of the mind that an agent has unless it is given another
_DEEPEST = 4  # tables: a kind, a behaviour, its properties, and the bounds of one
_NAMED = (1, 3)  # the depths of behaviours and of properties, any of which `false` takes out
_REMOVABLE = ("property", "sensor", "announce", "min", "max")

Data = dict[str, Any]
Event = Annotated[Topic, member_of(Topic)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _require_table(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValueError(f"write a table of {', '.join(cls.model_fields)}, not {brief(data)}")
        return data


class Bounds(_Strict):
    """One precondition."""

    equals: bool | float | str | None = None
    not_equals: bool | float | str | None = None
    min: StrictFloat | None = None
    max: StrictFloat | None = None


class Announcement(_Strict):
    """An event that an agent raises after a behaviour."""

    event: Event
    delivery: Annotated[Delivery, member_of(Delivery)] = Delivery.ASYNCHRONOUS
    to: Annotated[Reach, member_of(Reach)] = Reach.TERRITORY
    kinds: list[Annotated[Kind, member_of(Kind)]] = list(Kind)


class Entry(_Strict):
    """One behaviour of a mind."""

    event: Event
    property: dict[str, Bounds] = {}
    sensor: dict[str, Bounds] = {}
    announce: Announcement | None = None


class Holders(_Strict):
    """Who is given a mind. A land or a territory passes it to its people and armies."""

    lands: list[str] = []
    territories: list[str] = []
    populations: list[int] = []
    units: list[int] = []
    contingents: list[int] = []
    personalities: list[int] = []


_TABLES: Data = {kind.label: (dict[str, Any], {}) for kind in Kind}
_Own = create_model("_Own", __base__=Holders, **dict([*_TABLES.items()][: Kind.BATTLE_MANAGER]))
_File = create_model(
    "_File",
    __base__=_Strict,
    complete=(bool, False),
    two_phase=(list[Event], []),
    minds=(dict[str, dict[str, Any]], Field(default_factory=dict, max_length=MAX_MINDS)),
    **_TABLES,
)


class Minds:
    """The usual mind of every kind of agent, and any others by name.

    Attributes:
        data: All of it, as JSON data that gives the same minds whatever the usual ones become.
        entries: By a mind's name, then by kind, its behaviours by name. The usual one is first.
    """

    def __init__(self, source: str | Data | None, earlier: Data | None = None) -> None:
        """`source` changes the `earlier` data, or else the usual minds."""
        self.what = f"minds in {source}" if isinstance(source, str) else "minds"
        given = read_minds(Path(source)) if isinstance(source, str) else source or {}
        changes: Any = validated(_File, given, self.what)
        self._check_names(given, "")
        base = {"two_phase": _usual()["two_phase"]} if changes.complete else earlier or _usual()
        named = base.get("minds", {}) | changes.minds
        self.data = _patched(base, given) | {"complete": True, "minds": named}
        self.two_phase: list[Topic] = validated(_File, self.data, self.what).two_phase  # type: ignore[attr-defined]
        self.newly_named = set(changes.minds)
        self.entries = {USUAL: self._entries(self.data, "")}
        self.holders: dict[str, Holders] = {}
        for name, changes in named.items():
            if name == USUAL:
                raise ValueError(f"Bad {self.what}: the {USUAL} mind is the one at the top")
            self.holders[name] = validated(_Own, changes, f"{self.what}, at minds.{name}")
            self._check_names(changes, f"minds.{name}.")
            self.entries[name] = self._entries(_patched(self.data, changes), f"minds.{name}.")

    def _check_names(self, data: Mapping[str, Any], prefix: str) -> None:
        for kind in Kind:
            known = [behaviour.__name__ for behaviour in BEHAVIOURS[kind]]
            if unknown := [name for name in data.get(kind.label, {}) if name not in known]:
                raise ValueError(
                    f"Bad {self.what}: {prefix}{kind.label} has no behaviour {brief(unknown[0])} "
                    f"(choose from: {', '.join(known)})"
                )

    def _entries(self, data: Data, prefix: str) -> dict[Kind, dict[str, Entry]]:
        return {
            kind: {
                name: validated(Entry, entry, f"{self.what}, at {prefix}{kind.label}.{name}")
                for name, entry in data.get(kind.label, {}).items()
            }
            for kind in Kind
        }


def read_minds(path: Path) -> Data:
    """Return the data of a TOML file."""
    data = read_toml(path_of(path))
    require_clear_quantities(data, f"Bad minds in {path}: ")
    plain: Data = to_jsonable_python(data)
    return plain


@functools.cache
def _usual() -> Data:
    return read_minds(USUAL_MINDS)


def _patched(base: Mapping[str, Any], changes: Mapping[str, Any], depth: int = 0) -> Data:
    """Return tables with others laid over them. `false` takes out a behaviour or a part."""
    result = dict(base)
    for key, change in changes.items():
        if change is False and (depth in _NAMED or (depth and key in _REMOVABLE)):
            result.pop(key, None)
            if depth == _DEEPEST - 1:
                result[key] = {}  # which bounds nothing, and is reported if it is misspelt
        elif isinstance(change, Mapping) and key != "minds" and depth < _DEEPEST:
            old = base.get(key)
            result[key] = _patched(old if isinstance(old, Mapping) else {}, change, depth + 1)
        else:
            result[key] = change
    return result
