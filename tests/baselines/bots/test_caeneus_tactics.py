"""Caeneus's tactic tree and its pruning, in set scenes."""

import numpy as np
import pytest

from catan_diplo_baselines.diplomacy.caeneus import pruning
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import MAX_ACTIONS
from catan_diplo_env.core.compiler import Kernel, local
from catan_diplo_env.core.engine.kernels import INT
from catan_diplo_env.diplomacy.map.tables import FIRST_COASTAL, FIRST_SEA, PROVINCES
from catan_diplo_env.diplomacy_v0 import PLACES
from support.caeneus_scenes import URGED, VETO, candidates_of, orders_of, scene

pytestmark = pytest.mark.usefixtures("meddling")


def urging(*orders):
    return dict.fromkeys(orders, URGED)


CHANNEL = ["A BRE", "A PIC", "F ENG"]


@pytest.mark.parametrize(
    ("units", "first", "second"),
    [
        (["A PAR", "A GAS"], "A PAR - GAS", "A GAS - PAR"),
        (["A PAR", "A MAR"], "A PAR - BUR", "A MAR - BUR"),
        (["A PAR", "A GAS"], "A PAR - GAS", "A GAS H"),
        (CHANNEL, "F ENG C A BRE - LON", "A BRE - GAS"),
        (CHANNEL, "A BRE - LON VIA", "A PIC - WAL VIA"),
        (["A PAR", "A MAR"], "A MAR S A PAR - BUR", "A PAR - PIC"),
        (["A PAR", "A BUR"], "A PAR S A BUR", "A BUR - BEL"),
    ],
    ids=["circle", "collision", "blocked", "consistency", "double booking", "support", "to hold"],
)
def test_of_two_orders_at_odds_either_can_be_had_but_never_both(units, first, second):
    for order in (first, second):
        assert order in orders_of(scene(units, ["A MUN"]), urging(order))
    assert len({first, second} & orders_of(scene(units, ["A MUN"]), urging(first, second))) == 1


def test_three_units_do_not_go_round_in_a_circle():
    circle = ["A PAR - GAS", "A GAS - BUR", "A BUR - PAR"]
    assert len(orders_of(scene(["A PAR", "A GAS", "A BUR"]), urging(*circle)) & set(circle)) == 2


@pytest.mark.parametrize(
    "tactic",
    [
        ["A MAR S A PAR - BUR", "A PAR - BUR"],
        ["A BRE - NWY VIA", "F ENG C A BRE - NWY", "F NTH C A BRE - NWY"],
    ],
)
def test_an_operation_makes_those_that_it_needs_mandatory(tactic):
    units = [order[:5] for order in tactic]
    for order in tactic[:1] + tactic[2:]:
        assert orders_of(scene(units, ["A MUN"]), urging(order)) == set(tactic)
        assert orders_of(scene(units, ["A MUN"], orders={"FRANCE": [order]})) == set(tactic)


def test_no_convoy_is_listed_where_the_army_can_walk_or_needs_three_fleets():
    orders = candidates_of(scene(["A BRE", "F ENG", "F NTH", "F NWG", "F BAR"]))
    assert {"A BRE - LON VIA", "A BRE - NWY VIA", "A BRE - PIC"} <= set(orders)
    assert not {"A BRE - PIC VIA", "A BRE - CLY VIA", "A BRE - STP VIA"} & set(orders)


def test_support_is_listed_only_where_an_enemy_can_fight():
    orders = candidates_of(scene(["A PAR", "A MAR"], ["A MUN"]))
    assert {order for order in orders if " S " in order} == {
        "A MAR S A PAR - BUR",
        "A PAR S A MAR - BUR",
    }


def test_far_from_the_enemy_it_holds_only_to_win_a_centre_or_as_a_last_resort():
    assert all(orders_of(scene(["A PAR"], seed=seed)) != {"A PAR H"} for seed in range(10))
    assert orders_of(scene(["A POR"], phase="F1901M")) == {"A POR H"}
    moves = [order for order in candidates_of(scene(["A PAR"])) if order != "A PAR H"]
    assert orders_of(scene(["A PAR"]), dict.fromkeys(moves, VETO)) == {"A PAR H"}


def test_it_retreats_only_toward_a_centre_or_when_a_modifier_wants_it():
    games = (scene(["A BUR"], ["A MUN"], seed) for seed in range(60))
    wild = {game.describe(game.expert_action("caeneus(noise=10)")) for game in games}
    assert {"A BUR - BEL", "A BUR - MUN"} <= wild
    assert "A BUR - PAR" not in wild
    assert orders_of(scene(["A BUR"], ["A MUN"]), {"A BUR - PAR": 16}) == {"A BUR - PAR"}


@Kernel.taking(INT, INT)
def survivors(hundredths, depth):
    stream, count = local(rng.Stream), 0
    for _ in range(1000):
        count += not pruning.loses_roulette(hundredths / 100, float(depth), stream)
    return count


def test_roulette_spares_the_best_and_is_harsher_with_shortfall_and_depth():
    assert survivors.run(0, 1) == 1000
    assert 1000 > survivors.run(60, 0) > survivors.run(80, 0) > survivors.run(100, 0) == 0
    assert survivors.run(30, 0) > survivors.run(30, 1) > 0


def test_it_supports_an_attack_that_would_fail_alone():
    def game():
        return scene(["A BUR", "A RUH"], ["A BEL"], phase="F1901M", centers=owners)

    owners = {"FRANCE": ["MUN", "KIE", "HOL", "PAR", "MAR", "BRE"], "GERMANY": ["BEL"]}
    attack = candidates_of(game())["A BUR - BEL"]
    assert attack.factual < attack.potential
    assert any(" S " in order and order.endswith("- BEL") for order in orders_of(game()))


def test_a_veto_on_a_move_stops_its_support_and_its_convoy():
    weights = {"A PAR - BUR": VETO, "A MAR S A PAR - BUR": URGED}
    assert not set(weights) & orders_of(scene(["A PAR", "A MAR"], ["A MUN"]), weights)
    weights = {"F ENG C A BRE - LON": VETO, "A BRE - LON VIA": URGED}
    assert not set(weights) & orders_of(scene(CHANNEL), weights)


def test_it_finishes_half_an_order_in_keeping_with_the_rest():
    game = scene(
        ["A PAR", "A MAR"],
        ["A MUN"],
        orders={"FRANCE": ["A MAR - GAS"]},
        drafts={"FRANCE": "A PAR S A MAR"},
    )
    assert orders_of(game) == {"A MAR - GAS", "A PAR S A MAR - GAS"}


def test_a_huge_power_fills_the_candidates_and_still_orders_every_unit():
    chance = np.random.default_rng(0)
    for _ in range(100):
        fleets = [f"F {name}" for name in chance.permutation(PLACES[FIRST_SEA:PROVINCES])]
        armies = [f"A {name}" for name in chance.permutation(PLACES[FIRST_COASTAL:FIRST_SEA])]
        game = scene(fleets[2:] + armies[:15], fleets[:2])
        orders = candidates_of(game)
        assert sum(order.endswith(" H") for order in orders) == 32
        if len(orders) == MAX_ACTIONS:
            break
    assert len(orders) == MAX_ACTIONS
    assert len(orders_of(game)) == 32
