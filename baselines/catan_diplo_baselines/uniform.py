"""`random`: the same bot in every game."""

from catan_diplo_env.agents import Bot, Mind
from catan_diplo_env.core.action_set import ActionSet, pick
from catan_diplo_env.core.compiler import compiled


@compiled
def choose(game: object, seat: int, legal: ActionSet, mind: Mind) -> int:
    """Take any legal action."""
    return pick(legal, mind.rng)


RANDOM = Bot("random", 1, "Takes each legal action with the same chance.", choose)
