"""Skirmish's keyword arguments."""

from pydantic import Field

from catan_diplo_env.core.validation import Model
from catan_diplo_env.skirmish.state import MAX_TEAM

MAX_TICKS = 1_000_000


class Options(Model):
    """The keyword arguments of every function in `skirmish_v0`."""

    team_size: int = Field(20, ge=1, le=MAX_TEAM, description=f"Soldiers a side, up to {MAX_TEAM}")
    ticks: int = Field(
        100,
        ge=1,
        le=MAX_TICKS,
        description="The game's length. The team that then holds the line wins",
    )
    turn_limit: int | None = Field(
        None,
        ge=1,
        le=MAX_TICKS,
        description="Truncate the game after this many ticks, with no winner",
    )
    survival_reward: float = Field(
        0.0,
        ge=0,
        le=1000,
        description="Each survivor's extra reward, as a multiple of one soldier's reward for a win",
    )
