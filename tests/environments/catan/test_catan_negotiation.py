"""Trade between players."""

import random
from itertools import permutations

import pytest

from catan_diplo_env.catan_v0 import Action
from support.catan.moves import (
    BRICK,
    MOVES,
    ORE,
    WHEAT,
    WOOD,
    cards,
    draft_get,
    draft_give,
    leave_out,
    offer,
    trade_with,
)
from support.catan.scenes import NOTHING, choices, each, hand, kinds, phase, play, scene, seen, view

ACCEPT, REJECT, SEND, WITHDRAW = Action.ACCEPT, Action.REJECT, Action.SEND, Action.WITHDRAW
WOOD_FOR_ORE = offer(cards(wood=1), cards(ore=1))
ORE_FOR_TWO_WOOD = offer(cards(ore=1), cards(wood=2))
HANDS = [cards(wood=2, wheat=2), cards(ore=2), cards(ore=1, brick=1), cards(brick=1)]


def market(*actions, **facts):
    return play(scene(*({"hand": held} for held in HANDS), **facts), *actions)


def test_an_offer_goes_to_all_opponents_who_answer_at_once():
    game = market(WOOD_FOR_ORE)
    assert game.acting == [1, 2, 3]
    assert seen(game, 3, "offer_gives") == cards(wood=1)
    assert seen(game, 3, "offer_asks") == cards(ore=1)


def test_an_offer_can_go_to_chosen_players():
    assert market(leave_out(2), WOOD_FOR_ORE).acting == [1, 3]
    assert market(leave_out(1), leave_out(3), WOOD_FOR_ORE).acting == [2]


def test_the_last_player_addressed_cannot_be_left_out():
    assert "leave_out" not in kinds(market(leave_out(1), leave_out(3)))


def test_the_next_offer_goes_to_everyone_again():
    assert market(leave_out(2), WOOD_FOR_ORE, REJECT, REJECT, WOOD_FOR_ORE).acting == [1, 2, 3]


def test_an_offer_that_all_reject_returns_to_the_turn():
    game = market(WOOD_FOR_ORE, REJECT, REJECT, REJECT)
    assert (phase(game), game.acting, each(game, "hand")) == ("main", [0], HANDS)


def test_the_proposer_chooses_among_those_who_accept():
    game = market(WOOD_FOR_ORE, ACCEPT, ACCEPT, REJECT)
    assert (choices(game, "trade_with"), each(game, "hand")) == ({1, 2}, HANDS)
    game.apply(trade_with(2))
    traded = [cards(wood=1, wheat=2, ore=1), HANDS[1], cards(wood=1, brick=1), HANDS[3]]
    assert (phase(game), each(game, "hand"), each(game, "trades")) == ("main", traded, [1, 0, 1, 0])


def test_the_proposer_may_withdraw_after_an_acceptance():
    game = market(WOOD_FOR_ORE, ACCEPT, REJECT, REJECT, WITHDRAW)
    assert (phase(game), each(game, "hand")) == ("main", HANDS)


def test_a_counter_offer_trades_on_its_own_terms():
    game = market(WOOD_FOR_ORE, ORE_FOR_TWO_WOOD, ACCEPT, REJECT, trade_with(1))
    assert each(game, "hand")[:2] == [cards(wheat=2, ore=1), cards(wood=2, ore=1)]


def test_a_counter_offer_can_be_drafted():
    counter = draft_give(BRICK), draft_get(WHEAT), draft_get(WHEAT), draft_get(WOOD), SEND
    game = market(WOOD_FOR_ORE, REJECT, REJECT, *counter, trade_with(3))
    assert (hand(game), hand(game, 3)) == (cards(wood=1, brick=1), cards(wood=1, wheat=2))


def test_a_counter_offer_that_the_proposer_cannot_pay_cannot_be_taken():
    game = market(WOOD_FOR_ORE, offer(cards(ore=1), cards(sheep=1)), REJECT, REJECT)
    assert game.legal_actions() == [WITHDRAW]


def test_accepting_takes_the_cards_that_are_asked_for():
    game = market(WOOD_FOR_ORE)
    assert [ACCEPT in game.legal_actions(seat) for seat in (1, 2, 3)] == [True, True, False]


