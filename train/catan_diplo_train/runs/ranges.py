"""Specs with ranges, such as `planner+avenger(warning=2..8)`, from which a population is drawn."""

import random
import re

DRAWS = 8  # agents for each spec that has a range
_NUMBER = r"\s*(-?\d+(?:\.\d+)?)\s*"
_RANGE = re.compile(rf"={_NUMBER}\.\.{_NUMBER}(?=[,)])")


def drawn(spec: str, seed: int) -> list[str]:
    """Return specs with a value in place of each range, or the spec itself if it has none.

    It is a Latin hypercube sample: each range has evenly spaced values, from end to end, in a
    random order. A range between whole numbers gives whole numbers.
    """
    chance = random.Random(f"{seed} {spec}")
    values = {
        found.start(): chance.sample(_spaced(*found.groups()), DRAWS)
        for found in _RANGE.finditer(spec)
    }

    def draw(number: int) -> str:
        return _RANGE.sub(lambda found: f"={values[found.start()][number]}", spec)

    return [*map(draw, range(DRAWS if values else 1))]


def _spaced(first: str, last: str) -> list[str]:
    low, high = float(first), float(last)
    values = [low + (high - low) * step / (DRAWS - 1) for step in range(DRAWS)]
    between = "{:.2e}" if "." in first + last else "{:.0f}"
    return [first, *map(between.format, values[1:-1]), last]
