"""The seam between a bot and its modifiers: the moves that it weighs, with their values."""

from catan_diplo_env.core.action_set import MAX_ACTIONS
from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Float64,
    Int32,
    Int64,
    Record,
    clear,
    compiled,
    compiled_view,
    field,
)


class Candidate(Record):
    """One move. Values are above 0, and compare only within a decision. Seats come as sets."""

    action: Int32
    vetoed: Bool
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


@compiled
def add(candidates: Candidates, action: int, value: float) -> Candidate:
    """List a move that is sure to be worth `value` and touches nobody, and return it."""
    if candidates.count == MAX_ACTIONS:
        raise RuntimeError("A bot listed more candidates than there is room for")
    candidate = candidates.entries[candidates.count]
    candidates.count += 1
    clear(candidate)
    candidate.action, candidate.weight = action, 1.0
    candidate.factual = candidate.potential = value
    return candidate


@compiled_view
def listed(candidates: Candidates) -> Array[Candidate]:
    """Return the candidates so far."""
    return candidates.entries[: candidates.count]  # type: ignore[index, return-value]


@compiled
def worth(candidate: Candidate) -> float:
    """Return the value by which a candidate is chosen."""
    return candidate.weight * candidate.factual


@compiled
def prefer(candidates: Candidates, action: int) -> None:
    """Give a listed action twice the highest value of any. Weights and vetoes still apply."""
    highest = 0.0
    for candidate in listed(candidates):
        highest = max(highest, candidate.potential)
    for candidate in listed(candidates):
        if candidate.action == action:
            candidate.factual = candidate.potential = 2 * highest


@compiled
def best(candidates: Candidates) -> Candidate:
    """Return the first candidate of the most worth. A vetoed one wins only if all are vetoed."""
    top = candidates.entries[0]
    for candidate in listed(candidates):
        if worth(candidate) > worth(top) if candidate.vetoed == top.vetoed else top.vetoed:
            top = candidate
    return top
