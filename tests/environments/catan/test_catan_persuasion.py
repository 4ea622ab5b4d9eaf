"""Embargoes, blocks and force-accepts. Seat 0 is the current player unless a scene says so."""

import pytest

from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import Action
from support.catan.moves import (
    BRICK,
    MOVES,
    ORE,
    SHEEP,
    WHEAT,
    WOOD,
    cards,
    city,
    draft_get,
    draft_give,
    exchange,
    leave_out,
    offer,
    trade_with,
)
from support.catan.random_play import BUILDER, DIPLOMAT, new_game, played
from support.catan.scenes import (
    NOTHING,
    bound_toward,
    choices,
    each,
    hand,
    holding,
    kinds,
    pass_turn,
    phase,
    play,
    scene,
    seen,
    start,
    told,
    written,
)

ACCEPT, REJECT, WITHDRAW, END_TURN = Action.ACCEPT, Action.REJECT, Action.WITHDRAW, Action.END_TURN
PASS, EMBARGO, BLOCK, FORCE = Action.PASS, Action.EMBARGO, Action.BLOCK, Action.FORCE_ACCEPT
COMPLY, DEFY, ROLL = Action.COMPLY, Action.DEFY, Action.ROLL
WOOD_FOR_ORE = offer(cards(wood=1), cards(ore=1))
WOOD_FOR_BRICK = offer(cards(wood=1), cards(brick=1))
ORE_FOR_WOOD = offer(cards(ore=1), cards(wood=1))
ORE_FOR_WHEAT = offer(cards(ore=1), cards(wheat=1))
BRICK_FOR_WOOD = offer(cards(brick=1), cards(wood=1))
HANDS = [cards(wood=4, wheat=2), cards(ore=2), cards(ore=1, brick=1), cards(brick=1)]
SEED = 6  # whose next ten turns roll no 7


def market(*actions, seats=4, current=0, **options):
    position = written(*holding(*HANDS[:seats]), seats=seats, current=current)
    return play(start(position, SEED, **options), *actions)


def turn_starts(*actions, seats=4, **options):
    """Return a market in which the last seat has just ended its turn."""
    return market(END_TURN, *actions, seats=seats, current=seats - 1, **options)


def toward_target(game, bond):
    return [bound[0][bond] for bound in each(game, "bound")]


def made(game, move):
    return [power["made"] for power in each(game, move)]


def resources_asked(game, seat=None):
    return {r for _, get in choices(game, "offer", seat) for r in range(5) if get[r]}


# Embargoes


def test_an_embargo_is_open_to_opponents_with_a_budget_as_a_turn_starts():
    game = turn_starts(embargoes=[1, 1, 0, 1])
    assert (phase(game), game.acting) == ("embargo", [1, 3])
    assert game.legal_actions(1) == game.legal_actions(3) == [PASS, EMBARGO]


def test_the_first_turn_after_the_opening_can_be_embargoed():
    game = new_game(0, 2, embargoes=1)
    assert len(list(played(game, 0, BUILDER, limit=8))) == 8
    assert (phase(game), game.acting) == ("embargo", [1])


def test_if_all_pass_the_turn_begins_and_nothing_is_spent():
    game = turn_starts(PASS, PASS, PASS, embargoes=1)
    assert (phase(game), made(game, "embargo"), told(game)) == ("roll", [0, 0, 0, 0], [])


def test_an_embargoed_player_makes_no_offer_but_uses_the_bank():
    game = turn_starts(EMBARGO, ROLL, embargoes={"player_2": 1})
    assert kinds(game) == {"end_turn", "bank"}
    assert hand(play(game, exchange(WOOD, ORE))) == cards(wheat=2, ore=1)


def test_an_embargoed_player_keeps_its_harbour():
    game = scene({"settlements": [28], "hand": {"wood": 2}}, {"bound": bound_toward(0, embargo=1)})
    assert hand(play(game, exchange(WOOD, ORE))) == cards(ore=1)


