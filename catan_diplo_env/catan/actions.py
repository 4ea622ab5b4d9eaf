"""Catan's actions. Each has one meaning throughout; opponents are counted from the actor's seat."""

from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement, permutations

import numpy as np

from catan_diplo_env.catan.board import CORNERS, EDGE_LIST, HEXES
from catan_diplo_env.catan.constants import MAX_SEATS, RESOURCES, Resource
from catan_diplo_env.core.action_table import number_actions
from catan_diplo_env.core.compiler import Named
from catan_diplo_env.core.display.presenter import listing

_SINGLES = [(resource,) for resource in range(RESOURCES)]
_PAIRS = list(combinations_with_replacement(range(RESOURCES), 2))
_COMMON = [
    (give, get)
    for gives, gets in ((_SINGLES, _SINGLES), (_PAIRS, _SINGLES), (_SINGLES, _PAIRS))
    for give in gives
    for get in gets
    if not set(give) & set(get)
]


def _counts(cards: Sequence[int]) -> list[int]:
    return [cards.count(resource) for resource in range(RESOURCES)]


PLENTY = np.array(_PAIRS, np.int8)  # the two resources of each Year of Plenty
EXCHANGES = np.array(list(permutations(range(RESOURCES), 2)), np.int8)  # (give, get) at the bank
OFFERS = np.array([(_counts(give), _counts(get)) for give, get in _COMMON], np.int8)


def cards_in_words(counts: Iterable[int]) -> str:
    """Return counts of resources as, say, "2 wood and 1 ore"."""
    parts = [f"{count} {Resource(kind).label}" for kind, count in enumerate(counts) if count]
    return listing(parts) or "nothing"


_NAMES = [resource.label for resource in Resource]
_OPPONENTS = [f"opponent {steps}" for steps in range(1, MAX_SEATS)]
_GROUPS = {
    "ROLL": ["roll the dice"],
    "END_TURN": ["end the turn"],
    "ROAD": [f"build a road at {a}-{b}" for a, b in EDGE_LIST],
    "SETTLEMENT": [f"build a settlement at {corner}" for corner in range(CORNERS)],
    "CITY": [f"build a city at {corner}" for corner in range(CORNERS)],
    "BUY_CARD": ["buy a development card"],
    "KNIGHT": ["play Knight"],
    "ROAD_BUILDING": ["play Road Building"],
    "YEAR_OF_PLENTY": [f"play Year of Plenty for {cards_in_words(_counts(p))}" for p in _PAIRS],
    "MONOPOLY": [f"play Monopoly on {name}" for name in _NAMES],
    "ROBBER": [f"move the robber to hex {hex_}" for hex_ in range(HEXES)],
    "STEAL": [f"steal from {opponent}" for opponent in _OPPONENTS],
    "DISCARD": [f"discard 1 {name}" for name in _NAMES],
    "BANK": [f"give the bank {_NAMES[give]} for 1 {_NAMES[get]}" for give, get in EXCHANGES],
    "OFFER": [f"offer {cards_in_words(give)} for {cards_in_words(get)}" for give, get in OFFERS],
    "DRAFT_GIVE": [f"draft: give 1 more {name}" for name in _NAMES],
    "DRAFT_GET": [f"draft: ask for 1 more {name}" for name in _NAMES],
    "LEAVE_OUT": [f"draft: leave out {opponent}" for opponent in _OPPONENTS],
    "SEND": ["send the draft"],
    "WITHDRAW": ["withdraw the offer"],
    "ACCEPT": ["accept the offer"],
    "REJECT": ["reject the offer"],
    "TRADE_WITH": [f"trade with {opponent}" for opponent in _OPPONENTS],
    "PLEDGE": ["draft: pledge 1 more round without robbing"],
    "FORCE_ACCEPT": ["draft: force acceptance"],
    "PASS": ["pass"],
    "EMBARGO": ["embargo the current player"],
    "BLOCK": ["block the offer"],
    "COMPLY": ["comply with the appeal"],
    "DEFY": ["defy the appeal"],
}
_first, ACTION_NAMES, KIND = number_actions(_GROUPS)


class Action(Named):
    """The first action of each kind: a road on edge 7 is `Action.ROAD + 7`."""

    ROLL = _first["ROLL"]
    END_TURN = _first["END_TURN"]
    ROAD = _first["ROAD"]
    SETTLEMENT = _first["SETTLEMENT"]
    CITY = _first["CITY"]
    BUY_CARD = _first["BUY_CARD"]
    KNIGHT = _first["KNIGHT"]
    ROAD_BUILDING = _first["ROAD_BUILDING"]
    YEAR_OF_PLENTY = _first["YEAR_OF_PLENTY"]
    MONOPOLY = _first["MONOPOLY"]
    ROBBER = _first["ROBBER"]
    STEAL = _first["STEAL"]
    DISCARD = _first["DISCARD"]
    BANK = _first["BANK"]
    OFFER = _first["OFFER"]
    DRAFT_GIVE = _first["DRAFT_GIVE"]
    DRAFT_GET = _first["DRAFT_GET"]
    LEAVE_OUT = _first["LEAVE_OUT"]
    SEND = _first["SEND"]
    WITHDRAW = _first["WITHDRAW"]
    ACCEPT = _first["ACCEPT"]
    REJECT = _first["REJECT"]
    TRADE_WITH = _first["TRADE_WITH"]
    PLEDGE = _first["PLEDGE"]
    FORCE_ACCEPT = _first["FORCE_ACCEPT"]
    PASS = _first["PASS"]
    EMBARGO = _first["EMBARGO"]
    BLOCK = _first["BLOCK"]
    COMPLY = _first["COMPLY"]
    DEFY = _first["DEFY"]


TALK = range(Action.OFFER, len(ACTION_NAMES))  # negotiation and persuasion
ROBBERY = range(Action.ROBBER, Action.DISCARD)  # moving the robber, and choosing a victim
