"""Luck, which follows from the seed and the date and so draws on no stream."""

from catan_diplo_env.core import rng
from catan_diplo_env.core.compiler import Named, compiled, local
from catan_diplo_env.realm.state.world import World


class Chance(Named):
    """What can turn on luck."""

    RUMOUR_OF_MEN, RUMOUR_OF_GOLD, DISCOVERY, ASSAULT, BATTLE = range(5)
    PRECEDENCE, MEETING, FLIGHT = range(5, 8)


@compiled
def luck(world: World, chance: int, who: int) -> float:
    """Return a number from 0 to 1 that follows from the seed, the date and who wants it for what.

    So it does not depend on who acts first, and a saved world has the same luck to come.
    """
    key = rng.stir(rng.stir(world.rng.key, world.turn), world.day)
    stream = local(rng.Stream)
    rng.begin(stream, rng.stir(rng.stir(key, chance), who))
    return rng.uniform(stream)


@compiled
def about(usual: float, spread: float, roll: float) -> float:
    """Return a number that is up to a share more or less than usual, by a roll from 0 to 1."""
    return usual * (1 + spread * (2 * roll - 1))
