"""The study's curves, in the order of the paper's figures."""

from collections.abc import Mapping
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from catan_diplo_baselines.studies.persuasion import cells as spec
from catan_diplo_baselines.studies.persuasion.findings import margin
from catan_diplo_baselines.studies.persuasion.published import COMBINED_WINS, FIGURES, TABLE_I
from catan_diplo_baselines.studies.study import Cells, error_bars

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")  # Okabe and Ito's
MARKERS = "os^Dv<"
LEGEND_ROOM = 0.25
THRESHOLD = "the leader's points from which it acts"

Lines = Mapping[str, Mapping[int, str]]  # specs, by a line's name and the place on the x axis


def draw(cells: Cells) -> Figure:
    """Plot win rates and the moves made, with 95% intervals and any published values."""
    lines = spec.by_threshold()

    def named(*starts: str) -> Lines:
        return {name: agents for name, agents in lines.items() if name.startswith(starts)}

    lengths = {
        f"from {at_vp} VP": {n: spec.embargoer(at_vp, "unlimited", n) for n in spec.LENGTHS}
        for at_vp in spec.LENGTH_THRESHOLDS
    }
    heuristics = {
        name: {number: spec.blocker(1, turns=turns, heuristic=number) for number in spec.HEURISTICS}
        for turns, name in spec.BLOCK_READINGS.items()
    }
    panels = [
        ("One permanent embargo", named("permanent"), "win", THRESHOLD),
        ("One-round embargoes", named("embargoes"), "win", THRESHOLD),
        ("One-round embargoes", named("embargoes"), "embargoes", THRESHOLD),
        ("Unlimited embargoes", lengths, "win", "turns that each lasts"),
        ("Unlimited blocks", heuristics, "win", "heuristic"),
        ("Blocks, heuristic 3", named("unlimited", "8 one"), "win", THRESHOLD),
        ("Force-accepts", named("force", "8,"), "win", THRESHOLD),
        ("Force-accepts", named("force"), "force_accepts", THRESHOLD),
        ("An embargo, and force-accepts", named("combined"), "win", THRESHOLD),
    ]
    figure = Figure((13, 11), dpi=100, layout="constrained")
    games = cells[spec.BASELINE].games
    figure.suptitle(
        f"One persuader against three planners, {games:,} games a point. "
        "Grey: no different from an even share, at p < 0.01"
    )
    grid = figure.subplots(3, 3).flatten()
    grid[-1].axhline(COMBINED_WINS, color="black", ls=":", label="published: at least this")
    for axes, (title, shown, column, across) in zip(grid, panels, strict=True):
        _panel(axes, cells, shown, column)
        axes.set(title=title, xlabel=across, ylabel="win rate" if column == "win" else "moves made")
    return figure


def _panel(axes: Axes, cells: Cells, lines: Lines, column: str) -> None:
    known = {agent: figures for _, agent, figures in FIGURES}
    known |= {spec.blocker(1, heuristic=number): figures for number, figures in TABLE_I.items()}
    published = []
    for (name, agents), colour, marker in zip(lines.items(), cycle(COLOURS), cycle(MARKERS)):
        estimates = [cells[agent].mean(column, 0) for agent in agents.values()]
        means = [estimate.mean for estimate in estimates]
        errors = error_bars(means, [estimate.ci for estimate in estimates])
        axes.errorbar(list(agents), means, errors, color=colour, marker=marker, ms=4, label=name)
        published += [
            (place, known[agent][column].persuader)
            for place, agent in agents.items()
            if column in known.get(agent, {})
        ]
    if published:
        axes.plot(*zip(*published, strict=True), "kx", label="published", zorder=3)
    if column == "win":
        reach = margin(cells[spec.BASELINE].games)
        axes.axhspan(spec.EVEN_SHARE - reach, spec.EVEN_SHARE + reach, color="0.9", zorder=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    low, high = axes.get_ylim()
    axes.set_ylim(low, high + LEGEND_ROOM * (high - low))
    axes.legend(loc="upper center", ncols=2, fontsize="small", frameon=False)
