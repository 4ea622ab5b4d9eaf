"""The reasons for refusing an action, and the checks through which a rule names them.

A rule is written once, in the function that builds its part of the action mask, and passes each
condition through a check, which returns it unchanged:

    if require(why, Action.BUY_CARD, total(game.deck) > 0, Refusal.DECK_EMPTY):
        allow(actions, Action.BUY_CARD)

For a mask, `why` is None, and the checks compile to nothing. To explain a refused action, the same
functions run again with an `Explanation`, which keeps the first reason that rules it out.
`display/reasons.py` has the words for each reason.
"""

from enum import auto

from catan_diplo_env.core.compiler import Int64, Named, Record, compiled, has


class Refusal(Named):
    """Why an action is not legal."""

    NONE = 0

    LACKS_CARDS = auto()
    NO_PIECE = auto()
    EDGE_TAKEN = auto()
    EDGE_NOT_CONNECTED = auto()
    TOO_CLOSE = auto()
    NO_ROAD_THERE = auto()
    NO_SETTLEMENT_THERE = auto()
    DECK_EMPTY = auto()

    CARD_PLAYED = auto()
    NO_SUCH_CARD = auto()
    CARD_IS_NEW = auto()
    CANNOT_PLACE_ROAD = auto()
    BANK_LACKS_PAIR = auto()

    NOT_IN_HAND = auto()
    ROBBER_MUST_MOVE = auto()
    NO_VICTIM = auto()
    BELOW_RATE = auto()
    BANK_LACKS_RESOURCE = auto()

    TRADING_OFF = auto()
    NO_OFFER_LEFT = auto()
    NO_PARTNER = auto()
    EMPTY_HAND = auto()
    ALL_BLOCKED = auto()
    BLOCKED = auto()
    DRAFT_BEGUN = auto()
    ONE_SIDED = auto()
    ON_BOTH_SIDES = auto()
    NONE_TO_SPARE = auto()
    NOBODY_COULD_PAY = auto()
    PLEDGES_OFF = auto()
    PLEDGE_TOO_LONG = auto()
    EMBARGOED = auto()
    LEFT_OUT = auto()
    LAST_ADDRESSEE = auto()
    DEAD_END = auto()
    MUST_ANSWER = auto()
    DID_NOT_AGREE = auto()

    NO_MOVE_LEFT = auto()
    BELOW_THRESHOLD = auto()
    FORCE_MISPLACED = auto()
    FORCED_OFFER = auto()
    FORCED_COUNTER = auto()


class Explanation(Record):
    """One refused action, and the first reason found for it."""

    action: Int64
    kind: Int64
    choice: Int64  # its offset within the kind or, if it names an opponent, that seat
    reason: Int64


Why = Explanation | None


@compiled
def _note(why: Explanation, ruled_out: bool, reason: int) -> None:
    if ruled_out and why.reason == Refusal.NONE:
        why.reason = reason


@compiled
def require(why: Why, kind: int, condition: bool, reason: int) -> bool:
    """Return a condition that all actions of one kind need."""
    if why is not None:
        _note(why, why.kind == kind and not condition, reason)
    return condition


@compiled
def require_all(why: Why, kinds: tuple[int, ...], condition: bool, reason: int) -> bool:
    """Return a condition that all actions of several kinds need."""
    if why is not None:
        _note(why, why.kind in kinds and not condition, reason)
    return condition


@compiled
def only(why: Why, kind: int, choices: int, reason: int) -> int:
    """Return the set of choices, such as corners or seats, to which one kind is limited."""
    if why is not None:
        _note(why, why.kind == kind and not has(choices, why.choice), reason)
    return choices


@compiled
def only_among(why: Why, first: int, count: int, offsets: int, reason: int) -> int:
    """As `only`, for `count` actions from `first` on, of a kind that is too large for one set."""
    if why is not None:
        offset = why.action - first
        _note(why, 0 <= offset < count and not has(offsets, offset), reason)
    return offsets


@compiled
def passes(why: Why, action: int, refusal: int) -> bool:
    """Say whether the `Refusal` that a rule has returned for one action is `NONE`."""
    if why is not None:
        _note(why, why.action == action, refusal)
    return refusal == Refusal.NONE
