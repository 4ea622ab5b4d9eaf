"""Caeneus: its pruning and its press in set scenes, what modifiers can do to it, and its games."""

import os
from collections import Counter, defaultdict
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_baselines.diplomacy.caeneus import operations, pruning
from catan_diplo_env import diplomacy_v0
from catan_diplo_env.agents import Modifier, registry
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import MAX_ACTIONS
from catan_diplo_env.core.candidates import listed
from catan_diplo_env.core.compiler import Kernel, local, members
from catan_diplo_env.core.events import Kind
from catan_diplo_env.core.loops import INT
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.diplomacy.geography import (
    FIRST_COASTAL,
    FIRST_SEA,
    NOWHERE,
    PROVINCE,
    PROVINCES,
)
from catan_diplo_env.diplomacy.state import Cause, Result, Season, Stage, Verb
from catan_diplo_env.diplomacy.words import order_text
from catan_diplo_env.diplomacy_v0 import PLACES, POWERS, Action

SCALE = int(os.environ.get("CATAN_DIPLO_TEST_SCALE", "1"))
MEDDLED = "caeneus+meddle"
FRANCE, GERMANY, ITALY = map(POWERS.index, ("FRANCE", "GERMANY", "ITALY"))
URGED, VETO = 50.0, None
HOOKS = {}


def reweigh(game, seat, legal, candidates, mind):
    HOOKS["reweigh"](game, seat, listed(candidates))


def notice(game, seat, event, mind):
    if "notice" in HOOKS and event.actor == seat:
        HOOKS["notice"](event)


def tick(game, seat, outlook, mind):
    if "tick" in HOOKS:
        HOOKS["tick"](game, seat)


MEDDLE = Modifier("meddle", 1, "", reweigh, notice=notice, tick=tick)


@pytest.fixture(autouse=True)
def _installed(monkeypatch):
    """`+meddle` does whatever a test puts in `HOOKS`."""
    found, own = registry._entry_points, {"meddle": SimpleNamespace(load=lambda: MEDDLE)}
    monkeypatch.setattr(registry, "_entry_points", lambda g: own if g == "modifiers" else found(g))
    HOOKS.clear()
    HOOKS["reweigh"] = lambda game, seat, candidates: None


def text_of(game, candidate):
    operation = int(candidate.detail)
    order = SimpleNamespace(
        verb=operations.verb_of(operation),
        subject=operations.subject_of(operation),
        target=operations.target_of(operation),
    )
    return order_text(game.provinces[operations.origin_of(operation)].unit, order, game.provinces)


def scene(france, germany=("A BER",), seed=0, italy=(), press=False, **position):
    units = {"FRANCE": list(france), "GERMANY": list(germany), "ITALY": list(italy)}
    return diplomacy_v0.game(
        seed=seed, position={"units": units, **position}, press=press, skip_forced=False
    )


def candidates_of(game):
    """Return what it lists now: orders by their text, and press as it comes."""
    seen = []
    HOOKS["reweigh"] = lambda state, seat, candidates: seen.extend([state, candidates])
    game.expert_action(MEDDLED)
    state, candidates = seen
    return {text_of(state, c): c for c in candidates} if state.stage == Stage.ORDER else candidates


def orders_of(game, weights=None):
    """Let it order France's units, advising afresh at each step, with some orders reweighed."""

    def meddle(state, seat, candidates):
        for candidate in candidates:
            weight = (weights or {}).get(text_of(state, candidate), 1.0)
            candidate.vetoed, candidate.weight = weight is VETO, weight or 1.0

    HOOKS["reweigh"] = meddle
    while game.seat == FRANCE:
        game.apply(game.expert_action(MEDDLED))
    return set(game.position()["orders"]["FRANCE"])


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


FRIEND, ENEMY = {"help": 3}, {"attacks": 6}


def treated(conduct):
    return {"GERMANY": {"FRANCE": conduct}}


