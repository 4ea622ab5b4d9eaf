"""A seat's view holds no secret of another's: it survives drawing all the secrets anew."""

import pytest

from catan_diplo_env.catan_v0 import ACTIONS
from support.catan.invariants import broken_invariants, views_of
from support.catan.moves import cards
from support.catan.random_play import TRADER, assorted_games, played
from support.catan.scenes import each, scene, start, view

MIXED = {"hand": {"wood": 2, "ore": 2}, "cards": {"knight": 1}}


@pytest.mark.slow
def test_resampling_keeps_a_seats_view_and_gives_a_game_that_can_go_on():
    redrawn = 0
    for name, game, moves in assorted_games(whole=0, late=24, persuasive=6):
        for number, _ in enumerate(moves):
            if number % 7 or game.over:
                continue
            seat, where = number % game.seats, f"{name}, move {number}"
            twin = game.resample_hidden(seat, seed=number)
            assert view(twin, seat) == view(game, seat), where
            for action in range(number % 3, len(ACTIONS), 3):
                assert twin.describe(action, seat) == game.describe(action, seat), where
            position = twin.position()
            loaded = start(position)
            assert (loaded.position(), loaded.acting) == (position, twin.acting), where
            redrawn += position != game.position()
            for _ in played(twin, number, TRADER, limit=10):
                pass
            assert not broken_invariants(views_of(twin), points_to_win=18), where
    assert redrawn


def test_resampling_draws_every_hand_that_fits_and_leaves_my_own():
    game = scene(MIXED, MIXED, MIXED)
    twins = [game.resample_hidden(0, seed) for seed in range(200)]
    hands = {tuple(map(tuple, each(twin, "hand")[:2])) for twin in twins}
    mine = tuple(cards(wood=2, ore=2))
    assert hands == {(mine, tuple(cards(wood=wood, ore=4 - wood))) for wood in range(5)}
    assert {each(twin, "cards")[1].index(1) for twin in twins} == set(range(5))


def test_resampling_never_deals_a_win_that_would_have_been_claimed():
    leader = {"cities": [24, 26, 28, 30], "settlements": [0], "cards": {"knight": 3}}
    for current in (0, 1):
        game = scene({}, leader, current=current)
        assert all(each(game.resample_hidden(0, seed), "points")[1] == 9 for seed in range(20))
