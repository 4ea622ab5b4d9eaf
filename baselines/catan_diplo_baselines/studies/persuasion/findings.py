"""The paper's findings, each put to a test at its level of significance.

A gain is a win rate above an even share, by the paper's z-test. Cells are compared deal by deal.
"""

import math
from collections.abc import Iterable, Iterator

from scipy.special import ndtri

from catan_diplo_baselines.arena import Comparison
from catan_diplo_baselines.studies.persuasion import cells as spec
from catan_diplo_baselines.studies.persuasion.cells import (
    BUDGETS,
    EVEN_SHARE,
    HEURISTICS,
    LATER_THRESHOLDS,
)
from catan_diplo_baselines.studies.persuasion.published import COMBINED_WINS
from catan_diplo_baselines.studies.study import Cells, Finding

SIGNIFICANCE = 0.01
CRITICAL_Z = float(ndtri(1 - SIGNIFICANCE / 2))
ALIKE = 0.02  # win rates that are closer count as about the same


def margin(games: float) -> float:
    """Return how far a win rate must be from an even share for the z-test to tell."""
    return CRITICAL_Z * math.sqrt(EVEN_SHARE * (1 - EVEN_SHARE) / games)


class Tests:
    """Tests on win rates, by the specs of cells."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells

    def wins(self, agent: str) -> float:
        """Return an agent's win rate."""
        return self._cells[agent].agents[0].win_rate

    def gains(self, agent: str) -> bool:
        """Say whether an agent wins significantly more than an even share."""
        return self.wins(agent) > EVEN_SHARE + self._margin(agent)

    def loses(self, agent: str) -> bool:
        """Say whether an agent wins significantly less than an even share."""
        return self.wins(agent) < EVEN_SHARE - self._margin(agent)

    def beats(self, agent: str, *others: str) -> bool:
        """Say whether an agent wins significantly more than each of the others does."""
        matches = [Comparison(self._cells[agent], self._cells[other]) for other in others]
        leads = [match.difference("win") for match in matches]
        return all(lead.mean > 0 and lead.p_value < SIGNIFICANCE for lead in leads)

    def rates(self, agents: Iterable[str]) -> str:
        """Return win rates as text."""
        return ", ".join(f"{self.wins(agent):.3f}" for agent in agents)

    def _margin(self, agent: str) -> float:
        return margin(self._cells[agent].records.sample.size)


def findings(cells: Cells) -> list[Finding]:
    """Return the findings in the paper's order."""
    tests = Tests(cells)
    parts = (_trade, _permanent_embargoes, _short_embargoes, _blocks, _force_accepts, _combined)
    return [finding for part in parts for finding in part(tests)]


def _trade(tests: Tests) -> Iterator[Finding]:
    hermit, listener = spec.NEVER_TRADES, spec.NEVER_OFFERS
    yield Finding("Never trading hurts", tests.loses(hermit), tests.rates([hermit]))
    yield Finding(
        "Never offering hurts, but less",
        tests.loses(listener) and tests.beats(listener, hermit),
        tests.rates([listener]),
    )


def _permanent_embargoes(tests: Tests) -> Iterator[Finding]:
    first, middle = spec.permanent(1), [spec.permanent(at_vp) for at_vp in range(3, 8)]
    late = [spec.permanent(8), spec.permanent(9)]
    yield Finding(
        "A permanent embargo is best made at once",
        tests.beats(first, *middle, *late),
        f"from 1 VP: {tests.rates([first])}",
    )
    wins = [tests.wins(agent) for agent in middle]
    yield Finding(
        "It does about as well from 3 VP as from 7",
        max(wins) - min(wins) < ALIKE,
        f"from 3 to 7 VP: {tests.rates(middle)}",
    )
    yield Finding(
        "It brings no gain from 8 VP on",
        not any(map(tests.gains, late)),
        f"from 8 and 9 VP: {tests.rates(late)}",
    )


