"""How the table looks from one seat as a turn begins, in terms that all games share."""

from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Float64,
    Int8,
    Int16,
    Int64,
    Named,
    Record,
    compiled,
    compiled_or_plain,
    field,
)

CIRCLE = 8  # the most seats that an outlook, or a mind, tells apart
PERCENT, STRONGEST = 100, 10_000  # in an expression


class Stance(Named):
    """How one seat stands toward another."""

    NEUTRALITY = 0
    WAR = 1
    ALLIANCE = 2


class Tendency(Named):
    """What a seat's feelings make it do."""

    OBEY = 0
    ROUT = 1
    RETREAT = 2
    HOLD = 3
    ADVANCE = 4
    CHARGE = 5


class Feelings(Record):
    """What a bot feels, and how much of it its friends can sense."""

    anxiety: Float64
    emotion: Float64  # from -1, fear, to 1, anger
    shown: Float64  # from fear, below 0, to anger


class Expression(Record):
    """The same in whole numbers, for a game's state and its replays."""

    anxiety: Int16
    emotion: Int16  # in percent
    shown: Int16


class Crowd(Record):
    """Those around a seat whom it does not tell apart."""

    present: Bool  # whether it is among them
    threat: Float64  # its enemies' nearness, summed
    friends: Int64
    shown: Float64  # their emotions, summed
    fallen: Int64  # dead friends that it has just seen


class Figure(Record):
    """What the observer knows of one seat, which may be its own."""

    seat: Int64  # in a circle; otherwise that is its place
    score: Float64  # what is visible of the points that win the game
    power: Float64
    terrain: Float64
    wealth: Float64
    nearness: Float64  # the share of the observer's holdings that it can touch
    shown: Float64  # if it is an ally, its last emotion: from fear, below 0, to anger
    to_me: Int8  # its stance
    from_me: Int8
    characters: Int64  # the set of its modifiers' `character`, for an `informed` observer only


class Outlook(Record):
    """One seat's view of all seats or, in a large and `local` game, of a circle of some."""

    me: Int64  # the observer's place among the `seats`
    is_circle: Bool
    others: Int64  # the other seats that are still in the game; none, once the observer is out
    goal: Float64  # the score that wins
    own_turn: Bool  # true once in each round
    declared: Bool  # whether stances are declared, and not inferred from conduct
    seats: Array[Figure] = field(CIRCLE)
    crowd: Crowd
    own: Feelings  # for its bot to fill in


@compiled_or_plain
def relation_of(mine: int, theirs: int) -> int:
    """Return what two seats' stances come to. One side makes a war, and an alliance needs both."""
    if Stance.WAR in (mine, theirs):
        return Stance.WAR
    return mine if mine == theirs else Stance.NEUTRALITY


@compiled_or_plain
def allied(figure: Figure) -> bool:
    """Say whether the observer and a seat both stand for an alliance."""
    return relation_of(figure.from_me, figure.to_me) == Stance.ALLIANCE


@compiled
def put_in_numbers(feelings: Feelings, expression: Expression) -> None:
    """Round feelings off."""
    expression.anxiety, expression.shown = _rounded(feelings.anxiety), _rounded(feelings.shown)
    expression.emotion = _rounded(PERCENT * max(-1.0, min(1.0, feelings.emotion)))


@compiled
def _rounded(strength: float) -> int:
    return round(max(-STRONGEST, min(STRONGEST, strength)))


@compiled
def stance_by_conduct(help_: int, attacks: int) -> int:
    """Return the stance that a seat has shown by deeds alone."""
    if help_ == attacks:
        return Stance.NEUTRALITY
    return Stance.ALLIANCE if help_ > attacks else Stance.WAR
