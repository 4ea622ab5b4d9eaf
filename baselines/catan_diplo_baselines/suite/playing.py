"""Playing a suite: who plays which track, with every check made before the first game."""

import filecmp
import itertools
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path

from catan_diplo_baselines.arena.results import Results
from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.arena.running.match_runner import Match, MatchRunner, game_count, listed
from catan_diplo_baselines.suite import strength, tracks
from catan_diplo_baselines.suite.catalogue import STRENGTH, SuiteLike, suite_of
from catan_diplo_baselines.suite.frozen import FrozenReferences
from catan_diplo_baselines.suite.lines import by_agent
from catan_diplo_baselines.suite.references import References
from catan_diplo_baselines.suite.scenarios import SEED, Suite, Track, track_called
from catan_diplo_baselines.suite.scorecard import Scorecard
from catan_diplo_baselines.suite.tracks import PlayedTrack
from catan_diplo_env.agents import AgentLike, Modifier
from catan_diplo_env.agents.pools import ResolvedPool
from catan_diplo_env.core.engine.agent import AnyAgent, CompiledAgent, PythonAgent
from catan_diplo_env.games import rules_of


def run(
    game: str,
    agents: AgentLike | Sequence[AgentLike],
    games: int | None = None,
    threads: int | None = None,
    progress: Progress = lambda games: None,
    executor: Executor | None = None,
    autopilot: AgentLike | None = None,
    suite: SuiteLike = STRENGTH,
    track: str | None = None,
) -> Scorecard:
    """Play a benchmark suite with each agent, on fixed deals and with fixed options.

    Args:
        game: "catan" or "diplomacy". Your own suite may be for any game.
        agents: One or several, in any form that `arena.play` takes. Several policy files or
            callables are also averaged, as training seeds of one method.
        games: For each scenario, instead of the suite's own number. Use it for a first look: the
            scorecard then says that it is not standard.
        threads: By default, one for each core. With an executor, the number of its workers.
        progress: Called on this thread with the number of games just finished.
        executor: A `concurrent.futures.Executor` that plays the games instead of threads. It is
            left open.
        autopilot: An agent that makes the board moves of policies that only negotiate, on a track
            that has none of its own. Without it, such a policy file plays only the other tracks.
        suite: "strength", "social", the path of a TOML file, or a `Suite`.
        track: Play only this one, such as "conduct" or "whole" in Catan's social suite.

    Returns:
        Each agent's win rate and score by scenario, with 95% intervals, and any social score.

    Raises:
        ValueError: Before any game, if the suite or the track is unknown or has a fault, or an
            agent is unknown or repeated.

    Example:
        ```python
        from catan_diplo_baselines import suite

        card = suite.run("catan", "greedy", games=4)
        print(card.lines(0)["held out"].win_rate)
        card.save("first-look")

        social = suite.run("catan", "planner", games=4, suite="social", track="conduct")
        print(social.social_score(0))
        ```
    """
    plan = Plan(suite_of(game, suite), agents, games, autopilot, track, threads, executor)
    return plan.play(progress)


class Plan:
    """A run of a checked suite that has yet to be played. The arguments are those of `run`."""

    def __init__(
        self,
        suite: Suite,
        agents: AgentLike | Sequence[AgentLike],
        games: int | None = None,
        autopilot: AgentLike | None = None,
        track: str | None = None,
        threads: int | None = None,
        executor: Executor | None = None,
    ) -> None:
        chosen = suite.tracks if track is None else [track_called(track, suite.tracks)]
        if autopilot is not None and all(each.autopilot for each in chosen):
            raise ValueError(
                f"The {chosen[0].name} track puts every agent on {chosen[0].autopilot}: "
                "an autopilot of your own is for the whole game only"
            )
        frozen = FrozenReferences.read(suite.frozen.expanduser(), suite) if suite.frozen else None
        self._suite, self._parts, given = suite, list[_TrackPlan](), listed(agents)
        for each in chosen:
            part = _TrackPlan(suite, each, games, autopilot, frozen, threads, executor)
            part.enter(given, required=not self._parts)
            self._parts += [part] if part.entrants else []
        self._skipped = [each for each in chosen if all(p.track != each for p in self._parts)]

    @property
    def total_games(self) -> int:
        """The number of all its games."""
        return sum(part.total_games for part in self._parts)

    def play(self, progress: Progress) -> Scorecard:
        """Play all matches of all tracks side by side."""
        first = self._parts[0]
        matches = [match for part in self._parts for match in part.prepare()]
        results = iter(
            first.runner.run(matches, progress, secret_order=bool(self._suite.references))
        )
        played = [part.collect(results) for part in self._parts]
        policies = [n for n, agent in first.entrants.items() if _is_own_policy(agent)]
        pilots = [spec for part in self._parts for spec in _met_by(part.autopilot)]
        met = [_met_by(agent, pilots) for agent in first.entrants.values()]
        informed = [n for n, agent in first.entrants.items() if _is_informed(agent)]
        return Scorecard(self._suite, played, policies, met, self._skipped, informed)


