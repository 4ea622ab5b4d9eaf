"""Turning what a user calls an agent into one that can be seated.

Packages add bots under the entry point group `catan_diplo.agents`, as `GAME.NAME` or, for any
game, `NAME`. They add loaders of files, `(path, rules) -> policy`, under `catan_diplo.loaders`,
named by the suffix that they read.
"""

import functools
import importlib.metadata
import os
from pathlib import Path
from typing import Any

from catan_diplo_env.agents.spec import Term, parse
from catan_diplo_env.core.agent import AnyAgent, CompiledAgent, Policy, PythonAgent
from catan_diplo_env.core.bot import Bot
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import validated

AgentLike = str | os.PathLike[str] | Bot | Policy


def resolve(agent: AgentLike, rules: Rules[Any]) -> AnyAgent:
    """Return the agent that a spec, a path, a `Bot` or a callable stands for."""
    if isinstance(agent, Bot):
        return _configure(agent, Term(agent.name, (), {}), rules)
    if callable(agent):
        return PythonAgent(getattr(agent, "__name__", type(agent).__name__), agent)
    if not isinstance(agent, str | os.PathLike):
        raise TypeError(f"An agent is a spec, a path, a Bot or a callable, not {agent!r:.60}")
    spec = os.fspath(agent).strip()
    loader = _entry_points("loaders").get(Path(spec).suffix.removeprefix(".").lower())
    if loader:
        return PythonAgent(spec, loader.load()(Path(spec).expanduser(), rules))
    base, *modifiers = parse(spec)
    bots = _bot_entries(rules.name)
    if base.name not in bots:
        raise ValueError(
            f"Unknown agent {base.name!r} for {rules.name} (choose from: {', '.join(sorted(bots))})"
        )
    if modifiers:
        raise ValueError(f"Unknown modifier {modifiers[0].name!r}: {base.name} takes no modifiers")
    return _configure(bots[base.name].load(), base, rules)


class Experts:
    """Agents asked for advice again and again. A spec is read, and a file loaded, only once."""

    def __init__(self, rules: Rules[Any]) -> None:
        self._rules = rules
        self._known: dict[object, AnyAgent] = {}

    def __getitem__(self, agent: AgentLike) -> AnyAgent:
        if not isinstance(agent, str | os.PathLike | Bot):
            return resolve(agent, self._rules)
        if agent not in self._known:
            self._known[agent] = resolve(agent, self._rules)
        return self._known[agent]


def bots_for(game: str) -> dict[str, Bot]:
    """Return the installed bots that play a game, by name."""
    return {name: entry.load() for name, entry in sorted(_bot_entries(game).items())}


def _configure(bot: Bot, term: Term, rules: Rules[Any]) -> CompiledAgent:
    if bot.game not in (None, rules.name):
        raise ValueError(f"The bot {bot.name} plays {bot.game}, not {rules.name}")
    names = list(bot.parameters.model_fields)
    by_place = dict(zip(names, term.positional, strict=False))
    if len(by_place) < len(term.positional) or by_place.keys() & term.named.keys():
        raise ValueError(
            f"Too many values for {term.name}, which takes: {', '.join(names) or 'none'}"
        )
    parameters = validated(bot.parameters, by_place | term.named, f"parameters of {term.name}")
    changed = parameters.model_dump(exclude_defaults=True)
    arguments = ", ".join(f"{name}={value}" for name, value in changed.items())
    return CompiledAgent(f"{term.name}({arguments})" if changed else term.name, bot, parameters)


def _bot_entries(game: str) -> dict[str, importlib.metadata.EntryPoint]:
    return {
        name.rpartition(".")[2]: entry
        for name, entry in _entry_points("agents").items()
        if name.rpartition(".")[0] in ("", game)
    }


@functools.cache
def _entry_points(group: str) -> dict[str, importlib.metadata.EntryPoint]:
    entries = importlib.metadata.entry_points(group=f"catan_diplo.{group}")
    return {entry.name: entry for entry in entries}
