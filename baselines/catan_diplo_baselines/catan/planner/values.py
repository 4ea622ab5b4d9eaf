"""The scale on which the planner's candidates are valued."""

from catan_diplo_env.core.compiler import Named, compiled

DECLINE = 1.0  # rolling, passing, rejecting, withdrawing or ending the turn
UNWANTED = 0.5  # a move that it would make only if a modifier pressed it
HAGGLE = 16.3  # between the best deal that it could agree to and playing a card
SPREAD = 0.25  # the share by which merit can raise a value
HALF_WAY = 10.0  # the merit that raises it by half of that


class Priority(Named):
    """What comes first within a turn. An offer with a fair chance still comes before the bank."""

    FALLBACK = 1
    BUILD = 2
    BANK = 3
    TRADE = 10
    AGREE = 13
    PLAY_CARD = 17


@compiled
def priority_value(priority: int, merit: float) -> float:
    """Return a value that grows with `merit`, and stays below the next priority."""
    merit = max(0.0, merit)
    return priority * (1 + SPREAD * merit / (merit + HALF_WAY))
