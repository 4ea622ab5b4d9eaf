"""Setting scenes for caeneus, and looking at and changing its candidates."""

from types import SimpleNamespace

from catan_diplo_baselines.diplomacy.caeneus import operations
from catan_diplo_env import diplomacy_v0
from catan_diplo_env.agents import Modifier
from catan_diplo_env.core.candidates import listed
from catan_diplo_env.diplomacy.display.describe import order_text
from catan_diplo_env.diplomacy.state import Stage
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
