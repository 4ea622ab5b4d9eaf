"""Longest Road and Largest Army."""

import pytest

from catan_diplo_env.catan_v0 import Action
from support.catan.moves import road, settlement
from support.catan.scenes import COAST, each, line, play, scene

RICH = [4, 4, 4, 4, 4]
RING = line(0, 1, 2, 3, 4, 5, 0)
FIVE = line(20, 0, 1, 2, 3, 12)


def length(roads, mine=(), theirs=()):
    game = scene({"roads": roads, "settlements": mine}, {"settlements": theirs})
    return each(game, "road_length")[0]


def holder(game, award="longest_road"):
    return game.position()[award]


def coast_road(first, size):
    return {"roads": line(*COAST[first : first + size + 1])}


def test_five_roads_count_five_with_an_opponents_building_at_one_end():
    assert length(FIVE, theirs=[20]) == length(FIVE, theirs=[12]) == 5


def test_five_roads_count_five_with_opponents_buildings_at_both_ends():
    assert length(FIVE, theirs=[20, 12]) == 5


def test_a_fifth_road_that_ends_at_an_opponents_building_wins_longest_road():
    game = scene({"roads": FIVE[:4], "hand": RICH}, {"settlements": [20], "cities": [12]})
    assert holder(play(game, road(3, 12))) == 0


def test_a_road_does_not_pass_through_an_opponents_building():
    assert length(FIVE, theirs=[1]) == 3


def test_a_road_passes_through_my_own_building():
    assert length(FIVE, mine=[1]) == 5


def test_a_ring_of_six_with_one_opposing_settlement_counts_six():
    assert [length(RING, theirs=[corner]) for corner in range(6)] == [6] * 6


@pytest.mark.parametrize(
    ("roads", "theirs", "expected"),
    [
        pytest.param(RING, [], 6, id="a ring"),
        pytest.param(RING, [0, 2], 4, id="a ring cut twice"),
        pytest.param(RING + line(0, 20, 22), [], 8, id="a ring with a tail"),
        pytest.param(RING + line(0, 20, 22), [0], 6, id="a ring cut from its tail"),
        pytest.param(RING + line(1, 6, 7, 8, 9, 2), [], 11, id="two rings"),
        pytest.param(FIVE + line(1, 6), [], 5, id="a branch"),
        pytest.param(RING + line(*COAST[:4]), [], 6, id="a ring and a separate road"),
    ],
)
def test_the_length_is_that_of_the_longest_single_trail(roads, theirs, expected):
    assert length(roads, theirs=theirs) == expected


def test_longest_road_takes_five_roads_and_is_worth_two_points():
    game = scene({"roads": FIVE[:4], "hand": RICH})
    assert holder(game) is None
    assert holder(play(game, road(3, 12))) == 0
    assert each(game, "points")[0] == 2


def test_longest_road_must_be_beaten_not_equalled():
    game = scene({"roads": FIVE[:4], "hand": RICH}, coast_road(0, 5))
    assert holder(play(game, road(3, 12))) == 1
    assert holder(play(game, road(12, 13))) == 0
    assert each(game, "points") == [2, 0, 0, 0]


def after_a_cut(left, *rivals):
    """Player 0 cuts two roads off player 1's Longest Road. The rivals have roads this long."""
    cutter = {"roads": line(8, 27), "hand": RICH}
    others = [coast_road(11 + 9 * place, size) for place, size in enumerate(rivals)]
    game = scene(cutter, coast_road(1, left + 2), *others, longest_road=1)
    assert holder(game) == 1
    return play(game, settlement(27))


def test_a_cut_road_is_recounted_at_once():
    assert each(after_a_cut(5), "road_length")[1] == 5


def test_a_cut_holder_who_is_still_longest_keeps_longest_road():
    assert holder(after_a_cut(6, 5)) == 1


def test_a_cut_holder_who_is_tied_keeps_longest_road():
    assert holder(after_a_cut(5, 5, 5)) == 1


def test_a_cut_passes_longest_road_to_a_sole_new_leader():
    game = after_a_cut(5, 6, 5)
    assert (holder(game), each(game, "points")) == (2, [1, 0, 2, 0])


def test_nobody_holds_longest_road_when_others_tie_after_a_cut():
    game = after_a_cut(5, 6, 6)
    assert (holder(game), each(game, "points")) == (None, [1, 0, 0, 0])


def test_nobody_holds_longest_road_when_nobody_has_five_after_a_cut():
    game = after_a_cut(4, 3)
    assert (holder(game), each(game, "points")) == (None, [1, 0, 0, 0])


def test_a_road_that_breaks_the_tie_takes_an_unheld_longest_road():
    game = scene({"roads": FIVE, "hand": RICH}, coast_road(0, 5))
    assert holder(game) is None
    assert holder(play(game, road(12, 13))) == 0


def test_a_cut_that_breaks_the_tie_gives_away_an_unheld_longest_road():
    game = scene({"roads": line(8, 27), "hand": RICH}, coast_road(1, 5), coast_road(11, 5))
    assert holder(play(game, settlement(27))) == 2


def after_a_knight(mine, theirs):
    army = {"cards": {"knight": 1}, "played": {"knight": mine - 1}}
    return play(scene(army, {"played": {"knight": theirs}}), Action.KNIGHT)


@pytest.mark.parametrize(
    ("mine", "theirs", "points"),
    [
        pytest.param(2, 0, [0, 0], id="two are too few"),
        pytest.param(3, 2, [2, 0], id="the first to three"),
        pytest.param(3, 3, [0, 2], id="a tie leaves it"),
        pytest.param(4, 3, [2, 0], id="one more takes it"),
    ],
)
def test_largest_army_goes_to_the_most_knights_from_three_up(mine, theirs, points):
    game = after_a_knight(mine, theirs)
    assert each(game, "points")[:2] == points
    assert holder(game, "largest_army") == (points.index(2) if any(points) else None)


def test_knights_in_hand_are_no_army():
    assert holder(scene({"cards": {"knight": 5}}), "largest_army") is None


def test_largest_army_can_win_before_the_roll():
    general = {"cities": [24, 26, 28, 30], "cards": {"knight": 1}, "played": {"knight": 2}}
    assert play(scene(general, phase="roll"), Action.KNIGHT).returns.tolist() == [1, 0, 0, 0]