def test_the_others_trade_on_without_the_embargoed_player():
    game = pass_turn(turn_starts(EMBARGO, ROLL, embargoes={"player_2": 1}))
    assert choices(game, "leave_out") == {1, 2}
    assert play(game, offer(cards(ore=1), cards(brick=1))).acting == [2, 3]
    assert hand(play(game, ACCEPT, REJECT, trade_with(1)), 1) == cards(ore=1, brick=1)


def test_of_several_who_want_an_embargo_the_next_in_order_makes_it_and_alone_pays():
    game = market(END_TURN, current=1, embargoes=2, embargo_turns=[5, 6, 7, 8])
    play(game, EMBARGO, EMBARGO, EMBARGO)
    assert made(game, "embargo") == [0, 0, 0, 1]
    assert [bound[2]["embargo"] for bound in each(game, "bound")] == [8, 8, 0, 8]
    assert [left[0] for left in seen(game, 0, "players.powers.left")] == [2, 2, 2, 1]


def test_nobody_is_asked_while_an_embargo_is_in_force():
    game, phases = turn_starts(EMBARGO, PASS, PASS, ROLL, embargoes=5, embargo_turns=3), []
    for _ in range(3):
        phases.append(phase(play(game.clone(), END_TURN)))
        pass_turn(game)
    assert phases == ["roll", "roll", "embargo"]


def test_with_two_players_an_embargo_has_no_listeners_and_stops_all_trade():
    game = turn_starts(EMBARGO, seats=2, embargoes=1, compliance="choice")
    assert phase(game) == "roll"
    assert "offer" not in kinds(play(game, ROLL)) | kinds(pass_turn(game.clone()))


def test_a_player_who_wins_as_its_turn_begins_cannot_be_embargoed():
    winner = {"cities": [24, 26, 28, 30], "settlements": [0, 2]}
    game = play(start(written({}, winner), embargoes=1), END_TURN)
    assert (game.over, game.acting, game.returns.tolist()) == (True, [], [0, 1, 0, 0])


# Blocks


def test_a_block_is_open_to_addressees_and_to_those_left_out():
    game = market(leave_out(2), leave_out(3), WOOD_FOR_ORE, blocks=[1, 1, 1, 0])
    assert game.acting == [1, 2]
    assert {"accept", "reject", "block"} <= kinds(game, 1)
    assert "pass" not in kinds(game, 1)
    assert game.legal_actions(2) == [PASS, BLOCK]


def test_a_block_stops_the_trade_that_it_answers():
    game = market(WOOD_FOR_ORE, ACCEPT, ACCEPT, BLOCK, blocks=1)
    assert (phase(game), each(game, "hand"), seen(game, 0, "offers_left")) == ("main", HANDS, 2)
    assert toward_target(game, "blocks") == [NOTHING, *[cards(ore=1)] * 3]


def test_an_addressee_who_blocks_rejects_the_offer_and_a_bystander_does_not():
    game = market(leave_out(3), WOOD_FOR_ORE, BLOCK, ACCEPT, BLOCK, blocks=1)
    assert [toward[0]["refusals"] for toward in each(game, "toward")] == [0, 1, 0, 0]


def test_an_ordinary_answer_or_a_pass_declines_to_block():
    game = market(leave_out(3), WOOD_FOR_ORE, ACCEPT, REJECT, PASS, blocks=1)
    assert (choices(game, "trade_with"), made(game, "block")) == ({1}, [0, 0, 0, 0])


def test_a_block_covers_every_resource_asked_for_in_any_later_trade():
    two_kinds = offer(cards(wood=1), cards(ore=1, sheep=1))
    game = market(two_kinds, BLOCK, REJECT, REJECT, blocks={"player_1": 1})
    assert resources_asked(game) == choices(game, "draft_get") == {WOOD, BRICK, WHEAT}
    play(game, WOOD_FOR_BRICK)
    assert (ORE_FOR_WOOD in game.legal_actions(2), choices(game, "draft_give", 2)) == (
        False,
        {BRICK},
    )


def test_a_blocked_resource_still_comes_from_the_bank():
    game = market(WOOD_FOR_ORE, BLOCK, REJECT, REJECT, exchange(WOOD, ORE), blocks=1)
    assert hand(game) == cards(wheat=2, ore=1)


