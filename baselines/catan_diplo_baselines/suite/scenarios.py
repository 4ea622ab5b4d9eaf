"""What a suite is made of: scenarios, tracks and reference conducts."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from catan_diplo_baselines.arena.running.match_runner import MAX_GAMES
from catan_diplo_env.agents.spec import parse
from catan_diplo_env.core.validation import TIDIED, Model, brief
from catan_diplo_env.games import rules_of

SEED = 2**63 + 2**62  # which neither training nor its closing evaluation is likely to use
HELD_OUT, ALL = "held out", "all"  # the lines that average over scenarios
DAGGER = "†"  # marks a scenario that is held out
NAME_CHARACTERS, PHRASE_CHARACTERS = 40, 200


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if DAGGER in line or any(unicodedata.category(each) == "Cc" for each in line):
        raise ValueError(f"{brief(text)} has a control character or a {DAGGER}")
    return line


def _filled(text: str) -> str:
    if not text:
        raise ValueError("it is empty")
    return text


def _as_spec(spec: object) -> object:
    return os.fspath(spec) if isinstance(spec, os.PathLike) else spec


def _as_list(specs: object) -> object:
    if isinstance(specs, str | os.PathLike):
        return [specs]
    if not isinstance(specs, Sequence):
        raise ValueError(f"must be a spec or a list of specs, not {brief(specs)}")
    return specs


Phrase = Annotated[str, Field(max_length=PHRASE_CHARACTERS), AfterValidator(_one_line)]
Name = Annotated[
    str, Field(max_length=NAME_CHARACTERS), AfterValidator(_one_line), AfterValidator(_filled)
]
Spec = Annotated[str, BeforeValidator(_as_spec)]
Specs = Annotated[tuple[Spec, ...], BeforeValidator(_as_list)]


class Scenario(Model):
    """A table at which an agent is tested.

    Attributes:
        name: Its key in a scorecard. "all" and "held out" are taken.
        skill: What it tests, in a phrase.
        opponents: One spec for all the other seats, or one for each. The seats rotate, and for
            each deal the opponents and the agent's copies are shuffled anew.
        copies: The number of seats that the agent itself holds. Its figures are per seat.
        held_out: Whether it has an opponent that the usual training lacks.
        options: The game's options, where they differ from the suite's.

    Example:
        ```python
        from catan_diplo_baselines.suite import Scenario

        uniform = Scenario(name="grudges", skill="keep the peace", opponents="planner+friedman")
        mixed = Scenario(name="mixed", opponents=["planner+tft", "planner", "greedy"])
        resident = Scenario(name="one defector", opponents="planner+always_defect", copies=3)
        ```
    """

    name: Name
    skill: Phrase = ""
    opponents: Specs
    copies: int = Field(1, ge=1)
    held_out: bool = True
    options: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _require_free_name(self) -> Self:
        if self.name.casefold() in (ALL, HELD_OUT):
            raise ValueError(f"the name {self.name!r} is reserved for a mean over scenarios")
        return self

    def others(self, seats: int) -> tuple[str, ...]:
        """Return a spec for each seat that the agent does not hold, in a game with so many."""
        free = seats - self.copies
        if free < 1:
            raise ValueError(f"{self.copies} copies leave none of {seats} seats to an opponent")
        if len(self.opponents) not in (1, free):
            raise ValueError(
                f"The agent holds {self.copies} of {seats} seats: name one opponent, or one for "
                f"each of the other {free}, not {len(self.opponents)}"
            )
        return self.opponents * (free // len(self.opponents))

    def needs_shuffling(self, others: Iterable[object]) -> bool:
        """Say whether the order of the seats matters, given the agents in the other seats."""
        return self.copies > 1 or len(set(others)) > 1

    def as_dict(self) -> dict[str, Any]:
        """Return it as JSON data."""
        return self.model_dump(mode="json")


class Track(Model):
    """One way of playing all the scenarios of a suite.

    Attributes:
        name: Its key in a scorecard.
        autopilot: The spec of a bot that makes the board moves of every agent and reference
            conduct, so that only their conduct differs. Without one, they play the whole game.
        games: The number in each scenario, if not the suite's.
        options: The game's options, where they differ from the suite's. A scenario's come last.

    Example:
        ```python
        from catan_diplo_baselines.suite import Track

        conduct = Track(name="conduct", autopilot="planner", options={"keep_robber": True})
        ```
    """

    name: Annotated[Name, TIDIED]
    autopilot: Spec | None = None
    games: int | None = Field(None, ge=1, le=MAX_GAMES)
    options: dict[str, Any] = Field(default_factory=dict)


class Suite(Model):
    """A game's scenarios, which are all played on the same deals.

    A suite with `fixed` and `informed` conducts gives a social score. A TOML file has these keys.

    Attributes:
        name: What to cite with its figures. Those of the built-in suites are reserved.
        game: The game's name.
        scenarios: In the order in which they are reported.
        games: The number in each scenario. Make it a multiple of the number of seats.
        options: The game's options.
        tracks: The first gives the headline. By default there is one, "whole".
        measure: What the social score is taken from: "win_rate" or "score".
        fixed: The specs of conducts that do not adapt. The best of them has a social score of 0.
        informed: The spec of a conduct that knows whom it faces. It has a social score of 1.
        frozen: A file with the results of those conducts, from `freeze`. Without one, they play
            beside the agents in every run.

    Example:
        ```python
        from catan_diplo_baselines import suite

        own = suite.Suite(
            name="grudges-1",
            game="catan",
            games=8,
            scenarios=[suite.Scenario(name="friedman", opponents="planner+friedman")],
        )
        print(suite.run("catan", "greedy", suite=own).lines(0)["all"].win_rate)
        ```
    """

    name: Name
    game: Annotated[str, AfterValidator(lambda game: rules_of(game).name)]
    scenarios: tuple[Scenario, ...]
    games: int = Field(1000, ge=1, le=MAX_GAMES)
    options: dict[str, Any] = Field(default_factory=dict)
    tracks: tuple[Track, ...] = Field(default_factory=lambda: (Track(name="whole"),))
    measure: Annotated[Literal["win_rate", "score"], TIDIED] = "win_rate"
    fixed: Specs = ()
    informed: Spec | None = None
    frozen: Path | None = None

    @model_validator(mode="after")
    def _require_parts(self) -> Self:
        _require_named_once("scenario", [each.name for each in self.scenarios])
        _require_named_once("track", [each.name for each in self.tracks])
        if bool(self.fixed) != (self.informed is not None):
            raise ValueError("name both `fixed` and `informed` for a social score, or neither")
        if self.frozen and not self.fixed:
            raise ValueError("`frozen` holds the results of `fixed` and `informed`: name those")
        return self

    @property
    def version(self) -> int | None:
        """The number that ends its name, if any. Raise it when a scenario or opponent changes."""
        last = self.name.rpartition("-")[2]
        return int(last) if last.isdecimal() else None

    @property
    def held_out(self) -> list[str]:
        """The names of the scenarios that are held out."""
        return [each.name for each in self.scenarios if each.held_out]

    @property
    def references(self) -> tuple[str, ...]:
        """The specs of the fixed conducts, and then that of the informed one."""
        return () if self.informed is None else (*self.fixed, self.informed)

    def games_of(self, track: Track) -> int:
        """Return the number of games in each scenario of a track."""
        return track.games or self.games

    def options_of(self, track: Track, scenario: Scenario) -> dict[str, Any]:
        """Return the game's options in one scenario of a track."""
        return self.options | track.options | scenario.options

    def after_training(self, specs: Iterable[str]) -> Self:
        """Return it with no scenario held out whose opponents were all among these in training.

        An opponent was if a spec has its bot and its modifiers, whatever else that spec has.
        """
        met = [_names_in(spec) for spec in specs]
        scenarios = tuple(
            each.model_copy(update={"held_out": False})
            if all(any(_names_in(spec) <= names for names in met) for spec in each.opponents)
            else each
            for each in self.scenarios
        )
        return self.model_copy(update={"scenarios": scenarios})


def track_called(name: str, tracks: Sequence[Track]) -> Track:
    """Return one of some tracks by its name."""
    by_name = {track.name: track for track in tracks}
    if (key := str(name).strip().lower()) not in by_name:
        raise ValueError(f"There is no track {brief(name)} (choose from: {', '.join(by_name)})")
    return by_name[key]


def _require_named_once(what: str, names: Sequence[str]) -> None:
    if not names:
        raise ValueError(f"a suite needs at least one {what}")
    [(name, count)] = Counter(name.casefold() for name in names).most_common(1)
    if count > 1:
        raise ValueError(f"{count} {what}s are called {name!r}: give each its own name")


def _names_in(spec: str) -> set[str]:
    try:
        return {term.name for term in parse(spec)}
    except ValueError:  # the path of a policy
        return {spec}
