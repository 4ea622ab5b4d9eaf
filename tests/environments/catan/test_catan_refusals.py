"""A refused action changes nothing, and the error gives the reason."""

import random

import pytest

from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import ACTIONS, Action
from support.catan.moves import (
    MOVES,
    ORE,
    WHEAT,
    WOOD,
    cards,
    city,
    discard,
    draft_get,
    draft_give,
    exchange,
    leave_out,
    monopoly,
    offer,
    plenty,
    road,
    robber,
    settlement,
    steal,
    trade_with,
)
from support.catan.random_play import (
    TRADER,
    assorted_games,
    late_game,
    new_game,
    persuasive_games,
    played,
)
from support.catan.reasons import CLAIMS, DEAD_END, TASKS, upheld_claim
from support.catan.reference_trade import KINDS
from support.catan.reference_view import PHASES
from support.catan.scenes import (
    COAST,
    bound_toward,
    line,
    play,
    refusal,
    rolled,
    scene,
    start,
    written,
)

RICH = [4, 4, 4, 4, 4]
FOUR = [24, 26, 28, 30]
PHASE_TASKS = tuple(f"it has to {task}" for task in (*TASKS, "answer the offer", "block or pass"))
WOOD_FOR_ORE = offer(cards(wood=1), cards(ore=1))
ORE_FOR_WOOD = offer(cards(ore=1), cards(wood=1))
ACCEPT, REJECT, BLOCK, FORCE = Action.ACCEPT, Action.REJECT, Action.BLOCK, Action.FORCE_ACCEPT


def builder(**changes):
    return {"settlements": [0], "roads": line(0, 1, 2), "hand": RICH, **changes}


@pytest.mark.parametrize(
    ("me", "opponent", "action", "reason"),
    [
        (builder(), {}, Action.ROLL, "has to build, trade or end the turn"),
        (builder(hand={"wood": 1}), {}, road(2, 3), "lacks 1 brick"),
        (builder(), {"roads": line(2, 3)}, road(2, 3), "a road there already"),
        (builder(), {}, road(3, 4), "none of its roads or buildings touches"),
        (builder(), {"settlements": [2]}, road(2, 3), "an opponent's building is in the way"),
        (builder(roads=line(*COAST[:16])), {}, road(0, 1), "no road left"),
        (builder(hand={"wood": 1, "brick": 1}), {}, settlement(2), "lacks 1 sheep and 1 wheat"),
        (builder(), {}, settlement(1), "a building at that corner or next to it"),
        (builder(), {}, settlement(30), "none of its roads leads there"),
        (builder(settlements=[0, *FOUR]), {}, settlement(2), "no settlement left"),
        (builder(hand={"wheat": 2, "ore": 1}), {}, city(0), "lacks 2 ore"),
        (builder(), {"settlements": [4]}, city(4), "no settlement there"),
        (builder(cities=FOUR), {}, city(0), "no city left"),
        ({}, {}, Action.BUY_CARD, "lacks 1 sheep, 1 wheat and 1 ore"),
        (builder(), {"cards": [14, 2, 2, 2, 5]}, Action.BUY_CARD, "the deck is empty"),
        ({}, {}, Action.KNIGHT, "no such card"),
        ({"cards": {"monopoly": 1}, "new_cards": {"monopoly": 1}}, {}, monopoly(ORE), "bought"),
        ({"cards": {"road_building": 1}}, {}, Action.ROAD_BUILDING, "cannot place a road"),
        ({"cards": {"year_of_plenty": 1}}, {"hand": {"ore": 18}}, plenty(ore=2), "bank lacks"),
        ({"hand": {"wood": 3}}, {}, exchange(WOOD, ORE), "needs 4 wood, and holds 3"),
        ({"settlements": [28]}, {}, exchange(WOOD, ORE), "needs 2 wood, and holds 0"),
        ({"hand": {"wood": 4}}, {"hand": {"ore": 19}}, exchange(WOOD, ORE), "bank has no ore"),
        ({"hand": {"ore": 1}}, {}, WOOD_FOR_ORE, "lacks 1 wood"),
        ({}, {}, draft_get(ORE), "no card to give"),
    ],
)
def test_a_refusal_after_the_roll_names_its_reason(me, opponent, action, reason):
    assert reason in refusal(scene(me, opponent), action)


