"""What the matches of one contest share: the game, its options, the seed and the workers."""

import contextlib
import copy
import os
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from catan_diplo_baselines.arena.records import Records
from catan_diplo_baselines.arena.results import Entrant, Report, Results, summarise
from catan_diplo_baselines.arena.running import conduct_only, dispatch, temperature
from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.arena.running.recording import Recording, RecordingError
from catan_diplo_baselines.arena.running.worker import Job, Schedule, Watch, one_torch_thread
from catan_diplo_baselines.arena.targets import Targets
from catan_diplo_env.agents import AgentLike, lineup_of, resolve, with_autopilot, with_conduct_only
from catan_diplo_env.agents.pools import Pool, ResolvedPool, choices_of
from catan_diplo_env.agents.registry import is_object
from catan_diplo_env.core.concurrency.threads import MAX_THREADS, available_cores
from catan_diplo_env.core.engine.agent import (
    AgentWithMemory,
    AnyAgent,
    CompiledAgent,
    Lineup,
    PythonAgent,
)
from catan_diplo_env.core.engine.batch_config import Settings
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.event_counts import read_event_type
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import require_known, seed_or_entropy, validated, whole_number
from catan_diplo_env.games import rules_of
from catan_diplo_env.interfaces.replay import PathLike, ReplayFile
from catan_diplo_env.interfaces.runners.positions import running, setup_from

MAX_GAMES = 100_000_000
STAND_INS = ("autopilot", "comrades")  # the options that name who helps a policy
OWN_OPTIONS = (*STAND_INS, conduct_only.OPTION, temperature.OPTION, "history", "position")

R = TypeVar("R", bound=Report)

Game = str | Rules[Any]
Participant = AgentLike | Pool
Groups = list[tuple[Entrant, list[int]]]


class Match(NamedTuple):
    """A match that is ready to be played, with what its results need."""

    job: Job
    groups: Groups
    options: dict[str, Any]
    has_callables: bool


def game_count(games: int) -> int:
    """Return a number of games, checked."""
    return whole_number(games, "games", 1, MAX_GAMES)


def listed(agents: Participant | Sequence[Participant]) -> list[Any]:
    """Return one agent, or several, as a list."""
    if isinstance(agents, Iterable) and not (
        isinstance(agents, str | Mapping) or is_object(agents)
    ):
        return list(agents)
    return [agents]


