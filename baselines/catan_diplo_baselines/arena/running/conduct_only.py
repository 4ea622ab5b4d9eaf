"""The option that puts a table's first agent on an autopilot, so that only its conduct counts."""

from typing import Any

from catan_diplo_env.agents import AgentLike

OPTION = "conduct_only"


def taken_from(options: dict[str, Any]) -> AgentLike | None:
    """Take the option out of a contest's options, and return the autopilot that it names."""
    pilot: AgentLike | None = options.pop(OPTION, None)
    if pilot is not None and options.get("autopilot") is not None:
        raise ValueError(f"A table has one autopilot: give the option autopilot or {OPTION}")
    return pilot
