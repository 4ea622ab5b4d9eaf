"""Turning minds into the tables that the event manager reads, so that no mind needs compiling."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import brief
from catan_diplo_env.realm.agents.minds import Bounds, Entry, Minds
from catan_diplo_env.realm.agents.records import (
    TOPICS,
    Precondition,
    Reflexes,
    Rule,
    Source,
    Topic,
)
from catan_diplo_env.realm.behaviours.repertoire import BEHAVIOURS, PERCEPTS, SENSORS
from catan_diplo_env.realm.catalogue import NOTHING
from catan_diplo_env.realm.state.properties import MOST, Property, properties_of
from catan_diplo_env.realm.state.records import KINDS, RECORDS, Kind

MAX_PRECONDITIONS = 2**15 - 1
_SOURCES = {"f": Source.REAL, "i": Source.WHOLE, "b": Source.FLAG}  # by the kind of a dtype
_SENSOR_NUMBERS = {sensor: number for number, sensor in enumerate(SENSORS)}

Finder = Callable[[str, str], int]  # the number of a name in a list of the position


def as_set(members: Iterable[int]) -> int:
    """Return some small numbers as the bits of one."""
    return sum(1 << member for member in set(members))


class MindTables:
    """All minds' rules and preconditions, and by mind, kind and event where its rules lie."""

    def __init__(self, minds: Minds, find: Finder) -> None:
        self._find, self._rules, self._preconditions = find, list[Any](), list[Any]()
        self.reflexes = np.zeros(len(minds.entries), Reflexes.dtype)
        stretches = self.reflexes["rules"].reshape(-1, KINDS, TOPICS)
        for number, (name, entries) in enumerate(minds.entries.items()):
            for kind, own in entries.items():
                self._where = f"Bad {minds.what}, at {f'minds.{name}.' * bool(number)}{kind.label}"
                for topic in sorted({entry.event for entry in own.values()}):
                    stretches[number, kind, topic] = self._add_rules(kind, own, topic)
        if len(self._preconditions) > MAX_PRECONDITIONS:
            raise ValueError(f"Bad {minds.what}: over {MAX_PRECONDITIONS:,} preconditions in all")
        self.rules = np.array(self._rules, Rule.dtype)
        self.preconditions = np.array(self._preconditions, Precondition.dtype)
        self.most_rules = (stretches["end"] - stretches["first"]).max(axis=0)  # by kind and event
        self.listeners = [as_set(kinds.nonzero()[0].tolist()) for kinds in self.most_rules.T]
        self.two_phase = as_set(minds.two_phase)

    def _add_rules(self, kind: Kind, entries: dict[str, Entry], topic: Topic) -> tuple[int, int]:
        first = len(self._rules)
        for number, behaviour in enumerate(BEHAVIOURS[kind]):
            if (entry := entries.get(behaviour.__name__)) and entry.event == topic:
                try:
                    tests = self._add_preconditions(kind, entry)
                except ValueError as error:
                    raise ValueError(f"{self._where}.{behaviour.__name__}: {error}") from error
                sensor = _SENSOR_NUMBERS[PERCEPTS[behaviour]] if behaviour in PERCEPTS else NOTHING
                self._rules.append((number, sensor, tests, *_announcement(entry)))
        return first, len(self._rules)

    def _add_preconditions(self, kind: Kind, entry: Entry) -> tuple[int, int]:
        first, record = len(self._preconditions), RECORDS[kind]
        properties = testable(kind)
        for name, bounds in entry.property.items():
            about = _known(properties, name, "property")
            source, place = _SOURCES[record.dtype[name].kind], record.offset_of(name)
            self._preconditions.append((source, place, *self._range(name, bounds, about)))
        sensors = {sensor.__name__: sensor for sensor, kinds in SENSORS.items() if kind in kinds}
        for name, bounds in entry.sensor.items():
            place = _SENSOR_NUMBERS[_known(sensors, name, "sensor")]
            self._preconditions.append(
                (Source.SENSOR, place, *self._range(name, bounds, Property(least=-MOST)))
            )
        return first, len(self._preconditions)

    def _range(self, name: str, bounds: Bounds, about: Property) -> tuple[float, float, float]:
        """Return the least value, the most, and the one that is barred."""
        equal, barred = (
            None if value is None else self._number(name, value, about)
            for value in (bounds.equals, bounds.not_equals)
        )
        least = max(each for each in (-math.inf, bounds.min, equal) if each is not None)
        most = min(each for each in (math.inf, bounds.max, equal) if each is not None)
        lowest, highest = _span_of(about)
        for value in (equal, barred, bounds.min, bounds.max):
            if value is not None and not lowest <= value <= highest:
                raise ValueError(
                    f"{name} runs from {lowest:g} to {highest:g}, so never to {value:g}"
                )
        if least > most:
            raise ValueError(f"no {name} is at least {least:g} and at most {most:g}")
        return least, most, math.nan if barred is None else barred

    def _number(self, name: str, value: bool | float | str, about: Property) -> float:
        if not isinstance(value, str):
            return float(value)
        word = value.strip().lower()
        if about.refers:
            return NOBODY if word == "none" else self._find(about.refers, value)
        if not about.labels:
            raise ValueError(f"{name} is a number, or true or false, and not {brief(value)}")
        numbers = {label or "none": number for number, label in about.labels.items()}
        return _known(numbers, word, name)  # type: ignore[no-any-return]


def testable(kind: Kind) -> dict[str, Property]:
    """Return the properties that a precondition can name. A manager has none."""
    properties = properties_of(RECORDS[kind]) if kind < Kind.BATTLE_MANAGER else {}
    return {name: about for name, about in properties.items() if not about.by}


def _span_of(about: Property) -> tuple[float, float]:
    if about.labels:
        return min(about.labels), max(about.labels)
    return NOBODY if about.refers else about.least, about.most


def _known(choices: dict[str, Any], name: str, what: str) -> Any:
    if name not in choices:
        raise ValueError(
            f"there is no {what} {brief(name)} (choose from: {', '.join(choices) or 'none'})"
        )
    return choices[name]


def _announcement(entry: Entry) -> tuple[int, int, int, int]:
    if not (news := entry.announce):
        return NOTHING, 0, 0, 0
    return news.event, news.delivery, news.to, as_set(news.kinds)
