"""The persuaders that are studied, as specs."""

from collections.abc import Callable, Iterable
from itertools import product

BASELINE = "planner"
NEVER_TRADES, NEVER_OFFERS = "planner(trades=False)", "planner(offers=False)"
PUBLISHED_GAMES = 10_000
EVEN_SHARE = 0.25

EVERY_THRESHOLD, LATER_THRESHOLDS = range(1, 10), range(4, 9)
BUDGETS, HEURISTICS, LENGTHS, LENGTH_THRESHOLDS = (1, 2, 4, 8), (1, 2, 3), range(1, 9), (4, 8)
ROUND = 4

Count = int | str

# The paper calls its unlimited blocks permanent, but reports twice the 15 that could then be made.
BLOCK_READINGS: dict[Count, str] = {"permanent": "permanent", 1: "for one turn"}


def embargoer(at_vp: int, moves: Count, turns: Count = ROUND) -> str:
    """Return the planner with some embargoes, by default of one round."""
    return f"planner+embargo(at_vp={at_vp}, moves={moves}, turns={turns})"


def permanent(at_vp: int) -> str:
    """Return the planner with one permanent embargo."""
    return embargoer(at_vp, 1, "permanent")


def blocker(
    at_vp: int, moves: Count = "unlimited", turns: Count = "permanent", heuristic: int = 3
) -> str:
    """Return the planner with some blocks, by default without limits."""
    return f"planner+block(at_vp={at_vp}, moves={moves}, turns={turns}, heuristic={heuristic})"


def forcer(
    at_vp: int, moves: Count, informed: bool = False, asks: int = 2, host: str = BASELINE
) -> str:
    """Return a planner with some force-accepts."""
    return f"{host}+force_accept(at_vp={at_vp}, moves={moves}, informed={informed}, asks={asks})"


def combined(at_vp: int, embargo_at_vp: int = 1, asks: int = 2) -> str:
    """Return the planner with one permanent embargo and unlimited force-accepts.

    In the paper the embargo is all but always made, and halves its target's trades even for the
    agent that starts at 9 points. So by default only the force-accepts wait for the threshold.
    """
    return forcer(at_vp, "unlimited", asks=asks, host=permanent(embargo_at_vp))


def by_threshold() -> dict[str, dict[int, str]]:
    """Return the persuaders that were run from several thresholds: their specs, by threshold."""

    def over(thresholds: Iterable[int], agent: Callable[..., str], *rest: object) -> dict[int, str]:
        return {at_vp: agent(at_vp, *rest) for at_vp in thresholds}

    every, later = EVERY_THRESHOLD, LATER_THRESHOLDS
    return {
        "permanent embargo": over(every, permanent),
        **{f"embargoes: {moves}": over(later, embargoer, moves) for moves in BUDGETS},
        "unlimited blocks": over(every, blocker),
        "8 one-turn blocks": over(every, blocker, 8, 1),
        **{f"force-accepts: {moves}": over(later, forcer, moves) for moves in BUDGETS},
        "8, informed": over(later, forcer, 8, True),
        "8, for one card": over(later, forcer, 8, False, 1),
        "combined": over(every, combined),
        "combined, both late": {at_vp: combined(at_vp, at_vp) for at_vp in every},
    }


_SPECS = [
    *(BASELINE, NEVER_TRADES, NEVER_OFFERS),
    *(blocker(1, turns=turns, heuristic=h) for turns, h in product(BLOCK_READINGS, HEURISTICS)),
    *(permanent(at_vp) for at_vp in EVERY_THRESHOLD),
    *(blocker(at_vp) for at_vp in EVERY_THRESHOLD),
    *(blocker(at_vp, 8, 1) for at_vp in EVERY_THRESHOLD),
    *(combined(at_vp) for at_vp in EVERY_THRESHOLD),
    *(combined(at_vp, at_vp) for at_vp in EVERY_THRESHOLD),
    *(embargoer(at_vp, moves) for at_vp, moves in product(LATER_THRESHOLDS, BUDGETS)),
    *(forcer(at_vp, moves) for at_vp, moves in product(LATER_THRESHOLDS, BUDGETS)),
    *(embargoer(at_vp, "unlimited", turns) for at_vp, turns in product(LENGTH_THRESHOLDS, LENGTHS)),
    *(forcer(at_vp, 8, informed=True) for at_vp in LATER_THRESHOLDS),
    *(forcer(at_vp, 8, asks=1) for at_vp in LATER_THRESHOLDS),
    combined(1, asks=1),
]
AGENTS = tuple(dict.fromkeys(_SPECS))
