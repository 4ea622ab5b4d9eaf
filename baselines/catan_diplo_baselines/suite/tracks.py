"""The matches of one track of a suite: preparing them, and keeping their results."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field

from catan_diplo_baselines.arena.results import Entrant, count_distinct
from catan_diplo_baselines.arena.running import conduct_only
from catan_diplo_baselines.arena.running.match_runner import Match, MatchRunner
from catan_diplo_baselines.suite.lines import Matches
from catan_diplo_baselines.suite.references import References
from catan_diplo_baselines.suite.scenarios import Suite, Track
from catan_diplo_env.agents import AgentLike
from catan_diplo_env.core.engine.agent import PythonAgent


def runner_for(
    suite: Suite,
    track: Track,
    seed: int,
    threads: int | None,
    executor: Executor | None,
    autopilot: AgentLike | None = None,
) -> MatchRunner:
    """Return a track's runner. An `autopilot` for policies gives way to the track's own."""
    pilots = {conduct_only.OPTION: track.autopilot} if track.autopilot else {"autopilot": autopilot}
    return MatchRunner(suite.game, seed, suite.options | track.options | pilots, threads, executor)


def prepare(
    runner: MatchRunner,
    suite: Suite,
    track: Track,
    agents: Sequence[Entrant],
    games: int,
    large_batches: bool = True,
) -> list[Match]:
    """Return a match for each scenario and agent, in that order."""
    matches = []
    for scenario in suite.scenarios if agents else ():
        here, copies = runner.with_options(suite.options_of(track, scenario)), scenario.copies
        others = here.resolve_agents(scenario.others(here.seats))
        if here.pilot and (policies := [each for each in others if isinstance(each, PythonAgent)]):
            raise ValueError(f"An autopilot would also move for the opponent {policies[0].spec}")
        tables = [[agent] * copies + others for agent in agents]
        mixed = scenario.needs_shuffling(others)
        matches += here.prepare(tables, games, copies, shuffle=mixed, large_batches=large_batches)
    return matches


@dataclass(frozen=True)
class PlayedTrack:
    """The results on one track.

    Attributes:
        games: That each agent played in each scenario.
        autopilot: The spec of one that the user gave to policies.
        matches: By the index of each agent that played it.
    """

    track: Track
    games: int
    autopilot: str | None
    matches: Mapping[int, Matches] = field(repr=False)
    references: References | None = field(repr=False, compare=False)

    def matches_of(self, agents: Sequence[int]) -> list[Matches]:
        """Return the matches of some agents, or none unless they all played."""
        return [self.matches[n] for n in agents] if self.matches.keys() >= set(agents) else []

    @property
    def game(self) -> str:
        """The game's name with its version."""
        return next(match.game for own in self.matches.values() for match in own.values())

    @property
    def distinct_games(self) -> int:
        """How many of the agents' games are no copy of an earlier one."""
        return count_distinct(match for own in self.matches.values() for match in own.values())

    @property
    def truncated(self) -> int:
        """How many of them a limit cut off."""
        return sum(match.truncated for own in self.matches.values() for match in own.values())
