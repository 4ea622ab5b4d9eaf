"""Playing a suite, and the figures that it gives."""

import filecmp
import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from catan_diplo_baselines.arena.output.json_data import plain
from catan_diplo_baselines.arena.output.writeup import Sheet, Writeup
from catan_diplo_baselines.arena.results import Results, count_distinct
from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.arena.running.match_runner import MatchRunner, game_count, listed
from catan_diplo_baselines.suite import tables
from catan_diplo_baselines.suite.lines import AGENT, Line, line_of
from catan_diplo_baselines.suite.scenarios import SEED, Suite, suite_of
from catan_diplo_env.agents import AgentLike
from catan_diplo_env.core.engine.agent import AnyAgent, PythonAgent
from catan_diplo_env.core.validation import whole_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HELD_OUT, ALL = "held out", "all"  # the lines that average over scenarios


@dataclass(frozen=True)
class Scorecard(Writeup):
    """What `suite.run` returns: how some agents did in a suite.

    `rich.print` shows it as tables, and `save` writes it to a folder.

    Attributes:
        suite: The suite that was played.
        matches: For each agent, in the order given, its match in each scenario.
        policies: The indexes of the agents that are policy files or callables.
        trained_against: For each agent, the specs that it says that it met in training.
    """

    suite: Suite
    matches: Sequence[Mapping[str, Results]] = field(repr=False)
    policies: Sequence[int]
    trained_against: Sequence[Sequence[str]]

    @property
    def specs(self) -> list[str]:
        """The agents' names."""
        return [self._first(agent).agents[AGENT].spec for agent in range(len(self.matches))]

    @property
    def games(self) -> int:
        """The games that each agent played in each scenario."""
        return self._first(0).games

    @property
    def distinct_games(self) -> int:
        """How many of all the games are no copy of an earlier one. The intervals rest on these."""
        return count_distinct(match for own in self.matches for match in own.values())

    @property
    def title(self) -> str:
        """The suite's name, and any way in which it was not played as it stands."""
        pilot, own = self._first(0).options.get("autopilot"), self.games == self.suite.games
        title = f"{self.suite.name} with autopilot={pilot}" if pilot else self.suite.name
        return title if own else f"{title}, but not at its {self.suite.games:,} games"

    @property
    def heading(self) -> str:
        """What was played, and how to read the tables."""
        cut_off = sum(match.truncated for own in self.matches for match in own.values())
        return (
            f"{self._first(0).game}: {len(self.suite.scenarios)} scenarios of {self.games:,} games "
            f"for each agent, {cut_off:,} games cut off, {self.distinct_games:,} distinct. "
            "Intervals are 95%, the opponents' figures are per seat, and "
            "† marks those held out of both the default training league and the agent's own."
        )

    def lines(self, agent: int) -> dict[str, Line]:
        """Return an agent's figures in each scenario, and their means.

        Args:
            agent: Its index, in the order given to `run`.

        Returns:
            A `Line` for each scenario by name, one called "all" for their mean, and one called
            "held out" for the mean over the opponents that are held out of training, if any are.

        Raises:
            ValueError: If there is no such agent.
        """
        agent = whole_number(agent, "An agent's index", 0, len(self.matches) - 1)
        return self._lines([agent])

    def across_policies(self) -> dict[str, Line] | None:
        """Return the mean of all policy files and callables, as training seeds of one method.

        Returns:
            Lines as from `lines`, whose intervals include the variance between the seeds. None if
            there are fewer than two policies.
        """
        return self._lines(self.policies) if len(self.policies) > 1 else None

    def sheets(self) -> list[Sheet]:
        """Return a table for each agent, and one across the policies."""
        return [
            tables.sheet(title, self._suite_for(agents), self._lines(agents))
            for title, agents in self._columns()
        ]

    def figure(self) -> "Figure":
        """Return a plot of each agent's win rates and scores, beside its opponents'."""
        from catan_diplo_baselines.suite import plots

        columns = [(title, self._lines(agents)) for title, agents in self._columns()]
        return plots.of_suite([self.title, self.heading], self._suite_for_all(), columns)

    def as_dict(self) -> dict[str, Any]:
        """Return the figures as JSON data, with every match as the arena gives it."""
        agents = [
            {
                "spec": self.specs[agent],
                "version": self._first(agent).agents[AGENT].version,
                "held_out": self._suite_for([agent]).held_out,
                "results": _as_data(self.lines(agent)),
                "matches": {name: match.as_dict() for name, match in own.items()},
            }
            for agent, own in enumerate(self.matches)
        ]
        across = self.across_policies()
        return {
            "suite": self.suite.name,
            "games": self.games,
            "distinct_games": self.distinct_games,
            "standard": self.title == self.suite.name,
            "scenarios": [asdict(scenario) for scenario in self._suite_for_all().scenarios],
            "agents": agents,
            "across_policies": across and {"agents": [*self.policies], "results": _as_data(across)},
        }

    def _first(self, agent: int) -> Results:
        return self.matches[agent][self.suite.scenarios[0].name]

    def _suite_for(self, agents: Iterable[int]) -> Suite:
        return self.suite.after_training(spec for n in agents for spec in self.trained_against[n])

    def _suite_for_all(self) -> Suite:
        return self._suite_for(range(len(self.matches)))

    def _columns(self) -> list[tuple[str, Sequence[int]]]:
        """The title of each table, and the agents whose mean it gives."""
        across = [(f"Across {len(self.policies)} training seeds", self.policies)]
        alone = [(spec, [agent]) for agent, spec in enumerate(self.specs)]
        return [*alone, *(across if len(self.policies) > 1 else [])]

    def _lines(self, agents: Sequence[int]) -> dict[str, Line]:
        names = [each.name for each in self.suite.scenarios]
        means = {HELD_OUT: self._suite_for(agents).held_out, ALL: names}
        groups = {name: [name] for name in names} | means
        return {
            name: line_of([[self.matches[agent][each] for each in group] for agent in agents])
            for name, group in groups.items()
            if group
        }