def test_a_block_holds_on_the_turns_of_others_and_only_toward_its_target():
    game = market(WOOD_FOR_ORE, BLOCK, REJECT, REJECT, blocks={"player_1": 1}, block_turns=2)
    play(pass_turn(game), ORE_FOR_WOOD)
    assert ACCEPT not in game.legal_actions(0)
    play(game, REJECT, REJECT, REJECT, offer(cards(ore=1), cards(brick=1)), REJECT, ACCEPT, REJECT)
    assert hand(play(game, trade_with(1)), 2) == cards(ore=2)


def test_a_counter_offer_survives_a_block_if_it_gives_something_else():
    game = market(WOOD_FOR_ORE, ORE_FOR_WHEAT, BLOCK, BRICK_FOR_WOOD, blocks=1)
    assert game.legal_actions() == [WITHDRAW, trade_with(3)]
    assert seen(game, 0, "players.answer")[1:] == [[0, 0, 1], [1, 0, 0], [0, 0, 1]]


def test_of_several_who_want_a_block_the_next_in_order_makes_it_and_alone_pays():
    game = market(ORE_FOR_WOOD, BLOCK, BLOCK, BLOCK, current=2, blocks=1, block_turns=[5, 6, 7, 8])
    assert made(game, "block") == [0, 0, 0, 1]
    assert [bound[2]["blocks"][WOOD] for bound in each(game, "bound")] == [8, 8, 0, 8]


@pytest.mark.parametrize(("first", "kept"), [(2, 5), (9, 9), ("permanent", "permanent")])
def test_a_second_block_keeps_the_longer_duration(first, kept):
    blocker = {"bound": bound_toward(0, blocks={"ore": first})}
    game = start(written(*holding(*HANDS[:2]), blocker, seats=3), blocks=1, block_turns=5)
    play(game, WOOD_FOR_ORE, BLOCK, REJECT)
    assert [blocks[ORE] for blocks in toward_target(game, "blocks")] == [0, 5, kept]


def one_withholds_ore(*actions, **options):
    withholding = {"hand": HANDS[1], "bound": bound_toward(0, blocks={"ore": 3})}
    position = written({"hand": HANDS[0]}, withholding, {"hand": HANDS[2]}, seats=3)
    return play(start(position, **options), *actions)


def test_an_offer_may_name_a_resource_that_some_addressee_could_pass():
    game = one_withholds_ore(WOOD_FOR_ORE)
    assert [ACCEPT in game.legal_actions(seat) for seat in (1, 2)] == [False, True]
    assert ORE not in resources_asked(one_withholds_ore(leave_out(2)))


def test_a_draft_cannot_be_sent_without_the_only_addressee_who_could_pass_its_cards():
    draft = draft_give(WOOD), draft_get(ORE)
    assert "send" in kinds(one_withholds_ore(*draft, leave_out(1)))
    assert "send" not in kinds(one_withholds_ore(*draft, leave_out(2)))


def test_no_draft_can_begin_if_blocks_leave_only_like_for_like():
    all_but_wood = {"bound": bound_toward(0, blocks=[0, 1, 1, 1, 1])}
    game = start(written({"hand": {"wood": 2}}, all_but_wood, seats=2), force_accepts=1)
    assert kinds(game) == {"end_turn"}


# Force-accepts


def test_an_addressee_who_holds_the_cards_has_to_accept_a_forced_offer():
    game = market(FORCE, WOOD_FOR_ORE, force_accepts=1, blocks=1)
    assert game.legal_actions(1) == game.legal_actions(2) == [ACCEPT]
    assert {"reject", "offer", "block"} <= kinds(game, 3)
    assert seen(game, 3, "offer_forced") == 1


def test_the_forcing_offerer_still_picks_one_partner_or_withdraws():
    game = market(FORCE, WOOD_FOR_ORE, ACCEPT, ACCEPT, REJECT, force_accepts=1)
    assert game.legal_actions() == [WITHDRAW, trade_with(1), trade_with(2)]
    assert each(play(game, trade_with(2)), "trades") == [1, 0, 1, 0]


