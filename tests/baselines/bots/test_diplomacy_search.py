"""Diplomacy's `search`: its tactics, its opponent model, its press, and what it may know."""

import pickle
from collections import Counter
from importlib.resources import files

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_baselines.diplomacy.search.bot import search_with
from catan_diplo_env import diplomacy_v0
from catan_diplo_env.core.events import Kind
from catan_diplo_env.diplomacy.state import Result, Verb
from catan_diplo_env.diplomacy_v0 import Action
from support.caeneus_scenes import FRANCE, HOOKS, Watcher, at_random, check_marks, weighing

QUICK, FAIR = "search(budget=2000)", "search(budget=3000)"
HOMES = {"FRANCE": ["PAR", "MAR", "BRE"], "GERMANY": ["MUN", "BER", "KIE"]}
WEST = "PAR MAR BRE SPA POR BEL HOL DEN SWE KIE BER MUN LON LVP EDI TUN ROM"
ONE_SHORT = {"FRANCE": WEST.split(), "RUSSIA": ["NWY"]}
pytestmark = pytest.mark.usefixtures("meddling")


def scene(phase, units, centers=None, press=False, last_year=1920, **position):
    position |= {"phase": phase, "units": units} | ({"centers": centers} if centers else {})
    return diplomacy_v0.game(
        seed=0, position=position, press=press, last_year=last_year, skip_forced=False
    )


def orders_of(game, seed=0, agent=FAIR):
    """Ask at each step, as for an adviser, and return France's orders."""
    game = game.clone()
    while game.seat == FRANCE and game.position()["stage"] == "order":
        phase = game.phase
        game.apply(game.expert_action(agent, seed))
        if game.phase != phase:
            return {each.order for each in game.outcomes() if each.power == "FRANCE"}
    return set(game.position()["orders"]["FRANCE"])


@pytest.mark.parametrize("seed", range(3))
def test_it_cuts_a_support_to_take_a_centre(seed):
    units = {"FRANCE": ["A BUR", "A TYR", "A WAR"], "GERMANY": ["A MUN", "A SIL"]}
    owned = ["PAR", "MAR", "BEL", "VEN", "TRI", "VIE", "WAR", "MOS"]
    game = scene(
        "F1905M", units, {"FRANCE": owned, "GERMANY": ["MUN", "BER", "KIE"]}, last_year=1905
    )
    game.play_orders({"FRANCE": sorted(orders_of(game, seed)), "GERMANY": ["A SIL S A MUN"]})
    assert "A MUN" in game.board()["units"]["FRANCE"]


@pytest.mark.parametrize("seed", range(3))
def test_it_forces_the_last_centre_of_a_solo(seed):
    units = {"FRANCE": ["A YOR", "F NTH", "F SKA"], "RUSSIA": ["A NWY"]}
    game = scene("F1908M", units, ONE_SHORT)
    game.play_orders({"FRANCE": sorted(orders_of(game, seed))})
    assert any(unit.endswith("NWY") for unit in game.board()["units"]["FRANCE"])


def test_it_convoys_an_army_off_its_island():
    game = scene("F1902M", {"FRANCE": ["A YOR", "F NTH"]}, {"FRANCE": ["LON", "EDI", "LVP"]})
    plans = [orders_of(game, seed) for seed in range(3)]
    assert all(any(order.endswith("VIA") for order in plan) for plan in plans)


def test_a_void_order_that_has_been_given_does_not_stop_the_search():
    units = {"FRANCE": ["A BOH", "A GAL", "A YOR", "F NTH", "F SKA"], "RUSSIA": ["A NWY"]}
    plans = []
    for given in ("A BOH H", "A BOH S A GAL - VIE"):
        game = scene("F1905M", units, orders={"FRANCE": [given, "A GAL H"]})
        plans.append({frozenset(orders_of(game, seed) - {given}) for seed in range(3)})
    assert plans[0] == plans[1]


def test_an_environment_with_it_can_be_pickled():
    batch = diplomacy_v0.batch(1, 0, opponents=QUICK, press=False)
    step = batch.reset()
    twin = pickle.loads(pickle.dumps(batch))
    for _ in range(8):
        actions = step.action_mask.argmax(axis=1)
        step = batch.step(actions)
        assert np.array_equal(twin.step(actions).observation, step.observation)


def test_it_mixes_where_it_has_to_guess():
    units = {"FRANCE": ["A GAS"], "GERMANY": ["A BUR"]}
    centers = {"FRANCE": ["PAR", "MAR", "SPA", "BRE"], "GERMANY": ["BEL", "MUN"]}
    game = scene("F1905M", units, centers, last_year=1905)
    guesses = Counter(order for seed in range(40) for order in orders_of(game, seed))
    assert min(guesses["A GAS - PAR"], guesses["A GAS - MAR"]) >= 6


def test_it_retreats_into_a_centre_in_the_fall():
    units = {"FRANCE": ["A PAR"], "GERMANY": ["A BUR"], "ITALY": ["A ROM"]}
    game = scene("F1905R", units, retreats={"FRANCE": {"A BUR": ["GAS", "PIC", "BEL", "RUH"]}})
    assert game.describe(game.expert_action(QUICK)).endswith("BEL")


def test_it_builds_all_it_may():
    game = scene("W1901A", {"FRANCE": ["A BUR"], "GERMANY": ["A RUH"]}, HOMES)
    assert [order.split()[-1] for order in orders_of(game)] == ["B", "B"]


