"""Development cards."""

import pytest

from catan_diplo_env.catan_v0 import Action
from support.catan.moves import (
    KNIGHT,
    ORE,
    VICTORY_POINT,
    cards,
    monopoly,
    plenty,
    road,
    robber,
    steal,
)
from support.catan.scenes import (
    COAST,
    NOTHING,
    about_to_roll,
    choices,
    each,
    hand,
    kinds,
    line,
    pass_turn,
    phase,
    play,
    scene,
    seen,
    view,
)

DECK = {"knight": 14, "road_building": 2, "year_of_plenty": 2, "monopoly": 2, "victory_point": 5}
PLAYS = {
    "knight": [Action.KNIGHT, robber(12)],
    "road_building": [Action.ROAD_BUILDING, road(0, 1), road(1, 2)],
    "year_of_plenty": [plenty(ore=2)],
    "monopoly": [monopoly(ORE)],
}
PRICE = cards(sheep=1, wheat=1, ore=1)
every_card = pytest.mark.parametrize("card", PLAYS)


def holding(*names, **more):
    return {"settlements": [0], "cards": dict.fromkeys(names, 1), **more}


def having_bought(card, **buyer):
    """Player 1 holds all the other kinds, so the purchase is certain."""
    rest = {name: count for name, count in DECK.items() if name not in (card, "victory_point")}
    rest["victory_point"] = 5 * (card != "victory_point")
    game = scene({"settlements": [0], "hand": PRICE, **buyer}, {"cards": rest}, seats=2)
    return play(game, Action.BUY_CARD)


@every_card
def test_a_card_can_be_played_before_the_roll_which_is_still_to_come(card):
    game = play(scene(holding(card), phase="roll"), *PLAYS[card])
    assert game.legal_actions() == [Action.ROLL]


@every_card
def test_a_card_can_be_played_after_the_roll_which_is_not_repeated(card):
    game = play(scene(holding(card)), *PLAYS[card])
    assert (phase(game), each(game, "cards")[0]) == ("main", NOTHING)


@every_card
def test_only_one_card_is_played_in_a_turn(card):
    game = play(about_to_roll(2, holding(*PLAYS), seats=2), *PLAYS[card], Action.ROLL)
    assert kinds(game).isdisjoint(PLAYS)
    assert kinds(pass_turn(pass_turn(game))) >= set(PLAYS) - {card}


@every_card
def test_a_card_is_not_played_on_the_turn_it_was_bought(card):
    game = having_bought(card)
    assert card not in kinds(game)
    assert card in kinds(play(pass_turn(game), Action.END_TURN))


def test_an_older_card_can_be_played_beside_a_new_one_of_its_kind():
    assert "knight" in kinds(having_bought("knight", cards={"knight": 1}))


def test_a_victory_point_counts_at_once():
    assert each(having_bought("victory_point"), "points")[0] == 2


def test_a_victory_point_wins_on_the_turn_it_is_bought_even_after_another_card():
    buyer = holding("knight", cities=[24, 26, 28, 30], hand=PRICE)
    game = scene(buyer, {"cards": {**DECK, "knight": 13, "victory_point": 0}})
    assert play(game, *PLAYS["knight"], Action.BUY_CARD).returns.tolist() == [1, 0, 0, 0]


def test_a_victory_point_stays_hidden():
    with_point, with_knight = scene(holding("victory_point")), scene(holding("knight"))
    assert seen(with_point, 1, "players.points")[3] == 1
    assert view(with_point, 1) == view(with_knight, 1)
    assert seen(with_point, 0, "points_needed") == 8


def test_the_deck_holds_25_cards_and_then_no_more_are_sold():
    buyer = {"hand": cards(sheep=19, wheat=19, ore=19)}
    game = play(scene(buyer), *[Action.BUY_CARD] * 19)
    game = play(scene({**buyer, "cards": each(game, "cards")[0]}), *[Action.BUY_CARD] * 6)
    assert each(game, "cards")[0] == list(DECK.values())
    assert "buy_card" not in kinds(game)


