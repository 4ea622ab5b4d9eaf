"""Observations, compared with the positions that they show."""

import numpy as np
import pytest

from catan_diplo_env.catan_v0 import EDGE_CORNERS, FIELDS
from support.catan import reference_board as board
from support.catan.random_play import assorted_games
from support.catan.reference_view import COUNTED_FIELDS, PHASES, expected_fields
from support.catan.scenes import scene, seen


def test_the_fields_cover_each_byte_once():
    places = np.concatenate([field.index.ravel() for field in FIELDS.values()])
    assert sorted(places) == list(range(len(scene().observe(0))))


def test_edges_are_numbered_in_the_order_of_their_corners():
    assert list(map(tuple, EDGE_CORNERS.tolist())) == board.EDGES
    assert len(board.EDGES) == 72


def test_each_seat_sees_itself_first_and_the_others_in_the_order_of_play():
    game = scene(*({"hand": {"wood": size}} for size in (1, 2, 3)), seats=3)
    sizes = [seen(game, seat, "players.hand_size") for seat in range(3)]
    assert sizes == [[1, 2, 3, 0], [2, 3, 1, 0], [3, 1, 2, 0]]


def test_the_clocks_stop_at_255():
    game = scene(turn=300)
    assert (seen(game, 0, "turn"), seen(game, 0, "turns_left")) == (255, 255)


@pytest.mark.slow
def test_every_field_shows_what_the_position_holds_and_stays_within_its_bounds():
    phases, total = set(), 0
    for name, game, moves in assorted_games(whole=3, late=16, persuasive=8):
        for number, _ in enumerate(moves):
            if number > 20 and number % 3:
                continue
            position, seat = game.position(), number // 3 % game.seats
            observation, expected = game.observe(seat), expected_fields(position, seat)
            phases.add(position["phase"])
            total += 1
            assert set(expected) == set(FIELDS) - COUNTED_FIELDS
            for label, field in FIELDS.items():
                where, shown = f"{name}, move {number}, {label}", observation[field.index]
                assert shown.max() <= field.high, where
                if label.startswith("players."):
                    assert not shown[game.seats :].any(), where
                    shown = shown[: game.seats]
                assert label in COUNTED_FIELDS or shown.tolist() == expected[label], where
    print(f"{total} observations")
    assert phases == set(PHASES)
