"""Turning what a user calls an agent into one that can be seated.

Packages add bots under the entry point group `catan_diplo.agents`, as `GAME.NAME` or, for any
game, `NAME`, and modifiers likewise under `catan_diplo.modifiers`. They add loaders of files,
`(path, rules) -> policy`, under `catan_diplo.loaders`, named by the suffix that they read, and
names for such files under `catan_diplo.policies`.
"""

import functools
import importlib.metadata
import keyword
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from catan_diplo_env.agents.pools import is_pool
from catan_diplo_env.agents.spec import Term, parse
from catan_diplo_env.core.bot import Bot, Modifier
from catan_diplo_env.core.engine.agent import (
    AgentWithMemory,
    AnyAgent,
    CompiledAgent,
    Configured,
    Policy,
    PythonAgent,
    plays_any,
)
from catan_diplo_env.core.engine.layout import MAX_PARTS
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import brief, validated

AgentLike = str | os.PathLike[str] | Bot | Policy | AgentWithMemory
Loader = Callable[[], Any]

_GROUPS = {"agent": "agents", "modifier": "modifiers", "policy": "policies"}
_NAMESAKES = {"agent": ("agent", "policy"), "modifier": ("modifier",)}  # which share their names
_REGISTERED: dict[str, dict[str, Loader]] = {kind: {} for kind in _GROUPS}


@dataclass(frozen=True)
class Trained:
    """A policy file that a package ships. It is read only when a spec names it."""

    version: int
    summary: str
    path: Path


def resolve(agent: AgentLike, rules: Rules[Any]) -> AnyAgent:
    """Return the agent that a spec, a path, a `Bot` or an object of the user's stands for."""
    if isinstance(agent, Bot):
        return CompiledAgent((_configure(agent, Term(agent.name, (), {}), rules),))
    if isinstance(agent, Modifier):
        raise TypeError(f'Register the modifier, and name it after a bot: "BOT+{agent.name}"')
    if is_pool(agent):
        raise TypeError(f"One agent is wanted here, and {brief(agent)} is a pool")
    if is_object(agent):
        return _in_python(agent)
    if not isinstance(agent, str | os.PathLike):
        raise TypeError(
            "An agent is a spec, a path, a Bot, a callable, or an object with initial_state and "
            f"act, not {brief(agent)}"
        )
    spec = os.fspath(agent).strip()
    if load := _loader_of(Path(spec)):
        policy = load(Path(spec).expanduser(), rules)
        return PythonAgent(spec, policy, require_fit=getattr(policy, "require_fit", plays_any))
    terms = parse(spec)
    name, policies = terms[0].name, _entries("policy", rules.name)
    if name not in policies:
        return _compiled(terms, rules)
    if terms != [Term(name, (), {})]:
        raise ValueError(f"{name} is a network: it takes no parameters and no modifiers")
    trained = policies[name]()
    return PythonAgent(name, _loader_of(trained.path)(trained.path, rules), str(trained.version))


def is_object(agent: object) -> bool:
    """Say whether an agent is a callable or an agent with memory."""
    return callable(agent) or (hasattr(agent, "act") and isinstance(agent, AgentWithMemory))


def _in_python(agent: Any) -> PythonAgent:
    name = getattr(agent, "__name__", type(agent).__name__)
    if isinstance(agent, type) and issubclass(agent, AgentWithMemory):
        raise TypeError(f"{name} is a class: pass an instance of it, as in {name}()")
    return PythonAgent(name, agent)


def _loader_of(path: Path) -> Any:
    entry = _entry_points("loaders").get(path.suffix.removeprefix(".").lower())
    return entry and entry.load()


def _compiled(terms: list[Term], rules: Rules[Any]) -> CompiledAgent:
    base, *added = terms
    if base.name in _entries("modifier", rules.name):
        example = f"{next(iter(_hosts(rules.name)), 'BOT')}+{base.name}"
        raise ValueError(f"{base.name} is a modifier: put a bot before it, as in {example}")
    bot = _find("agent", base.name, rules.name)
    modifiers = [_find("modifier", term.name, rules.name) for term in added]
    if modifiers and not bot.propose:
        hosts = ", ".join(_hosts(rules.name)) or "none"
        raise ValueError(f"{base.name} takes no modifiers (choose from: {hosts})")
    for modifier in modifiers:
        if modifiers.count(modifier) > 1:
            raise ValueError(f"The modifier {modifier.name} is named twice")
    if len(terms) > MAX_PARTS:
        raise ValueError(f"A bot takes at most {MAX_PARTS - 1} modifiers, not {len(modifiers)}")
    parts = zip([bot, *modifiers], terms, strict=True)
    return CompiledAgent(tuple(_configure(code, term, rules) for code, term in parts))