class MatchRunner:
    """Checks a contest's arguments, finds its agents and plays its matches."""

    def __init__(
        self,
        game: Game,
        seed: int,
        options: Mapping[str, Any] | None,
        threads: int | None,
        executor: Executor | None,
        record: PathLike | None = None,
        record_games: int | None = None,
        count: str | Sequence[str] = (),
        position: Any = None,
    ) -> None:
        self._rules = game if isinstance(game, Rules) else rules_of(game)
        own = dict(options or {})
        require_known(own, [*self._rules.options.model_fields, *OWN_OPTIONS])
        conduct_pilot = conduct_only.taken_from(own)
        self._temperature = temperature.checked(own.pop(temperature.OPTION, None))
        autopilot, comrades = (own.pop(name, None) for name in STAND_INS)
        self._settings = validated(Settings, {"history": own.pop("history", 0)}, "options")
        if position is not None and own.get("position") is not None:
            raise ValueError("The position is given twice: as a keyword, and among the options")
        among_options = own.pop("position", None)
        position = among_options if position is None else position
        self._setup = running(setup_from(self._rules, own, position))
        self._position = os.fspath(position) if isinstance(position, os.PathLike) else position
        self.pilot = None if autopilot is None else resolve(autopilot, self._rules)
        self.conduct_pilot = None if conduct_pilot is None else resolve(conduct_pilot, self._rules)
        self._comrades = None if comrades is None else resolve(comrades, self._rules)
        if self._comrades and self._setup.team_size == 1:
            raise ValueError("comrades fill a policy's team, and these games have no teams")
        self._seed = seed_or_entropy(seed)
        threads = available_cores() if threads is None else threads
        self.threads = whole_number(threads, "threads", 1, MAX_THREADS)
        if executor is not None and not isinstance(executor, Executor):
            raise TypeError(
                "executor must be a concurrent.futures.Executor, such as a Dask client's "
                f"get_executor(), not {type(executor).__name__}"
            )
        self._executor = executor
        self._has_callables = any(map(_keeps_to_one_thread, (autopilot, comrades, conduct_pilot)))
        if record is None and record_games is not None:
            raise ValueError("record_games needs a file to record them in")
        recorded = MAX_GAMES if record_games is None else record_games
        recorded = whole_number(recorded, "record_games", 0, MAX_GAMES)
        self._recorded = 0 if record is None else recorded
        self._record = record
        self._recording: Recording | None = None
        self._event_types = dict(
            read_event_type(event_type, self._rules) for event_type in listed(count)
        )
        self.seats = self._setup.teams  # an agent takes all of a team's
        self.places = f"{self.seats} {'seats' if self._setup.team_size == 1 else 'teams'}"

    def resolve_agents(self, agents: Sequence[Participant]) -> list[Entrant]:
        """Return each agent ready to be seated. Two spellings of one agent come out equal."""
        if any(agent is None for agent in agents):
            raise TypeError("Each agent of a match is a spec, a path, a Bot, a callable or a pool")
        lineup = lineup_of(agents, self._rules)
        hooks = [each.in_python for each in lineup.agents if isinstance(each, CompiledAgent)]
        given = [agent for each in agents for agent, _ in choices_of(each)]
        self._has_callables |= any(map(_keeps_to_one_thread, given)) or any(hooks)
        return [_entrant(lineup, weights) for weights in lineup.odds.tolist()]

    def resolve_entrants(
        self, agents: Sequence[Participant], opponents: Sequence[str] = ()
    ) -> list[Entrant]:
        """As `resolve_agents`, where an agent that is named twice would count twice.

        None takes the name of one of the `opponents` to come, unless it is that opponent.
        """
        return self.each_once(self.resolve_agents([*opponents, *agents])[len(opponents) :])

    @staticmethod
    def each_once(entrants: list[Entrant]) -> list[Entrant]:
        """Return some entrants, unless one of them is repeated."""
        for entrant in entrants:
            if entrants.count(entrant) > 1:
                raise ValueError(f"Name each agent once: {entrant.spec} is repeated")
        return entrants

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """Return a runner for the same agents, with other options for the same seats."""
        other = copy.copy(self)
        other._setup = self._rules.setup(dict(options), None)
        return other

    def table_of(self, agents: Sequence[Participant]) -> list[Entrant]:
        """Resolve an agent for each seat, or two: the first against a table of the second."""
        if len(agents) not in (2, self.seats):
            raise ValueError(
                f"The game has {self.places}: name an agent for each, or two, the first "
                "against a table of the second"
            )
        return self.resolve_agents([*agents, *[agents[-1]] * (self.seats - len(agents))])

    def play(
        self,
        tables: Sequence[Sequence[Entrant]],
        games: int,
        progress: Progress,
        focal: int = 0,
        rotate: bool = True,
        watch: Watch | None = None,
        shuffle: bool = False,
    ) -> list[Results]:
        """Play the same deals at each table. The arguments are those of `prepare`."""
        return self.run(self.prepare(tables, games, focal, rotate, watch, shuffle), progress)

    def prepare(
        self,
        tables: Sequence[Sequence[Entrant]],
        games: int,
        focal: int = 0,
        rotate: bool = True,
        watch: Watch | None = None,
        shuffle: bool = False,
        large_batches: bool = False,
    ) -> list[Match]:
        """Check a match on the same deals for each table, and return them ready for `run`.

        Args:
            tables: Each has an agent for each place. Copies of an agent are pooled.
            games: For each table.
            focal: So many of the first places are never pooled with the others.
            rotate: Whether each deal is played once for every rotation of the seats.
            watch: Counts more columns as the games are played.
            shuffle: Whether all places but the first are put in a new order for each deal.
            large_batches: Give policies more games at once. It suits a `run` of many matches.
        """
        lineups = [self._lineup(table, focal) for table in tables]
        drawn_at = temperature.chosen(self._temperature, self._rules, lineups)
        engines = [self._engine(temperature.applied(drawn_at, lineup)) for lineup in lineups]
        options, matches = self._options(lineups, drawn_at), []
        for table, engine in zip(tables, engines, strict=True):
            groups = _groups(table, focal)
            recorded = range(self._recorded * _equal_rotations(table))
            schedule = Schedule(self._seed, rotate, watch, recorded, self._targets(groups), shuffle)
            job = Job(engine, schedule, games, large_batches)
            matches.append(Match(job, groups, options, self._has_callables))
        return matches

    def run(
        self, matches: Sequence[Match], progress: Progress, secret_order: bool = False
    ) -> list[Results]:
        """Play matches side by side. Other runners of the same game may have prepared them."""
        jobs, rules = [match.job for match in matches], self._rules
        if self._record is not None:
            self._recording = Recording(ReplayFile(self._record), jobs, self._recorded)
        played = self._run(
            jobs, progress, any(match.has_callables for match in matches), secret_order
        )
        return [
            summarise(rules.title, options, job.schedule.seed, groups, records, roles)
            for (job, groups, options, _), records in zip(matches, played, strict=True)
            for roles in [rules.roles_in(job.engine.setup)]
        ]

    def deliver(self, report: R) -> R:
        """Return the report of what was played, or raise it in an error if its recording failed."""
        if self._recording and (fault := self._recording.fault):
            error = RecordingError(fault.errno, fault.strerror, fault.filename)
            error.report = report
            raise error from fault
        return report

    def _options(self, lineups: Sequence[Lineup], drawn_at: float | None) -> dict[str, Any]:
        """All that it takes to play the same games again."""
        options = self._setup.options.model_dump(mode="json")
        for name, helper in zip(STAND_INS, (self.pilot, self._comrades), strict=True):
            if helper and not any(lineup.learners for lineup in lineups):
                raise ValueError(
                    f"The option {name} serves policies and callables, and there is none"
                )
            options |= {name: helper.spec} if helper else {}
        options |= {conduct_only.OPTION: self.conduct_pilot.spec} if self.conduct_pilot else {}
        options |= {"history": self._settings.history} if self._settings.history else {}
        options |= {} if self._position is None else {"position": self._position}
        return options if drawn_at is None else options | {temperature.OPTION: drawn_at}

    def _targets(self, groups: Groups) -> Targets | None:
        return (
            Targets(list(self._event_types), [places for _, places in groups])
            if self._event_types
            else None
        )

    def _lineup(self, table: Sequence[Entrant], focal: int) -> Lineup:
        """Each group has entries of its own, so that a pool's draws do not depend on the rest."""
        agents: list[AnyAgent | None] = [None]
        chances = np.zeros((len(table), 1))
        for entrant, places in _groups(table, focal):
            for agent, weight in _members(entrant):
                agents.append(agent)
                chances = np.c_[chances, weight * np.isin(range(len(table)), places)]
        learners = [n for n, agent in enumerate(agents) if isinstance(agent, PythonAgent)]
        odds = chances[:, None].repeat(self._setup.team_size, axis=1)
        if self._comrades:
            agents, odds = [*agents, self._comrades], np.pad(odds, ((0, 0), (0, 0), (0, 1)))
            odds[:, 1:, -1], odds[:, 1:, learners] = odds[:, 1:, learners].sum(axis=2), 0
        lineup = Lineup(tuple(agents), odds.reshape(-1, len(agents)), learners=tuple(learners))
        if self.conduct_pilot:
            first = np.flatnonzero(lineup.odds[0]).tolist()
            return with_conduct_only(lineup, self.conduct_pilot, self._setup, first)
        return with_autopilot(lineup, self.pilot, self._setup) if self.pilot else lineup

    def _engine(self, lineup: Lineup) -> Engine:
        return Engine(
            self._rules,
            self._setup,
            lineup,
            self._settings,
            event_types=list(self._event_types.values()),
            starts_in_turn=True,
        )

    def _run(
        self, jobs: Sequence[Job], progress: Progress, has_callables: bool, secret_order: bool
    ) -> list[Records]:
        executor, recording = self._executor, self._recording
        with contextlib.ExitStack() as stack:
            if executor is None and self.threads > 1 and not has_callables:
                executor = stack.enter_context(ThreadPoolExecutor(self.threads))
            if executor is not None and any(job.engine.python_agents for job in jobs):
                stack.enter_context(one_torch_thread())
            record = stack.enter_context(contextlib.closing(recording)).add if recording else None
            played = dispatch.run(jobs, executor, self.threads, progress, record, secret_order)
            if recording:
                recording.finish(executor)
            return played


