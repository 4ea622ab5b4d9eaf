"""The suites of strength. Any change here, or to how an opponent plays, needs a new version.

They set every option of the game, so that no default and no agent can change one.
"""

from typing import Any

from catan_diplo_baselines.suite.scenarios import Scenario, Suite


class StrengthScenario(Scenario):
    """One agent against a table of one published opponent.

    Attributes:
        kind: The opponent's family, such as "reciprocal".
    """

    kind: str

    @property
    def opponent(self) -> str:
        """The spec of the agent in all other seats."""
        return self.opponents[0]

    def as_dict(self) -> dict[str, Any]:
        """Return it as JSON data."""
        keys = ("name", "kind", "opponent", "held_out", "options")
        return {key: getattr(self, key) for key in keys}


def _against(
    name: str, kind: str, opponent: str, held_out: bool = True, **options: int
) -> StrengthScenario:
    return StrengthScenario(
        name=name,
        skill=f"beat {kind} bots",
        kind=kind,
        opponents=(opponent,),
        held_out=held_out,
        options=options,
    )


CATAN = Suite(
    name="catan-suite-1",
    game="catan",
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
        _against("greedy", "plain", "greedy", held_out=False),
        _against("planner", "plain", "planner", held_out=False),
        _against("embargo", "persuading", "planner+embargo", embargoes=4),
        _against("block", "persuading", "planner+block", blocks=8),
        _against("force", "persuading", "planner+force_accept", force_accepts=8),
        _against("tft", "reciprocal", "planner+tft"),
        _against("friedman", "reciprocal", "planner+friedman"),
        _against("emotions", "emotional", "planner+emotions"),
        _against("dett", "emotional", "planner+dett"),
        _against("stance", "stance", "planner+stance"),
    ),
)
DIPLOMACY = Suite(
    name="diplomacy-suite-1",
    game="diplomacy",
    games=700,
    options={
        **{"press": True, "press_rounds": 2, "last_year": 1910, "turn_limit": None},
        **{"scoring": "sum_of_squares", "dilemmas": "borders", "earliest_last_year": None},
        "variant": "standard",
    },
    scenarios=(
        _against("greedy", "plain", "greedy"),
        _against("dumbbot", "plain", "dumbbot", held_out=False),
        _against("caeneus", "persuading", "caeneus", held_out=False),
        _against("tft", "reciprocal", "caeneus+tft"),
        _against("friedman", "reciprocal", "caeneus+friedman"),
        _against("emotions", "emotional", "caeneus+emotions"),
        _against("dett", "emotional", "caeneus+dett"),
        _against("stance", "stance", "caeneus+stance"),
    ),
)
SUITES = {suite.game: suite for suite in (CATAN, DIPLOMACY)}