def test_each_card_in_the_deck_is_as_likely_to_be_drawn():
    games = [play(scene({"hand": PRICE}, seed=seed), Action.BUY_CARD) for seed in range(300)]
    drawn = [seen(game, 0, "cards").index(1) for game in games]
    assert 134 < drawn.count(KNIGHT) < 202
    assert 32 < drawn.count(VICTORY_POINT) < 88


def test_a_knight_robs_but_makes_nobody_discard():
    game = scene(holding("knight"), {"settlements": [2], "hand": {"ore": 12}})
    play(game, Action.KNIGHT, robber(1), steal(1))
    assert each(game, "hand")[:2] == [cards(ore=1), cards(ore=11)]


def test_road_building_needs_no_resources():
    game = play(scene(holding("road_building")), Action.ROAD_BUILDING, road(0, 1), road(0, 5))
    assert (each(game, "roads")[0], phase(game)) == ([[0, 1], [0, 5]], "main")


def test_road_building_takes_no_resources_from_a_player_who_has_them():
    game = scene(holding("road_building", hand=cards(wood=2, brick=2)))
    assert hand(play(game, *PLAYS["road_building"])) == cards(wood=2, brick=2)


def test_the_second_free_road_may_extend_the_first():
    game = play(scene(holding("road_building")), Action.ROAD_BUILDING, road(0, 1))
    assert choices(game, "road") == {(0, 5), (0, 20), (1, 2), (1, 6)}
    assert kinds(game) == {"road"}


def test_road_building_with_one_piece_left_places_one():
    game = scene(holding("road_building", roads=line(*COAST[:15])))
    play(game, Action.ROAD_BUILDING, road(0, 1))
    assert (len(each(game, "roads")[0]), phase(game)) == (15, "main")


def test_road_building_with_no_piece_left_cannot_be_played():
    assert "road_building" not in kinds(scene(holding("road_building", roads=line(*COAST[:16]))))


def test_road_building_with_no_place_cannot_be_played():
    game = scene(holding("road_building"), {"roads": [[0, 1], [0, 5], [0, 20]]})
    assert game.legal_actions() == [Action.END_TURN]


def test_road_building_with_one_place_ends_after_it():
    game = scene(holding("road_building"), {"roads": [[0, 5], [0, 20], [1, 2], [1, 6]]})
    assert phase(play(game, Action.ROAD_BUILDING, road(0, 1))) == "main"


def test_monopoly_takes_one_resource_from_every_opponent_and_none_from_the_bank():
    others = {"hand": {"ore": 3, "wood": 1}}, {}, {"hand": {"ore": 2}}
    game = play(scene(holding("monopoly", hand={"ore": 1}), *others), monopoly(ORE))
    assert each(game, "hand") == [cards(ore=6), cards(wood=1), NOTHING, NOTHING]
    assert game.position()["bank"][ORE] == 13


def test_monopoly_may_name_a_resource_that_nobody_holds():
    assert choices(scene(holding("monopoly")), "monopoly") == set(range(5))


def plenty_with(**bank):
    return scene(holding("year_of_plenty"), {"hand": [19 - left for left in cards(**bank)]})


def test_year_of_plenty_takes_any_two_cards():
    game = scene(holding("year_of_plenty"))
    assert len(choices(game, "year_of_plenty")) == 15
    assert hand(play(game, plenty(wood=1, ore=1))) == cards(wood=1, ore=1)


def test_year_of_plenty_on_a_short_bank_offers_only_what_is_there():
    pairs = choices(plenty_with(wood=1, ore=2), "year_of_plenty")
    assert pairs == {(1, 0, 0, 0, 1), (0, 0, 0, 0, 2)}


def test_year_of_plenty_takes_the_banks_last_card():
    game = play(plenty_with(ore=1), plenty(ore=2))
    assert (hand(game), game.position()["bank"]) == (cards(ore=1), NOTHING)


def test_year_of_plenty_cannot_be_played_on_an_empty_bank():
    assert "year_of_plenty" not in kinds(plenty_with())
