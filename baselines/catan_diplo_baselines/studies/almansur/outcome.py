"""The Almansur study's tables and population maps."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from catan_diplo_baselines.arena.output.writeup import Sheet, Writeup
from catan_diplo_baselines.studies.almansur.scaling import QI, TENFOLD, TIMES, Timing
from catan_diplo_baselines.studies.almansur.taxes import NEIGHBOUR, TYRANT, Census, Course
from catan_diplo_baselines.studies.study import Finding, findings_sheet
from catan_diplo_env.realm.display.scene import Frame

# From the thesis's table 6.19: by territory and turn from 1, its people, loyalty and stability.
PUBLISHED = {
    "F6": ("taxed capital", [(32058, 0.03, 0.59), (33225, 0.02, 0.36), (2152, 0.01, 0.23)]),
    "G5": ("taxed border", [(18487, 0.03, 0.53), (16390, 0.02, 0.30), (131, 0.01, 0.18)]),
    "H6": ("other border", [(21734, 0.95, 1.0), (23391, 0.93, 1.0), (24008, 0.96, 1.0)]),
    "I5": ("other interior", [(20517, 1.0, 1.0), (21047, 1.0, 1.0), (21590, 1.0, 1.0)]),
}
BORDER, INTERIOR, PUBLISHED_GROWTH, GROWTH_TOLERANCE = "H6", "I5", 0.026, 0.002
COLLAPSED, DESERTED = 0.05, 0.1  # a loyalty, and a share of the first people
# By title, the fields of a `Timing` with their headers. One sheet would not fit a terminal.
WORLD_SHEETS = {
    "The worlds, and the behaviours of a turn": {
        "lands": "Lands",
        "territories": "Territories",
        "agents": "Agents",
        "behaviours": "Idle",
        "blocked": "Blocked",
        "ruled_behaviours": "With stewards",
    },
    "Scaling, in milliseconds": {
        "importing": "Import",
        "cloning": "Clone",
        "idle_turn": "Idle turn",
        "ruled_turn": "Stewards' turn",
    },
}


def findings_of(course: Course) -> Iterator[Finding]:
    """Yield each step of the published course, with whether this one takes it."""
    taxed = [name for name, place in course[0].items() if place.land == TYRANT]
    loyalty = max(course[1][name].loyalty for name in taxed)
    yield Finding("Loyalty is under 0.05 after one turn", loyalty < COLLAPSED, f"{loyalty:.3f}")
    migrants = sum(course[1][name].emigrants for name in taxed)
    yield Finding("People migrate in that turn", migrants > 0, f"{migrants:,.0f} people")
    first, second = (sum(course[turn][name].rebels > 0 for name in taxed) for turn in (1, 2))
    evidence = f"in {first} territories, then {second} of {len(taxed)}"
    yield Finding("Revolts begin in the second turn", not first and second > 0, evidence)
    left = max(course[-1][name].people / course[0][name].people for name in taxed)
    claim = "After the third, the taxed territories have under 10% of their people"
    yield Finding(claim, left < DESERTED, f"at most {left:.1%}")
    interior, border = (_growth(course, name) for name in (INTERIOR, BORDER))
    usual = abs(interior - PUBLISHED_GROWTH) < GROWTH_TOLERANCE
    yield Finding("The other land's interior grows about 2.6% a turn", usual, f"{interior:.1%}")
    yield Finding("Its border grows more", border > interior + GROWTH_TOLERANCE, f"{border:.1%}")


def _growth(course: Course, name: str) -> float:
    return float((course[-1][name].people / course[0][name].people) ** (1 / (len(course) - 1)) - 1)


@dataclass(frozen=True)
class Almansur(Writeup):
    """Both parts' results.

    Attributes:
        speedup: Of two games on two cores, if the machine has two.
    """

    seed: int
    games: int
    course: Course
    timings: dict[str, Timing]
    speedup: float | None

    @property
    def title(self) -> str:
        """The study's."""
        return "A crushing tax, and worlds of every size"

    @property
    def heading(self) -> str:
        """One line on what was played."""
        return (
            f"realm_v0, seed {self.seed}: {len(self.timings)} worlds, timed in {self.games} games"
        )

    def as_dict(self) -> dict[str, Any]:
        """Return every census and timing."""
        return {
            "study": self.title,
            "turns": [{name: own._asdict() for name, own in turn.items()} for turn in self.course],
            "worlds": {name: timing._asdict() for name, timing in self.timings.items()},
            "two_cores": self.speedup,
        }

    def sheets(self) -> list[Sheet]:
        """Return the findings, the territories that the thesis follows, and the timings."""
        findings = findings_sheet(findings_of(self.course), "Ours")
        return [findings, self._territories(), *self._worlds(), self._targets()]

    def _territories(self) -> Sheet:
        rows = [
            (f"{name}, {role}", str(turn), *_beside(self.course[turn][name], *figures))
            for name, (role, published) in PUBLISHED.items()
            for turn, figures in enumerate(published, 1)
        ]
        header = ("Territory", "Turn", "People", "Loyalty", "Stability")
        return Sheet("The tax experiment, with the published figures in brackets", header, rows)

    def _worlds(self) -> list[Sheet]:
        return [
            Sheet(
                title,
                ("World", *columns.values()),
                [
                    (name, *(_figure(getattr(timing, key)) for key in columns))
                    for name, timing in self.timings.items()
                ],
            )
            for title, columns in WORLD_SHEETS.items()
        ]

    def _targets(self) -> Sheet:
        qi, tenfold = self.timings[QI], self.timings[TENFOLD]
        rows = [
            (
                what,
                f"{_figure(getattr(qi, key))} ms",
                theirs,
                f"{getattr(tenfold, key) / getattr(qi, key):.1f}",
            )
            for what, key, theirs in [
                ("Import", "importing", "57 s"),
                ("Clone", "cloning", "183 s"),
                ("Idle turn", "idle_turn", "192 s"),
                ("Stewards' turn", "ruled_turn", ""),
            ]
        ]
        rows.append(("Behaviours in an idle turn", f"{qi.behaviours:,}", "29,395", ""))
        speedup = "one core here" if self.speedup is None else f"{self.speedup:.2f}x"
        rows.append(("Two games on two cores", speedup, "1.85x", ""))
        return Sheet("QI", ("", "Ours", "Published", f"Cost of {TIMES} times the world"), rows)

    def figure(self) -> Figure:
        """Draw the people of every territory, turn by turn."""
        figure, frame = Figure((10, 8.6), dpi=100, layout="constrained"), Frame(0, 0, 10)
        panels, most = figure.subplots(2, len(self.course) // 2).ravel(), _most_people(self.course)
        for turn, (axes, census) in enumerate(zip(panels, self.course, strict=True)):
            outlines = [frame.outline(place.x, place.y, 0.96) for place in census.values()]
            people = np.array([place.people for place in census.values()])
            hexes = PolyCollection(outlines, array=people, cmap="cividis", clim=(0, most))
            axes.add_collection(hexes)
            for name, place in census.items():
                tax = {TYRANT: "99%", NEIGHBOUR: "5%"}.get(place.land, "free")
                revolt = "\nrevolt" if place.rebels else ""
                words = f"{name} {tax}\n{place.people / 1000:.1f}k{revolt}"
                ink = "black" if place.people > most / 2 else "white"
                axes.text(
                    *frame.centre(place.x, place.y), words, size=8, c=ink, ha="center", va="center"
                )
            axes.autoscale()
            axes.set(title=f"After turn {turn}" if turn else "At the start", aspect=1)
            axes.invert_yaxis()
            axes.set_axis_off()
        figure.colorbar(hexes, ax=panels, label="people", shrink=0.8)
        return figure


def _most_people(course: Course) -> float:
    return max(place.people for census in course for place in census.values())


def _beside(own: Census, people: int, loyalty: float, stability: float) -> tuple[str, ...]:
    moods = (own.loyalty, loyalty), (own.stability, stability)
    return f"{own.people:,.0f} ({people:,})", *(
        f"{ours:.2f} ({theirs:.2f})" for ours, theirs in moods
    )


def _figure(number: float) -> str:
    return f"{number:,.0f}" if isinstance(number, int) or number >= 100 else f"{number:.3g}"
