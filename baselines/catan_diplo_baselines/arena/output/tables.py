"""Reports as tables for a terminal. Every cell is `Text`, so none is read as markup."""

import math
from collections.abc import Iterator, Mapping, Sequence

from rich.cells import cell_len
from rich.console import RenderResult
from rich.table import Column, Table
from rich.text import Text

from catan_diplo_baselines.arena.statistics.intervals import CONFIDENCE
from catan_diplo_baselines.arena.summaries import (
    AgentResult,
    ComparisonSummary,
    CrossPlaySummary,
    LadderSummary,
    Pair,
    RoleResult,
)
from catan_diplo_baselines.arena.targets import ON, in_words

Row = Sequence[str]

INTERVAL = f"{CONFIDENCE:.0%} interval"
MAX_LABEL = 18  # longer specs are listed once, and numbered in the tables
GAP = 2
LEAST_P_VALUE = 0.001
OF_EACH = "{:,} of the first's games, {:,} of the second's"


def of_match(heading: str, agents: Sequence[AgentResult], width: int) -> RenderResult:
    """Yield the agents' results, then the game's statistics."""
    labels = _labels([agent.spec for agent in agents])
    yield Text(heading)
    yield from _key(labels, [agent.spec for agent in agents])
    yield from _outcomes(agents, labels, width)
    shown = [name for name in _not_all_zero(agents) if ON not in name]
    rows = [[name, *(f"{agent.stats[name]:.2f}" for agent in agents)] for name in shown]
    yield from _grid(["mean per seat", *labels], rows, width)
    yield from _zeros(agents)
    yield from _targets(agents, labels, width)
    yield from _roles(agents, labels, width)


def _targets(agents: Sequence[AgentResult], labels: Row, width: int) -> RenderResult:
    rows = [
        [
            f"{label}: {in_words(name, labels)}",
            f"{mean:.2f}",
            _interval(agent.stats_ci[name], ".2f"),
        ]
        for agent, label in zip(agents, labels, strict=True)
        for name, mean in agent.stats.items()
        if ON in name and mean
    ]
    return _grid(["from one seat to another", "mean", INTERVAL], rows, width)


def _roles(agents: Sequence[AgentResult], labels: Row, width: int) -> RenderResult:
    def cell(result: RoleResult | None) -> str:
        return f"{result.win_rate:.1%}, {result.mean_score:.2f}" if result else "-"

    roles = dict.fromkeys(role for agent in reversed(agents) for role in agent.roles)
    rows = [[role, *(cell(agent.roles.get(role)) for agent in agents)] for role in roles]
    return _grid(["win rate, score", *labels], rows, width)


def of_comparison(comparison: ComparisonSummary, width: int) -> RenderResult:
    """Yield the two agents' results, then their differences."""
    agents, specs = comparison.agents, [agent.spec for agent in comparison.agents]
    labels = _labels(specs)
    yield Text(comparison.heading)
    yield Text(against(comparison))
    if any(comparison.truncated):
        yield Text(f"Cut off: {OF_EACH.format(*comparison.truncated)}")
    if min(comparison.distinct_games) < comparison.games:
        yield Text(f"Distinct: {OF_EACH.format(*comparison.distinct_games)}")
    yield from _key(labels, specs)
    yield from _outcomes(agents, labels, width)
    rows = [_difference(comparison, name) for name in ("win", "score", *_not_all_zero(agents))]
    yield from _grid(["", "first", "second", "difference", INTERVAL, "p"], rows, width)
    yield from _zeros(agents)


def of_ladder(ladder: LadderSummary, width: int) -> RenderResult:
    """Yield the ratings, then each pair's result, the best agent first."""
    order = ladder.ranking
    agents = [ladder.agents[index] for index in order]
    specs, numbers = [agent.spec for agent in agents], _numbers(len(agents))
    labels = _labels(specs)
    yield Text(ladder.heading)
    yield from _key(labels, specs)
    if labels == specs:
        labels = [f"{number} {spec}" for number, spec in zip(numbers, specs, strict=True)]
    rows = [
        [label, f"{agent.mu:.2f}", f"{agent.sigma:.2f}", f"{agent.win_share:.1%}"]
        for label, agent in zip(labels, agents, strict=True)
    ]
    yield from _grid(["agent", "rating", "sigma", "games won"], rows, width)
    shares = {pair: f"{share.mean:.1%}" for pair, share in ladder.shares.items()}
    yield from _by_pair("won against", labels, order, shares, width)
    if counts := ladder.distinct_games:
        cells = {
            side: f"{count:,}" for pair, count in counts.items() for side in (pair, pair[::-1])
        }
        yield from _by_pair("distinct games", labels, order, cells, width)


