"""The planner: its estimates, its choices in set scenes, and its games."""

from itertools import count

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_baselines.catan.planner import economy
from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import FIELDS, Action
from catan_diplo_env.core.compiler import Kernel, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.compiler.packed import packed_of
from catan_diplo_env.core.engine.kernels import INT
from catan_diplo_env.core.engine.layout import GameHeader
from support.catan.moves import (
    BRICK,
    ORE,
    SHEEP,
    WHEAT,
    WOOD,
    cards,
    city,
    discard,
    exchange,
    leave_out,
    monopoly,
    offer,
    plenty,
    road,
    robber,
    steal,
    trade_with,
)
from support.catan.scenes import line, play, scene

PLANNER = "planner"


@Kernel.taking(BYTES, INT, INT)
def thousandths_to(memory, hand, cost):
    return round(1000 * economy.time_to(view(economy.Economy, memory), hand, cost))


def estimate(pips, rates, hand, cost):
    memory = np.zeros(economy.Economy.dtype.itemsize, np.uint8)
    record = view(economy.Economy, memory)
    record.pips, record.rates = pips, rates
    return thousandths_to.run(memory, packed_of(hand), packed_of(cost)) / 1000


def slow_estimate(pips, rates, hand, cost):
    """Deal the cards one by one, and note each moment at which one card fewer is lacking."""

    def short():
        return np.maximum(0, cost - hand).sum() - (np.maximum(0, hand - cost) // rates).sum()

    periods = [36 / p if p else economy.NEVER for p in pips]
    hand, moments = hand.copy(), []
    for time, kind in sorted((n * periods[k], k) for k in range(5) for n in range(1, 80)):
        if (before := short()) <= 0:
            break
        hand[kind] += 1
        moments += [time] * (before - short())
    return moments[-1] + sum(moments[:-1]) / 2 if moments else 0


def test_the_time_to_build_is_that_of_dealing_the_cards_one_by_one():
    chance = np.random.default_rng(0)
    for _ in range(400):
        pips = chance.integers(0, 14, 5) * chance.integers(0, 2, 5) + chance.integers(0, 2, 5)
        case = pips, chance.integers(2, 5, 5), chance.integers(0, 6, 5), chance.integers(0, 4, 5)
        assert estimate(*case) == pytest.approx(slow_estimate(*case), rel=1e-3), case


def holder(corner, **hand):
    """A player with one settlement and a hand that everyone has counted."""
    return {"settlements": [corner], "hand": cards(**hand), "known_to_all": cards(**hand)}


def needs_wood(**spare):
    """A player who is one wood short of a settlement."""
    hand = cards(brick=1, sheep=1, wheat=1, **spare)
    return {"settlements": [13], "roads": line(13, 34, 35), "hand": hand, "known_to_all": hand}


def next_moves(game, spec=PLANNER):
    """Play the current seat's moves until someone else has to act."""
    seat, moves = game.seat, []
    while game.seat == seat and Action.END_TURN not in moves:
        moves.append(game.expert_action(spec))
        game.apply(moves[-1])
    return moves


def test_it_opens_on_a_rich_corner_and_then_adds_what_it_lacks():
    kinds = []
    for seed in range(20):
        game = catan_v0.game(seed=seed)
        pips = game.observe(0)[FIELDS["board.production"].index].sum(axis=1)
        assert pips[game.expert_action(PLANNER) - Action.SETTLEMENT] >= pips.max() - 2
        while game.position()["phase"].startswith("opening"):
            game.apply(game.expert_action(PLANNER))
        kinds.append(np.count_nonzero(game.observe(0)[FIELDS["players.production"].index], axis=1))
    assert np.mean(kinds) > 4


def test_it_builds_what_it_can_pay_for():
    assert next_moves(scene(holder(4, ore=3, wheat=2))) == [city(4), Action.END_TURN]


def test_it_builds_the_roads_to_a_site_and_then_settles_there():
    game = scene(holder(4, wood=3, brick=3, sheep=1, wheat=1))
    next_moves(game)
    player = game.position()["players"][0]
    assert (len(player["settlements"]), len(player["roads"]), sum(player["hand"])) == (2, 2, 0)


def test_it_lengthens_its_longest_road_to_take_the_award():
    me = {"cities": [24, 28, 32], "roads": line(24, 25, 26, 27, 28), "hand": cards(wood=1, brick=1)}
    game = scene(me)
    next_moves(game)
    assert game.position()["longest_road"] == 0


def test_it_goes_to_the_bank_for_what_nobody_has():
    moves = next_moves(scene(holder(4, ore=2, wheat=2, wood=4)))
    assert moves == [exchange(WOOD, ORE), city(4), Action.END_TURN]


def test_it_asks_those_who_can_pay_before_it_goes_to_the_bank():
    game = scene(holder(4, ore=2, wheat=2, wood=4), holder(22, sheep=1), needs_wood(ore=1))
    assert next_moves(game) == [leave_out(1), leave_out(3), offer(cards(wood=1), cards(ore=1))]
    rejected = play(game.clone(), Action.REJECT)
    assert next_moves(rejected)[0] == exchange(WOOD, ORE)
    assert next_moves(play(game, Action.ACCEPT))[:2] == [trade_with(2), city(4)]


def test_it_counts_on_no_card_that_it_has_not_seen():
    me = holder(4, ore=2, wheat=2, wood=4)
    choices = [
        next_moves(scene(me, {"settlements": [13], "hand": hand}, {"hand": other}))
        for hand, other in [(cards(ore=1), cards(sheep=1)), (cards(sheep=1), cards(ore=1))]
    ]
    assert choices[0] == choices[1] == [leave_out(3), offer(cards(wood=1), cards(ore=1))]


def offered(give, get, responder, *before, proposer=None):
    """Seat 0 makes seat 1 an offer."""
    game = scene({"settlements": [13], "hand": give} | (proposer or {}), responder, seats=2)
    return play(game, *before, offer(give, get))


NEEDS_ORE = holder(4, ore=2, wheat=2, brick=2)


def test_it_accepts_what_speeds_its_plan_and_rejects_what_slows_it():
    assert offered(cards(ore=1), cards(brick=2), NEEDS_ORE).expert_action(PLANNER) == Action.ACCEPT
    assert offered(cards(wood=1), cards(ore=2), NEEDS_ORE).expert_action(PLANNER) == Action.REJECT


def test_it_never_pays_two_cards_more_than_it_gets():
    game = scene(holder(13, ore=1), holder(4, ore=2, wheat=2, brick=3), seats=2)
    asks = [Action.DRAFT_GET + BRICK] * 3
    play(game, Action.DRAFT_GIVE + ORE, *asks, Action.SEND)
    assert game.expert_action(PLANNER) != Action.ACCEPT


def test_it_counters_with_a_deal_that_suits_both():
    responder = holder(4, ore=2, wheat=2, wood=1)
    game = offered(cards(sheep=1), cards(wheat=2), responder, proposer=needs_wood(ore=1))
    assert game.expert_action(PLANNER) == offer(cards(wood=1), cards(ore=1))
    assert game.expert_action("planner(offers=False)") == Action.REJECT


def test_a_pledge_tips_an_even_deal_unless_the_offerer_has_broken_one():
    deal, twice = (cards(sheep=1), cards(brick=1), NEEDS_ORE), [Action.PLEDGE] * 2
    liar = {"toward": [{}, {"broken": 1}]}
    assert offered(*deal).expert_action(PLANNER) != Action.ACCEPT
    assert offered(*deal, *twice).expert_action(PLANNER) == Action.ACCEPT
    assert offered(*deal, *twice, proposer=liar).expert_action(PLANNER) != Action.ACCEPT


def test_it_robs_whoever_is_nearest_to_winning_but_keeps_its_word():
    leader, laggard = {"cities": [4, 22], "hand": cards(ore=1)}, holder(2, wood=1)
    game = scene({}, laggard, leader, phase="robber")
    hex_ = game.expert_action(PLANNER) - Action.ROBBER
    assert {4, 22} & set(catan_v0.HEX_CORNERS[hex_])
    assert play(game, robber(0)).expert_action(PLANNER) == steal(2)
    sworn = scene({"bound": [{}, {}, {"pledge": 5}]}, laggard, leader, phase="robber")
    hex_ = sworn.expert_action(PLANNER) - Action.ROBBER
    assert set(catan_v0.HEX_CORNERS[hex_]) & {2, 4, 22} == {2}


def test_it_discards_what_its_plan_can_spare():
    me = holder(4, ore=3, wheat=2, sheep=5) | {"to_discard": 5}
    assert next_moves(scene(me, phase="discard", current=1)) == [discard(SHEEP)] * 5


def test_it_plays_each_card_when_it_helps():
    def first(card, *others, phase="main", robber=9, **hand):
        me = holder(4, **hand) | {"cards": {card: 1}}
        return scene(me, *others, phase=phase, robber=robber).expert_action(PLANNER)

    assert first("knight", phase="roll") == Action.ROLL
    assert first("knight", phase="roll", robber=4) == Action.KNIGHT
    assert first("year_of_plenty", ore=2, wheat=1) == plenty(ore=1, wheat=1)
    assert first("year_of_plenty") == Action.END_TURN
    assert first("monopoly", holder(13, wheat=2), ore=3) == monopoly(WHEAT)
    assert first("monopoly", holder(13, wheat=1), ore=3) != monopoly(WHEAT)
    assert first("road_building", wood=2, brick=2, sheep=1, wheat=1) == Action.ROAD_BUILDING


def test_free_roads_go_toward_its_next_site():
    me = holder(4, wood=1, brick=1, sheep=1, wheat=1)
    game = scene(me, phase="road_building", free_roads=2, roll=2)
    first, *_ = next_moves(game)
    assert first in (road(3, 4), road(4, 5), road(4, 15))
    assert len(game.position()["players"][0]["settlements"]) == 2


@pytest.mark.slow
def test_its_advice_is_what_it_plays():
    """Advice comes from a fresh mind, so this shows that memory only saves it work."""
    spec, decisions = "planner(pledge=1)", 0
    for seed in range(6):
        game = catan_v0.game(seed=seed, players=2)
        for _ in count():
            if game.over:
                break
            game.apply(game.expert_action(spec))
            decisions += 1
        env = catan_v0.env(players=2, opponents={"player_1": spec})
        env.reset(seed=seed)
        while not any(env.terminations.values()):
            env.step(catan_v0.game(position=env.position()).expert_action(spec))
        assert env.position() == game.position()
    assert decisions > 1000


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["planner(pledge=2)", "planner+embargo(2)+block+force_accept(2)"])
@pytest.mark.parametrize("compliance", ["always", "choice"])
def test_secrets_change_none_of_its_choices_in_its_own_games(spec, compliance):
    budgets = {"embargoes": 2, "blocks": 6, "force_accepts": 6, "compliance": compliance}
    for seed in range(2):
        game = catan_v0.game(seed=seed, **budgets)
        while not game.over:
            other = game.resample_hidden(game.seat, seed)
            view(GameHeader, other._row).advice = view(
                GameHeader, game._row
            ).advice  # the bot's own dice
            assert other.expert_action(spec) == game.expert_action(spec)
            game.apply(game.expert_action(spec))


@pytest.mark.slow
def test_it_beats_greedy_and_trades_as_often_as_the_published_agent():
    assert arena.play("catan", [PLANNER, "greedy"], 2000).agents[0].win_rate > 0.45
    table = arena.play("catan", [PLANNER] * 4, 400)
    stats = table.agents[0].stats
    assert 10 < stats["trades"] < 18
    assert 23 < stats["offers"] < 29
    assert table.truncated == 0


def test_its_variants_keep_out_of_trade():
    agents = ["planner(trades=False)", "planner(offers=False)", PLANNER, PLANNER]
    hermit, listener, _ = (agent.stats for agent in arena.play("catan", agents, 40).agents)
    assert hermit["offers"] == hermit["trades"] == listener["offers"] == 0 < listener["trades"]


@pytest.mark.parametrize("options", [{"players": 2}, {"points_to_win": 12}, {"trading": False}])
def test_it_finishes_games_under_other_options(options):
    assert arena.play("catan", [PLANNER, PLANNER], 200, options=options).truncated == 0
