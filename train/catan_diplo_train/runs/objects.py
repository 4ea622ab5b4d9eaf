"""The agents of a run, by name. Settings hold only names, so that they can be stored."""

import dataclasses
import itertools
import os
from collections.abc import Mapping
from typing import Any

from catan_diplo_env.agents import Experts, bots_for, policies_for, resolve
from catan_diplo_env.agents.lineup import identity_of
from catan_diplo_env.agents.pools import choices_of, is_pool, text_of
from catan_diplo_env.core.engine.agent import PythonAgent
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.runs.settings import STAND_INS, WORDS


class Cast(Experts):
    """Specs and files, each read once, and the objects that a program has passed in."""

    def __init__(self, rules: Rules[Any]) -> None:
        super().__init__(rules)
        self._objects: dict[str, Any] = {}

    def with_names(self, change: Mapping[str, Any]) -> dict[str, Any]:
        """Return some settings with a name in place of each agent, and text for each pool."""
        named = dict(change)
        if isinstance(named.get("init"), os.PathLike):
            named["init"] = os.fspath(named["init"])
        if named.get("teacher") is not None:
            named["teacher"] = self._name_of(named["teacher"])
        if isinstance(named.get("yardsticks"), list | tuple):
            named["yardsticks"] = [self._name_of(each) for each in named["yardsticks"]]
        if isinstance(options := named.get("options"), Mapping):
            helpers = {name: self._name_of(options[name]) for name in STAND_INS if name in options}
            named["options"] = {**options, **helpers}
        for name in ("opponents", "population"):
            if named.get(name) is not None:
                named[name] = self._league_of(named[name])
        if isinstance(tasks := named.get("tasks"), Mapping):
            named["tasks"] = {
                name: self.with_names(task) if isinstance(task, Mapping) else task
                for name, task in tasks.items()
            }
        return named

    @property
    def names(self) -> list[str]:
        """Those of the objects."""
        return sorted(self._objects)

    def given(self, name: str) -> Any:
        """Return what the arena takes for a name: the object, the pool, or else the name."""
        if is_pool(name):
            return {self.given(member): weight for member, weight in choices_of(name)}
        return self._objects.get(name, name)

    def _league_of(self, league: Any) -> Any:
        """A list gives its members equal weights, and so does a single agent."""
        if isinstance(league, Mapping):
            return {self._name_of(member): weight for member, weight in league.items()}
        names = [*map(self._name_of, league if isinstance(league, list | tuple) else [league])]
        return {name: names.count(name) for name in names}

    def _name_of(self, agent: Any) -> str:
        if isinstance(agent, Mapping):
            return text_of({self._name_of(member): own for member, own in choices_of(agent)})
        if isinstance(agent, str | os.PathLike):
            return str(os.fspath(agent))
        for name, known in self._objects.items():
            if identity_of(known) == identity_of(agent):
                return name
        found, game = resolve(agent, self._rules), self._rules.name
        taken = {*WORDS, *bots_for(game), *policies_for(game)}
        names = itertools.chain([found.spec], (f"{found.spec}#{n}" for n in itertools.count(2)))
        name = next(own for own in names if own.lower() not in taken and own not in self._objects)
        field = "spec" if isinstance(found, PythonAgent) else "alias"
        self._objects[name], self._known[name] = agent, dataclasses.replace(found, **{field: name})  # type: ignore[arg-type]
        return name
