"""The figures that a suite gives, as tables, as a plot and as data."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from catan_diplo_baselines.arena.output.writeup import Sheet, Writeup
from catan_diplo_baselines.arena.results import Results
from catan_diplo_baselines.arena.summaries import AgentResult
from catan_diplo_baselines.suite.catalogue import is_built_in
from catan_diplo_baselines.suite.entries import Entry
from catan_diplo_baselines.suite.lines import AGENT, Line
from catan_diplo_baselines.suite.output import tables, wording
from catan_diplo_baselines.suite.scenarios import Suite, Track, track_called
from catan_diplo_baselines.suite.social_score import SocialScore
from catan_diplo_baselines.suite.tracks import PlayedTrack
from catan_diplo_env.core.validation import whole_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ACROSS = None  # in place of an agent's index: the mean of the training seeds


@dataclass(frozen=True)
class Scorecard(Writeup):
    """What `suite.run` returns: how some agents did in a suite.

    `rich.print` shows it as tables, and `save` writes it to a folder. Unless a method is given
    another track, all figures are those of the first that was played.

    Attributes:
        suite: The suite that was played.
        tracks: The results on each track that was played. Every agent played the first.
        policies: The indexes of the agents that are policy files or callables.
        trained_against: For each agent, the specs that it says that it met in training.
        skipped: The tracks that nobody played, for want of an autopilot.
        informed: The indexes of the agents that were told the others' characters.
    """

    suite: Suite
    tracks: Sequence[PlayedTrack]
    policies: Sequence[int]
    trained_against: Sequence[Sequence[str]]
    skipped: Sequence[Track] = ()
    informed: Sequence[int] = ()

    @property
    def matches(self) -> Sequence[Mapping[str, Results]]:
        """For each agent, in the order given, its match in each scenario."""
        return list(self.tracks[0].matches.values())

    @property
    def specs(self) -> list[str]:
        """The agents' names."""
        return [self._agent(agent).spec for agent in range(len(self.matches))]

    @property
    def games(self) -> int:
        """The games that each agent played in each scenario."""
        return self.tracks[0].games

    @property
    def distinct_games(self) -> int:
        """How many of all the games are no copy of an earlier one. The intervals rest on these."""
        return self.tracks[0].distinct_games

    @property
    def standard(self) -> bool:
        """Whether the headline is that of a built-in suite, played as it stands."""
        return self.tracks[0].track == self.suite.tracks[0] and self._is_standard(self.tracks[0])

    @property
    def title(self) -> str:
        """The suite's name, and any way in which it was not played as it stands."""
        return wording.title(self.suite, self.tracks, is_built_in(self.suite))

    @property
    def heading(self) -> str:
        """What was played, and how to read the tables."""
        told = [f" {self.specs[n]} is told the characters, unlike a player." for n in self.informed]
        return wording.heading(self.suite, self.tracks, self.skipped, self.specs) + "".join(told)

    def lines(self, agent: int, track: str | None = None) -> dict[str, Line]:
        """Return an agent's figures in each scenario, and their means.

        Args:
            agent: Its index, in the order given to `run`.
            track: The name of a track that it played. By default, the first.

        Returns:
            A `Line` for each scenario by name, one called "all" for their mean, and one called
            "held out" for the mean over the opponents that are held out of training, if any are.

        Raises:
            ValueError: If there is no such agent, or it did not play such a track.
        """
        return dict(self._entry(agent, track).lines)

    def social_score(self, agent: int, track: str | None = None) -> SocialScore:
        """Return an agent's social score, and its worst scenario.

        Args:
            agent: Its index, in the order given to `run`.
            track: The name of a track that it played. By default, the first.

        Returns:
            The score over all scenarios and over those held out, each with its 95% interval.

        Raises:
            ValueError: If the suite has no reference conducts, there is no such agent, or it did
                not play such a track.
        """
        if (score := self._entry(agent, track).social_score) is None:
            raise ValueError(f"{self.suite.name} has no reference conducts, so no social score")
        return score

    def across_policies(self, track: str | None = None) -> dict[str, Line] | None:
        """Return the mean of all policy files and callables, as training seeds of one method.

        Args:
            track: The name of a track. By default, the first.

        Returns:
            Lines as from `lines`, whose intervals include the variance between the seeds. None if
            there are fewer than two policies, or one of them did not play the track.

        Raises:
            ValueError: If no such track was played.
        """
        across = self._entries_on(track).get(ACROSS)
        return dict(across.lines) if across else None

    def sheets(self) -> list[Sheet]:
        """Return any social scores, then a table for each agent and one across the policies."""
        if not self.suite.references:
            return [
                tables.sheet(entry.title + self._on(track), entry.suite, entry.lines)
                for track, entries in self._entries.items()
                for entry in entries.values()
            ]
        by_track = [(self._on(track), [*own.values()]) for track, own in self._entries.items()]
        headlines = [tables.headline(where, entries) for where, entries in by_track]
        return headlines + [tables.social(where, each) for where, own in by_track for each in own]

    def figure(self) -> "Figure":
        """Return a plot of each agent's results, beside its opponents' and any references'."""
        from catan_diplo_baselines.suite.output import plots

        entries = {self._on(track): [*own.values()] for track, own in self._entries.items()}
        caption = wording.HELD_OUT_KEY if self.suite.references else self.heading
        return plots.of_suite([self.title, caption], self._suite_for_all(), entries)

    def as_dict(self) -> dict[str, Any]:
        """Return the figures as JSON data, with every match as the arena gives it."""
        first, *others = (self._track_data(played) for played in self.tracks)
        scenarios = [scenario.as_dict() for scenario in self._suite_for_all().scenarios]
        agents = {key: first.pop(key) for key in ("agents", "across_policies")}
        data = {"suite": self.suite.name, **first, "standard": self.standard}
        data |= {"scenarios": scenarios, **agents}
        if len(self.suite.tracks) > 1:
            data["other_tracks"] = {other["track"]: other for other in others}
        return data

    def _track_data(self, played: PlayedTrack) -> dict[str, Any]:
        entries = self._entries[played.track.name]
        data: dict[str, Any] = {"track": played.track.name} if len(self.suite.tracks) > 1 else {}
        data |= {"games": played.games, "distinct_games": played.distinct_games}
        data |= {"standard": self._is_standard(played)}
        if played.references:
            data |= {"measure": self.suite.measure, "references": played.references.as_dict()}
        across = entries.get(ACROSS)
        return data | {
            "agents": [self._agent_data(n, entries.get(n)) for n in range(len(self.matches))],
            "across_policies": across and {"agents": [*self.policies], **across.as_dict()},
        }

    def _agent_data(self, agent: int, entry: Entry | None) -> dict[str, Any] | None:
        if entry is None:
            return None
        return {
            "spec": entry.title,
            "version": self._agent(agent).version,
            "held_out": entry.suite.held_out,
            **entry.as_dict(),
            "matches": {name: match.as_dict() for name, match in entry.seeds[0].items()},
        }

    def _is_standard(self, played: PlayedTrack) -> bool:
        as_given = played.games == self.suite.games_of(played.track) and not played.autopilot
        return as_given and is_built_in(self.suite) and not self.informed

    def _agent(self, agent: int) -> AgentResult:
        return self.matches[agent][self.suite.scenarios[0].name].agents[AGENT]

    def _on(self, track: str) -> str:
        """What follows a table's title."""
        return f", {track} track" if len(self.suite.tracks) > 1 else ""

    def _suite_for(self, agents: Iterable[int]) -> Suite:
        return self.suite.after_training(spec for n in agents for spec in self.trained_against[n])

    def _suite_for_all(self) -> Suite:
        return self._suite_for(range(len(self.matches)))

    @functools.cached_property
    def _entries(self) -> dict[str, dict[int | None, Entry]]:
        """By track, then by the index of each agent that played it, or `ACROSS`."""
        rows: dict[int | None, tuple[str, Sequence[int]]]
        rows = {agent: (spec, [agent]) for agent, spec in enumerate(self.specs)}
        if len(self.policies) > 1:
            rows[ACROSS] = f"Across {len(self.policies)} training seeds", self.policies
        return {
            played.track.name: {
                key: Entry(title, self._suite_for(agents), seeds, played.references)
                for key, (title, agents) in rows.items()
                if (seeds := played.matches_of(agents))
            }
            for played in self.tracks
        }

    def _entries_on(self, track: str | None) -> dict[int | None, Entry]:
        played = [each.track for each in self.tracks]
        return self._entries[(played[0] if track is None else track_called(track, played)).name]

    def _entry(self, agent: int, track: str | None) -> Entry:
        agent = whole_number(agent, "An agent's index", 0, len(self.matches) - 1)
        if (entry := self._entries_on(track).get(agent)) is None:
            raise ValueError(f"{self.specs[agent]} needs an autopilot, and did not play that track")
        return entry