def test_a_force_accept_is_spent_when_sent_even_if_nobody_can_pay():
    game = market(FORCE, force_accepts=1)
    assert made(game, "force_accept") == [0, 0, 0, 0]
    play(game, offer(cards(wood=1), cards(sheep=1)))
    assert made(game, "force_accept") == [1, 0, 0, 0]
    assert "force_accept" not in kinds(play(game, REJECT, REJECT, REJECT))


def test_a_force_accept_that_is_never_sent_costs_nothing():
    game = market(FORCE, WITHDRAW, WOOD_FOR_ORE, FORCE, REJECT, REJECT, REJECT, force_accepts=1)
    assert made(game, "force_accept") == [0, 0, 0, 0]


def test_a_forced_counter_offer_is_spent_when_it_is_shown():
    game = market(WOOD_FOR_ORE, FORCE, offer(cards(ore=1), cards(sheep=1)), REJECT, force_accepts=1)
    assert made(game, "force_accept") == [0, 0, 0, 0]
    assert made(play(game, REJECT), "force_accept") == [0, 1, 0, 0]
    assert game.legal_actions() == [WITHDRAW]


def test_a_force_accept_backs_only_the_common_offers():
    assert kinds(market(FORCE, force_accepts=2)) == {"offer", "pledge", "leave_out", "withdraw"}
    assert "force_accept" not in kinds(market(draft_give(WOOD), force_accepts=2))
    sizes = {tuple(map(sum, terms)) for kind, terms in MOVES if kind == "offer"}
    assert sizes == {(1, 1), (2, 1), (1, 2)}


def test_a_force_accept_does_not_override_an_embargo():
    game = turn_starts(EMBARGO, ROLL, embargoes={"player_1": 1}, force_accepts=1)
    assert "force_accept" not in kinds(game)
    assert play(pass_turn(game), FORCE, ORE_FOR_WOOD).acting == [2, 3]


def test_a_force_accept_does_not_override_a_block_old_or_new():
    game = one_withholds_ore(FORCE, WOOD_FOR_ORE, force_accepts=1)
    assert (ACCEPT in game.legal_actions(1), game.legal_actions(2)) == (False, [ACCEPT])
    game = market(FORCE, WOOD_FOR_ORE, ACCEPT, ACCEPT, BLOCK, force_accepts=1, blocks=1)
    assert (phase(game), each(game, "hand")) == ("main", HANDS)


def test_the_offerer_has_to_take_one_of_the_forced_counter_offers_that_it_can_pay():
    answers = ACCEPT, FORCE, ORE_FOR_WHEAT, FORCE, BRICK_FOR_WOOD
    game = market(WOOD_FOR_ORE, *answers, force_accepts=1)
    assert game.legal_actions() == [trade_with(2), trade_with(3)]
    assert each(play(game, trade_with(3)), "followed") == [1, 0, 0, 0]


def test_a_blocked_forced_counter_offer_compels_nobody():
    answers = FORCE, ORE_FOR_WHEAT, BLOCK, BRICK_FOR_WOOD
    game = market(WOOD_FOR_ORE, *answers, force_accepts=1, blocks=1)
    assert game.legal_actions() == [WITHDRAW, trade_with(3)]


# Budgets, durations and thresholds


@pytest.mark.parametrize("options", [{}, {"trading": False}, {"offers_per_turn": 0}])
def test_persuasion_needs_a_budget_and_trade_between_players(options):
    budget = "unlimited" if options else None
    game = new_game(0, 3, embargoes=budget, blocks=budget, force_accepts=budget, **options)
    actions = {action for _, action in played(game, 0, DIPLOMAT, limit=200)}
    assert END_TURN in actions
    assert max(actions) < FORCE


