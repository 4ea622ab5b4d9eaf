"""Skirmish, put together as the contract that the core runs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Array, Bytes, compiled_view
from catan_diplo_env.core.display.presenter import Presenter
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.state import Status
from catan_diplo_env.skirmish import (
    battle,
    describe,
    observation,
    picture,
    position,
    prompts,
    senses,
)
from catan_diplo_env.skirmish.actions import ACTION_NAMES, ORDERS
from catan_diplo_env.skirmish.options import Options
from catan_diplo_env.skirmish.state import (
    HEAD_BYTES,
    Cause,
    Fate,
    Head,
    Skirmish,
    Team,
    opened,
    soldiers_in,
)


@compiled_view
def _events(game: Skirmish) -> Array[Event]:
    return game.log


def _statistics(setup: Setup, memories: Bytes) -> dict[str, NDArray[Any]]:
    heads, soldiers = memories[:, :HEAD_BYTES].view(Head.dtype)[:, 0], soldiers_in(memories)
    won = heads["shares"] * (heads["status"] == Status.TERMINATED)[:, None]
    return {
        "win": won.repeat(setup.team_size, axis=1),
        "score": (soldiers["fate"] != Fate.DEAD).astype(int),
        "disengaged": soldiers["fate"] == Fate.DISENGAGED,
        "kills": soldiers["kills"],
        "ticks": np.broadcast_to(heads["turn"][:, None], soldiers.shape),
    }


RULES = Rules(
    name="skirmish",
    version=0,
    options=Options,
    state=Head,
    observation=observation.Observation,
    actions=ACTION_NAMES,
    action_kinds=tuple(action % ORDERS for action in range(len(ACTION_NAMES))),
    causes=Cause,
    open=opened,
    reset=battle.line_up,
    acting=battle.acting,
    legal=battle.legal,
    apply=battle.apply,
    observe=observation.observe,
    resample_hidden=senses.resample_hidden,
    result=battle.result,
    potential=battle.potential,
    events=_events,
    size_up=senses.size_up,
    express=senses.express,
    setup=position.setup,
    position=position.position_of,
    describe=describe.describe,
    refusal=describe.refusal,
    render=describe.render,
    statistics=_statistics,
    roles=tuple(team.label for team in Team),
    presenter=Presenter(picture.COLOURS, picture.picture, describe.narrate, prompts.prompt),
)
