"""The social events that the rules report, and the tallies of conduct."""

from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import HEX_CORNERS, Action
from support.catan.moves import (
    ORE,
    cards,
    city,
    monopoly,
    offer,
    road,
    robber,
    settlement,
    steal,
    trade_with,
)
from support.catan.scenes import COAST, line, play, scene, seen, told

RICH = [4, 4, 4, 4, 4]


def robbing(*players, hex_=0, **facts):
    return play(scene(*players, phase="robber", roll=7, **facts), robber(hex_))


def test_a_settlement_and_a_city_each_gain_a_point():
    game = scene({"roads": line(0, 1), "hand": RICH})
    assert told(play(game, settlement(0))) == [("gain", "building", 0, 0, 1)]
    assert told(play(game, city(0))) == [("gain", "building", 0, 0, 1)]


def test_events_are_those_of_the_last_action_alone():
    game = play(scene({"roads": line(0, 1), "hand": RICH}), settlement(0), road(1, 2))
    assert told(game) == []


def test_a_written_position_starts_with_no_events():
    assert told(scene({"cities": [0], "roads": line(*COAST[:6])})) == []


def test_only_its_buyer_sees_a_victory_point_card():
    game = play(scene({"hand": RICH}, {"cards": [14, 2, 2, 2, 0]}), Action.BUY_CARD)
    assert told(game) == told(game, 0) == [("gain", "victory_card", 0, 0, 1)]
    assert [told(game, seat) for seat in (1, 2, 3)] == [[], [], []]


def test_an_award_that_changes_hands_is_a_loss_and_a_gain():
    army = {"cards": {"knight": 1}, "played": {"knight": 3}}
    game = play(scene(army, {"played": {"knight": 3}}, largest_army=1), Action.KNIGHT)
    assert told(game) == [("loss", "largest_army", 0, 1, 2), ("gain", "largest_army", 0, 0, 2)]


def test_cutting_a_road_is_an_attack_by_the_length_lost():
    game = scene({"roads": line(8, 27), "hand": RICH}, {"roads": line(*COAST[1:7])})
    assert told(play(game, settlement(27)))[1:] == [
        ("attack", "road_cut", 0, 1, 2),
        ("loss", "longest_road", 0, 1, 2),
    ]


def test_settling_at_the_end_of_a_road_is_no_attack():
    game = scene({"roads": line(8, 27), "hand": RICH}, {"roads": line(25, 26, 27)})
    assert told(play(game, settlement(27))) == [("gain", "building", 0, 0, 1)]


def test_the_robber_attacks_by_the_pips_it_blocks_and_defects_if_an_empty_hex_was_open():
    assert told(robbing({}, {"cities": [0]}, {"settlements": [2]})) == [
        ("attack", "robber", 0, 1, 8),
        ("defect", "robber", 0, 1, 1),
        ("attack", "robber", 0, 2, 4),
        ("defect", "robber", 0, 2, 1),
    ]


def test_the_robber_is_no_defection_when_every_hex_has_a_building():
    corners = [0, 2, 4, 7, 10, 13, 17, 21, 22]
    assert all(set(rim) & set(corners) for rim in HEX_CORNERS.tolist())
    game = robbing({"settlements": corners[:5]}, {"settlements": corners[5:]}, hex_=13, seats=2)
    assert told(game) == [("attack", "robber", 0, 1, 3)]


def test_a_robber_that_hits_nobody_cooperates_with_everyone():
    game = robbing({}, {"cities": [0]}, hex_=12)
    assert told(game) == [("cooperate", "robber", 0, seat, 1) for seat in (1, 2, 3)]


def test_a_theft_is_seen_by_all_without_its_card():
    game = play(robbing({}, {"cities": [0], "hand": RICH}), steal(1))
    assert told(game, 2) == [("attack", "theft", 0, 1, 1), ("loss", "theft", 0, 1, 1)]


def test_monopoly_attacks_only_those_who_lose_cards():
    game = play(scene({"cards": {"monopoly": 1}}, {}, {"hand": {"ore": 3}}), monopoly(ORE))
    assert told(game) == [("attack", "monopoly", 0, 2, 3), ("loss", "monopoly", 0, 2, 3)]


def test_a_trade_helps_both_sides_by_the_cards_that_they_get():
    game = scene({"hand": {"wood": 2}}, {"hand": {"ore": 1}}, seats=2)
    play(game, offer(cards(wood=2), cards(ore=1)), Action.ACCEPT, trade_with(1))
    assert sorted(told(game)) == [("help", "trade", 0, 1, 2), ("help", "trade", 1, 0, 1)]


def test_forced_moves_add_their_events_to_the_action_before_them():
    position = scene({}, {"cities": [0], "hand": RICH}, phase="robber", roll=7).position()
    game = play(catan_v0.game(seed=0, position=position), robber(0))
    assert [cause for _, cause, *_ in told(game)] == ["robber", "robber", "theft", "theft"]


def test_attacking_back_ends_the_other_players_streak():
    bully = {"settlements": [0], "toward": [{}, {"attacks": 3, "streak": 3}]}
    game = robbing(bully, current=1, seats=2)
    assert [row[:2] for row in seen(game, 0, "players.toward.attacks")[:2]] == [[0, 3], [1, 0]]
    assert [row[:2] for row in seen(game, 0, "players.toward.streak")[:2]] == [[0, 0], [1, 0]]


def test_tallies_stop_at_their_bound():
    game = robbing({"toward": [{}, {"attacks": 127}]}, {"settlements": [0]})
    assert seen(game, 0, "players.toward.attacks")[0][1] == 127
