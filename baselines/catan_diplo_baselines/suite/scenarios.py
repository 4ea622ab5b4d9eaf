"""The suites. Any change here, or to how an opponent plays, needs a new version."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from catan_diplo_env.agents.spec import parse
from catan_diplo_env.games import rules_of

SEED = 2**63 + 2**62  # which neither training nor its closing evaluation is likely to use


@dataclass(frozen=True)
class Scenario:
    """One agent against a table of one opponent.

    Attributes:
        name: Its key in a scorecard.
        kind: The opponent's family, such as "reciprocal".
        opponent: The spec of the agent in all other seats.
        held_out: Whether the trainer's default league lacks the opponent.
        options: Those that differ from the suite's.
    """

    name: str
    kind: str
    opponent: str
    held_out: bool = True
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Suite:
    """A game's scenarios, which are all played on the same deals.

    Attributes:
        game: The game's name.
        version: Raised whenever a scenario or an opponent changes.
        games: The number in each scenario.
        options: Every option of the game, so that no default and no agent can change one.
        scenarios: In the order in which they are played.
    """

    game: str
    version: int
    games: int
    options: Mapping[str, Any]
    scenarios: Sequence[Scenario]

    @property
    def name(self) -> str:
        """What to cite with its figures."""
        return f"{self.game}-suite-{self.version}"

    @property
    def held_out(self) -> list[str]:
        """The names of the scenarios that are held out."""
        return [each.name for each in self.scenarios if each.held_out]

    def after_training(self, specs: Iterable[str]) -> Self:
        """Return it with no opponent held out that was among these in training.

        An opponent was if a spec has its bot and its modifiers, whatever else that spec has.
        """
        met = [_names_in(spec) for spec in specs]
        scenarios = tuple(
            replace(each, held_out=False)
            if any(_names_in(each.opponent) <= names for names in met)
            else each
            for each in self.scenarios
        )
        return replace(self, scenarios=scenarios)


def _names_in(spec: str) -> set[str]:
    try:
        return {term.name for term in parse(spec)}
    except ValueError:  # the path of a policy
        return set()


CATAN = Suite(
    "catan",
    version=1,
    games=1000,
    options={
        **{"players": 4, "points_to_win": 10, "turn_limit": 1000, "board": None},
        **{"trading": True, "offers_per_turn": 3, "pledge_rounds": 3, "compliance": "always"},
        **{"embargoes": 0, "embargo_turns": 4, "embargo_at_vp": 7},
        **{"blocks": 0, "block_turns": 1, "block_at_vp": 1},
        **{"force_accepts": 0, "force_accept_at_vp": 7},
        "keep_robber": False,
    },
    scenarios=(
        Scenario("greedy", "plain", "greedy", held_out=False),
        Scenario("planner", "plain", "planner", held_out=False),
        Scenario("embargo", "persuading", "planner+embargo", options={"embargoes": 4}),
        Scenario("block", "persuading", "planner+block", options={"blocks": 8}),
        Scenario("force", "persuading", "planner+force_accept", options={"force_accepts": 8}),
        Scenario("tft", "reciprocal", "planner+tft"),
        Scenario("friedman", "reciprocal", "planner+friedman"),
        Scenario("emotions", "emotional", "planner+emotions"),
        Scenario("dett", "emotional", "planner+dett"),
        Scenario("stance", "stance", "planner+stance"),
    ),
)
DIPLOMACY = Suite(
    "diplomacy",
    version=1,
    games=700,
    options={
        **{"press": True, "press_rounds": 2, "last_year": 1910, "turn_limit": None},
        **{"scoring": "sum_of_squares", "dilemmas": "borders", "earliest_last_year": None},
    },
    scenarios=(
        Scenario("greedy", "plain", "greedy"),
        Scenario("dumbbot", "plain", "dumbbot", held_out=False),
        Scenario("caeneus", "persuading", "caeneus", held_out=False),
        Scenario("tft", "reciprocal", "caeneus+tft"),
        Scenario("friedman", "reciprocal", "caeneus+friedman"),
        Scenario("emotions", "emotional", "caeneus+emotions"),
        Scenario("dett", "emotional", "caeneus+dett"),
        Scenario("stance", "stance", "caeneus+stance"),
    ),
)
SUITES = {suite.game: suite for suite in (CATAN, DIPLOMACY)}


def suite_of(game: str) -> Suite:
    """Return a game's benchmark suite, without playing it.

    Args:
        game: "catan" or "diplomacy".

    Returns:
        Its name, options and scenarios.

    Raises:
        ValueError: If the game is unknown, or has no suite.

    Example:
        ```python
        from catan_diplo_baselines import suite

        for scenario in suite.suite_of("catan").scenarios:
            print(scenario.name, scenario.opponent, scenario.held_out)
        ```
    """
    name = rules_of(game).name
    if name not in SUITES:
        raise ValueError(f"There is no suite for {name} (choose from: {', '.join(SUITES)})")
    return SUITES[name]
