"""No seat, learner or bot, is told what it cannot know."""

import numpy as np
import pytest

from support.playing import bot_names, moments, seated


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_changing_secrets_changes_nothing_that_a_seat_sees_or_a_bot_does(face, seed):
    changed = 0
    for number, game in enumerate(
        moments(face, seed, every=8, turn_limit=90, **seated(face, 3 + seed % 2))
    ):
        for seat in range(game.seats):
            other = game.resample_hidden(seat, seed=number)
            assert np.array_equal(other.observe(seat), game.observe(seat))
            assert other.legal_actions(seat) == game.legal_actions(seat)
            if seat == game.seat:
                assert other.seat == seat
                assert other.render(seat) == game.render(seat)
                assert [other.describe(a) for a in other.legal_actions()] == [
                    game.describe(a) for a in game.legal_actions()
                ]
                for bot in bot_names(face):
                    assert other.expert_action(bot, seed) == game.expert_action(bot, seed)
                changed += other.position() != game.position()
        changed += game.resample_hidden(0, seed=number).position() != game.position()
    assert changed


@pytest.mark.slow
def test_a_resampled_game_keeps_no_trace_of_the_true_secrets(face):
    for number, game in enumerate(moments(face, 3, every=20)):
        seat = number % game.seats
        direct = game.resample_hidden(seat, seed=1)
        roundabout = game.resample_hidden(seat, seed=2).resample_hidden(seat, seed=1)
        assert direct.position() == roundabout.position()
        assert np.array_equal(direct.memory, roundabout.memory)
        assert direct.events() == []


def test_rollouts_from_resampled_games_are_independent(face):
    game = face.game(seed=0)
    choices = {game.resample_hidden(0, seed).expert_action("random") for seed in range(1000)}
    assert choices == set(game.legal_actions())


@pytest.mark.slow
def test_resampling_leaves_the_original_alone_and_plays_to_an_end(face):
    for game in moments(face, 4, every=30, turn_limit=30):
        before = game.position()
        other = game.resample_hidden(game.seat, seed=0)
        while not other.over:
            other.apply(other.expert_action("random"))
        assert game.position() == before


@pytest.mark.slow
def test_in_a_simultaneous_phase_order_matters_to_neither_views_nor_results(face):
    phases = 0
    for game in moments(face, 5, every=5, skip_forced=False, turn_limit=120):
        seats = game.acting
        if len(seats) < 2:
            continue
        phases += 1
        moves, ends = {seat: [] for seat in seats}, []
        for seat in seats:
            trial = game.clone()
            while seat in trial.acting:
                moves[seat].append(trial.legal_actions(seat)[-1])
                trial.apply(moves[seat][-1], seat)
        for order in (seats, seats[::-1]):
            trial = game.clone()
            for seat in order:
                assert np.array_equal(trial.observe(seat), game.observe(seat))
                assert trial.legal_actions(seat) == game.legal_actions(seat)
                for action in moves[seat]:
                    trial.apply(action, seat)
            ends.append(trial.position())
        assert ends[0] == ends[1]
    assert phases > 5


def test_a_seat_reads_only_the_events_that_it_witnessed(face):
    for game in moments(face, 6, turn_limit=100):
        events = game.events()
        for seat in range(2 if events else 0):
            seen = [e for e in events if not e.private or seat in (e.actor, e.target)]
            assert game.events(seat) == seen
