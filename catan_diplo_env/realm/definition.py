"""Realm, put together as the contract that the core runs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.engine.batch_config import slice_of
from catan_diplo_env.core.outlook import CIRCLE
from catan_diplo_env.core.rules import Rules, Setup, Timetable
from catan_diplo_env.realm.catalogue import Cause, Ware
from catan_diplo_env.realm.display import describe
from catan_diplo_env.realm.display.presenter import PRESENTER
from catan_diplo_env.realm.options import Options
from catan_diplo_env.realm.positions import loading
from catan_diplo_env.realm.positions.model import position_of
from catan_diplo_env.realm.rulers import determinization, observation, outlook, permissions, tour
from catan_diplo_env.realm.rulers.actions import ACTION_NAMES, KINDS
from catan_diplo_env.realm.rules import standings, turn
from catan_diplo_env.realm.state.records import Land
from catan_diplo_env.realm.state.world import Block, World, log_of, opened

STEPS_PER_TERRITORY = 3  # for its own decree, and for the armies and rivals that come with it


def _timetable(memory: Bytes) -> Timetable:
    """The length of a ruler's turn would tell of its armies, so the largest land sets it."""
    world = view(World, memory)
    return Timetable(int(world.turn), 0, CIRCLE + STEPS_PER_TERRITORY * int(world.largest))


def _statistics(setup: Setup, memories: Bytes) -> dict[str, NDArray[Any]]:
    worlds = memories[:, : World.dtype.itemsize].view(World.dtype)
    lands = memories[:, slice_of(view(World, setup.start).shelves[Block.LANDS])].view(Land.dtype)
    return {
        "score": lands["extent"],
        "gold": lands["wares"][..., Ware.GOLD],
        **{name: lands[name] for name in ("conquests", "wars_declared", "betrayals")},
        **{
            name: np.broadcast_to(worlds[field], lands.shape)
            for name, field in (("turns", "turn"), ("behaviours", "behaviours_run"))
        },
    }


RULES = Rules(
    name="realm",
    version=0,
    options=Options,
    state=World,
    observation=observation.Observation,
    actions=ACTION_NAMES,
    action_kinds=tuple(KINDS.tolist()),
    causes=Cause,
    open=opened,
    reset=standings.reset,
    acting=tour.acting,
    legal=permissions.legal,
    apply=turn.apply,
    observe=observation.observe,
    resample_hidden=determinization.resample_hidden,
    result=standings.result,
    potential=standings.potential,
    events=log_of,
    size_up=outlook.size_up,
    setup=loading.setup,
    position=position_of,
    describe=describe.describe,
    refusal=describe.refusal,
    render=describe.render,
    statistics=_statistics,
    presenter=PRESENTER,
    local=True,
    timetable=_timetable,
)