def _short_embargoes(tests: Tests) -> Iterator[Finding]:
    one, two, eight = (
        [spec.embargoer(vp, moves) for vp in LATER_THRESHOLDS] for moves in (1, 2, 8)
    )
    yield Finding(
        "One one-round embargo brings no gain",
        not any(map(tests.gains, one)),
        f"from 4 to 8 VP: {tests.rates(one)}",
    )
    yield Finding(
        "Two bring a gain only from 7 VP",
        list(filter(tests.gains, two)) == [spec.embargoer(7, 2)],
        f"from 4 to 8 VP: {tests.rates(two)}",
    )
    late = [spec.embargoer(8, moves) for moves in BUDGETS]
    yield Finding(
        "No number brings a gain from 8 VP",
        not any(map(tests.gains, late)),
        f"1, 2, 4 and 8 of them: {tests.rates(late)}",
    )
    yield from _tipping_point(tests, "embargoes", eight)
    lasting = {turns: spec.embargoer(4, "unlimited", turns) for turns in spec.LENGTHS}
    yield Finding(
        "Whole rounds work best: 4 turns beat 3 and 5, and 8 beat 7",
        tests.beats(lasting[4], lasting[3], lasting[5]) and tests.beats(lasting[8], lasting[7]),
        f"1 to 8 turns from 4 VP: {tests.rates(lasting.values())}",
    )


def _tipping_point(tests: Tests, moves: str, agents: list[str]) -> Iterator[Finding]:
    start = dict(zip(LATER_THRESHOLDS, agents, strict=True))
    yield Finding(
        f"Tipping point: eight {moves} do better from 7 VP than from 8",
        tests.beats(start[7], start[8]),
        f"from 4 to 8 VP: {tests.rates(agents)}",
    )
    yield Finding("And better from 7 VP than from 4", tests.beats(start[7], start[4]), "as above")


def _blocks(tests: Tests) -> Iterator[Finding]:
    for turns, name in spec.BLOCK_READINGS.items():
        one, two, both = agents = [spec.blocker(1, turns=turns, heuristic=n) for n in HEURISTICS]
        evidence = f"heuristics 1 to 3: {tests.rates(agents)}"
        yield Finding(f"Unlimited blocks help ({name})", all(map(tests.gains, agents)), evidence)
        yield Finding(f"Heuristic 3 helps most ({name})", tests.beats(both, one, two), "as above")
        yield Finding(f"Heuristic 2 beats 1 ({name})", tests.beats(two, one), "as above")


def _force_accepts(tests: Tests) -> Iterator[Finding]:
    by_budget = [spec.forcer(7, moves) for moves in BUDGETS]
    yield Finding(
        "More force-accepts are better",
        all(map(tests.beats, by_budget[1:], by_budget)),
        f"1, 2, 4 and 8 from 7 VP: {tests.rates(by_budget)}",
    )
    eight = [spec.forcer(at_vp, 8) for at_vp in LATER_THRESHOLDS]
    yield from _tipping_point(tests, "force-accepts", eight)
    yield Finding("They still bring a gain from 8 VP", tests.gains(eight[-1]), "as above")
    blind, informed = spec.forcer(7, 8), spec.forcer(7, 8, informed=True)
    yield Finding(
        "Forcing only known holders leaves the win rate as it is",
        not tests.beats(blind, informed) and not tests.beats(informed, blind),
        f"blind and informed, from 7 VP: {tests.rates([blind, informed])}",
    )


def _combined(tests: Tests) -> Iterator[Finding]:
    both = spec.combined(1)
    singles = [agent for agent in spec.AGENTS if agent.count("+") == 1]
    runner_up = max(singles, key=tests.wins)
    yield Finding(
        "The combined persuader is best",
        tests.beats(both, runner_up),
        f"it, and the best with one kind of move: {tests.rates([both, runner_up])}",
    )
    yield Finding(
        f"It wins just over {COMBINED_WINS}, and the others about 60% of the games",
        COMBINED_WINS < tests.wins(both) < COMBINED_WINS + 2 * ALIKE,
        "as above",
    )
