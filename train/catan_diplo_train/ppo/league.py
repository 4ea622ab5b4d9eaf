"""The league of opponents: fixed agents, self-play and fictitious self-play.

`priors` are the fixed agents: bots, policy files and a program's own. `self` is the current policy,
and `past` an earlier snapshot of it. A pool draws each seat from some of these, and `mixed` from
all the league's bots. `population` has tables that change during the run.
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
from catan_diplo_env.core.engine.label_table import LabelTable
from catan_diplo_env.core.engine.layout import LEARNER, RANDOM_SEAT
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.interfaces.runners.assembly import EVENTS_KEPT
from catan_diplo_env.interfaces.runners.options import configure
from catan_diplo_env.interfaces.step import Step
from catan_diplo_train.devices.device_agent import on_device
from catan_diplo_train.ppo.snapshots import PolicySnapshots
from catan_diplo_train.runs.objects import Cast
from catan_diplo_train.runs.settings import MIXED, PAST, POPULATION, SELF, Settings


@dataclass(frozen=True, eq=False)
class Opponent:
    """A member of the league. It has all the other seats of its games, by these `odds`."""

    name: str
    weight: float
    odds: NDArray[np.float64]


@dataclass(frozen=True)
class League:
    """The opponents in one task, and an engine that can seat them all.

    Attributes:
        members: Those that have a weight. The weights add up to the task's share of the games.
        kinds: Those of the population, if it is a member.
    """

    task: str
    engine: Engine
    members: Sequence[Opponent]
    kinds: Sequence[Opponent]


def leagues_of(
    rules: Rules[Any], settings: Settings, past: PolicySnapshots, agents: Cast
) -> list[League]:
    """Return each task's league, with its networks on the device of the snapshots.

    Every lineup lists the bots of all tasks, so that their labels have the same columns.
    """
    bots = [spec for spec in settings.seated if _is_bot(spec, agents)]
    return [
        _league_of(rules, name, share, own, bots, past, agents)
        for name, (share, own) in settings.by_task.items()
    ]


def _league_of(
    rules: Rules[Any],
    task: str,
    share: float,
    settings: Settings,
    bots: Sequence[str],
    past: PolicySnapshots,
    agents: Cast,
) -> League:
    setup, common = configure(rules, **settings.environment)
    pools = {
        name: _pool_of(name, settings, agents) for name, own in settings.opponents.items() if own
    }
    kinds, comrades = settings.kinds, settings.options.get("comrades", SELF)
    # A teacher in Python takes no seat, but is listed so that the games keep its history.
    teacher = (
        SELF if not settings.teacher or _is_bot(settings.teacher, agents) else settings.teacher
    )
    members = (name for pool in (*pools.values(), *kinds.values()) for name in pool)
    names = [*dict.fromkeys([SELF, *members, comrades, teacher, *bots])]
    lineup = _lineup_of([_agent_of(name, past, agents) for name in names], setup, settings, agents)

    def member(name: str, weight: float, pool: Mapping[str, float]) -> Opponent:
        odds = np.zeros_like(lineup.odds)
        odds[0, LEARNER] = odds[1 : setup.team_size, names.index(comrades)] = 1
        for spec, own in pool.items():
            odds[setup.team_size :, names.index(spec)] = own
        return Opponent(name, weight, odds)

    weights = np.array([settings.opponents[name] for name in pools])
    weights /= weights.max()
    return League(
        task,
        Engine(rules, setup, lineup, common, events_kept=EVENTS_KEPT if settings.reward else 0),
        [*map(member, pools, share * weights / weights.sum(), pools.values())],
        [member(name, settings.population[name], pool) for name, pool in kinds.items()],
    )


def _lineup_of(
    seated: Sequence[AnyAgent | None], setup: Setup, settings: Settings, agents: Cast
) -> Lineup:
    by_caller = tuple(n for n, agent in enumerate(seated) if isinstance(agent, PythonAgent))
    odds = np.ones((setup.seats, len(seated)))
    lineup = Lineup(tuple(seated), odds, RANDOM_SEAT, by_caller=by_caller)
    if settings.autopilot:
        lineup = with_autopilot(lineup, agents[settings.autopilot], setup)
    elif settings.teacher and _is_bot(settings.teacher, agents):
        lineup = with_adviser(lineup, agents[settings.teacher])
    if settings.lookahead and not _is_bot(settings.autopilot or settings.teacher, agents):
        raise ValueError("A lookahead needs a bot as its teacher or autopilot: set lookahead to 0")
    return lineup


def _pool_of(name: str, settings: Settings, agents: Cast) -> dict[str, float]:
    if name == POPULATION:
        return {SELF: 1}  # until its first tables are drawn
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


def widest(leagues: Sequence[League]) -> Engine:
    """Return the engine of a task with the most seats."""
    return max((league.engine for league in leagues), key=lambda engine: engine.seats)


def labels_of(leagues: Sequence[League]) -> LabelTable:
    """Return the labels of the opponents. A task with fewer seats has only the first rows."""
    engine = widest(leagues)
    return LabelTable(engine.lineup, engine.seats)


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

    def record_kinds(self, results: Mapping[str, list[float]]) -> None:
        """Note the policy's results by the kinds of the population that it met."""
        for kind, own in results.items():
            self._values[f"{POPULATION}/{kind}"] += own

    def drain(self) -> dict[str, list[float]]:
        """Return what was noted, by name, and start afresh."""
        values, self._values = self._values, defaultdict(list)
        return dict(values)
