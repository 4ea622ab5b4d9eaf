"""Whether the reason for refusing an action of talk is true of the position."""

import re
from collections import Counter

from support.catan import reference_persuasion as persuasion
from support.catan import reference_trade as trade
from support.catan.moves import RESOURCE_NAMES, RESOURCES, cards
from support.catan.reference_deeds import holds, opponents
from support.catan.reference_persuasion import can_pass, can_swap, left, parted

TASKS = {
    "place a settlement": "opening_settlement",
    "place a road": "opening_road",
    "roll, or play a development card": "roll",
    "discard": "discard",
    "move the robber": "robber",
    "choose a victim": "steal",
    "build, trade or end the turn": "main",
    "place a free road": "road_building",
    "finish or withdraw a draft": "draft",
    "choose a partner or withdraw": "choose",
    "embargo the current player or pass": "embargo",
    "comply with the embargo or defy it": "join_embargo",
    "comply with the block or defy it": "join_block",
}


class Refused:
    """A seat's refused move, with the trade that it would have taken part in."""

    def __init__(self, position, seat, move):
        self.position, self.seat, (self.kind, self.detail) = position, seat, move
        self.players, self.current = position["players"], position["current"]
        self.me, self.addressed = self.players[seat], seat in position["audience"]
        self.named = (seat + self.detail) % len(self.players) if type(self.detail) is int else None
        self.others, self.give, self.get = self._trade()

    def _trade(self):
        if self.kind in ("accept", "trade_with"):
            other = self.current if self.kind == "accept" else self.named
            return [other], self.players[other]["get"], self.players[other]["give"]
        free = [s for s in opponents(self.position) if not parted(self.position, self.current, s)]
        others = self.position["audience"] or free if self.seat == self.current else [self.current]
        give, get = map(list, self.detail if self.kind == "offer" else self.terms)
        if self.kind in ("draft_give", "draft_get"):
            (give if self.kind == "draft_give" else get)[self.detail] += 1
        return others, give, get

    @property
    def terms(self):
        return self.me["give"], self.me["get"]

    def outward(self, resource):
        return any(can_pass(self.position, self.seat, other, resource) for other in self.others)

    def inward(self, resource):
        return any(can_pass(self.position, other, self.seat, resource) for other in self.others)

    def compelled_by(self, other):
        terms = self.players[other]
        able = can_swap(self.position, other, self.seat, terms["give"], terms["get"])
        forced = terms["forced"] and persuasion.always_works(self.position)
        return forced and able and holds(self.me, terms["get"])


def _lacks(it, words):
    missing = cards(**{name: int(n) for n, name in re.findall(r"(\d+) (\w+)", words)})
    return missing == [max(0, it.give[r] - it.me["hand"][r]) for r in RESOURCES]


def _blocked(it, name):
    r = RESOURCE_NAMES.index(name)
    return (it.give[r] and not it.outward(r)) or (it.get[r] and not it.inward(r))


def _no_trade(it):
    held = [r for r in RESOURCES if it.me["hand"][r] and it.outward(r)]
    return not any(it.inward(get) for give in held for get in RESOURCES if get != give)


def _short_of(it, points):
    threshold = it.me[it.kind]["at_vp"]
    return int(points) == threshold > persuasion.leading_points(it.position)


def _drafting(it):
    riders = it.kind == "accept" and (it.me["pledge"] or it.me["forced"])
    return riders or any(map(any, it.terms))


def _option(it, name):
    return it.position["options"][name]


DEAD_END = "its draft can go no further, so it has to withdraw"
CLAIMS = {
    DEAD_END: lambda it: list(trade.moves(it.position, it.seat, Counter())) == [("withdraw", None)],
    f"it has to ({'|'.join(TASKS)})": lambda it, task: it.position["phase"] == TASKS[task],
    "it has to answer the offer": lambda it: it.addressed,
    "the offer is made to it, so it has to answer": lambda it: it.addressed,
    "the offer is not made to it, so it has to block or pass": lambda it: not it.addressed,
    r"the game has only (\d) players": lambda it, n: it.detail >= int(n) == len(it.players),
    "trade between players is off": lambda it: not persuasion.trade_is_on(it.position),
    r"it has made its (\d+) offers? this turn": lambda it, n: (
        int(n) == it.position["offers_made"] == _option(it, "offers_per_turn")
    ),
    "it has no card to give": lambda it: not any(it.me["hand"]),
    "it lacks (.*)": _lacks,
    "it holds no more of those": lambda it: not holds(it.me, it.give),
    "nobody could pay that": lambda it: (
        max(it.get) > 19 or all(sum(p["hand"]) < sum(it.get) for p in it.players if p is not it.me)
    ),
    "a resource cannot be on both sides of a trade": lambda it: any(map(min, it.give, it.get)),
    "a trade needs cards on both sides": lambda it: not all(map(any, it.terms)),
    "it has begun a draft, which it must send or give up": _drafting,
    "that player is left out already": lambda it: (
        it.named not in it.others and not parted(it.position, it.seat, it.named)
    ),
    "that player is the last one addressed": lambda it: it.others == [it.named],
    "that player did not agree": lambda it: it.players[it.named]["answer"] in ("none", "reject"),
    "an embargo parts it from that player": lambda it: parted(it.position, it.seat, it.named),
    "an embargo leaves it nobody to trade with": lambda it: not it.others,
    r"a block keeps (\w+) from changing hands": _blocked,
    "blocks leave it no trade to propose": _no_trade,
    "it has no (block|force-accept) left": lambda it, move: (
        move.replace("-", "_") == it.kind and not left(it.me, it.kind)
    ),
    r"nobody has (\d+) visible points? yet": _short_of,
    "a force-accept goes once before a 1:1, 2:1 or 1:2 offer, and no other": lambda it: (
        it.me["forced"] or (it.kind == "force_accept" and _drafting(it))
    ),
    "it has to accept a forced offer": lambda it: it.compelled_by(it.current),
    "it has to take a forced counter-offer": lambda it: any(
        map(it.compelled_by, it.position["audience"])
    ),
    "pledges are off": lambda it: not _option(it, "pledge_rounds"),
    r"a pledge lasts at most ([1-9]\d*) rounds?": lambda it, n: (
        int(n) == it.me["pledge"] == _option(it, "pledge_rounds")
    ),
}


def upheld_claim(position, seat, move, reason):
    """Return the pattern that a reason follows if the reason is true, or else None."""
    for pattern, holds_true in CLAIMS.items():
        if found := re.fullmatch(pattern, reason):
            return pattern if holds_true(Refused(position, seat, move), *found.groups()) else None
    return None
