"""Skirmish's state, from its options or a position, and to JSON data."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Final, Literal

import numpy as np
from pydantic import Field

from catan_diplo_env.core.action_set import ActionSet, allows
from catan_diplo_env.core.compiler import Bytes, Kernel, local, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.outlook import PERCENT, STRONGEST
from catan_diplo_env.core.rules import Setup
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import Model, member_of, validated
from catan_diplo_env.skirmish.actions import ACTION_NAMES
from catan_diplo_env.skirmish.battle import SPACING, acting, legal, take_stock
from catan_diplo_env.skirmish.options import MAX_TICKS, Options
from catan_diplo_env.skirmish.state import (
    EVENTS_PER_SEAT,
    FAR_FROM_THE_LINE,
    HEAD_BYTES,
    MAX_TEAM,
    SEAT_BYTES,
    UNDECIDED,
    Fate,
    Head,
    Team,
    in_memory,
    opened,
)

FORMAT: Final = 1
MAX_METRES = 1000
ONE_RANK = 20  # the most soldiers that stand in a single rank
_AS_THEY_ARE = ("x", "y", "just_fell", "kills", "signal")

Metres = Annotated[int, Field(ge=-MAX_METRES, le=MAX_METRES)]
Strength = Annotated[int, Field(ge=-STRONGEST, le=STRONGEST)]


class SoldierData(Model):
    """One soldier of a position. Only its place is needed."""

    x: Metres
    y: Metres
    fate: Annotated[Fate, member_of(Fate)] = Fate.FIGHTING
    came_from: tuple[Metres, Metres] | None = None
    just_fell: bool = False
    shot_at: int | None = Field(None, ge=0)
    kills: int = Field(0, ge=0, le=MAX_TEAM)
    signal: Strength = 0
    anxiety: Strength = 0
    emotion: int = Field(0, ge=-PERCENT, le=PERCENT)
    shown: Strength = 0
    action: int | None = Field(None, ge=0, lt=len(ACTION_NAMES))


class Position(Model):
    """A game under way. The first half of the soldiers is red."""

    format: Literal[1] = FORMAT
    options: dict[str, Any] = Field(default_factory=dict)
    tick: int = Field(0, ge=0, le=MAX_TICKS)
    soldiers: list[SoldierData] = Field(min_length=len(Team), max_length=len(Team) * MAX_TEAM)


def setup(keywords: Mapping[str, Any], data: Any) -> Setup:
    """Return the starting state. Keyword options override those that a position carries."""
    position = None if data is None else validated(Position, data, "position")
    if position:
        keywords = {
            "team_size": len(position.soldiers) // len(Team),
            **position.options,
            **keywords,
        }
    options = validated(Options, keywords, "options")
    size, seats = options.team_size, len(Team) * options.team_size
    memory, log_size = np.zeros(HEAD_BYTES + seats * SEAT_BYTES, np.uint8), EVENTS_PER_SEAT * seats
    head, files = view(Head, memory), min(size, math.ceil(math.sqrt(ONE_RANK * size)))
    head.team_size, head.width, head.ticks = size, SPACING * (files + 1), options.ticks
    head.turn_limit, head.survival_reward = options.turn_limit or 0, options.survival_reward
    if position:
        _load(memory, position)
    return Setup(options, seats, memory, log_size, dealt=bool(position), team_size=size)


def _load(memory: Bytes, position: Position) -> None:
    head, soldiers, _ = in_memory(memory)
    if len(position.soldiers) != len(soldiers):
        raise ValueError(
            f"Bad position: {len(position.soldiers)} soldiers are not two teams of {head.team_size}"
        )
    head.turn = position.tick
    for seat, own in enumerate(position.soldiers):
        if fault := _fault(own, head):
            raise ValueError(f"Bad position: soldier {seat} {fault}")
        soldier = soldiers[seat]
        for name in _AS_THEY_ARE:
            soldier[name] = getattr(own, name)
        soldier.last_x, soldier.last_y = own.came_from or (own.x, own.y)
        soldier.fate, soldier.feeling = own.fate, (own.anxiety, own.emotion, own.shown)
        soldier.shot_at = NOBODY if own.shot_at is None else own.shot_at
        soldier.action = UNDECIDED if own.action is None else own.action
    if (seat := _settle.run(memory)) != NOBODY:
        raise ValueError(f"Bad position: soldier {seat} cannot have that action pending")


def _fault(soldier: SoldierData, head: Head) -> str:
    if not 0 <= soldier.x <= head.width:
        return f"is off the field, whose x runs from 0 to {head.width}"
    if soldier.fate == Fate.FIGHTING and abs(soldier.y) > FAR_FROM_THE_LINE:
        return f"is over {FAR_FROM_THE_LINE} metres from the line, so it cannot be fighting"
    if (soldier.shot_at or 0) >= len(Team) * head.team_size:
        return "has shot at nobody who is there"
    return ""


@Kernel.taking(BYTES)
def _settle(memory: Bytes) -> int:
    """Return a seat whose pending action is illegal, or is the last and would have been played."""
    game = opened(memory, memory)
    take_stock(game)
    for seat, soldier in enumerate(game.soldiers):
        if soldier.action != UNDECIDED:
            actions = local(ActionSet)
            legal(game, seat, actions)
            waiting = soldier.fate == Fate.FIGHTING and acting(game, 0) != NOBODY
            if not (waiting and allows(actions, soldier.action)):
                return seat
    return NOBODY


def position_of(setup: Setup, memory: Bytes) -> dict[str, Any]:
    """Return a game's state as JSON data."""
    head, soldiers, _ = in_memory(memory)
    return {
        "format": FORMAT,
        "options": setup.options.model_dump(),
        "tick": int(head.turn),
        "soldiers": [
            _soldier_data(dict(zip(soldiers.dtype.names, own, strict=True)))
            for own in soldiers.tolist()
        ],
    }


def _soldier_data(own: dict[str, Any]) -> dict[str, Any]:
    return {
        **{name: own[name] for name in _AS_THEY_ARE},
        "kills": min(MAX_TEAM, own["kills"]),  # a position may have begun with that many
        "signal": max(-STRONGEST, min(STRONGEST, own["signal"])),
        **dict(zip(("anxiety", "emotion", "shown"), own["feeling"], strict=True)),
        "fate": Fate(own["fate"]).label,
        "came_from": [own["last_x"], own["last_y"]],
        "shot_at": None if own["shot_at"] == NOBODY else own["shot_at"],
        "action": None if own["action"] == UNDECIDED else own["action"],
    }
