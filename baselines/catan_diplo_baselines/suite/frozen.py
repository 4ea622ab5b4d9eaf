"""The file that keeps the results of a suite's reference conducts."""

import hashlib
import json
import os
from pathlib import Path
from typing import Self

from pydantic_core import to_jsonable_python

from catan_diplo_baselines.suite.scenarios import Suite
from catan_diplo_env.agents import resolve
from catan_diplo_env.core.validation import Model, validated
from catan_diplo_env.games import rules_of
from catan_diplo_env.io.json_files import read_json
from catan_diplo_env.io.writing import write_json

DIGEST_BYTES = 8


class FrozenReferences(Model):
    """What `freeze` returns: the mean result of each reference conduct in each scenario.

    Attributes:
        suite: The suite's name when they were measured.
        digest: A hash of all in the suite that they depend on. With another they are refused.
        seed: That of the deals, which are not the suite's own.
        games: By track, the number in each scenario.
        results: In the suite's measure, by track, then by the conduct's spec, then by scenario.
    """

    suite: str
    digest: str
    seed: int
    games: dict[str, int]
    results: dict[str, dict[str, dict[str, float]]]

    @classmethod
    def read(cls, path: Path, suite: Suite) -> Self:
        """Return a file's results, if they were measured for this suite as it is now."""
        frozen = validated(cls, read_json(path), f"frozen references in {path}")
        if frozen.digest != digest_of(suite) or not frozen._covers(suite):
            raise ValueError(
                f"{path} does not fit {suite.name}, whose scenarios, options or agents are not "
                "those that were measured. Freeze its references again, or go without the file"
            )
        return frozen

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write them as JSON.

        Args:
            path: The file, which is replaced. `own.toml` uses an `own.references.json` beside it.

        Raises:
            OSError: If it cannot be written.
        """
        write_json(Path(path).expanduser(), self.model_dump())

    def _covers(self, suite: Suite) -> bool:
        return all(
            track.name in self.games
            and scenario.name in self.results.get(track.name, {}).get(spec, {})
            for track in suite.tracks
            for spec in suite.references
            for scenario in suite.scenarios
        )


def digest_of(suite: Suite) -> str:
    """Return a hash of what the references' results depend on, with every agent's version."""
    rules = rules_of(suite.game)

    def identify(*specs: str | None) -> list[tuple[str, str | None]]:
        agents = [resolve(spec, rules) for spec in specs if spec is not None]
        return [(agent.spec, agent.version) for agent in agents]

    tables = {each.name: (each.copies, identify(*each.opponents)) for each in suite.scenarios}
    tracks = {
        track.name: (
            identify(track.autopilot),
            {each.name: suite.options_of(track, each) for each in suite.scenarios},
        )
        for track in suite.tracks
    }
    conducts = {spec: identify(spec) for spec in suite.references}
    facts = to_jsonable_python([rules.title, suite.measure, tables, tracks, conducts])
    text = json.dumps(facts, sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=DIGEST_BYTES).hexdigest()
