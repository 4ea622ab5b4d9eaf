"""How the table looks from one seat as a turn begins, in terms that all games share."""

from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Float64,
    Int8,
    Int64,
    Named,
    Record,
    compiled,
    compiled_or_plain,
    field,
)

CIRCLE = 8  # the most seats that an outlook, or a mind, tells apart


class Stance(Named):
    """How one seat stands toward another."""

    NEUTRALITY = 0
    WAR = 1
    ALLIANCE = 2


class Figure(Record):
    """What the observer knows of one seat, which may be its own."""

    score: Float64  # what is visible of the points that win the game
    power: Float64
    terrain: Float64
    wealth: Float64
    nearness: Float64  # the share of the observer's holdings that it can touch
    shown: Float64  # if it is an ally, its last emotion: from fear, below 0, to anger
    to_me: Int8  # its stance
    from_me: Int8


class Outlook(Record):
    """One seat's view of all seats."""

    others: Int64  # the other seats that are still in the game; none, once the observer is out
    goal: Float64  # the score that wins
    own_turn: Bool  # true once in each round
    seats: Array[Figure] = field(CIRCLE)


@compiled_or_plain
def allied(figure: Figure) -> bool:
    """Say whether the observer and a seat both stand for an alliance."""
    return figure.to_me == Stance.ALLIANCE and figure.from_me == Stance.ALLIANCE


@compiled
def stance_by_conduct(help_: int, attacks: int) -> int:
    """Return the stance that a seat has shown by deeds alone."""
    if help_ == attacks:
        return Stance.NEUTRALITY
    return Stance.ALLIANCE if help_ > attacks else Stance.WAR
