"""What a soldier sees: itself, the teams' strength, and its nearest enemies and comrades."""

from catan_diplo_env.core.compiler import Array, Byte, Bytes, Record, clear, compiled, field, view
from catan_diplo_env.core.outlook import PERCENT
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.skirmish.battle import hit_chance
from catan_diplo_env.skirmish.senses import hears
from catan_diplo_env.skirmish.state import (
    FAR_FROM_THE_LINE,
    NEIGHBOURS,
    POINT_BLANK,
    Fate,
    Skirmish,
    comrades_of,
    facing,
    shown_by,
    team_of,
)

SIGHT, MOST = 100, 255  # the highest metres, and other numbers


class Neighbour(Record):
    """Another soldier who is fighting. Distances stop at `SIGHT`."""

    present: Byte = field(doc="Whether this place in the list holds a soldier")
    ahead: Byte = field(high=SIGHT, doc="Metres ahead")
    behind: Byte = field(high=SIGHT, doc="Metres behind")
    left: Byte = field(high=SIGHT, doc="Metres to the left")
    right: Byte = field(high=SIGHT, doc="Metres to the right")


class Comrade(Neighbour):
    """One of its own team."""

    fear: Byte = field(
        high=MOST, doc="The fear that this teammate shows, or 0 if it is out of earshot"
    )
    anger: Byte = field(
        high=MOST, doc="The anger that this teammate shows, or 0 if it is out of earshot"
    )


class Observation(Record):
    """One soldier's view. One that is out of the fight sees only the first four fields."""

    fate: Array[Byte] = field(
        len(Fate), doc="The observer's state, one-hot: fighting, disengaged or dead"
    )
    time_left: Byte = field(high=PERCENT, doc="Ticks left, in percent of the option `ticks`")
    fighting: Array[Byte] = field(
        2, high=PERCENT, doc="Percent of soldiers still fighting: own team, then the enemy"
    )
    holding: Array[Byte] = field(
        2, high=PERCENT, doc="Percent of soldiers at the line: own team, then the enemy"
    )
    line_ahead: Byte = field(high=FAR_FROM_THE_LINE, doc="Metres to the line, if it is ahead")
    line_behind: Byte = field(high=FAR_FROM_THE_LINE, doc="Metres to the line, if it is behind")
    room: Array[Byte] = field(
        2, high=SIGHT, doc="Metres to the field's left edge, and to its right edge"
    )
    aim: Byte = field(
        high=PERCENT, doc="The chance that a shot kills, in percent of the chance at point blank"
    )
    enemies_in_range: Byte = field(high=MOST, doc="The number of enemies within firing range")
    friends: Byte = field(high=MOST, doc="The number of teammates within earshot")
    fear: Byte = field(high=MOST, doc="The mean fear that teammates within earshot show")
    anger: Byte = field(high=MOST, doc="The mean anger that teammates within earshot show")
    fallen: Byte = field(
        high=MOST, doc="Dead teammates within earshot that the observer has just seen"
    )
    enemies: Array[Neighbour] = field(NEIGHBOURS)
    comrades: Array[Comrade] = field(NEIGHBOURS)


@compiled
def observe(game: Skirmish, seat: int, memory: Bytes) -> None:
    """Write a soldier's observation."""
    seen, head, soldier = view(Observation, memory), game.head, game.soldiers[seat]
    clear(seen)
    seen.fate[soldier.fate] = 1
    seen.time_left = _percent(max(0, head.ticks - head.turn), head.ticks)
    for side in range(len(seen.fighting)):
        seen.fighting[side] = _percent(head.fighting[team_of(game, seat) ^ side], head.team_size)
        seen.holding[side] = _percent(head.holding[team_of(game, seat) ^ side], head.team_size)
    if soldier.fate == Fate.FIGHTING:
        beyond = facing(game, seat) * soldier.y
        seen.line_ahead, seen.line_behind = max(0, -beyond), max(0, beyond)
        seen.room[team_of(game, seat)] = min(SIGHT, soldier.x)
        seen.room[1 - team_of(game, seat)] = min(SIGHT, head.width - soldier.x)
        seen.aim = int(PERCENT / POINT_BLANK * hit_chance(game, soldier))
        _see_enemies(game, seat, seen)
        _see_comrades(game, seat, seen)


@compiled
def _percent(part: int, whole: int) -> int:
    return (PERCENT * part + whole - 1) // whole


@compiled
def _see_enemies(game: Skirmish, seat: int, seen: Observation) -> None:
    enemies = game.soldiers[seat].enemies
    seen.enemies_in_range = min(MOST, enemies.close)
    for place, other in enumerate(enemies.nearest):
        if other != NOBODY:
            _place(game, seat, other, seen.enemies[place])


@compiled
def _see_comrades(game: Skirmish, seat: int, seen: Observation) -> None:
    soldier, friends = game.soldiers[seat], game.soldiers[seat].comrades.close
    seen.friends, seen.fallen = min(MOST, friends), min(MOST, soldier.fallen)
    fear = anger = 0
    for place, other in enumerate(soldier.comrades.nearest):
        if other != NOBODY:
            comrade = seen.comrades[place]
            shown = (place < friends) * shown_by(game.soldiers[other])
            comrade.fear, comrade.anger = _clipped(-shown, MOST), _clipped(shown, MOST)
            _place(game, seat, other, comrade)
            fear, anger = fear + max(0, -shown), anger + max(0, shown)
    if friends > NEIGHBOURS:
        fear, anger = _all_that_is_shown(game, seat)
    seen.fear, seen.anger = min(MOST, fear // max(1, friends)), min(MOST, anger // max(1, friends))


@compiled
def _all_that_is_shown(game: Skirmish, seat: int) -> tuple[int, int]:
    fear = anger = 0
    for other in comrades_of(game, seat):
        shown = hears(game, seat, other) * shown_by(game.soldiers[other])
        fear, anger = fear + max(0, -shown), anger + max(0, shown)
    return fear, anger


@compiled
def _place(game: Skirmish, seat: int, other: int, seen: Neighbour) -> None:
    soldier, neighbour, way = game.soldiers[seat], game.soldiers[other], facing(game, seat)
    right, ahead = way * (neighbour.x - soldier.x), way * (neighbour.y - soldier.y)
    seen.present = 1
    seen.ahead, seen.behind = _clipped(ahead, SIGHT), _clipped(-ahead, SIGHT)
    seen.left, seen.right = _clipped(-right, SIGHT), _clipped(right, SIGHT)


@compiled
def _clipped(number: int, most: int) -> int:
    return max(0, min(most, number))