def test_wheat_for_wheat_is_illegal():
    assert WHEAT not in choices(market(draft_give(WHEAT)), "draft_get")
    assert WHEAT not in choices(market(draft_get(WHEAT)), "draft_give")
    assert not any(any(map(min, *terms)) for kind, terms in MOVES if kind == "offer")


def test_a_gift_is_illegal_in_either_direction():
    assert "send" not in kinds(market(draft_give(WOOD)))
    assert "send" not in kinds(market(draft_get(ORE)))
    assert "send" not in kinds(market(WOOD_FOR_ORE, draft_give(ORE)))
    assert all(all(map(any, terms)) for kind, terms in MOVES if kind == "offer")


def test_an_offer_of_cards_that_i_do_not_hold_is_illegal():
    assert ORE_FOR_TWO_WOOD not in market().legal_actions()
    assert choices(market(draft_give(WOOD), draft_give(WOOD)), "draft_give") == {WHEAT}
    assert ORE_FOR_TWO_WOOD not in market(WOOD_FOR_ORE).legal_actions(3)


def test_answering_my_own_offer_is_illegal():
    assert market(WOOD_FOR_ORE).legal_actions(0) == []
    assert kinds(market(WOOD_FOR_ORE, ACCEPT, ACCEPT, REJECT)) == {"withdraw", "trade_with"}


def test_only_the_current_player_makes_offers():
    assert [market().legal_actions(seat) for seat in (1, 2, 3)] == [[], [], []]


def test_the_order_of_answers_does_not_matter():
    answers, outcomes = {1: ORE_FOR_TWO_WOOD, 2: ACCEPT, 3: REJECT}, []
    for order in permutations(answers):
        game = market(WOOD_FOR_ORE)
        for seat in order:
            game.apply(answers[seat], seat)
        outcomes.append((game.position(), [view(game, seat) for seat in range(4)]))
    assert all(outcome == outcomes[0] for outcome in outcomes)


@pytest.mark.parametrize("answer", [ACCEPT, REJECT, ORE_FOR_TWO_WOOD, draft_give(ORE)])
def test_answers_stay_hidden_until_all_are_in(answer):
    before, after = market(WOOD_FOR_ORE), market(WOOD_FOR_ORE, answer)
    assert all(view(before, seat) == view(after, seat) for seat in (0, 2, 3))


def test_a_draft_is_private():
    drafting = market(leave_out(1), draft_give(WOOD), draft_get(ORE))
    assert all(view(market(), seat) == view(drafting, seat) for seat in (1, 2, 3))


def test_any_legal_trade_can_be_drafted():
    chance = random.Random(0)
    for _ in range(40):
        resources, split = chance.sample(range(5), 5), chance.randint(1, 4)
        give, get = list(NOTHING), list(NOTHING)
        for terms, side in ((give, resources[:split]), (get, resources[split:])):
            for resource in chance.sample(side, chance.randint(1, len(side))):
                terms[resource] = chance.choice((1, 2, 3, 7, 19))
        steps = [draft_give(r) for r in range(5) for _ in range(give[r])]
        steps += [draft_get(r) for r in range(5) for _ in range(get[r])]
        chance.shuffle(steps)
        game = play(scene({"hand": give}, {"hand": get}, seats=2), *steps, SEND, ACCEPT)
        assert each(play(game, trade_with(1)), "hand") == [get, give]


@pytest.mark.parametrize("delay", ["draft_get", "draft_give", "leave_out", "offer", "withdraw"])
def test_negotiation_ends_even_if_everyone_stalls(delay):
    tactics = [delay, "draft_give", "draft_get", "leave_out", "send", "offer", "withdraw", "reject"]
    game, steps = scene(*[{"hand": [3, 3, 3, 3, 0]}] * 4), 0
    while talk := [a for kind in tactics for a in game.legal_actions() if MOVES[a][0] == kind]:
        game.apply(talk[0])
        steps += 1
        assert steps <= 3 * 4 * 30  # offers, speakers, and two hands of cards with a few to spare
    assert (phase(game), seen(game, 0, "offers_left")) == ("main", 0)
