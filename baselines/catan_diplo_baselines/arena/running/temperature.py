"""When trained policies draw their actions, instead of taking the likeliest.

They do by default only where nothing else would vary, so that their games against bots stay as
they are. Then they do in all matches of the contest, so that its figures are of the same agents.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, TypeGuard

from pydantic import Field

from catan_diplo_env.core.engine.agent import AnyAgent, CompiledAgent, Lineup, PythonAgent
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import Model, validated

OPTION = "policy_temperature"
DEFAULT = 0.3


class _Asked(Model):
    policy_temperature: Annotated[float, Field(ge=0)] | None


def checked(asked: object) -> float | None:
    """Return the value of the option, which is None if it is left to the arena."""
    return validated(_Asked, {OPTION: asked}, "options").policy_temperature


def chosen(asked: float | None, rules: Rules[Any], lineups: Sequence[Lineup]) -> float | None:
    """Return the temperature of a contest's policies, or None to leave them as they are."""
    open_to_one = [each for each in lineups if any(map(_takes_one, each.agents))]
    if asked is None:
        return DEFAULT if not rules.chance and any(map(_lacks_bots, open_to_one)) else None
    if not open_to_one:
        raise ValueError(f"The option {OPTION} serves trained policies, and there is none")
    return asked


def applied(temperature: float | None, lineup: Lineup) -> Lineup:
    """Return the lineup with every policy at this temperature, unless it has one of its own."""
    if temperature is None:
        return lineup
    agents = (_at(temperature, each) if _takes_one(each) else each for each in lineup.agents)
    return replace(lineup, agents=tuple(agents))


def _at(temperature: float, agent: PythonAgent) -> PythonAgent:
    policy: Any = agent.policy
    return replace(agent, policy=policy.at_temperature(temperature))


def _takes_one(agent: AnyAgent | None) -> TypeGuard[PythonAgent]:
    if not isinstance(agent, PythonAgent) or not hasattr(agent.policy, "at_temperature"):
        return False
    return getattr(agent.policy, "temperature", None) is None


def _lacks_bots(lineup: Lineup) -> bool:
    return not any(isinstance(agent, CompiledAgent) for agent in lineup.agents)
