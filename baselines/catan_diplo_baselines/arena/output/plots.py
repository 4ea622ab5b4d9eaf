"""Reports as figures, in colours that colour-blind readers can tell apart."""

import itertools
import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, TwoSlopeNorm
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from catan_diplo_baselines.arena.output.tables import INTERVAL, against, p_text
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.arena.summaries import (
    AgentResult,
    ComparisonSummary,
    CrossPlaySummary,
    LadderSummary,
)

BLUE, VERMILION, GREY = "#0072B2", "#D55E00", "#777777"  # Okabe and Ito's palette
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
PANELS = {"win": "win rate", "score": "score"}
WIDTH, DPI = 9.0, 150
LABEL_CHARACTERS, TITLE_CHARACTERS = 30, 95


def of_match(heading: str, agents: Sequence[AgentResult]) -> Figure:
    """Plot each agent's win rate and score."""
    labels = [
        _wrapped(agent.spec) + (f"\n({agent.seats} seats)" if agent.seats > 1 else "")
        for agent in agents
    ]
    figure = titled([heading], WIDTH, 1.3 + _height(labels))
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (column, name) in zip(panels, PANELS.items(), strict=True):
        dots(axes, _estimates(agents, column), column == "win")
        axes.set_xlabel(f"{name} per seat, with {INTERVAL}")
    _mark(panels[0], 1 / sum(agent.seats for agent in agents), "even share")
    name_rows(panels[0], labels)
    return figure


def of_comparison(comparison: ComparisonSummary) -> Figure:
    """Plot the two agents' win rates and scores, and below them the differences."""
    labels = [_wrapped(agent.spec) for agent in comparison.agents]
    figure = titled([comparison.heading, against(comparison)], WIDTH, 2.7 + _height(labels))
    above, below = figure.subplots(2, 2, sharey="row", height_ratios=[_height(labels), 0.6])
    for top, bottom, (column, name) in zip(above, below, PANELS.items(), strict=True):
        dots(top, _estimates(comparison.agents, column), column == "win")
        top.set_xlabel(f"{name}, with {INTERVAL}")
        difference = comparison.differences[column]
        dots(bottom, [difference], column == "win", VERMILION)
        _mark(bottom, 0, "")
        bottom.set_xlabel(f"paired difference in {name} (p: {p_text(difference.p_value)})")
    name_rows(above[0], labels)
    name_rows(below[0], ["first minus second"])
    return figure


def of_ladder(ladder: LadderSummary) -> Figure:
    """Plot the ratings beside each pair's result, the best agent first."""
    agents = [ladder.agents[index] for index in ladder.ranking]
    labels = [_wrapped(f"{rank}. {agent.spec}") for rank, agent in enumerate(agents, 1)]
    grid_width = max(3.0, 0.55 * len(agents))
    figure = titled([ladder.heading], WIDTH - 3 + grid_width, 1.3 + _height(labels))
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=[3, grid_width])
    _pairs(right, ladder)
    dots(left, [Estimate(a.mu, (a.mu - 2 * a.sigma, a.mu + 2 * a.sigma)) for a in agents], False)
    left.set_xlabel("rating, with 2 sigma each way")
    name_rows(left, labels)
    return figure


def of_cross_play(matrix: CrossPlaySummary) -> Figure:
    """Plot the win rates, around an even share, beside the scores."""
    rows, columns = ([_wrapped(spec) for spec in own] for own in (matrix.agents, matrix.tables))
    width = max(WIDTH, 3 + 1.2 * len(columns))
    figure = titled([matrix.heading], width, 2.4 + _height(rows))
    left, right = figure.subplots(1, 2, sharey=True)
    wins = np.array([[cell.win_rate for cell in row] for row in matrix.cells])
    scores = np.array([[cell.mean_score for cell in row] for row in matrix.cells])
    _heat_map(left, wins, "{:.0%}", "RdBu", TwoSlopeNorm(1 / matrix.seats, 0, 1))
    _heat_map(right, scores, "{:.1f}", "Blues", Normalize(scores.min(), scores.max()))
    for axes, name in zip((left, right), PANELS.values(), strict=True):
        axes.set_xticks(range(len(columns)), columns, rotation=30, ha="right", **LITERAL)
        axes.set_xlabel(f"{name} against a table of this agent")
    name_rows(left, rows)
    return figure


