"""A match's results, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from catan_diplo_baselines.arena.statistics.intervals import CONFIDENCE, share_of
from lockstep.match import Match
from lockstep.numbering import PLAYERS
from lockstep.rulings import Ruling
from lockstep.table import Outcome


def report(match: Match, outcomes: Sequence[Outcome]) -> Iterator[str]:
    """Yield the lines to print."""
    wins = np.array([outcome.won for outcome in outcomes], float)
    low, high = share_of(wins, np.arange(len(wins)) // PLAYERS).ci
    yield (
        f"{match.agent} against three AlphaBeta of depth {match.depth} (fastcatan): "
        f"{match.games:,} games, seed {match.seed}"
    )
    yield f"Win rate: {wins.mean():.1%} ({CONFIDENCE:.0%} interval {low:.1%} to {high:.1%})"
    yield f"Mean points: {np.mean([outcome.points for outcome in outcomes]):.2f}"
    yield f"Cut off: {sum(outcome.cut_off for outcome in outcomes):,}"
    yield from _drops(outcomes)
    yield from _rulings(outcomes)


def _drops(outcomes: Sequence[Outcome]) -> Iterator[str]:
    faults = {number: outcome.fault for number, outcome in enumerate(outcomes) if outcome.fault}
    yield f"Dropped, and counted as losses: {len(faults):,}"
    for number, fault in faults.items():
        yield f"  game {number} (our seat {number % PLAYERS}), {fault}"


def _rulings(outcomes: Sequence[Outcome]) -> Iterator[str]:
    counts = Counter(ruling for outcome in outcomes for ruling in outcome.rulings)
    yield "Games in which fastcatan's rules overruled ours:"
    for ruling in Ruling:
        yield f"  {counts[ruling]:5,}  {ruling}"