@pytest.mark.parametrize(("budget", "blocks", "left"), [(2, 2, 0), ("unlimited", 5, 127)])
def test_a_budget_lasts_for_the_game(budget, blocks, left):
    game = market(seats=2, blocks=[0, budget])
    for _ in range(5):
        play(game, WOOD_FOR_ORE)
        play(game, BLOCK if BLOCK in game.legal_actions() else REJECT)
        pass_turn(pass_turn(game))
    assert (made(game, "block")[1], seen(game, 0, "players.powers.left")[1][1]) == (blocks, left)


@pytest.mark.parametrize("leader", [0, 1, 2])
@pytest.mark.parametrize(("threshold", "unlocked"), [(3, True), (4, False)])
def test_a_threshold_looks_at_the_leaders_visible_points_whoever_leads(leader, threshold, unlocked):
    players = holding(*HANDS[:3])
    players[leader] |= {"cities": [0], "settlements": [2], "cards": {"victory_point": 2}}
    options = dict.fromkeys(("embargoes", "blocks", "force_accepts"), (0, 1, 0))
    options |= dict.fromkeys(("embargo_at_vp", "block_at_vp", "force_accept_at_vp"), threshold)
    offered = play(start(written(*players, seats=3), **options), WOOD_FOR_ORE)
    assert [move in offered.legal_actions(1) for move in (BLOCK, FORCE)] == [unlocked] * 2
    starting = play(start(written(*players, seats=3, current=2), **options), END_TURN)
    assert (EMBARGO in starting.legal_actions(1)) == unlocked


def test_a_threshold_that_is_reached_in_a_turn_unlocks_at_once():
    builder = {"settlements": [0], "hand": cards(wood=1, wheat=2, ore=3)}
    game = start(written(builder), force_accepts=1, force_accept_at_vp=2)
    assert "force_accept" not in kinds(game)
    assert "force_accept" in kinds(play(game, city(0)))


@pytest.mark.parametrize(
    ("turns", "left"),
    [(1, [1, 0, 0, 0, 0]), (None, [4, 3, 2, 1, 0]), ("permanent", [127] * 5)],
)
def test_durations_count_single_turns_with_the_current_one(turns, left):
    game, shown = turn_starts(EMBARGO, ROLL, embargoes={"player_1": 1}, embargo_turns=turns), []
    for _ in range(4):
        shown.append(seen(game, 0, "players.bound.embargo")[1][0])
        pass_turn(game)
    assert [*shown, seen(game, 0, "players.bound.embargo")[1][0]] == left
    assert ("offer" in kinds(game)) == (turns != "permanent")


def test_a_block_usually_ends_with_the_turn():
    game = pass_turn(market(WOOD_FOR_ORE, BLOCK, REJECT, REJECT, blocks=1))
    assert ACCEPT in play(game, ORE_FOR_WOOD).legal_actions(0)


def test_every_seat_sees_the_powers_and_the_bonds_from_its_own_place():
    game = market(WOOD_FOR_ORE, BLOCK, REJECT, seats=3, blocks=[0, 3, 0], block_turns=2)
    assert [seen(game, s, "players.powers.left")[(1 - s) % 3] for s in range(3)] == [[0, 2, 0]] * 3
    for seat in range(3):
        blocks = seen(game, seat, "players.bound.blocks")
        assert blocks[(1 - seat) % 3][-seat % 3] == cards(ore=2)
        assert blocks[-seat % 3][(1 - seat) % 3] == NOTHING


def test_offers_that_a_seat_did_not_accept_are_marked_until_the_turn_ends():
    game = market(WOOD_FOR_ORE, ORE_FOR_WHEAT, ACCEPT, REJECT, WITHDRAW)
    play(game, leave_out(1), offer(cards(wood=1), cards(ore=1, sheep=1)), REJECT, REJECT)
    marks = [NOTHING, cards(ore=1), cards(ore=1, sheep=1), cards(ore=2, sheep=1)]
    assert seen(game, 0, "players.declined") == marks
    assert seen(game, 3, "players.declined")[0][SHEEP] == 1
    assert seen(play(game, END_TURN), 0, "players.declined") == [NOTHING] * 4


# Compliance