def _heat_map(axes: Axes, values: NDArray[Any], form: str, palette: str, norm: Normalize) -> None:
    image = axes.imshow(values, cmap=palette, norm=norm, aspect="auto")
    dark = image.to_rgba(values)[..., :3].mean(axis=-1) < 0.5
    for (row, column), value in np.ndenumerate(values):
        if not np.isnan(value):
            colour = "white" if dark[row, column] else "black"
            axes.text(column, row, form.format(value), color=colour, ha="center", va="center")
    axes.tick_params(left=False, bottom=False)
    axes.spines[:].set_visible(False)


def titled(title: Sequence[str], width: float, height: float) -> Figure:
    """Return an empty figure with some lines of title."""
    lines = [line for text in title for line in textwrap.wrap(text, TITLE_CHARACTERS)]
    layout = ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.08)
    figure = Figure((width, height + 0.2 * len(lines)), dpi=DPI, layout=layout)
    figure.suptitle("\n".join(lines), fontsize="medium", **LITERAL)
    return figure


def _estimates(agents: Sequence[AgentResult], column: str) -> list[Estimate]:
    if column == "win":
        return [Estimate(agent.win_rate, agent.win_rate_ci) for agent in agents]
    return [Estimate(agent.mean_score, agent.mean_score_ci) for agent in agents]


def _wrapped(spec: str) -> str:
    return textwrap.fill(spec, LABEL_CHARACTERS, max_lines=6, placeholder="...")


def _height(labels: Sequence[str]) -> float:
    """The inches that rows with these labels need."""
    return len(labels) * (0.45 + 0.17 * max(label.count("\n") for label in labels))


def name_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Label the rows, the first on top."""
    axes.set_yticks(range(len(labels)), labels, **LITERAL)
    axes.set_ylim(len(labels) - 0.5, -0.5)


def dots(
    axes: Axes,
    estimates: Sequence[Estimate],
    percent: bool,
    colour: str = BLUE,
    rows: Iterable[float] | None = None,
    marker: str = "o",
) -> None:
    """Draw estimates with their intervals, by default one to a row."""
    for row, estimate in zip(itertools.count() if rows is None else rows, estimates, strict=False):
        if math.isfinite(estimate.ci[1]):
            axes.plot(estimate.ci, [row, row], "|-", color=colour, ms=8, solid_capstyle="butt")
        axes.plot(estimate.mean, row, marker, color=colour, markersize=5)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if percent:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.margins(x=0.1)
    axes.grid(axis="x", color="0.9")
    axes.tick_params(left=False)
    axes.spines[["top", "right", "left"]].set_visible(False)


def _mark(axes: Axes, value: float, meaning: str) -> None:
    axes.plot([value, value], [0, 1], "--", color=GREY, lw=1, transform=axes.get_xaxis_transform())
    axes.text(value, 1.03, meaning, color=GREY, ha="center", transform=axes.get_xaxis_transform())


def _pairs(axes: Axes, ladder: LadderSummary) -> None:
    rank = np.argsort(ladder.ranking)
    grid = np.full((len(rank), len(rank)), np.nan)
    for (one, other), share in ladder.shares.items():
        grid[rank[one], rank[other]] = share.mean
    _heat_map(axes, grid, "{:.0%}", "RdBu", Normalize(-0.1, 1.1))
    axes.set_xticks(range(len(rank)), [str(number + 1) for number in range(len(rank))])
    axes.set_xlabel("games won against this agent")
