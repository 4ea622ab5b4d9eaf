"""Small boards, written as their orders."""

from catan_diplo_env import diplomacy_v0

# The army in Portugal is dislodged from the sea, and Spain is occupied.
TRAPPED = ["ENGLAND: A BRE - POR VIA, F MAO C A BRE - POR, A SPA S A BRE - POR", "FRANCE: A POR H"]
RETREAT_ELSEWHERE = ["GERMANY: A BOH - VIE, A TYR S A BOH - VIE", "AUSTRIA: A VIE H"]


def by_power(lines):
    """Read lines such as "FRANCE: A PAR - BUR, A MAR H"."""
    rows = (line.split(": ") for line in lines)
    return {power: texts.split(", ") for power, texts in rows}


def unit_of(order):
    return " ".join(order.split()[:2])


def scene(*lines):
    """Put each ordered unit on the board."""
    units = {power: list(map(unit_of, own)) for power, own in by_power(lines).items()}
    return diplomacy_v0.game(position={"units": units})


def fought(*lines):
    """Put each ordered unit on the board, and play the orders."""
    game = scene(*lines)
    game.play_orders(by_power(lines))
    return game


def saved_scene(lines, *later, phase="S1901M"):
    """Return the saved game of a scene, and of the orders of any later phases."""
    position = scene(*lines).board() | {"phase": phase}
    return diplomacy_v0.saved_game([by_power(lines), *later], position=position)