def of_cross_play(matrix: CrossPlaySummary, width: int) -> RenderResult:
    """Yield the win rates and then the scores, with a row for each agent."""
    specs = list(dict.fromkeys([*matrix.agents, *matrix.tables]))
    labels = dict(zip(specs, _labels(specs), strict=True))
    yield Text(matrix.heading)
    yield Text(f"Each row has one seat, and its column the others. In brackets, the {INTERVAL}")
    yield from _key(list(labels.values()), specs)
    for title, cell in (("win rate", _win_cell), ("score", _score_cell)):
        named = zip(matrix.agents, matrix.cells, strict=True)
        rows = [[labels[spec], *map(cell, row)] for spec, row in named]
        yield from _grid([title, *map(labels.__getitem__, matrix.tables)], rows, width)


def _win_cell(agent: AgentResult) -> str:
    return f"{agent.win_rate:.1%} ({_interval(agent.win_rate_ci, '.0%')})"


def _score_cell(agent: AgentResult) -> str:
    return f"{agent.mean_score:.2f} ({_interval(agent.mean_score_ci, '.1f')})"


def _by_pair(
    title: str, labels: Row, order: Sequence[int], cells: Mapping[Pair, str], width: int
) -> RenderResult:
    rows = [
        [label, *(cells.get((one, other), "-") for other in order)]
        for label, one in zip(labels, order, strict=True)
    ]
    return _grid([title, *_numbers(len(order))], rows, width)


def against(comparison: ComparisonSummary) -> str:
    """Say what each of two compared agents played."""
    opponents = ", ".join(f"{agent.seats} {agent.spec}" for agent in comparison.opponents)
    return f"Each plays {comparison.games:,} games against {opponents}"


def p_text(p_value: float) -> str:
    """Write a p-value."""
    return f"<{LEAST_P_VALUE}" if p_value < LEAST_P_VALUE else f"{p_value:.3f}"


def _outcomes(agents: Sequence[AgentResult], labels: Row, width: int) -> RenderResult:
    rows = [
        [
            label,
            str(agent.seats),
            f"{agent.win_rate:.1%}",
            _interval(agent.win_rate_ci, ".1%"),
            f"{agent.mean_score:.2f}",
            _interval(agent.mean_score_ci, ".2f"),
        ]
        for label, agent in zip(labels, agents, strict=True)
    ]
    return _grid(["agent", "seats", "win rate", INTERVAL, "score", INTERVAL], rows, width)


def _difference(comparison: ComparisonSummary, column: str) -> Row:
    targets = ["itself", *(agent.spec for agent in comparison.opponents)]
    name, form = ("win rate", ".1%") if column == "win" else (in_words(column, targets), ".2f")
    means = (format(mean, form) for mean in comparison.means[column])
    gap = comparison.differences[column]
    signed = f"+z{form}"
    return [name, *means, format(gap.mean, signed), _interval(gap.ci, signed), p_text(gap.p_value)]


def _interval(bounds: tuple[float, float], form: str) -> str:
    low, high = bounds
    return f"{low:{form}} to {high:{form}}" if math.isfinite(low) else "-"


def _not_all_zero(agents: Sequence[AgentResult]) -> list[str]:
    return [name for name in agents[0].stats if any(agent.stats[name] for agent in agents)]


def _zeros(agents: Sequence[AgentResult]) -> RenderResult:
    shown = _not_all_zero(agents)
    if zeros := [name for name in agents[0].stats if name not in shown and ON not in name]:
        yield Text(f"\nZero for all: {', '.join(zeros)}")


def _labels(specs: Row) -> Row:
    if len(set(specs)) == len(specs) and max(map(cell_len, specs)) <= MAX_LABEL:
        return specs
    return _numbers(len(specs))


def _numbers(count: int) -> Row:
    return [f"#{number}" for number in range(1, count + 1)]


def _key(labels: Row, specs: Row) -> RenderResult:
    if labels != specs:
        key = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, GAP))
        for label, spec in zip(labels, specs, strict=True):
            key.add_row(Text(label), Text(spec))
        yield from (Text(), key)


def _grid(header: Row, rows: Sequence[Row], width: int) -> RenderResult:
    """A table, continued below if it is too wide, with its first column repeated."""
    if not rows:
        return
    widths = [max(map(cell_len, cells)) for cells in zip(header, *rows, strict=True)]
    for block in _blocks(widths, width):
        columns = (Column(Text(header[index]), justify="right") for index in block)
        table = Table(Column(Text(header[0]), overflow="fold"), *columns, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(Text(row[index]) for index in (0, *block)))
        yield from (Text(), table)


def _blocks(widths: Sequence[int], width: int) -> Iterator[list[int]]:
    """The columns after the first, in runs that fit beside it."""
    block: list[int] = []
    for index in range(1, len(widths)):
        if block and widths[0] + sum(GAP + widths[each] for each in (*block, index)) > width:
            yield block
            block = []
        block.append(index)
    yield block
