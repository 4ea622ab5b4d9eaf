"""Whether a suite's options, opponents and references fit its game."""

import contextlib
from collections.abc import Iterator
from typing import Any

from catan_diplo_baselines.suite.scenarios import Scenario, Suite
from catan_diplo_env.agents import resolve
from catan_diplo_env.agents.lineup import require_autopilot
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.games import rules_of


def require_playable(suite: Suite) -> None:
    """Raise an error that names the first part of a suite that cannot be played."""
    rules = rules_of(suite.game)
    with _blaming(f"the options of {suite.name}"):
        rules.setup(suite.options, None)
    for track in suite.tracks:
        with _blaming(f"the track {track.name!r} of {suite.name}"):
            rules.setup(suite.options | track.options, None)
            if track.autopilot is not None:
                resolve(track.autopilot, rules)
    for scenario in suite.scenarios:
        with _blaming(f"the scenario {scenario.name!r} of {suite.name}"):
            _require_table(suite, scenario, rules)
    with _blaming(f"the references of {suite.name}"):
        specs = [resolve(spec, rules).spec for spec in suite.references]
        if repeated := [spec for spec in specs if specs.count(spec) > 1]:
            raise ValueError(f"Name each conduct once: {repeated[0]} is repeated")


def _require_table(suite: Suite, scenario: Scenario, rules: Rules[Any]) -> None:
    seats = rules.setup(suite.options, None).teams
    for track in suite.tracks:
        setup = rules.setup(suite.options_of(track, scenario), None)
        if track.autopilot is not None:
            require_autopilot(resolve(track.autopilot, rules), setup)
        if (own := setup.teams) != seats:
            raise ValueError(
                f"It has {own} seats, and the suite's options give {seats}. All scenarios need "
                "the same number, since they share their deals"
            )
    for spec in dict.fromkeys(scenario.others(seats)):
        resolve(spec, rules)


@contextlib.contextmanager
def _blaming(part: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"In {part}: {error}") from error
    except FileNotFoundError as error:
        raise FileNotFoundError(f"In {part}: {error}") from error
