"""Pools: several agents with weights, from which a seat's is drawn for each episode."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from catan_diplo_env.core.engine.agent import AnyAgent
from catan_diplo_env.core.thousands import might_mark_thousands
from catan_diplo_env.core.validation import brief

Pool = Mapping[Any, float]

MAX_WEIGHT = 1e300  # so that a pool's weights have a finite sum
OR, TIMES = "|", "*"  # as in "3*planner|greedy"


@dataclass(frozen=True)
class ResolvedPool:
    """A pool whose agents are ready to be seated. In results it counts as one agent."""

    members: tuple[AnyAgent, ...]
    weights: tuple[float, ...]

    @property
    def spec(self) -> str:
        """Its text."""
        return text_of({own.spec: w for own, w in zip(self.members, self.weights, strict=True)})

    @property
    def version(self) -> str:
        """That of each member."""
        return OR.join(member.version or "" for member in self.members)


def text_of(pool: Mapping[str, float]) -> str:
    """Return a pool of specs as text."""
    return OR.join(f"{weight:.12g}{TIMES}" * (weight != 1) + spec for spec, weight in pool.items())


def is_pool(holder: object) -> bool:
    """Say whether something is a pool, as a mapping or as text."""
    if isinstance(holder, str):
        return OR in holder and not os.path.exists(holder)  # noqa: PTH110 (which takes any text)
    return isinstance(holder, Mapping)


def choices_of(holder: Any) -> list[tuple[Any, float]]:
    """Return each agent of a pool with its weight. Anything else is the only choice."""
    if not is_pool(holder):
        return [(holder, 1.0)]
    choices = [*map(_choice, holder.split(OR))] if isinstance(holder, str) else [*holder.items()]
    usable = all(
        agent is not None and isinstance(weight, Real) and 0 <= float(weight) <= MAX_WEIGHT
        for agent, weight in choices
    )
    if not usable or not any(weight for _, weight in choices):
        raise ValueError(
            f"A pool maps agents to weights from 0 to {MAX_WEIGHT}, not all 0: {brief(holder)}"
        )
    return choices


def _choice(text: str) -> tuple[str, Any]:
    weight, times, spec = text.partition(TIMES)
    if not times:
        return text.strip(), 1.0
    try:
        return spec.strip(), None if might_mark_thousands(weight.strip()) else float(weight)
    except ValueError:
        raise ValueError(f"Write a pool as in 3*planner|greedy, unlike {brief(text)}") from None