def asked(seed, conduct, into="TYR", reply="none"):
    """Germany asks France, whose army in Piedmont has little else to do, for support."""
    unit = "MUN" if into == "TYR" else "BUR"
    return scene(
        ["A PIE"],
        [f"A {unit}"],
        seed,
        ["A VEN"],
        press=True,
        stage="answer" if reply == "none" else "order",
        messages={"GERMANY": [{"to": "FRANCE", "support": unit, "into": into, "reply": reply}]},
        relations=treated(conduct),
    )


def acceptances(conduct, weight=1.0, into="TYR"):
    def meddle(state, seat, candidates):
        candidates[1].weight = weight

    HOOKS["reweigh"] = meddle
    games = (asked(seed, conduct, into) for seed in range(60))
    return sum(game.expert_action(MEDDLED) == Action.ACCEPT for game in games)


def test_its_answer_follows_the_relation_the_cost_and_the_weight():
    neutral = acceptances({})
    assert acceptances(FRIEND) > neutral > acceptances(ENEMY)
    assert acceptances({}, 1.5) > neutral > acceptances({}, 0.5)
    assert acceptances({}, into="MAR") < neutral / 4


def test_an_acceptance_is_marked_as_the_support_would_be():
    decline, accept = candidates_of(asked(0, {}))
    assert (decline.action, decline.factual, decline.helps) == (Action.DECLINE, 1, 0)
    assert (accept.helps, accept.harms) == (1 << GERMANY, 0)
    assert (accept.defects, accept.dilemma) == (1 << GERMANY | 1 << ITALY, PLACES.index("TYR"))


def test_it_keeps_a_promise_unless_that_is_vetoed():
    support = "A PIE S A MUN - TYR"
    assert orders_of(asked(0, {}, reply="accepted")) == {support}
    assert orders_of(asked(0, {}, reply="accepted"), {support: VETO}) != {support}
    assert support not in candidates_of(asked(0, {}, reply="declined"))


def speaking(conduct, **position):
    game = scene(["A PIE"], ["A TYR"], 0, ["A VEN"], True, relations=treated(conduct), **position)
    while game.seat != FRANCE:
        game.apply(Action.PASS)
    return game


def requests_in(candidates):
    return [c for c in candidates if Action.SUPPORT <= c.action < Action.CONVOY]


def test_it_asks_for_the_support_that_would_win_a_centre_but_not_of_an_enemy():
    game = speaking({})
    for _ in range(3):
        game.apply(game.expert_action("caeneus"))
    (message,) = game.position()["messages"]["FRANCE"]
    assert (message["to"], message["support"], message["into"]) == ("GERMANY", "PIE", "VEN")
    attacks = [c for c in requests_in(candidates_of(speaking(ENEMY))) if c.harms == 1 << ITALY]
    assert [c.factual < 1 for c in attacks] == [True]


def test_a_promised_support_raises_the_factual_value_of_its_move():
    def attack(reply):
        request = {"to": "GERMANY", "support": "PIE", "into": "VEN", "reply": reply}
        game = speaking({}, stage="order", messages={"FRANCE": [request]})
        candidate = candidates_of(game)["A PIE - VEN"]
        return candidate.potential - candidate.factual

    assert attack("accepted") < attack("declined") / 2


@pytest.mark.parametrize(
    ("conduct", "stances"), [({}, []), (FRIEND, [Stance.ALLIANCE]), (ENEMY, [Stance.WAR])]
)
def test_every_declaration_is_listed_and_its_relation_calls_for_one(conduct, stances):
    game = speaking(conduct)
    declarations = [c for c in candidates_of(game) if c.addressee >= 0]
    assert [c.action for c in declarations] == [
        action for action in game.legal_actions() if action >= Action.DECLARE
    ]
    wanted = [(c.addressee, c.declares) for c in declarations if c.factual != 0.5]
    assert wanted == [(GERMANY, stance) for stance in stances]


