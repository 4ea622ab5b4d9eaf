"""The scale on which the planner's candidates are valued."""

from catan_diplo_env.core.compiler import Named, compiled

DECLINE = 1.0  # rolling, passing, rejecting, withdrawing or ending the turn
UNWANTED = 0.5  # a move that it would make only if a modifier pressed it
HALF_WAY = 10.0  # the merit that takes a value half way to the next urge


class Urge(Named):
    """What comes first within a turn."""

    MAKE_DO = 1
    BUILD = 2
    BANK = 3
    TRADE = 4
    AGREE = 5
    PLAY_CARD = 6


@compiled
def urge(kind: int, merit: float) -> float:
    """Return a value that grows with `merit`, and stays below the next urge."""
    merit = max(0.0, merit)
    return kind + merit / (merit + HALF_WAY)