@pytest.mark.parametrize(
    ("before", "action", "reason"),
    [
        ([draft_give(WOOD)], Action.SEND, "cards on both sides"),
        ([draft_give(WOOD)], draft_give(WOOD), "holds no more"),
        ([draft_give(WHEAT)], draft_get(WHEAT), "cannot be on both sides"),
        ([draft_get(WHEAT)], draft_give(WHEAT), "cannot be on both sides"),
        ([draft_get(ORE)], draft_get(ORE), "nobody could pay"),
        ([draft_give(WHEAT)], WOOD_FOR_ORE, "begun a draft"),
        ([draft_give(WOOD)], Action.END_TURN, "finish or withdraw a draft"),
        ([leave_out(1)], leave_out(1), "left out already"),
        ([leave_out(1)], leave_out(2), "the last one addressed"),
        ([], leave_out(3), "only 3 players"),
        ([WOOD_FOR_ORE], Action.WITHDRAW, "has to answer the offer"),
        ([WOOD_FOR_ORE, draft_give(ORE)], ACCEPT, "begun a draft"),
        ([WOOD_FOR_ORE, ACCEPT], ACCEPT, "lacks 1 ore"),
        ([WOOD_FOR_ORE, ACCEPT, REJECT], trade_with(2), "did not agree"),
        ([WOOD_FOR_ORE, ACCEPT, REJECT], ACCEPT, "choose a partner or withdraw"),
        ([WOOD_FOR_ORE, offer(cards(ore=1), cards(wood=2)), REJECT], trade_with(1), "lacks 1 wood"),
        ([WOOD_FOR_ORE, REJECT, REJECT] * 3, WOOD_FOR_ORE, "made its 3 offers"),
    ],
)
def test_a_refusal_in_negotiation_names_its_reason(before, action, reason):
    game = scene({"hand": {"wood": 1, "wheat": 1}}, {"hand": {"ore": 1}}, seats=3)
    assert reason in refusal(play(game, *before), action)


@pytest.mark.parametrize(
    ("options", "before", "action", "reason"),
    [
        ({}, [], FORCE, "no force-accept left"),
        ({"force_accepts": 1, "force_accept_at_vp": 1}, [], FORCE, "nobody has 1 visible point "),
        ({"force_accepts": 2}, [FORCE], FORCE, "goes once"),
        ({"force_accepts": 1}, [FORCE], draft_give(WOOD), "before a 1:1, 2:1 or 1:2 offer"),
        ({"force_accepts": 1}, [FORCE, WOOD_FOR_ORE], REJECT, "has to accept a forced offer"),
        (
            {"force_accepts": 1},
            [WOOD_FOR_ORE, FORCE, ORE_FOR_WOOD, REJECT],
            Action.WITHDRAW,
            "has to take a forced counter-offer",
        ),
        ({}, [WOOD_FOR_ORE], BLOCK, "no block left"),
        ({"blocks": 1}, [WOOD_FOR_ORE], Action.PASS, "has to answer"),
        ({"blocks": 1}, [leave_out(1), WOOD_FOR_ORE], ACCEPT, "not made to it"),
        ({"blocks": 1}, [leave_out(1), WOOD_FOR_ORE], Action.ROLL, "has to block or pass"),
        ({"blocks": 1}, [WOOD_FOR_ORE, BLOCK, REJECT], WOOD_FOR_ORE, "a block keeps ore"),
        ({"embargoes": 1}, [Action.END_TURN], Action.ROLL, "embargo the current player or pass"),
        ({"pledge_rounds": 0}, [], Action.PLEDGE, "pledges are off"),
        ({"pledge_rounds": 2}, [Action.PLEDGE] * 2, Action.PLEDGE, "at most 2 rounds"),
        ({"offers_per_turn": 1}, [Action.PLEDGE, Action.WITHDRAW], FORCE, "its 1 offer this"),
    ],
)
def test_a_refusal_in_persuasion_names_its_reason(options, before, action, reason):
    me = {"hand": {"wood": 1}, "cards": {"victory_point": 1}}
    game = start(written(me, {"hand": {"ore": 1}}, seats=3), **options)
    assert reason in refusal(play(game, *before), action)


@pytest.mark.parametrize(
    ("restriction", "before", "action", "reason"),
    [
        ({"embargo": 1}, [], leave_out(1), "an embargo parts it from that player"),
        ({"blocks": {"ore": 1}}, [WOOD_FOR_ORE], ACCEPT, "a block keeps ore"),
        ({"blocks": [0, 1, 1, 1, 1]}, [leave_out(2)], Action.PLEDGE, "blocks leave it no trade"),
        (
            {"blocks": {"ore": 1}},
            [draft_give(WOOD), draft_get(ORE), leave_out(2)],
            Action.SEND,
            "a block keeps ore",
        ),
    ],
)
def test_a_refusal_names_the_restriction_in_its_way(restriction, before, action, reason):
    bound = {"hand": {"ore": 1}, "bound": bound_toward(0, **restriction)}
    assert reason in refusal(play(scene({"hand": {"wood": 1}}, bound, seats=3), *before), action)


def test_a_draft_that_can_go_no_further_says_so():
    game = play(start(written({"hand": {"wood": 1}}), pledge_rounds=0), draft_give(WOOD))
    assert refusal(game, leave_out(1)) == DEAD_END


def test_a_refusal_in_the_opening_names_its_reason():
    game = new_game(0, 2)
    assert "has to place a settlement" in refusal(game, road(0, 1))
    assert "must touch the settlement" in refusal(play(game, settlement(0)), road(2, 3))
    assert "next to it" in refusal(play(game, road(0, 1)), settlement(5))