def test_unasked_it_values_support_of_a_friend_above_holding():
    for conduct, better in ((FRIEND, True), ({}, False)):
        orders = candidates_of(speaking(conduct, stage="order"))
        assert orders["A PIE S A TYR"].helps == 1 << GERMANY
        assert (orders["A PIE S A TYR"].factual > orders["A PIE H"].factual) == better


class Watcher:
    """Plays seven of them, and keeps each movement phase's candidates, reports and events."""

    def __init__(self, games, meddle=lambda candidates: None, agent=MEDDLED, **options):
        self.meddle, self.lists, self.deeds, self.plans = meddle, {}, defaultdict(list), []
        HOOKS.update(reweigh=self.reweigh, notice=self.notice, tick=self.tick)
        for seed in range(games):
            self.lists.clear()
            arena.play("diplomacy", [agent] * 7, 1, seed, {"last_year": 1905} | options, threads=1)

    def reweigh(self, game, seat, candidates):
        ordering = game.stage == Stage.ORDER and game.season in (Season.SPRING, Season.FALL)
        if ordering and seat not in self.lists:
            self.meddle(candidates)
            self.lists[seat], self.deeds[seat] = {int(c.detail): c for c in candidates}, []

    def notice(self, event):
        self.deeds[int(event.actor)].append(event)

    def tick(self, game, seat):
        if candidates := self.lists.pop(seat, None):
            moves = {p: m for p, m in enumerate(game.last_moves) if m.unit.power == seat}
            played = [
                candidates[operations.operation_of(origin, *move.order.tolist())]
                for origin, move in moves.items()
            ]
            plan = SimpleNamespace(listed=list(candidates.values()), moves=moves, played=played)
            plan.events = list(self.deeds[seat])
            self.plans.append(plan)

    def share(self, mark):
        return np.mean([c[mark] != 0 for plan in self.plans for c in plan.played])


def at_random(seed):
    chance = np.random.default_rng(seed)

    def meddle(candidates):
        candidates["weight"] = 4 ** chance.uniform(-1, 1, len(candidates))
        touching = (candidates["harms"] | candidates["helps"] | candidates["defects"]) != 0
        candidates["vetoed"] = touching & (chance.random(len(candidates)) < 0.3)

    return meddle


def check_consistency(plan):
    ends = {
        origin: PROVINCE[move.order.target] if move.order.verb in (Verb.MOVE, Verb.VIA) else origin
        for origin, move in plan.moves.items()
    }
    assert len(set(ends.values())) == len(ends)
    for origin, move in plan.moves.items():
        assert ends[origin] == origin or ends.get(ends[origin]) != origin
        if move.order.subject != NOWHERE and move.order.subject in plan.moves:
            assert move.result != Result.VOID
        if move.result == Result.NO_CONVOY:
            assert any(m.dislodger != NOWHERE for m in plan.moves.values())


def check_marks(plan):
    told, marked = Counter(), Counter()
    for event in plan.events:
        if event.kind in (Kind.ATTACK, Kind.HELP, Kind.DEFECT):
            told[Kind(event.kind), int(event.target)] += int(event.amount)
    for candidate, move in zip(plan.played, plan.moves.values(), strict=True):
        marked.update((Kind.ATTACK, seat) for seat in members(candidate.harms))
        if move.result != Result.VOID:
            marked.update((Kind.HELP, seat) for seat in members(candidate.helps))
    for _, defects in {(c.dilemma, c.defects) for c in plan.played}:
        marked.update((Kind.DEFECT, seat) for seat in members(defects))
    assert told == marked


@pytest.mark.parametrize(
    ("agent", "meddle", "options"),
    [
        (MEDDLED, lambda candidates: None, {}),
        (MEDDLED, at_random(0), {"dilemmas": "centers"}),
        ("caeneus(max_tactics=1)+meddle", at_random(1), {"press": False}),
    ],
    ids=["plain", "meddled", "narrow"],
)
def test_its_orders_fit_together_heed_vetoes_and_are_judged_as_marked(agent, meddle, options):
    watcher = Watcher(2 * SCALE, meddle, agent, **options)
    for plan in watcher.plans:
        check_consistency(plan)
        check_marks(plan)
        assert all(0 < c.factual <= c.potential for c in plan.listed)
        assert not any(c.vetoed for c in plan.played)
    assert min(map(watcher.share, ("harms", "helps", "defects"))) > 0


