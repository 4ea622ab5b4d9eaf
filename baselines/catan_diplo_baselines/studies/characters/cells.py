"""The social suites' tables, and one of each character that they lack, with every conduct."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from catan_diplo_baselines.arena.statistics.intervals import Values
from catan_diplo_baselines.characters.common import CHARACTERS
from catan_diplo_baselines.studies.study import Cells, Series
from catan_diplo_baselines.suite import Scenario, Suite, suite_of
from catan_diplo_baselines.suite.lines import measured

GAMES = 420  # whole rotations of four seats, and of seven
OWN_MULTIPLE = 4  # of the games, for a character among plain bots


@dataclass(frozen=True)
class Design:
    """The study of one game, with the margins that it has to show, in its `unit`.

    Attributes:
        bot: The plain bot, which the characters and conducts modify.
        multiple: Of the study's games, since a game of Catan is quick and says little.
        scale: From the suite's measure to the unit.
        misfit: How far every fixed conduct has to fall behind at some table.
        lead: How far the informed conduct has to lead the best fixed one.
        sensible: What each character but the pushover has to reach among plain bots.
    """

    game: str
    bot: str
    seats: int
    multiple: int
    unit: str
    scale: float
    misfit: float
    lead: float
    sensible: float

    @functools.cached_property
    def suite(self) -> Suite:
        """The game's social suite."""
        return suite_of(self.game, "social")

    @property
    def prober(self) -> str:
        """The spec of the conduct that finds out whom it faces."""
        return f"{self.bot}+prober"

    @property
    def conducts(self) -> list[str]:
        """The specs of the fixed conducts, the prober and the informed conduct, in that order."""
        *fixed, informed = self.suite.references
        return [*fixed, self.prober, informed]

    @functools.cached_property
    def scenarios(self) -> list[Scenario]:
        """Those of the suite, and then the other uniform tables."""
        known = {each.opponents for each in self.suite.scenarios if each.copies == 1}
        more = [name for name in CHARACTERS if (f"{self.bot}+{name}",) not in known]
        uniform = [Scenario(name=f"{name} only", opponents=f"{self.bot}+{name}") for name in more]
        return [*self.suite.scenarios, *uniform]

    def cell(self, table: str, agent: str) -> str:
        """Return the name of a cell."""
        return f"{self.game}, {table}: {agent}"

    def own_cell(self, character: str) -> str:
        """Return the name of the cell of a character among plain bots."""
        return self.cell("plain", f"{self.bot}+{character}")

    def results(self, cells: Cells, scenarios: Sequence[Scenario]) -> Values:
        """Return the results by scenario, conduct and game."""
        names = [[self.cell(each.name, spec) for spec in self.conducts] for each in scenarios]
        measure = self.suite.measure
        results = [[self.scale * measured(cells[n], measure) for n in row] for row in names]
        return np.array(results)

    def series(self) -> Iterator[Series]:
        """Yield a series for each table, and one of the characters among plain bots."""
        for each in self.scenarios:
            others = list(each.others(self.seats))
            tables = {
                self.cell(each.name, spec): [spec] * each.copies + others for spec in self.conducts
            }
            yield Series(
                self.game,
                tables,
                self.suite.options | each.options,
                copies=each.copies,
                shuffle=each.needs_shuffling(others),
                multiple=self.multiple,
            )
        own = {self.own_cell(name): [f"{self.bot}+{name}", self.bot] for name in CHARACTERS}
        yield Series(self.game, own, self.suite.options, multiple=OWN_MULTIPLE * self.multiple)


DESIGNS = (
    Design("catan", "planner", 4, 4, "wins, %", 100, misfit=15, lead=8, sensible=18),
    Design("diplomacy", "caeneus", 7, 1, "centres", 1, misfit=2, lead=1.2, sensible=3.8),
)
SERIES = tuple(series for design in DESIGNS for series in design.series())
