"""Pledges not to rob a trading partner."""

import pytest

from catan_diplo_env.catan_v0 import Action
from support.catan.moves import (
    ORE,
    WOOD,
    cards,
    draft_get,
    draft_give,
    monopoly,
    offer,
    robber,
    trade_with,
)
from support.catan.scenes import (
    bound_toward,
    choices,
    each,
    holding,
    kinds,
    pass_turn,
    play,
    scene,
    seen,
    start,
    told,
    written,
)

ACCEPT, REJECT, PLEDGE, END_TURN = Action.ACCEPT, Action.REJECT, Action.PLEDGE, Action.END_TURN
WOOD_FOR_ORE = offer(cards(wood=1), cards(ore=1))
ORE_FOR_WOOD = offer(cards(ore=1), cards(wood=1))
HANDS = [cards(wood=3), cards(ore=3), cards(ore=1)]
NONE = [[0, 0, 0]] * 3


def market(*actions, **options):
    return play(start(written(*holding(*HANDS), seats=3), **options), *actions)


def pledges(game):
    return [[bond["pledge"] for bond in bound] for bound in each(game, "bound")]


def record(game):
    """Return the pledges to seat 1 that seat 0 has kept, and broken."""
    return tuple(seen(game, 0, f"players.toward.{deed}")[0][1] for deed in ("kept", "broken"))


def pledged(*actions, partner=None, **me):
    me["bound"] = bound_toward(1, pledge=2)
    return play(scene(me, partner or {"settlements": [0], "hand": {"ore": 1}}), *actions)


@pytest.mark.parametrize("limit", [0, 1, 3, 10])
def test_each_pledge_adds_a_round_up_to_the_limit(limit):
    game = market(*[PLEDGE] * limit, pledge_rounds=limit)
    assert "pledge" not in kinds(game)
    assert seen(play(game, WOOD_FOR_ORE), 1, "offer_pledge") == limit


def test_a_pledge_starts_with_the_trade_and_binds_the_proposer_toward_its_partner_alone():
    game = market(PLEDGE, PLEDGE, WOOD_FOR_ORE, ACCEPT, ACCEPT)
    assert pledges(game) == NONE
    assert pledges(play(game, trade_with(2))) == [[0, 0, 7], [0, 0, 0], [0, 0, 0]]


def test_a_pledge_can_join_a_draft_at_any_point_or_a_force_accept():
    draft = draft_give(WOOD), PLEDGE, draft_get(ORE), PLEDGE, Action.SEND
    assert seen(market(*draft), 1, "offer_pledge") == 2
    game = market(PLEDGE, Action.FORCE_ACCEPT, PLEDGE, WOOD_FOR_ORE, force_accepts=1)
    assert (seen(game, 1, "offer_pledge"), seen(game, 1, "offer_forced")) == (2, 1)


def test_a_withdrawn_offer_pledges_nothing_and_the_next_starts_afresh():
    game = market(PLEDGE, WOOD_FOR_ORE, ACCEPT, REJECT, Action.WITHDRAW, WOOD_FOR_ORE)
    assert (pledges(game), seen(game, 1, "offer_pledge")) == (NONE, 0)


def test_a_trade_on_a_counter_offer_carries_its_pledge_and_not_the_offers():
    game = market(PLEDGE, PLEDGE, WOOD_FOR_ORE, PLEDGE, ORE_FOR_WOOD, REJECT, trade_with(1))
    assert pledges(game) == [[0, 0, 0], [4, 0, 0], [0, 0, 0]]


def test_an_acceptance_carries_no_pledge():
    game = market(WOOD_FOR_ORE, PLEDGE)
    assert "accept" not in kinds(game, 1)
    assert seen(play(game, REJECT, ACCEPT), 0, "players.terms.pledge") == [0, 0, 0, 0]


def test_a_pledge_is_kept_after_the_rest_of_the_turn_and_its_rounds():
    game = market(PLEDGE, WOOD_FOR_ORE, ACCEPT, REJECT, trade_with(1))
    pass_turn(pass_turn(pass_turn(game)))
    assert (game.seat, pledges(game)[0][1], record(game)) == (0, 1, (0, 0))
    assert told(play(game, END_TURN)) == [("promise_kept", "pledge", 0, 1, 1)]
    assert (pledges(game), record(game)) == (NONE, (1, 0))


def test_nothing_enforces_a_pledge():
    game = pledged(Action.KNIGHT, cards={"knight": 1})
    assert len(choices(game, "robber")) == 18
    assert choices(play(game, robber(0)), "steal") == {1}


@pytest.mark.parametrize("partner", [{"settlements": [0]}, {"cities": [0], "hand": {"ore": 1}}])
def test_the_robber_at_a_partners_building_breaks_and_ends_a_pledge(partner):
    game = pledged(Action.KNIGHT, robber(0), partner=partner, cards={"knight": 1})
    assert ("promise_broken", "pledge", 0, 1, 1) in told(game, 3)
    assert (pledges(game)[0][1], record(game)) == (0, (0, 1))


def test_a_broken_pledge_is_not_kept_later():
    game = pledged(Action.KNIGHT, robber(0), Action.STEAL, cards={"knight": 1})
    assert record(pass_turn(pass_turn(game))) == (0, 1)


def test_the_robber_elsewhere_and_a_monopoly_break_no_pledge():
    assert pledges(pledged(Action.KNIGHT, robber(12), cards={"knight": 1}))[0][1] == 2
    assert pledges(pledged(monopoly(ORE), cards={"monopoly": 1}))[0][1] == 2


def test_the_partner_is_free_to_rob_the_one_who_pledged():
    promiser = {"settlements": [0], "bound": bound_toward(1, pledge=2)}
    game = play(scene(promiser, phase="robber", roll=7, current=1), robber(0))
    assert (pledges(game)[0][1], record(game)) == (2, (0, 0))


@pytest.mark.parametrize("rounds", [(1, 3), (3, 1)])
def test_a_new_pledge_keeps_the_later_end(rounds):
    game = market()
    for count in rounds:
        play(game, *[PLEDGE] * count, WOOD_FOR_ORE, ACCEPT, REJECT, trade_with(1))
    assert pledges(game)[0][1] == 10


def test_all_twelve_pledges_of_a_table_can_run_out_at_once():
    players = [{"bound": [{"pledge": int(a != b)} for b in range(4)]} for a in range(4)]
    events = told(play(scene(*players), END_TURN))
    assert len(set(events)) == len(events) == 12