def _keeps_to_one_thread(agent: object) -> bool:
    """A user's object may keep state, unless the games hold its memory and give it its seeds."""
    contained = isinstance(agent, AgentWithMemory) and getattr(agent, "takes_seeds", False) is True
    return is_object(agent) and not contained


def _entrant(lineup: Lineup, weights: Sequence[float]) -> Entrant:
    """Return whoever takes a place with these weights. A pool's members are sorted by name."""
    chosen = [
        (agent, own) for agent, own in zip(lineup.agents, weights, strict=True) if agent and own
    ]
    chosen.sort(key=lambda choice: choice[0].spec)
    return chosen[0][0] if len(chosen) == 1 else ResolvedPool(*zip(*chosen, strict=True))


def _members(entrant: Entrant) -> list[tuple[AnyAgent, float]]:
    if isinstance(entrant, ResolvedPool):
        return list(zip(entrant.members, entrant.weights, strict=True))
    return [(entrant, 1.0)]


def _equal_rotations(table: Sequence[Entrant]) -> int:
    """How many games of a deal seat the same agents alike, and so may be copies of one."""
    specs = [agent.spec for agent in table]
    return sum(specs[shift:] + specs[:shift] == specs for shift in range(len(specs)))


def _groups(table: Sequence[Entrant], focal: int = 0) -> Groups:
    """Each agent with its places, in the order given."""
    places: dict[int, list[int]] = {}
    for place, agent in enumerate(table):
        first_copy = table.index(agent, 0 if place < focal else focal)
        places.setdefault(first_copy, []).append(place)
    return [(table[first_copy], held) for first_copy, held in places.items()]