@pytest.mark.parametrize("stray", ["F BAR", "A SYR"])
@pytest.mark.parametrize("kept", [["A PAR"], ["A PAR", "F BRE"], ["A PAR", "F BRE", "A MAR"]])
def test_it_removes_a_unit_that_has_only_guarded_centres_in_reach(kept, stray):
    units = {
        "FRANCE": kept,
        "RUSSIA": ["A NWY", "A STP", "A SEV", "A MOS"],
        "GERMANY": ["A MUN", "A BEL", "A HOL"],
        "ENGLAND": ["F EDI", "F LON", "A LVP"],
        "TURKEY": ["A ANK", "A CON", "A SMY"],
    }
    centers = {power: [unit.split()[1] for unit in own] for power, own in units.items()}
    game = scene("W1905A", units | {"FRANCE": [*kept, stray]}, centers)
    assert orders_of(game) == {f"{stray} D"}


def test_others_pending_orders_and_press_do_not_change_its_choice():
    chance, differing = np.random.default_rng(0), 0
    game = diplomacy_v0.game(seed=0, last_year=1903, skip_forced=False)
    while not game.over:
        if chance.random() < 0.15:
            other = game.resample_hidden(game.seat, seed=int(chance.integers(1000)))
            differing += other.position() != game.position()
            assert other.expert_action(QUICK, 1) == game.expert_action(QUICK, 1)
        game.apply(game.expert_action("caeneus"))
    assert differing > 30


def test_it_advises_at_any_step_of_a_game_of_random_moves():
    chance, steps = np.random.default_rng(0), 0
    game = diplomacy_v0.game(seed=0, last_year=1905, skip_forced=False)
    while not game.over:
        advice, steps = game.expert_action(QUICK), steps + 1
        assert advice in game.legal_actions()
        game.apply(advice if chance.random() < 0.5 else chance.choice(game.legal_actions()))
    assert steps > 500


@pytest.mark.slow
def test_it_heeds_vetoes_and_aids_nothing_that_it_does_not_do():
    watcher = Watcher(1, at_random(0), f"{QUICK}+meddle")
    for plan in watcher.plans:
        check_marks(plan)
        assert not any(candidate.vetoed for candidate in plan.played)
        for move in plan.moves.values():
            own = (
                move.order.verb in (Verb.SUPPORT, Verb.CONVOY) and move.order.subject in plan.moves
            )
            assert not own or move.result != Result.VOID
    assert len(watcher.plans) > 50


@pytest.mark.slow
def test_weights_change_how_often_it_harms():
    agent, quiet = f"{QUICK}+meddle", {"press": False}
    low, plain, high = (Watcher(1, weighing("harms", w), agent, **quiet) for w in (0.5, 1, 2))
    assert 1.2 * low.share("harms") < plain.share("harms") < high.share("harms") / 1.2


def test_a_character_keeps_it_from_attacking():
    table, options = [f"{QUICK}+pushover", QUICK, *["caeneus"] * 5], {"last_year": 1903}
    match = arena.play("diplomacy", table, 7, 0, options, threads=1, count="attack")
    assert match.mean("attack", 0).mean == 0 < match.mean("attack", 1).mean


def test_it_learns_who_is_predictable():
    table = ["dumbbot", "random"] * 3
    batch = diplomacy_v0.batch(8, 0, opponents=table, seat=0, adviser=FAIR, press=False)
    batch.reset()
    for _ in range(40):
        batch.step(batch.expert_actions("caeneus"))
    seen = batch.inner_state()["search.predictability"][:, 0].mean(axis=0)
    assert seen[1:7:2].min() > seen[2:7:2].max() + 0.1


def test_it_asks_for_the_support_that_would_win_a_centre():
    units = {"FRANCE": ["A GAS"], "GERMANY": ["A MAR"], "ITALY": ["A PIE"]}
    centers = {"FRANCE": ["LON"], "GERMANY": ["MAR"], "ITALY": ["VEN"]}
    game = scene("F1905M", units, centers | {"FRANCE": ["PAR", "BRE", "SPA"]}, True, 1905)
    while FRANCE in game.acting:
        game.apply(game.expert_action(FAIR) if game.seat == FRANCE else Action.PASS)
    request = {"to": "ITALY", "support": "GAS", "into": "MAR"}
    assert game.position()["messages"]["FRANCE"] == [request]


@pytest.mark.slow
def test_it_makes_pacts_and_deals_and_mostly_keeps_its_promises():
    tally = Counter()
    HOOKS.update(reweigh=lambda *_: None, notice=lambda event: tally.update([Kind(event.kind)]))
    arena.play("diplomacy", [f"{QUICK}+meddle", "caeneus"], 7, 0, {"last_year": 1905}, 1)
    assert min(tally[kind] for kind in (Kind.REQUEST, Kind.ACCEPT, Kind.REFUSE, Kind.DECLARE)) > 0
    assert tally[Kind.PROMISE_KEPT] > 3 * tally[Kind.PROMISE_BROKEN]


@pytest.mark.slow
def test_a_small_budget_beats_caeneus_and_repeats_on_any_threads():
    options = {"last_year": 1908, "press": False}
    one, two = (arena.play("diplomacy", [QUICK, "caeneus"], 14, 3, options, n) for n in (1, 2))
    assert one.mean("score", 0) == two.mean("score", 0)
    assert one.mean("score", 0).ci[0] > 9


@pytest.mark.parametrize("spec", ["search(budget=1999)", "search(budget=1e8)", "search(worlds=2)"])
def test_a_bad_parameter_is_refused(spec):
    with pytest.raises(ValueError, match="search"):
        arena.play("diplomacy", [spec, "caeneus"], 7)


def test_catans_network_is_refused():
    with pytest.raises(ValueError, match="train-search --game diplomacy"):
        search_with(files("catan_diplo_baselines.catan.search") / "network.npy")
