"""Setting scenes for caeneus, and looking at and changing its candidates."""

from collections import Counter, defaultdict
from types import SimpleNamespace

import numpy as np

from catan_diplo_baselines import arena
from catan_diplo_baselines.diplomacy.caeneus import operations
from catan_diplo_env import diplomacy_v0
from catan_diplo_env.agents import Modifier
from catan_diplo_env.core.candidates import listed
from catan_diplo_env.core.compiler import members
from catan_diplo_env.core.events import Kind
from catan_diplo_env.diplomacy.display.describe import order_text
from catan_diplo_env.diplomacy.state import Result, Season, Stage
from catan_diplo_env.diplomacy_v0 import POWERS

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


def weighing(mark, weight):
    def meddle(candidates):
        candidates["weight"][candidates[mark] != 0] = weight

    return meddle