class _TrackPlan:
    """One track's agents, and its reference conducts unless those are frozen."""

    def __init__(
        self,
        suite: Suite,
        track: Track,
        games: int | None,
        autopilot: AgentLike | None,
        frozen: FrozenReferences | None,
        threads: int | None,
        executor: Executor | None,
    ) -> None:
        self._suite, self.track, self._frozen = suite, track, frozen
        self._games = game_count(suite.games_of(track) if games is None else games)
        self.runner = tracks.runner_for(suite, track, SEED, threads, executor, autopilot)
        self.autopilot = None if track.autopilot else self.runner.pilot
        self._conducts = () if frozen else suite.references
        self.entrants: dict[int, AnyAgent] = {}  # by their index among the agents

    @property
    def total_games(self) -> int:
        return (len(self.entrants) + len(self._conducts)) * len(self._suite.scenarios) * self._games

    def enter(self, agents: Sequence[AgentLike], required: bool) -> None:
        """Unless all are `required`, leave out those that need an autopilot and have none."""
        excusable = not (required or self.track.autopilot or self.autopilot)
        self.entrants = {
            number: agent
            for number, agent in enumerate(_entrants(self.runner, self._suite, agents))
            if not (excusable and self._needs_autopilot(agent))
        }

    def prepare(self) -> list[Match]:
        suite, track, games = self._suite, self.track, self._games
        # A network's rounding depends on its batch, and the suites of strength keep their games.
        large = suite not in strength.SUITES.values()
        own = tracks.prepare(self.runner, suite, track, [*self.entrants.values()], games, large)
        runner = tracks.runner_for(suite, track, SEED, None, None)
        conducts = runner.resolve_agents(self._conducts)
        return own + tracks.prepare(runner, suite, track, conducts, games)

    def collect(self, results: Iterator[Results]) -> PlayedTrack:
        own = by_agent(results, self._suite, len(self.entrants))
        matches = dict(zip(self.entrants, own, strict=True))
        pilot = self.autopilot.spec if self.autopilot else None
        return PlayedTrack(self.track, self._games, pilot, matches, self._references(results))

    def _references(self, results: Iterator[Results]) -> References | None:
        if self._frozen:
            return References.stored(self._suite, self.track, self._frozen)
        return References.played(self._suite, results, self._games) if self._conducts else None

    def _needs_autopilot(self, agent: AnyAgent) -> bool:
        if not isinstance(agent, PythonAgent):
            return False
        setup = rules_of(self._suite.game).setup(self._suite.options | self.track.options, None)
        try:
            agent.require_fit(setup, False)
        except ValueError:
            agent.require_fit(setup, True)  # any other misfit is still an error
            return True
        return False


def _met_by(agent: AnyAgent | None, through_pilot: Sequence[str] = ()) -> list[str]:
    """Whom a policy says that it trained against, and whom the policy that is its autopilot."""
    if not isinstance(agent, PythonAgent):
        return []
    return [*listed(getattr(agent.policy, "trained_against", ())), *through_pilot]


def _entrants(runner: MatchRunner, suite: Suite, agents: Sequence[AgentLike]) -> list[AnyAgent]:
    if not agents:
        raise ValueError("Name at least one agent")
    opponents = [spec for each in suite.scenarios for spec in each.opponents]
    named = runner.resolve_entrants(agents, opponents)
    entrants = [each for each in named if not isinstance(each, ResolvedPool)]
    if len(entrants) < len(named):
        raise ValueError("A benchmark measures single agents, and not pools")
    paths = [Path(each.spec).expanduser() for each in entrants if _is_own_policy(each)]
    for one, other in itertools.combinations(filter(os.path.isfile, paths), 2):
        if filecmp.cmp(one, other, shallow=False):
            raise ValueError(
                f"Name each agent once: {one} and {other} are the same file, or copies"
            )
    return entrants


def _is_informed(agent: AnyAgent) -> bool:
    parts = agent.parts if isinstance(agent, CompiledAgent) else ()
    return any(isinstance(part.code, Modifier) and part.code.informed for part in parts)


def _is_own_policy(agent: AnyAgent) -> bool:
    """A policy that a package ships has a version."""
    return isinstance(agent, PythonAgent) and agent.version is None
