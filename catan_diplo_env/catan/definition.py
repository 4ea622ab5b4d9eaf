"""Catan's parts, put together as the `Rules` that the engine runs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.catan.actions import ACTION_NAMES, KIND
from catan_diplo_env.catan.constants import Card
from catan_diplo_env.catan.display import describe, reasons, text
from catan_diplo_env.catan.display.presenter import PRESENTER
from catan_diplo_env.catan.observe import determinization, graph, observation, outlook, summary
from catan_diplo_env.catan.options import Options
from catan_diplo_env.catan.positions import loading, saving
from catan_diplo_env.catan.rules import opening, turn
from catan_diplo_env.catan.state import Catan, Cause, Move, total_points
from catan_diplo_env.catan.trade import persuasion
from catan_diplo_env.core.compiler import Array, Bytes, compiled, compiled_view, view
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.rules import Rules, Setup


@compiled
def _open(memory: Bytes, shared: Bytes) -> Catan:
    return view(Catan, memory)


@compiled_view
def _events(game: Catan) -> Array[Event]:
    return game.log


@compiled
def _result(game: Catan, seat: int) -> float:
    return 1.0 if seat == game.current else 0.0


@compiled
def _potential(game: Catan, seat: int) -> float:
    return min(1.0, total_points(game.players[seat]) / game.points_to_win)


def _statistics(setup: Setup, memories: Bytes) -> dict[str, NDArray[Any]]:
    games = memories.view(Catan.dtype)
    players = games["players"][:, 0, : setup.seats]
    return {
        "score": players["points"] + players["cards"][..., Card.VICTORY_POINT],
        "offers": players["offers"],
        "trades": players["trades"],
        "received": players["received"],
        "embargoes": players["made"][..., Move.EMBARGO],
        "blocks": players["made"][..., Move.BLOCK],
        "force_accepts": players["made"][..., Move.FORCE_ACCEPT],
        "followed": players["followed"],
        "defections": players["defections"],
        "cooperations": players["cooperations"],
        "dilemma_score": players["dilemma_score"],
        "turns": np.broadcast_to(games["turn"], players.shape),
    }


RULES = Rules(
    name="catan",
    version=0,
    options=Options,
    state=Catan,
    observation=observation.Observation,
    actions=ACTION_NAMES,
    action_kinds=tuple(KIND.tolist()),
    causes=Cause,
    open=_open,
    reset=opening.set_up_board,
    acting=turn.acting,
    legal=turn.legal,
    apply=turn.apply,
    observe=observation.observe,
    resample_hidden=determinization.resample_hidden,
    result=_result,
    potential=_potential,
    events=_events,
    welcome=persuasion.welcome,
    setup=loading.setup,
    position=saving.position_of,
    describe=describe.describe,
    refusal=reasons.refusal,
    render=text.render,
    statistics=_statistics,
    size_up=outlook.size_up,
    graph=graph.graph,
    summary=summary.Summary,
    summarise=summary.summarise,
    presenter=PRESENTER,
)
