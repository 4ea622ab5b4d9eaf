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


class Candidates(Record):
    """All the candidates of one decision."""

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
    return candidate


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
