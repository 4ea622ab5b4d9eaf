"""`+downing`: it estimates how each seat responds, and makes the move that pays in the long run."""

from catan_diplo_baselines.social.reciprocity import (
    NO_ONE,
    Moves,
    Parameters,
    Strategy,
    defect_against,
    note_move,
)
from catan_diplo_env.agents import Modifier
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Candidates, listed
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int32,
    Int64,
    Record,
    clear,
    compiled,
    field,
    has,
    members,
)
from catan_diplo_env.core.dilemma import Payoff
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.outlook import CIRCLE, Outlook

PRIOR_CHANCE, PRIOR_MOVES = 0.5, 1  # at first it takes everyone to be unresponsive


class Responses(Record):
    """One seat's moves in answer to one kind of move."""

    moves: Int32
    cooperations: Int32


class Downing(Strategy):
    """What it has seen, and what it makes of that."""

    after_cooperation: Array[Float64] = field(
        CIRCLE, doc="The chance that that seat answers cooperation with cooperation"
    )
    after_defection: Array[Float64] = field(
        CIRCLE, doc="The chance that it answers defection with cooperation"
    )
    responses: Array[Array[Responses]] = field(CIRCLE, 2)  # by seat, and whether to a defection
    wronged: Int64  # those against whom its last move, before this turn, was a defection
    own: Moves  # in this turn
    theirs: Moves


@compiled
def note_moves(game: object, seat: int, event: Event, mind: Downing) -> None:
    """Gather the turn's moves by it and toward it."""
    if event.target == seat:
        note_move(event, event.actor, mind.theirs)
    elif event.actor == seat:
        note_move(event, event.target, mind.own)


@compiled
def estimate(game: object, seat: int, outlook: Outlook, mind: Downing) -> None:
    """Take each seat's move as the answer to its own last one, and work out both chances."""
    for other in members(mind.theirs.met):
        responses = mind.responses[other][mind.wronged >> other & 1]
        responses.moves += 1
        responses.cooperations += not has(mind.theirs.defected, other)
    mind.wronged = mind.wronged & ~mind.own.met | mind.own.defected
    clear(mind.own)
    clear(mind.theirs)
    for other in members(outlook.others):
        mind.after_cooperation[other] = _chance(mind.responses[other][0])
        mind.after_defection[other] = _chance(mind.responses[other][1])


@compiled
def _chance(responses: Responses) -> float:
    return (responses.cooperations + PRIOR_CHANCE * PRIOR_MOVES) / (responses.moves + PRIOR_MOVES)


@compiled
def downing(
    game: object, seat: int, legal: ActionSet, candidates: Candidates, mind: Downing
) -> None:
    """Defect against those for whom that pays best."""
    parties = foes = NO_ONE
    for candidate in listed(candidates):
        parties |= candidate.defects
    mind.own.met |= parties  # to pass one over is to cooperate with it
    for other in members(parties):
        foes |= _pays_to_defect(other, mind) << other
    defect_against(foes, candidates, mind)


@compiled
def _pays_to_defect(other: int, mind: Downing) -> bool:
    """Compare cooperating always, defecting always, and taking turns."""
    kindly, wronged = mind.after_cooperation[other], mind.after_defection[other]
    cooperating, defecting = _cooperating(kindly), _defecting(wronged)
    alternating = (_cooperating(wronged) + _defecting(kindly)) / 2
    if alternating > max(cooperating, defecting):
        return not has(mind.wronged, other)
    return defecting > cooperating


@compiled
def _cooperating(chance: float) -> float:
    return chance * Payoff.REWARD + (1 - chance) * Payoff.SUCKER


@compiled
def _defecting(chance: float) -> float:
    return chance * Payoff.TEMPTATION + (1 - chance) * Payoff.PUNISHMENT


DOWNING = Modifier(
    "downing",
    1,
    "Learns how each seat answers its moves, and cooperates only with those that pay it to.",
    downing,
    Downing,
    Parameters,
    notice=note_moves,
    tick=estimate,
)