class Experts:
    """Agents asked for advice again and again. A spec is read, and a file loaded, only once."""

    def __init__(self, rules: Rules[Any]) -> None:
        self._rules = rules
        self._known: dict[object, AnyAgent] = {}

    def __getitem__(self, agent: AgentLike) -> AnyAgent:
        if not isinstance(agent, (str, Bot, os.PathLike)):  # a union is built anew in each call
            return resolve(agent, self._rules)
        if agent not in self._known:
            self._known[agent] = resolve(agent, self._rules)
        return self._known[agent]


def register(part: Bot | Modifier) -> None:
    """Let specs name a bot or a modifier in this process.

    It replaces one that was registered under that name before. For other processes and the command
    line, install it under an entry point instead.

    Args:
        part: A `Bot` or a `Modifier` whose name is a lower-case identifier.

    Raises:
        TypeError: If it is neither.
        ValueError: If its name cannot stand in a spec, or is that of an installed one.

    Example:
        ```python
        from catan_diplo_env import catan_v0
        from catan_diplo_env.agents import Bot, register
        from catan_diplo_env.core.action_set import nth

        def choose(game, seat, legal, mind):
            return nth(legal, 0)

        register(Bot("first_legal", 1, "Takes its first legal action.", choose))
        env = catan_v0.gym_env(opponents="first_legal")
        env.reset(seed=0)
        ```
    """
    kind = "agent" if isinstance(part, Bot) else "modifier"
    if not isinstance(part, Bot | Modifier):
        raise TypeError(f"Only a Bot or a Modifier can be registered, not {brief(part)}")
    if not (part.name.isidentifier() and part.name.islower()) or keyword.iskeyword(part.name):
        raise ValueError(f"{brief(part.name)} cannot stand in a spec: use a name such as my_{kind}")
    for name in (name for rival in _NAMESAKES[kind] for name in _entry_points(_GROUPS[rival])):
        game, _, installed = name.rpartition(".")
        if installed == part.name and (not game or part.game in (None, game)):
            raise ValueError(f"There is an installed {kind} called {part.name}")
    _REGISTERED[kind][f"{part.game or ''}.{part.name}"] = lambda: part


def bots_for(game: str) -> dict[str, Bot]:
    """Return the installed bots that play a game, by name."""
    return {name: load() for name, load in _entries("agent", game).items()}


def modifiers_for(game: str) -> dict[str, Modifier]:
    """Return the installed modifiers for a game, by name."""
    return {name: load() for name, load in _entries("modifier", game).items()}


def policies_for(game: str) -> dict[str, Trained]:
    """Return the installed trained policies for a game, by name."""
    return {name: load() for name, load in _entries("policy", game).items()}


def _hosts(game: str) -> list[str]:
    return [name for name, bot in bots_for(game).items() if bot.propose]


def _find(kind: str, name: str, game: str) -> Any:
    entries = _entries(kind, game)
    if name not in entries:
        known = [name for rival in _NAMESAKES[kind] for name in _entries(rival, game)]
        choices = ", ".join(known) or "none"
        raise ValueError(f"Unknown {kind} {brief(name)} for {game} (choose from: {choices})")
    return entries[name]()


def _configure(code: Bot | Modifier, term: Term, rules: Rules[Any]) -> Configured:
    if code.game not in (None, rules.name):
        raise ValueError(f"The bot {code.name} plays {code.game}, not {rules.name}")
    if code.tick and not rules.size_up:
        raise ValueError(f"{code.name} needs an outlook, which {rules.name} does not give")
    names = list(code.parameters.model_fields)
    by_place = dict(zip(names, term.positional, strict=False))
    if len(by_place) < len(term.positional) or by_place.keys() & term.named.keys():
        raise ValueError(
            f"Too many values for {term.name}, which takes: {', '.join(names) or 'none'}"
        )
    parameters = validated(code.parameters, by_place | term.named, f"parameters of {term.name}")
    return Configured(term.name, code, parameters)


def _entries(kind: str, game: str) -> dict[str, Loader]:
    installed = {name: entry.load for name, entry in _entry_points(_GROUPS[kind]).items()}
    found = {
        name.rpartition(".")[2]: load
        for name, load in (installed | _REGISTERED[kind]).items()
        if name.rpartition(".")[0] in ("", game)
    }
    return {name: found[name] for name in sorted(found)}


@functools.cache
def _entry_points(group: str) -> dict[str, importlib.metadata.EntryPoint]:
    entries = importlib.metadata.entry_points(group=f"catan_diplo.{group}")
    return {entry.name: entry for entry in entries}