def test_a_refusal_after_a_seven_names_its_reason():
    game = rolled(7, {"hand": {"wood": 8}}, {"settlements": [0], "hand": {"ore": 1}})
    assert "has to discard" in refusal(game, robber(0))
    assert "no such card" in refusal(game, discard(ORE))
    assert "must move" in refusal(play(game, *[discard(WOOD)] * 4), robber(9))
    assert "no building at the robber's hex" in refusal(play(game, robber(0)), steal(2))


def test_a_refusal_around_a_card_names_its_reason():
    game = scene(builder(hand={}, cards={"knight": 1, "road_building": 1}), phase="roll")
    assert "has to roll" in refusal(game, Action.END_TURN)
    assert "place a free road" in refusal(play(game, Action.ROAD_BUILDING), Action.ROLL)
    assert "none of its roads" in refusal(game, road(30, 31))
    assert "has played a" in refusal(play(game, road(2, 3), road(3, 4)), Action.KNIGHT)


def test_an_offer_is_refused_when_trading_is_off():
    assert "is off" in refusal(scene(builder(), options={"trading": False}), WOOD_FOR_ORE)


def test_an_idle_seat_is_refused():
    assert "no decision" in refusal(scene(), Action.END_TURN, seat=1)


def test_a_finished_game_refuses_everything():
    assert "game is over" in refusal(
        scene({"cities": FOUR, "settlements": [0, 2]}), Action.END_TURN
    )


@pytest.mark.parametrize("action", [-1, len(ACTIONS), 10**6])
def test_an_action_that_does_not_exist_is_refused(action):
    with pytest.raises(ValueError, match="does not exist"):
        scene().apply(action)


@pytest.mark.slow
def test_every_illegal_action_is_refused_with_a_reason_in_every_phase():
    visited = set()
    for _, game, moves in assorted_games(whole=1, late=12, persuasive=6):
        for _ in moves:
            position = game.position()
            if game.over or (position["phase"], game.seats) in visited:
                continue
            visited.add((position["phase"], game.seats))
            for action in set(range(len(ACTIONS))) - set(game.legal_actions()):
                assert refusal(game, action)
                assert game.describe(action)
            assert game.position() == position
    assert {phase for phase, _ in visited} == set(PHASES)


def test_only_an_action_of_another_phase_is_refused_by_naming_the_phase():
    """A rule that narrows the mask without giving its reason would fall back on those words."""
    visited, ever_legal, out_of_phase = set(), set(), set()
    for _, game, moves in assorted_games(whole=1, late=12, persuasive=6):
        for seat in (seat for _ in moves for seat in game.acting):
            position, legal = game.position(), set(game.legal_actions(seat))
            phase = position["phase"], seat in position["audience"]
            kinds = frozenset((phase, MOVES[action][0]) for action in legal)
            if kinds in visited:
                continue
            visited.add(kinds)
            ever_legal |= kinds
            illegal = {MOVES[action][0]: action for action in set(range(len(ACTIONS))) - legal}
            for kind, action in illegal.items():
                if refusal(game, action, seat).endswith(PHASE_TASKS):
                    out_of_phase.add((phase, kind))
    assert len(ever_legal) > 40
    assert not out_of_phase & ever_legal


@pytest.mark.slow
def test_every_reason_for_refusing_talk_is_true():
    claims, visited, chance, total = set(), set(), random.Random(0), 0
    for name, game, moves in persuasive_games(whole=0, late=28):
        for seat in (seat for _ in moves for seat in game.acting):
            legal = game.legal_actions(seat)
            situation = name, frozenset(MOVES[a][0] for a in legal) & {*KINDS, "end_turn"}
            if situation in visited:
                continue
            visited.add(situation)
            position, offers = game.position(), range(Action.OFFER, Action.DRAFT_GIVE)
            talk = {*chance.sample(offers, 4), *range(Action.DRAFT_GIVE, len(ACTIONS))}
            for action in talk.difference(legal):
                reason = refusal(game, action, seat)
                claim = upheld_claim(position, seat, MOVES[action], reason)
                assert claim, f"{name}, seat {seat}, {MOVES[action]}: {reason}"
                claims.add(claim)
                total += 1
    print(f"{total} reasons")
    assert claims >= set(CLAIMS) - {DEAD_END}


@pytest.mark.slow
def test_a_refused_action_changes_nothing_not_even_the_chance_to_come():
    game = late_game(3, players=4)
    pestered = game.clone()
    for number, (seat, action) in enumerate(played(game, 0, TRADER, limit=300)):
        illegal = sorted(set(range(len(ACTIONS))) - set(pestered.legal_actions(seat)))
        events = pestered.events()
        refusal(pestered, illegal[7 * number % len(illegal)], seat)
        assert pestered.events() == events
        pestered.apply(action, seat)
        assert pestered.position() == game.position()
    assert game.over or pestered.expert_action("random") == game.expert_action("random")


def test_one_refused_action_in_a_batch_plays_none_of_the_others():
    batch = catan_v0.batch(2, seed=0, position=written(builder()))
    batch.reset()
    before = batch.position(0), batch.position(1)
    with pytest.raises(ValueError, match=r"In game 1, .* no settlement there"):
        batch.step([city(0), city(4)])
    assert (batch.position(0), batch.position(1)) == before