def test_every_listener_follows_an_appeal_unasked_and_only_the_persuader_answers_for_it():
    game = turn_starts(EMBARGO, embargoes={"player_2": 1})
    assert (toward_target(game, "embargo"), each(game, "followed")) == ([0, 4, 4, 4], [0, 1, 0, 1])
    assert told(game) == [("attack", "embargo", 2, 0, 1), ("defect", "embargo", 2, 0, 1)]


def appealing(*actions, **options):
    return turn_starts(EMBARGO, *actions, embargoes=[0, 0, 2, 0], compliance="choice", **options)


def test_by_choice_the_listeners_decide_at_the_same_time():
    game = appealing()
    assert (phase(game), game.acting) == ("join_embargo", [1, 3])
    assert game.legal_actions(1) == game.legal_actions(3) == [COMPLY, DEFY]
    assert seen(game, 0, "players.persuading") == [0, 0, 1, 0]


def test_only_the_persuader_and_those_who_comply_are_bound():
    game = appealing(DEFY, COMPLY)
    assert (toward_target(game, "embargo"), each(game, "followed")) == ([0, 0, 4, 4], [0, 0, 0, 1])
    assert told(game) == [
        ("cooperate", "embargo", 1, 0, 1),
        ("help", "embargo", 3, 2, 1),
        ("attack", "embargo", 3, 0, 1),
        ("defect", "embargo", 3, 0, 1),
    ]
    assert play(game, ROLL, WOOD_FOR_ORE).acting == [1]


def test_one_who_wanted_the_embargo_too_is_a_listener_like_any_other():
    game = turn_starts(EMBARGO, EMBARGO, PASS, embargoes=1, compliance="choice")
    assert toward_target(play(game, DEFY, DEFY), "embargo") == [0, 4, 0, 0]


def test_an_embargo_that_all_defy_is_still_the_one_in_force():
    assert phase(appealing(DEFY, DEFY, ROLL, END_TURN)) == "roll"
    assert phase(appealing(DEFY, DEFY, ROLL, END_TURN, embargo_turns=1)) == "embargo"


def test_listeners_decide_on_a_block_after_the_answers_are_shown_and_before_the_choice():
    game = market(WOOD_FOR_ORE, ACCEPT, ACCEPT, BLOCK, blocks=1, compliance="choice")
    assert (phase(game), game.acting) == ("join_block", [1, 2])
    assert seen(game, 0, "players.answer")[1:] == [[0, 1, 0], [0, 1, 0], [1, 0, 0]]
    assert play(game, COMPLY, DEFY).legal_actions() == [WITHDRAW, trade_with(2)]


def test_by_choice_a_forced_offer_is_only_shown_as_forced():
    game = market(FORCE, WOOD_FOR_ORE, force_accepts=1, blocks=1, compliance="choice")
    assert told(game)[3:] == [("attack", "force_accept", 0, seat, 1) for seat in (1, 2, 3)]
    assert (seen(game, 1, "offer_forced"), seen(game, 1, "free_choice")) == (1, 1)
    assert {"accept", "reject", "offer", "block"} <= kinds(game, 1)
    play(game, FORCE, ORE_FOR_WHEAT, ACCEPT, REJECT)
    assert game.legal_actions() == [WITHDRAW, trade_with(1), trade_with(2)]


def test_the_statistics_count_what_the_position_holds():
    game = turn_starts(EMBARGO, ROLL, embargoes=[0, 1, 0, 0], blocks=1, force_accepts=1)
    play(pass_turn(game), FORCE, offer(cards(ore=2), cards(brick=1)), PASS, ACCEPT, ACCEPT)
    play(game, trade_with(1), BRICK_FOR_WOOD, PASS, BLOCK, REJECT)
    setup = catan_v0.RULES.setup({}, game.position())
    statistics = catan_v0.RULES.statistics(setup, setup.start[None])
    expected = {
        "embargoes": [0, 1, 0, 0],
        "blocks": [0, 0, 1, 0],
        "force_accepts": [0, 1, 0, 0],
        "followed": [1, 0, 2, 3],
        "offers": [0, 2, 0, 0],
        "received": [0, 1, 2, 0],
    }
    assert {name: statistics[name][0].tolist() for name in expected} == expected