def weighing(mark, weight):
    def meddle(candidates):
        candidates["weight"][candidates[mark] != 0] = weight

    return meddle


@pytest.mark.parametrize("mark", ["harms", "helps"])
def test_weights_change_how_often_it_harms_and_helps(mark):
    shares = [Watcher(2, weighing(mark, weight)).share(mark) for weight in (0.25, 0.6, 1, 1.6, 4)]
    assert all(1.05 * lower < higher for lower, higher in pairwise(shares))


def test_a_great_weight_gets_a_move_into_a_dilemma_played():
    chance = np.random.default_rng(0)

    def meddle(candidates):
        moves = (candidates["action"] < Action.VIA) & (candidates["defects"] != 0)
        if moves.any():
            candidates["weight"][chance.choice(moves.nonzero()[0])] = 128

    plans = [p for p in Watcher(2 * SCALE, meddle).plans if any(c.weight > 1 for c in p.listed)]
    assert np.mean([any(c.weight > 1 for c in plan.played) for plan in plans]) > 0.97


def test_joy_makes_it_take_more_risks():
    def joy(candidates):
        candidates["factual"] = candidates["potential"]

    def failures(watcher):
        return np.mean(
            [m.result == Result.BOUNCED for p in watcher.plans for m in p.moves.values()]
        )

    assert failures(Watcher(2, joy)) > 1.2 * failures(Watcher(2))


def test_seven_of_them_ask_promise_keep_break_and_declare():
    games, tally = 3 * SCALE, Counter()

    def said(event):
        if event.kind == Kind.DECLARE:
            tally[f"declarations of {Stance(event.cause - Cause.NEUTRALITY).label}"] += 1
        elif event.kind in (Kind.PROMISE_KEPT, Kind.PROMISE_BROKEN):
            tally[f"{Kind(event.kind).label}: {Cause(event.cause).label}"] += 1

    def look(game, seat):
        if (game.year, game.season) == (1910, Season.FALL):
            for other in range(seat):
                pair = game.powers[seat].dealings[other], game.powers[other].dealings[seat]
                tally["mutual alliances"] += all(d.stance == Stance.ALLIANCE for d in pair)

    def answering(game, seat, candidates):
        tally["requests"] += int(game.stage == Stage.ANSWER)

    HOOKS.update(reweigh=answering, notice=said, tick=look)
    for seed in range(games):
        arena.play("diplomacy", [MEDDLED] * 7, 1, seed, {"last_year": 1910}, threads=1)
    print({name: round(count / games, 1) for name, count in sorted(tally.items())})
    kept, broken = tally["promise_kept: support"], tally["promise_broken: support"]
    assert tally["requests"] > kept > 7 * games
    assert kept > 3 * broken > 0
    assert tally["promise_kept: move"] > 3 * tally["promise_broken: move"] > 0
    assert all(tally[f"declarations of {stance.label}"] for stance in Stance)
    assert tally["mutual alliances"]


def test_it_advises_at_any_step_of_a_game_of_random_moves():
    chance, steps = np.random.default_rng(0), 0
    for seed in range(2 * SCALE):
        game = diplomacy_v0.game(seed=seed, last_year=1905, skip_forced=False)
        while not game.over:
            advice, steps = game.expert_action("caeneus"), steps + 1
            assert advice in game.legal_actions()
            game.apply(advice if chance.random() < 0.5 else chance.choice(game.legal_actions()))
    assert steps > 1000


def test_it_beats_dumbbot():
    match = arena.play("diplomacy", ["caeneus", "dumbbot"], 140, 2, {"last_year": 1910}, threads=1)
    assert match.mean("score", 0).ci[0] > 7
