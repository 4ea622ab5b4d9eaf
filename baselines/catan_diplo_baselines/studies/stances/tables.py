"""The source's likings beside what happens in play, and its nine sets of curves."""

from collections.abc import Iterator

from catan_diplo_baselines.arena.output.writeup import Sheet
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.social.temperaments import CURVES, Temperament
from catan_diplo_baselines.studies.conduct import rate
from catan_diplo_baselines.studies.stances import cells as spec
from catan_diplo_baselines.studies.stances.cells import DEEDS, SIDES, cell
from catan_diplo_baselines.studies.study import (
    Cells,
    Finding,
    findings_sheet,
    judged,
    with_interval,
)
from catan_diplo_env.core.outlook import Stance

# By temperament, the side that it likes and the other.
LIKINGS = {"good": SIDES, "neutral": SIDES[::-1], "evil": SIDES[::-1]}
DRAWN = (Stance.WAR, Stance.ALLIANCE, Stance.NEUTRALITY)


def tabulate(cells: Cells) -> list[Sheet]:
    """Return the findings, each game's rates, and the curves."""
    findings = judged(cells, spec.GAMES, findings_sheet(_findings(cells), "Ours, per 100 turns"))
    return [*findings, *(_rates(cells, game) for game in spec.GAME_PLANS), _curves()]


def _findings(cells: Cells) -> Iterator[Finding]:
    """A finding holds if the intervals are apart, in its direction."""
    for temperament, (liked, other) in LIKINGS.items():
        for game in spec.GAME_PLANS:
            match = cells[cell(game, temperament)]
            friends, unlikely_friends = (rate(match, "alliance", side) for side in (liked, other))
            foes, unlikely_foes = (rate(match, "war", side) for side in (other, liked))
            yield Finding(
                f"In {game.title()}, {temperament} befriends the {liked} and fights the {other}",
                friends.ci[0] > unlikely_friends.ci[1] and foes.ci[0] > unlikely_foes.ci[1],
                f"alliance {friends.mean:.1f} against {unlikely_friends.mean:.1f}, "
                f"war {foes.mean:.1f} against {unlikely_foes.mean:.1f}",
            )


def _rates(cells: Cells, game: str) -> Sheet:
    rows = []
    for temperament in spec.TEMPERAMENTS:
        match = cells[cell(game, temperament)]
        for side in SIDES:
            rates = [_text(rate(match, deed, side)) for deed in DEEDS]
            rows.append([temperament, side, *rates, f"{match.agents[0].mean_score:.2f}"])
    header = ("Temperament", "Toward", *map(str.title, DEEDS), "Its score")
    return Sheet(f"{game.title()}: per 100 turns beside such a seat", header, rows, labels=2)


def _text(estimate: Estimate) -> str:
    return with_interval(estimate, ".1f") if estimate.mean else "0"


def _curves() -> Sheet:
    def text(curve: list[float]) -> str:
        return ", ".join(f"{number:g}" for number in curve) if curve[-1] else ""

    rows = [
        (
            temperament.label,
            now.label,
            *(text(CURVES[temperament, now, to].tolist()) for to in DRAWN),
        )
        for temperament in Temperament
        for now in Stance
    ]
    header = ("Temperament", "Relation now", *(to.label.title() for to in DRAWN))
    return Sheet("The curves: middle, root and peak", header, rows, labels=2)
