"""Diplomacy's `Rules`: the functions and tables through which the engine runs the game."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.compiler import Array, Bytes, compiled, compiled_view, popcount, view
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.rules import Rules, Setup, Timetable
from catan_diplo_env.core.state import Status
from catan_diplo_env.diplomacy.actions import ACTION_NAMES, KIND
from catan_diplo_env.diplomacy.display import describe, refusals, text
from catan_diplo_env.diplomacy.display.presenter import PRESENTER
from catan_diplo_env.diplomacy.map.tables import POWER_NAMES, VICTORY
from catan_diplo_env.diplomacy.observe import determinization, graph, observation, outlook
from catan_diplo_env.diplomacy.options import Options
from catan_diplo_env.diplomacy.positions import loading, saving
from catan_diplo_env.diplomacy.rules import turn
from catan_diplo_env.diplomacy.state import (
    FIRST_YEAR,
    Cause,
    Diplomacy,
    Power,
    Scoring,
    Stage,
    homes_of,
)

SPEAKING_STEPS = 3  # of a request: its unit, its target, and whom to ask


@compiled
def _open(memory: Bytes, shared: Bytes) -> Diplomacy:
    return view(Diplomacy, memory)


@compiled
def _reset(game: Diplomacy) -> None:
    """There is nothing to deal."""


@compiled_view
def _events(game: Diplomacy) -> Array[Event]:
    return game.log


@compiled
def _score_weight(game: Diplomacy, power: Power) -> int:
    centres = popcount(power.centres)
    if game.scoring == Scoring.DRAW_SIZE:
        return min(1, centres)
    return centres * centres if game.scoring == Scoring.SUM_OF_SQUARES else centres


@compiled
def _result(game: Diplomacy, seat: int) -> float:
    """A solo takes all. Otherwise each power has its share by the scoring."""
    if turn.has_solo(game):
        return 1.0 if popcount(game.powers[seat].centres) >= VICTORY else 0.0
    claims = 0
    for power in game.powers:
        claims += _score_weight(game, power)
    return _score_weight(game, game.powers[seat]) / max(1, claims)


@compiled
def _potential(game: Diplomacy, seat: int) -> float:
    return (popcount(game.powers[seat].centres) - popcount(homes_of(game, seat))) / VICTORY


def _timetable(memory: Bytes) -> Timetable:
    """Press is secret. Orders are public before a power that waits for them decides again."""
    game = view(Diplomacy, memory)
    round_steps = SPEAKING_STEPS + int(game.seats) - 1  # since all the others may ask one power
    turn, press = int(game.turn), round_steps * int(game.press_rounds)
    if game.stage == Stage.ORDER:
        return Timetable(turn, press, press)
    opening = round_steps * int(game.press_round)
    return Timetable(turn, opening + SPEAKING_STEPS * int(game.stage == Stage.ANSWER), press)


def _statistics(setup: Setup, memories: Bytes) -> dict[str, NDArray[Any]]:
    games = memories.view(Diplomacy.dtype)
    powers = games["powers"][:, 0, : setup.seats]
    centres = np.bitwise_count(powers["centres"])
    most = (centres == centres.max(axis=1, keepdims=True)) & (games["status"] == Status.TERMINATED)
    return {
        "win": most / np.maximum(1, most.sum(axis=1, keepdims=True)),
        "score": centres,
        "solos": centres >= VICTORY,
        "survivals": centres > 0,
        "kept": powers["dealings"]["kept"].sum(axis=2),
        "broken": powers["dealings"]["broken"].sum(axis=2),
        "defections": powers["defections"],
        "cooperations": powers["cooperations"],
        "dilemmas": powers["dilemmas"],
        "dilemma_score": powers["dilemma_score"],
        "phases": np.broadcast_to(games["phases"], centres.shape),
        "years": np.broadcast_to(games["year"] - FIRST_YEAR + 1, centres.shape),
    }


RULES = Rules(
    name="diplomacy",
    version=0,
    options=Options,
    state=Diplomacy,
    observation=observation.Observation,
    actions=ACTION_NAMES,
    action_kinds=tuple(KIND.tolist()),
    causes=Cause,
    open=_open,
    reset=_reset,
    acting=turn.acting,
    legal=turn.legal,
    apply=turn.apply,
    observe=observation.observe,
    resample_hidden=determinization.resample_hidden,
    result=_result,
    potential=_potential,
    events=_events,
    setup=loading.setup,
    position=saving.position_of,
    describe=describe.describe,
    refusal=refusals.action_refusal,
    render=text.render,
    statistics=_statistics,
    size_up=outlook.size_up,
    graph=graph.graph,
    roles=POWER_NAMES,
    presenter=PRESENTER,
    timetable=_timetable,
    chance=False,
)
