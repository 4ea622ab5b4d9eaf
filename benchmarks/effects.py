"""Measure whether each social modifier moves the behaviour that it is about.

python benchmarks/effects.py [--game catan] [--scale 0.1] [--only tft]
"""

import functools
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cyclopts
import numpy as np

from catan_diplo_baselines.arena import Results
from catan_diplo_baselines.arena.running.match_runner import MatchRunner
from catan_diplo_baselines.arena.running.worker import Columns, Moment
from catan_diplo_baselines.arena.statistics.intervals import Estimate
from catan_diplo_baselines.studies.conduct import Pairs, count_deeds, rate
from catan_diplo_baselines.studies.stances.cells import GAME_PLANS, by_strength
from catan_diplo_env.diplomacy.state import Result

GAMES = {"catan": 6000, "diplomacy": 700}
SEED = 5
FELT = 15  # the intensity from which an emotion counts as felt, whether or not it may act
EMOTIONS = ("admiration", "anger", "fear", "guilt")
LESS, MORE = -1, 1
NICE, MIXED = ("always_cooperate",), ("always_cooperate", "always_defect")


@dataclass(frozen=True)
class Claim:
    """An agent does more or less of something than a control, among the same others.

    A measure is a column, or a deed and the class of seats to which it is done.
    """

    name: str
    direction: int
    measure: str
    hero: str
    control: str = ""
    others: tuple[str, ...] = ("",)
    times: int = 1  # the usual number of games, for something rare


def only(*emotions: str) -> str:
    """Return the modifier in which only these emotions can act."""
    numb = [each for each in ("joy", *EMOTIONS) if each not in emotions]
    return f"emotions({', '.join(f'{each}_threshold=100' for each in numb)})"


ANGRY, CALM = only("joy", "admiration", "anger"), only("joy", "admiration")
CLAIMS = [
    Claim("always_cooperate", LESS, "defections", "always_cooperate"),
    Claim("always_defect", MORE, "defections", "always_defect"),
    Claim("tft", LESS, "defections", "tft"),
    Claim("tft, provoked", MORE, "defections", "tft", "always_cooperate", MIXED),
    Claim("friedman, beside tft", MORE, "defections", "friedman", "tft", MIXED),
    Claim("strategy_x, provoked", MORE, "defections", "strategy_x", "always_cooperate", MIXED),
    Claim("joss, unprovoked", MORE, "defections", "joss", "tft", NICE),
    Claim("downing, among the meek", MORE, "defections", "downing", "tft", NICE),
    Claim("downing, among tft", LESS, "defections", "downing", "always_defect", ("tft",)),
    Claim("joy", MORE, "risks", only("joy")),
    Claim("admiration", LESS, "attacks admiration", only("admiration"), only()),
    Claim("anger", MORE, "attacks anger", ANGRY, CALM, times=4),
    Claim("anger", LESS, "help anger", ANGRY, CALM, times=4),
    Claim("fear", LESS, "attacks fear", only("fear"), only()),
    Claim("guilt", LESS, "attacks guilt", only("guilt"), only()),
    Claim("dett(cowardly)", LESS, "attacks anyone", "dett(cowardly)"),
    Claim("dett(irritable)", MORE, "attacks anyone", "dett(irritable)"),
    Claim(
        "dett(irritable) among cowards, beside impressionability 0",
        LESS,
        "attacks anyone",
        "dett(irritable)",
        "dett(irritable, 0)",
        ("dett(cowardly)",),
        times=2,
    ),
    Claim("stance(good)", LESS, "attacks weaker", "stance(good)"),
    Claim("stance(neutral)", MORE, "attacks weaker", "stance(neutral)"),
    Claim("stance(evil)", MORE, "attacks weaker", "stance(evil)"),
]


def classify(moment: Moment) -> dict[str, Pairs]:
    """Sort the other seats by strength, and by what is felt toward them."""
    classes, labels = by_strength(moment), moment.labels
    if "emotions.joy" in labels:
        classes |= {each: labels[f"emotions.{each}"] > FELT for each in EMOTIONS}
    others = ~np.eye(classes["weaker"].shape[1], dtype=bool)
    return classes | {"anyone": np.broadcast_to(others, classes["weaker"].shape)}


def watch(game: str, moments: Iterator[Moment]) -> Columns:
    """Count deeds, and risks: offers that come to nothing, or moves that bounce."""
    seen = list(moments)
    last = seen[-1].statistics
    risks = (
        last["offers"] - last["trades"] if game == "catan" else sum(map(_bounces, pairwise(seen)))
    )
    return count_deeds(game, classify, iter(seen)) | {"risks": risks}


def _bounces(turn: tuple[Moment, Moment]) -> np.ndarray:
    before, after = turn
    moves, seats = after.states["last_moves"], np.arange(after.statistics["score"].shape[1])
    bounced = (moves["result"] == Result.BOUNCED) & before.running[:, None]
    return ((moves["unit"]["power"][..., None] == seats) & bounced[..., None]).sum(axis=1)


@functools.cache
def match(game: str, hero: str, others: tuple[str, ...], games: int) -> Results:
    """Play one agent among others, which take their modifiers from `others` in turn."""
    bot, options = GAME_PLANS[game]
    runner = MatchRunner(game, SEED, options, None, None)
    modifiers = [hero, *(others * runner.seats)[: runner.seats - 1]]
    table = runner.resolve_agents([f"{bot}+{each}" if each else bot for each in modifiers])
    watcher = functools.partial(watch, game)
    return runner.play([table], games, lambda _: None, focal=1, watch=watcher)[0]


def measure(game: str, claim: Claim, games: int) -> tuple[Estimate, Estimate, bool]:
    """Return the agent's figure, the control's, and whether their intervals bear out the claim."""
    deed, _, pairs = claim.measure.partition(" ")
    matches = (match(game, each, claim.others, games) for each in (claim.hero, claim.control))
    ours, control = (rate(each, deed, pairs) if pairs else each.mean(deed, 0) for each in matches)
    lower, higher = (control, ours)[:: claim.direction]
    return ours, control, lower.ci[1] < higher.ci[0]


def main(*, game: str | None = None, scale: float = 1.0, only: str = "") -> None:
    """Print a row for each claim, and fail if any does not hold."""
    held = True
    for claim in (each for each in CLAIMS if only in each.name):
        cells = [claim.name, claim.measure, "more" if claim.direction == MORE else "less"]
        for each in [game] if game else GAMES:
            ours, control, holds = measure(each, claim, int(scale * claim.times * GAMES[each]))
            cells.append(f"{ours.mean:.2f} against {control.mean:.2f}{'' if holds else ' (no)'}")
            held &= holds
        print(f"| {' | '.join(cells)} |", flush=True)
    sys.exit(not held)


if __name__ == "__main__":
    cyclopts.run(main)
