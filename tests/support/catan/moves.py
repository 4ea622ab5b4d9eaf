"""Action numbers by meaning, read from the actions' public names."""

import re

from catan_diplo_env.catan_v0 import ACTIONS, Action

RESOURCE_NAMES = ("wood", "brick", "sheep", "wheat", "ore")
RESOURCES = WOOD, BRICK, SHEEP, WHEAT, ORE = range(5)
CARDS = KNIGHT, ROAD_BUILDING, YEAR_OF_PLENTY, MONOPOLY, VICTORY_POINT = range(5)


def cards(**counts):
    """Return a hand, such as `cards(ore=2)`, as five counts."""
    assert set(counts) <= set(RESOURCE_NAMES)
    return [counts.get(name, 0) for name in RESOURCE_NAMES]


def _counts(words):
    return tuple(cards(**{name: int(n) for n, name in re.findall(r"(\d+) (\w+)", words)}))


def _move(action):
    kind, name = max(first for first in Action if first <= action), ACTIONS[action]
    numbers = tuple(map(int, re.findall(r"\d+", name)))
    resources = tuple(RESOURCE_NAMES.index(w) for w in name.split() if w in RESOURCE_NAMES)
    match kind.name:
        case "ROAD":
            detail = numbers
        case "SETTLEMENT" | "CITY" | "ROBBER" | "STEAL" | "LEAVE_OUT" | "TRADE_WITH":
            (detail,) = numbers
        case "MONOPOLY" | "DISCARD" | "DRAFT_GIVE" | "DRAFT_GET":
            (detail,) = resources
        case "BANK":
            detail = resources
        case "YEAR_OF_PLENTY":
            detail = _counts(name)
        case "OFFER":
            detail = tuple(map(_counts, name.split(" for ")))
        case _:
            detail = None
    return kind.name.lower(), detail


# A move is a kind and its detail: ("road", (0, 1)), ("bank", (WOOD, ORE)), ("roll", None).
MOVES = [_move(action) for action in range(len(ACTIONS))]
NUMBER = {move: action for action, move in enumerate(MOVES)}


def _numbering(kind):
    return lambda detail: NUMBER[kind, detail]


settlement, city, robber = map(_numbering, ("settlement", "city", "robber"))
monopoly, discard = map(_numbering, ("monopoly", "discard"))
draft_give, draft_get = map(_numbering, ("draft_give", "draft_get"))
# These three count opponents from the actor: 1 plays next.
steal, leave_out, trade_with = map(_numbering, ("steal", "leave_out", "trade_with"))


def road(a, b):
    return NUMBER["road", (min(a, b), max(a, b))]


def exchange(give, get):
    return NUMBER["bank", (give, get)]


def plenty(**counts):
    return NUMBER["year_of_plenty", tuple(cards(**counts))]


def offer(give, get):
    return NUMBER["offer", (tuple(give), tuple(get))]
