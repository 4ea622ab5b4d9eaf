"""What a soldier senses of those around it, and what it cannot."""

import math

from catan_diplo_env.core.action_set import ActionSet, pick
from catan_diplo_env.core.compiler import clear, compiled, compiled_or_plain, copy, local
from catan_diplo_env.core.outlook import Expression, Outlook
from catan_diplo_env.skirmish.battle import legal
from catan_diplo_env.skirmish.state import (
    EARSHOT,
    RANGE,
    UNDECIDED,
    Fate,
    Skirmish,
    comrades_of,
    enemies_of,
    shown_by,
    squared_distance,
    team_of,
)

MENACE = 5.0  # the metres at which an enemy is a threat of 1, and nearer than which it is no more


@compiled_or_plain
def hears(game: Skirmish, seat: int, other: int) -> bool:
    """Say whether a soldier senses the emotion of another: a comrade within earshot."""
    soldier, comrade = game.soldiers[seat], game.soldiers[other]
    fighting = (soldier.fate == Fate.FIGHTING) & (comrade.fate == Fate.FIGHTING)
    allied = (other != seat) & (team_of(game, other) == team_of(game, seat))
    return fighting & allied & (squared_distance(soldier, comrade) <= EARSHOT**2)


def shown_to(game: Skirmish, viewer: int | None, seat: int) -> int:
    """Return what a soldier shows, as far as a seat senses it or, given None, in truth."""
    sensed = viewer is None or viewer == seat or hears(game, viewer, seat)
    return shown_by(game.soldiers[seat]) if sensed else 0


@compiled
def size_up(game: Skirmish, seat: int, outlook: Outlook) -> None:
    """Everyone is of the crowd. An enemy in range threatens by one over its distance."""
    soldier, crowd = game.soldiers[seat], outlook.crowd
    crowd.present = outlook.own_turn = soldier.fate == Fate.FIGHTING
    if not crowd.present:
        return
    crowd.fallen = soldier.fallen
    for other in enemies_of(game, seat):
        squared = squared_distance(soldier, game.soldiers[other])
        if squared < RANGE**2 and game.soldiers[other].fate == Fate.FIGHTING:
            crowd.threat += MENACE / max(MENACE, math.sqrt(squared))
    for other in comrades_of(game, seat):
        if hears(game, seat, other):
            crowd.friends += 1
            crowd.shown += shown_by(game.soldiers[other])


@compiled
def express(game: Skirmish, seat: int, expression: Expression) -> None:
    """Keep a bot's feelings, for its comrades to sense and for the picture."""
    copy(game.soldiers[seat].feeling, expression)
    game.soldiers[seat].felt = True


@compiled
def resample_hidden(game: Skirmish, observer: int) -> None:
    """Redraw the others' pending actions. They are taken to feel only what the observer senses."""
    for seat, soldier in enumerate(game.soldiers):
        if seat == observer:
            continue
        soldier.signal = shown_by(soldier) if hears(game, observer, seat) else 0
        clear(soldier.feeling)
        if soldier.action != UNDECIDED:
            actions = local(ActionSet)
            legal(game, seat, actions)
            soldier.action = pick(actions, game.head.rng)
