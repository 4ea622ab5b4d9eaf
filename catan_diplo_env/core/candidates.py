"""The seam between a bot and its modifiers: the moves that it weighs, with their values."""

from catan_diplo_env.core.action_set import MAX_ACTIONS
from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Float64,
    Int8,
    Int16,
    Int32,
    Int64,
    Record,
    compiled,
    compiled_or_plain,
    compiled_view,
    field,
)
from catan_diplo_env.core.outlook import Stance, Tendency
from catan_diplo_env.core.state import NOBODY


class Candidate(Record):
    """One move. Values are above 0, and compare only within a decision. Seats come as sets."""

    action: Int16
    tendency: Int8  # that would make a seat choose it, unless that is to obey
    detail: Int32  # whatever else the bot has to know of it
    vetoed: Bool
    declares: Int8  # a stance toward the addressee
    addressee: Int16  # NOBODY, unless it is a declaration
    dilemma: Int32  # shared by the candidates that together make one defection
    factual: Float64  # its worth, given how the others are likely to respond
    potential: Float64  # its worth if all goes as the bot would like
    weight: Float64  # the product of what the modifiers think of it
    harms: Int64
    helps: Int64
    defects: Int64  # against whom it is a defection
    breaks: Int64  # to whom it breaks a promise
    # A deal is a trade of cards, or a request for support.
    partner: Int16  # NOBODY, unless the move proposes or accepts a deal
    proposes: Bool
    gives: Int8  # cards or supports
    gets: Int8
    gain: Float64  # what the deal is worth to the bot: rolls saved in Catan, centres in Diplomacy
    settled: Bool  # whether it only carries on with a move that has been chosen


class Attitude(Record):
    """How a bot is to regard the other seats as it lists its candidates, as sets of seats."""

    given: Bool  # if not, the bot judges for itself
    friends: Int64  # from whom it expects no attack
    foes: Int64
    spared: Int64  # against whom it makes no plans
    haggled: Int64  # from whom it is to ask for more than it gives, wherever it can


class Candidates(Record):
    """All the candidates of one decision."""

    attitude: Attitude
    count: Int64
    entries: Array[Candidate] = field(MAX_ACTIONS)


@compiled_or_plain
def add(candidates: Candidates, action: int, value: float) -> Candidate:
    """List a move that is sure to be worth `value` and touches nobody, and return it."""
    if candidates.count == MAX_ACTIONS:
        raise RuntimeError("A bot listed more candidates than there is room for")
    candidate = candidates.entries[candidates.count]
    candidates.count += 1
    candidate.action = candidate.dilemma = action
    candidate.vetoed, candidate.weight = False, 1.0
    candidate.declares, candidate.addressee = Stance.NEUTRALITY, NOBODY
    candidate.factual = candidate.potential = value
    candidate.tendency = Tendency.OBEY
    candidate.detail = candidate.harms = candidate.helps = candidate.defects = 0
    candidate.partner, candidate.proposes, candidate.settled = NOBODY, False, False
    candidate.breaks = candidate.gives = candidate.gets = 0
    candidate.gain = 0.0
    return candidate


@compiled_or_plain
def mark_deal(candidate: Candidate, partner: int, gives: int, gets: int, gain: float) -> None:
    """Say that a move proposes or accepts a deal, and on what terms."""
    candidate.partner, candidate.gives, candidate.gets, candidate.gain = partner, gives, gets, gain


@compiled
def adopt(attitude: Attitude, other: Attitude) -> None:
    """Add one modifier's attitude to that of the modifiers before it."""
    attitude.given |= other.given
    attitude.friends |= other.friends
    attitude.foes |= other.foes
    attitude.spared |= other.spared
    attitude.haggled |= other.haggled


@compiled_view
def listed(candidates: Candidates) -> Array[Candidate]:
    """Return the candidates so far."""
    return candidates.entries[: candidates.count]  # type: ignore[index, return-value]


@compiled_or_plain
def worth(candidate: Candidate) -> float:
    """Return the value by which a candidate is chosen."""
    return candidate.weight * candidate.factual


@compiled_or_plain
def prefer(candidates: Candidates, action: int) -> None:
    """Give a listed action twice the highest value of any. Weights and vetoes still apply."""
    highest = 0.0
    for candidate in listed(candidates):
        highest = max(highest, candidate.potential)
    for candidate in listed(candidates):
        if candidate.action == action:
            candidate.factual = candidate.potential = 2 * highest


@compiled_or_plain
def best(candidates: Candidates) -> Candidate:
    """Return the first candidate of the most worth. A vetoed one wins only if all are vetoed."""
    top = candidates.entries[0]
    for candidate in listed(candidates):
        if worth(candidate) > worth(top) if candidate.vetoed == top.vetoed else top.vetoed:
            top = candidate
    return top
