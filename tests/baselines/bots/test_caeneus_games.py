"""Caeneus in whole games, and what modifiers can do to it there."""

import os
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import diplomacy_v0
from catan_diplo_env.core.events import Kind
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.diplomacy.map.tables import NOWHERE, PROVINCE
from catan_diplo_env.diplomacy.state import Cause, Result, Season, Stage, Verb
from catan_diplo_env.diplomacy_v0 import Action
from support.caeneus_scenes import (
    HOOKS,
    MEDDLED,
    Watcher,
    at_random,
    check_marks,
    weighing,
)

pytestmark = pytest.mark.usefixtures("meddling")

SCALE = int(os.environ.get("CATAN_DIPLO_TEST_SCALE", "1"))


def check_consistency(plan):
    ends = {
        origin: PROVINCE[move.order.target] if move.order.verb in (Verb.MOVE, Verb.VIA) else origin
        for origin, move in plan.moves.items()
    }
    assert len(set(ends.values())) == len(ends)
    for origin, move in plan.moves.items():
        assert ends[origin] == origin or ends.get(ends[origin]) != origin
        if move.order.subject != NOWHERE and move.order.subject in plan.moves:
            assert move.result != Result.VOID
        if move.result == Result.NO_CONVOY:
            assert any(m.dislodger != NOWHERE for m in plan.moves.values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "meddle", "options"),
    [
        (MEDDLED, lambda candidates: None, {}),
        (MEDDLED, at_random(0), {"dilemmas": "centers"}),
        ("caeneus(max_tactics=1)+meddle", at_random(1), {"press": False}),
    ],
    ids=["plain", "meddled", "narrow"],
)
def test_its_orders_fit_together_heed_vetoes_and_are_judged_as_marked(agent, meddle, options):
    watcher = Watcher(2 * SCALE, meddle, agent, **options)
    for plan in watcher.plans:
        check_consistency(plan)
        check_marks(plan)
        assert all(0 < c.factual <= c.potential for c in plan.listed)
        assert not any(c.vetoed for c in plan.played)
    assert min(map(watcher.share, ("harms", "helps", "defects"))) > 0


@pytest.mark.slow
@pytest.mark.parametrize("mark", ["harms", "helps"])
def test_weights_change_how_often_it_harms_and_helps(mark):
    shares = [Watcher(2, weighing(mark, weight)).share(mark) for weight in (0.25, 0.6, 1, 1.6, 4)]
    assert all(1.05 * lower < higher for lower, higher in pairwise(shares))


def test_a_great_weight_gets_a_move_into_a_dilemma_played():
    chance = np.random.default_rng(0)

    def meddle(candidates):
        moves = (candidates["action"] < Action.VIA) & (candidates["defects"] != 0)
        if moves.any():
            candidates["weight"][chance.choice(moves.nonzero()[0])] = 128

    plans = [p for p in Watcher(2 * SCALE, meddle).plans if any(c.weight > 1 for c in p.listed)]
    assert np.mean([any(c.weight > 1 for c in plan.played) for plan in plans]) > 0.97


def test_joy_makes_it_take_more_risks():
    def joy(candidates):
        candidates["factual"] = candidates["potential"]

    def failures(watcher):
        return np.mean(
            [m.result == Result.BOUNCED for p in watcher.plans for m in p.moves.values()]
        )

    assert failures(Watcher(2, joy)) > 1.2 * failures(Watcher(2))


@pytest.mark.slow
def test_seven_of_them_ask_promise_keep_break_and_declare():
    games, tally = 3 * SCALE, Counter()

    def said(event):
        if event.kind == Kind.DECLARE:
            tally[f"declarations of {Stance(event.cause - Cause.NEUTRALITY).label}"] += 1
        elif event.kind in (Kind.PROMISE_KEPT, Kind.PROMISE_BROKEN):
            tally[f"{Kind(event.kind).label}: {Cause(event.cause).label}"] += 1

    def look(game, seat):
        if (game.year, game.season) == (1910, Season.FALL):
            for other in range(seat):
                pair = game.powers[seat].dealings[other], game.powers[other].dealings[seat]
                tally["mutual alliances"] += all(d.stance == Stance.ALLIANCE for d in pair)

    def answering(game, seat, candidates):
        tally["requests"] += int(game.stage == Stage.ANSWER)

    HOOKS.update(reweigh=answering, notice=said, tick=look)
    for seed in range(games):
        arena.play("diplomacy", [MEDDLED] * 7, 1, seed, {"last_year": 1910}, threads=1)
    print({name: round(count / games, 1) for name, count in sorted(tally.items())})
    kept, broken = tally["promise_kept: support"], tally["promise_broken: support"]
    assert tally["requests"] > kept > 7 * games
    assert kept > 3 * broken > 0
    assert tally["promise_kept: move"] > 3 * tally["promise_broken: move"] > 0
    assert all(tally[f"declarations of {stance.label}"] for stance in Stance)
    assert tally["mutual alliances"]


def test_it_advises_at_any_step_of_a_game_of_random_moves():
    chance, steps = np.random.default_rng(0), 0
    for seed in range(2 * SCALE):
        game = diplomacy_v0.game(seed=seed, last_year=1905, skip_forced=False)
        while not game.over:
            advice, steps = game.expert_action("caeneus"), steps + 1
            assert advice in game.legal_actions()
            game.apply(advice if chance.random() < 0.5 else chance.choice(game.legal_actions()))
    assert steps > 1000


def test_it_beats_dumbbot():
    match = arena.play("diplomacy", ["caeneus", "dumbbot"], 140, 2, {"last_year": 1910}, threads=1)
    assert match.mean("score", 0).ci[0] > 7
