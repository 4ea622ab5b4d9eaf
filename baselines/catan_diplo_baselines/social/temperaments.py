"""The diplomacy model of Unknown Horizons: from three balances to the chance of each stance."""

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Named, compiled_or_plain
from catan_diplo_env.core.outlook import Stance

WIDEST_RATIO = 10.0
WIDEST_BALANCE = 10.0
UPPER_BOUNDARY = 5.0


class Temperament(Named):
    """Good likes the weak, and evil the strong and rich. Neutral looks only at power."""

    GOOD = 0
    NEUTRAL = 1
    EVIL = 2


# By temperament: for power, terrain and wealth.
WEIGHTS = np.array([(0.4, 0.4, 0.0), (-1.0, 0.0, 0.0), (-0.6, -0.3, -0.1)])

# By temperament, relation now, and the stance drawn: a parabola's middle, one root, and its peak.
CURVES = np.tile((0.0, 1.0, 0.0), (len(Temperament), len(Stance), len(Stance), 1))
for _temperament, _now, _drawn, _curve in (
    (Temperament.GOOD, Stance.WAR, Stance.ALLIANCE, (10, 1, 1)),
    (Temperament.GOOD, Stance.WAR, Stance.NEUTRALITY, (-2, -0.5, 0.2)),
    (Temperament.GOOD, Stance.NEUTRALITY, Stance.WAR, (-10, -6.7, 0.4)),
    (Temperament.GOOD, Stance.NEUTRALITY, Stance.ALLIANCE, (10, 4, 1)),
    (Temperament.GOOD, Stance.ALLIANCE, Stance.WAR, (-10, -8, 1)),
    (Temperament.GOOD, Stance.ALLIANCE, Stance.NEUTRALITY, (-3, -1.5, 0.2)),
    (Temperament.NEUTRAL, Stance.WAR, Stance.ALLIANCE, (10, 4, 1)),
    (Temperament.NEUTRAL, Stance.WAR, Stance.NEUTRALITY, (0, 2, 0.3)),
    (Temperament.NEUTRAL, Stance.NEUTRALITY, Stance.WAR, (-10, -5, 1)),
    (Temperament.NEUTRAL, Stance.NEUTRALITY, Stance.ALLIANCE, (10, 5, 1)),
    (Temperament.NEUTRAL, Stance.ALLIANCE, Stance.WAR, (-10, -7, 1)),
    (Temperament.NEUTRAL, Stance.ALLIANCE, Stance.NEUTRALITY, (-1, 0, 0.3)),
    (Temperament.EVIL, Stance.WAR, Stance.ALLIANCE, (10, 7, 1)),
    (Temperament.EVIL, Stance.WAR, Stance.NEUTRALITY, (0, 2, 0.2)),
    (Temperament.EVIL, Stance.NEUTRALITY, Stance.WAR, (-10, -2.5, 1)),
    (Temperament.EVIL, Stance.NEUTRALITY, Stance.ALLIANCE, (10, 5, 0.7)),
    (Temperament.EVIL, Stance.ALLIANCE, Stance.WAR, (-10, -3.5, 1)),
    (Temperament.EVIL, Stance.ALLIANCE, Stance.NEUTRALITY, (-2, -0.5, 0.2)),
):
    CURVES[_temperament, _now, _drawn] = _curve


@compiled_or_plain
def ratio(own: float, others: float) -> float:
    """Return one amount over another, either of which may be 0, from a tenth to ten."""
    if own == others:
        return 1.0
    if own >= WIDEST_RATIO * others:
        return WIDEST_RATIO
    return max(1 / WIDEST_RATIO, own / others)


@compiled_or_plain
def balance(proportion: float) -> float:
    """Put a ratio on a scale from -10 to 10, where above 0 means having more than the other."""
    excess = min(WIDEST_RATIO, max(proportion, 1 / proportion)) - 1
    return (excess if proportion >= 1 else -excess) * WIDEST_BALANCE / (WIDEST_RATIO - 1)


@compiled_or_plain
def relationship_score(temperament: int, power: float, terrain: float, wealth: float) -> float:
    """Return how much a temperament likes a seat, from its own ratios to that seat."""
    for_power, for_terrain, for_wealth = WEIGHTS[temperament]
    return float(
        for_power * balance(power) + for_terrain * balance(terrain) + for_wealth * balance(wealth)
    )


@compiled_or_plain
def height(curve: NDArray[np.float64], score: float) -> float:
    """Return a curve's height at a relationship score."""
    middle, root, peak = curve
    return float(max(0.0, peak * (1 - ((score - middle) / (root - middle)) ** 2)))


@compiled_or_plain
def chances(
    curves: NDArray[np.float64], score: float, upper_boundary: float = UPPER_BOUNDARY
) -> tuple[float, float, float]:
    """Return the chances of war, peace and neutrality. What is left is that of waiting.

    The highest curve decides whether it acts, and the heights' shares what it does.
    """
    war, peace = height(curves[Stance.WAR], score), height(curves[Stance.ALLIANCE], score)
    neutrality = height(curves[Stance.NEUTRALITY], score)
    highest = max(war, peace, neutrality)
    scale = highest / upper_boundary / (war + peace + neutrality) if highest else 0.0
    return scale * war, scale * peace, scale * neutrality
