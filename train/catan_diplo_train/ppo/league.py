"""The league of opponents: fixed agents, self-play and fictitious self-play.

`priors` are the fixed agents: bots, policy files and a program's own. `self` is the current policy,
and `past` an earlier snapshot of it. A pool draws each seat from some of these, and `mixed` from
all the league's bots.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.agents import with_adviser, with_autopilot
from catan_diplo_env.agents.pools import choices_of
from catan_diplo_env.core.engine.agent import AnyAgent, CompiledAgent, Lineup, PythonAgent
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.layout import LEARNER, RANDOM_SEAT
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.interfaces.runners.assembly import EVENTS_KEPT
from catan_diplo_env.interfaces.runners.options import configure
from catan_diplo_env.interfaces.step import Step
from catan_diplo_train.devices.device_agent import on_device
from catan_diplo_train.ppo.snapshots import PolicySnapshots
from catan_diplo_train.runs.objects import Cast
from catan_diplo_train.runs.settings import MIXED, PAST, SELF, Settings


@dataclass(frozen=True, eq=False)
class Opponent:
    """A member of the league. It has all the other seats of its games, by these `odds`."""

    name: str
    weight: float
    odds: NDArray[np.float64]


@dataclass(frozen=True)
class League:
    """The members that have a weight, and an engine that can seat them all."""

    engine: Engine
    members: Sequence[Opponent]


def league_of(rules: Rules[Any], settings: Settings, past: PolicySnapshots, agents: Cast) -> League:
    """Return the league, with its networks on the device of the snapshots."""
    setup, common = configure(rules, **settings.environment)
    pools = {
        name: _pool_of(name, settings, agents) for name, own in settings.opponents.items() if own
    }
    comrades = settings.options.get("comrades", SELF)
    # A teacher in Python takes no seat, but is listed so that the games keep its history.
    teacher = (
        SELF if not settings.teacher or _is_bot(settings.teacher, agents) else settings.teacher
    )
    members = (name for pool in pools.values() for name in pool)
    names = [*dict.fromkeys([SELF, *members, comrades, teacher])]
    seated = [_agent_of(name, past, agents) for name in names]
    by_caller = tuple(n for n, agent in enumerate(seated) if isinstance(agent, PythonAgent))
    lineup = Lineup(
        tuple(seated), np.ones((setup.seats, len(seated))), RANDOM_SEAT, by_caller=by_caller
    )
    if settings.autopilot:
        lineup = with_autopilot(lineup, agents[settings.autopilot], setup)
    elif settings.teacher and _is_bot(settings.teacher, agents):
        lineup = with_adviser(lineup, agents[settings.teacher])
    if settings.lookahead and not _is_bot(settings.autopilot or settings.teacher, agents):
        raise ValueError("A lookahead needs a bot as its teacher or autopilot: set lookahead to 0")

    def member(name: str) -> Opponent:
        odds = np.zeros_like(lineup.odds)
        odds[0, LEARNER] = odds[1 : setup.team_size, names.index(comrades)] = 1
        for spec, weight in pools[name].items():
            odds[setup.team_size :, names.index(spec)] = weight
        return Opponent(name, settings.opponents[name], odds)

    kept = EVENTS_KEPT if settings.reward else 0
    return League(Engine(rules, setup, lineup, common, events_kept=kept), [*map(member, pools)])


def _pool_of(name: str, settings: Settings, agents: Cast) -> dict[str, float]:
    if name != MIXED:
        return {spec: weight for spec, weight in choices_of(name) if weight}
    if not (bots := {spec: own for spec, own in settings.priors.items() if _is_bot(spec, agents)}):
        raise ValueError(f"{MIXED} draws each seat from the league's bots, and there are none")
    return bots


def _agent_of(name: str, past: PolicySnapshots, agents: Cast) -> AnyAgent | None:
    if name in (SELF, PAST):
        return None if name == SELF else PythonAgent(PAST, past)
    agent = agents[name]
    return on_device(agent, past.weights.device) if isinstance(agent, PythonAgent) else agent


def interleaved(counts: Mapping[Opponent, int]) -> list[Opponent]:
    """Return each game's opponent, spread evenly, so that each thread's games take as long."""
    places = [
        ((game + 0.5) / count, each) for each, count in counts.items() for game in range(count)
    ]
    return [each for _, each in sorted(places, key=lambda place: place[0])]


def engine_for(engine: Engine, opponents: Sequence[Opponent]) -> Engine:
    """Return the engine of a batch with a game against each of these opponents."""
    odds = np.concatenate([each.odds for each in opponents])
    return engine.changed(dataclasses.replace(engine.lineup, odds=odds))


def _is_bot(spec: str | None, agents: Cast) -> bool:
    return bool(spec and isinstance(agents[spec], CompiledAgent))


def allocate_games(games: int, league: Sequence[Opponent]) -> Mapping[Opponent, int]:
    """Return the games of each opponent: in proportion to its weight, and at least one."""
    if games < len(league):
        raise ValueError(f"A league of {len(league)} needs as many games in each lane")
    weights = np.array([0, *(opponent.weight for opponent in league)])
    shares = np.cumsum(weights / weights.max())
    counts = 1 + np.diff(np.round(shares / shares[-1] * (games - len(league))).astype(int))
    return dict(zip(league, counts.tolist(), strict=True))


class EpisodeStats:
    """Results and statistics of the policy's seats, in the games since the last `drain`."""

    def __init__(self) -> None:
        self._values: defaultdict[str, list[float]] = defaultdict(list)

    def record(self, opponents: NDArray[np.object_], step: Step, own: NDArray[np.bool_]) -> None:
        """Note a step's ended games. `own` says, by ended game and seat, where the policy sat."""
        statistics = {"win": step.ended_result, "result": step.ended_result}
        statistics |= step.ended_statistics
        wins = statistics.pop("win")
        for opponent in dict.fromkeys(opponents):
            seats = own & (opponents == opponent)[:, None]
            self._values[f"win_rate/{opponent}"] += wins[seats].tolist()
            self._values[f"score/{opponent}"] += statistics["score"][seats].tolist()
        for name, values in statistics.items():
            self._values[f"games/{name}"] += values[own].tolist()

    def drain(self) -> dict[str, list[float]]:
        """Return what was noted, by name, and start afresh."""
        values, self._values = self._values, defaultdict(list)
        return dict(values)