def _as_data(lines: Mapping[str, Line]) -> Any:
    return plain({name: asdict(line) for name, line in lines.items()})


def run(
    game: str,
    agents: AgentLike | Sequence[AgentLike],
    games: int | None = None,
    threads: int | None = None,
    progress: Progress = lambda games: None,
    executor: Executor | None = None,
    autopilot: AgentLike | None = None,
) -> Scorecard:
    """Play a game's benchmark suite with each agent.

    In each scenario the agent plays a table of one opponent, on fixed deals and with fixed options.

    Args:
        game: "catan" or "diplomacy".
        agents: One or several, in any form that `arena.play` takes. Several policy files or
            callables are also averaged, as training seeds of one method.
        games: For each scenario, instead of the suite's own number. Use it for a first look: the
            scorecard then says that it is not standard.
        threads: By default, one for each core. With an executor, the number of its workers.
        progress: Called on this thread with the number of games just finished.
        executor: A `concurrent.futures.Executor` that plays the games instead of threads. It is
            left open.
        autopilot: An agent that makes the board moves of policies that only negotiate.

    Returns:
        Each agent's win rate and score by scenario, with 95% intervals.

    Raises:
        ValueError: If the game has no suite, or an agent is unknown or repeated.

    Example:
        ```python
        from catan_diplo_baselines import suite

        card = suite.run("catan", "greedy", games=4)
        print(card.lines(0)["held out"].win_rate)
        card.save("first-look")
        ```
    """
    suite = suite_of(game)
    count = game_count(suite.games if games is None else games)
    runner = MatchRunner(game, SEED, {**suite.options, "autopilot": autopilot}, threads, executor)
    entrants = _entrants(runner, suite, listed(agents))
    matches: list[dict[str, Results]] = [{} for _ in entrants]
    for scenario in suite.scenarios:
        here = runner.with_options({**suite.options, **scenario.options})
        others = here.resolve_agents([scenario.opponent] * (here.seats - 1))
        played = here.play([[agent, *others] for agent in entrants], count, progress, True)
        for own, match in zip(matches, played, strict=True):
            own[scenario.name] = match
    policies = [n for n, agent in enumerate(entrants) if _is_own_policy(agent)]
    return Scorecard(suite, matches, policies, [_met_by(agent, runner.pilot) for agent in entrants])


def _met_by(agent: AnyAgent | None, pilot: AnyAgent | None = None) -> list[str]:
    """Whom a policy says that it trained against, and whom the policy that is its autopilot."""
    if not isinstance(agent, PythonAgent):
        return []
    return listed(getattr(agent.policy, "trained_against", ())) + _met_by(pilot)


def _entrants(runner: MatchRunner, suite: Suite, agents: Sequence[AgentLike]) -> list[AnyAgent]:
    if not agents:
        raise ValueError("Name at least one agent")
    entrants = runner.resolve_entrants(agents, [each.opponent for each in suite.scenarios])
    paths = [Path(each.spec).expanduser() for each in entrants if _is_own_policy(each)]
    for one, other in itertools.combinations(filter(os.path.isfile, paths), 2):
        if filecmp.cmp(one, other, shallow=False):
            raise ValueError(
                f"Name each agent once: {one} and {other} are the same file, or copies"
            )
    return entrants


def _is_own_policy(agent: AnyAgent) -> bool:
    """A policy that a package ships has a version."""
    return isinstance(agent, PythonAgent) and agent.version is None
