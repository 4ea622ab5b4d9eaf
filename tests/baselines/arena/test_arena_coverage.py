"""A 95% interval covers at least 93% of the time where games repeat, by role too.

CATAN_DIPLO_TEST_SCALE=5 with `-s` prints the table in docs/reference/arena.md.
"""

import functools
import os

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_baselines.arena import Estimate
from support.playing import by_seeds, deterministic

SCALE = float(os.environ.get("CATAN_DIPLO_TEST_SCALE", "1"))
SEEDS, DEALS = int(200 * SCALE), (2, 5, 20) if SCALE > 1 else (2, 5)
LONG_RUN = 5 * SEEDS  # deals
LEAST = 0.93


def estimates(match):
    """The first agent's, by kind of figure."""
    roles = match.agents[0].roles.values()
    return {
        "win rate": [match.mean("win", 0)],
        "score": [match.mean("score", 0)],
        "win rate by role": [Estimate(role.win_rate, role.win_rate_ci) for role in roles],
        "score by role": [Estimate(role.mean_score, role.mean_score_ci) for role in roles],
    }


def coverage(title, runs, truths):
    """Print each kind's coverage, with its worst role's in brackets, and return the least."""
    rates = {
        kind: np.mean([list(map(covers, run[kind], own)) for run in runs], axis=0)
        for kind, own in truths.items()
        if len(own)
    }
    cells = (f"{own.mean():.1%}" + f" ({own.min():.1%})" * (len(own) > 1) for own in rates.values())
    print(f"| {title} |", *(f"{cell} |" for cell in cells))
    return min(own.mean() for own in rates.values())


def covers(estimate, truth):
    return estimate.ci[0] <= truth <= estimate.ci[1]


def means(runs):
    return {kind: np.mean([[e.mean for e in run[kind]] for run in runs], 0) for kind in runs[0]}


TABLES = {
    "`dumbbot` in all seats, to 1903": ("diplomacy", ["dumbbot"] * 7, {"last_year": 1903}),
    "`greedy` in all seats, to 1901": ("diplomacy", ["greedy"] * 7, {"last_year": 1901}),
    "twins that draw, under two names, to 1902": (
        "diplomacy",
        [*[by_seeds()] * 6, by_seeds()],
        {"last_year": 1902, "press": False},
    ),
    "`obedient` in both teams": ("skirmish", ["obedient"] * 2, {"team_size": 5}),
    "`greedy` in all seats of Catan": ("catan", ["greedy"] * 4, {}),
    "deterministic policies in Catan": (
        "catan",
        [deterministic(1), *[deterministic(2)] * 3],
        {"points_to_win": 3, "trading": False},
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("title", TABLES)
def test_intervals_cover_the_long_run_of_one_bot_in_all_seats_and_of_deterministic_agents(title):
    game, agents, options = TABLES[title]
    play = functools.partial(arena.play, game, agents, options=options, threads=1)
    truths = means([estimates(play(LONG_RUN * len(agents), SEEDS))])
    rates = []
    for deals in DEALS:
        runs = [estimates(play(deals * len(agents), seed)) for seed in range(SEEDS)]
        rates.append(coverage(f"{title} | {deals * len(agents)}", runs, truths))
    assert min(rates) >= LEAST


@pytest.mark.slow
def test_intervals_cover_the_mean_of_arbitrary_deterministic_policies():
    """Diplomacy has no dice, so the seed picks the policies. None is better than another."""
    options, runs = {"last_year": 1902, "press": False}, []
    for seed in range(SEEDS):
        agents = (deterministic(3 * seed + number) for number in range(3))
        comparison = arena.compare("diplomacy", *agents, 14, seed, options)
        assert comparison.first.distinct_games == 7
        runs.append(estimates(comparison.first) | {"compared": [comparison.difference("win")]})
    assert (
        coverage("deterministic policies in Diplomacy | 14", runs, means(runs) | {"compared": [0]})
        >= LEAST
    )
