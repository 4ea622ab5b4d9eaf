"""Strategies for the prisoner's dilemma, as section 2.5.4 of Carlson and Hellevang has them.

A defection has to be wanted against every party to it. Then it is preferred, and otherwise vetoed.
"""

from pydantic import Field

from catan_diplo_env.agents import Mind, Modifier
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Candidates, listed
from catan_diplo_env.core.compiler import (
    Bool,
    Float64,
    Int64,
    Record,
    bit,
    clear,
    compiled,
    field,
    popcount,
)
from catan_diplo_env.core.events import Event, Kind
from catan_diplo_env.core.outlook import Outlook
from catan_diplo_env.core.validation import Model

NO_ONE, EVERYONE = 0, -1  # as sets of seats


class Parameters(Model):
    """What all the strategies have."""

    zeal: float = Field(4.0, ge=1, le=1000, description="The weight of a defection that it wants")


class Strategy(Mind):
    """What all the strategies have."""

    zeal: Float64


@compiled
def defect_against(foes: int, candidates: Candidates, mind: Strategy) -> None:
    """Prefer the defections that touch only foes, the more foes the better. Veto all others."""
    for candidate in listed(candidates):
        if candidate.defects & ~foes:
            candidate.vetoed = True
        elif candidate.defects:
            candidate.weight *= mind.zeal * popcount(candidate.defects)


@compiled
def always_cooperate(
    game: object, seat: int, legal: ActionSet, candidates: Candidates, mind: Mind
) -> None:
    """Veto every defection."""
    for candidate in listed(candidates):
        candidate.vetoed |= candidate.defects != NO_ONE


@compiled
def always_defect(
    game: object, seat: int, legal: ActionSet, candidates: Candidates, mind: Strategy
) -> None:
    """Prefer every defection."""
    defect_against(EVERYONE, candidates, mind)


class Trigger(Strategy):
    """A strategy that treats all seats alike."""

    defecting: Bool = field(doc="Whether it now defects against everyone")


@compiled
def when_triggered(
    game: object, seat: int, legal: ActionSet, candidates: Candidates, mind: Trigger
) -> None:
    """Defect against everyone, or against no one."""
    defect_against(EVERYONE if mind.defecting else NO_ONE, candidates, mind)


@compiled
def never_forgive(game: object, seat: int, event: Event, mind: Trigger) -> None:
    """Friedman: one defection against it is enough."""
    mind.defecting |= event.kind == Kind.DEFECT and event.target == seat


class Moves(Record):
    """Sets of seats. One that both cooperates and defects counts as defecting."""

    met: Int64
    defected: Int64


@compiled
def note_move(event: Event, other: int, moves: Moves) -> None:
    """Put down an event against a seat, if it is a move in a dilemma."""
    if event.kind in (Kind.COOPERATE, Kind.DEFECT):
        moves.met |= bit(other)
        moves.defected |= bit(other) if event.kind == Kind.DEFECT else NO_ONE


class StrategyX(Trigger):
    """The moves toward it since it last changed or kept its state."""

    moves: Moves


@compiled
def gather_moves(game: object, seat: int, event: Event, mind: StrategyX) -> None:
    """Note the moves toward it."""
    if event.target == seat:
        note_move(event, event.actor, mind.moves)


@compiled
def compare_moves(game: object, seat: int, outlook: Outlook, mind: StrategyX) -> None:
    """Once two seats have moved: start to defect if they differed, and stop if all cooperated."""
    met, defected = mind.moves.met, mind.moves.defected
    if popcount(met) >= min(2, popcount(outlook.others)):
        mind.defecting = defected != NO_ONE and (mind.defecting or defected != met)
        clear(mind.moves)


ALWAYS_COOPERATE = Modifier("always_cooperate", 1, "Never defects.", always_cooperate)
ALWAYS_DEFECT = Modifier(
    "always_defect", 1, "Prefers to defect in every dilemma.", always_defect, Strategy, Parameters
)
FRIEDMAN = Modifier(
    "friedman",
    1,
    "Cooperates until anyone defects against it, and then defects against everyone for good.",
    when_triggered,
    Trigger,
    Parameters,
    notice=never_forgive,
)
STRATEGY_X = Modifier(
    "strategy_x",
    1,
    "Defects against everyone from when the others' moves differ until they all cooperate.",
    when_triggered,
    StrategyX,
    Parameters,
    notice=gather_moves,
    tick=compare_moves,
)
