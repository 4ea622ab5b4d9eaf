"""Many random games, run as a script so that Numba can be told to check bounds.

python -m dip.soak TABLE GAMES [TABLE GAMES ...]
"""

import json
import random
import sys
from collections import Counter

import numba
import numpy as np

from catan_diplo_env import diplomacy_v0
from catan_diplo_env.core.fields import upper_bounds
from catan_diplo_env.diplomacy_v0 import FIELDS, POWERS
from support.diplomacy import twin

MOST_STEPS = 20_000
MOST_AT_ONCE = 250
SOLO, FIRST_COASTAL, FIRST_SEA = 18, 14, 56
HIGH = upper_bounds(diplomacy_v0.RULES.observation)
BOTS = {"opponents": ["dumbbot", "dumbbot", "greedy", "greedy", "random", "random"]}
TABLES = {
    "press": {"press_rounds": 4, "skip_forced": False},
    "no press": {"press": False},
    "bots": {**BOTS, "seat": "random", "last_year": 1930},
    "two powers": {"variant": "germany_italy", "opponents": {"ITALY": {"caeneus": 1, "random": 3}}},
}


def broken_invariants(views):
    """Return the rules that some of these observations break."""

    def seen(name):
        return views[:, FIELDS[name].index]

    arms, units = seen("provinces.unit.arm"), seen("provinces.unit.power")
    dislodged, owners = seen("provinces.dislodged.power"), seen("provinces.owner")
    forces, centres, season = seen("powers.units"), seen("powers.centers"), seen("season")
    retreating, winter = season[:, [1, 3]].any(axis=1), season[:, 4] == 1
    beaten = seen("provinces.last_unit.power") * seen("provinces.last_dislodged")[..., None]
    survivors = seen("provinces.last_unit.power").sum(axis=1) - beaten.sum(axis=1)
    own = units[..., 0] | dislodged[..., 0] | seen("provinces.home") * winter[:, None]
    holds = {
        "observations within bounds": views <= HIGH,
        "one unit to a province": arms.sum(axis=2) == units.any(axis=2),
        "no army at sea": arms[:, FIRST_SEA:, 0] == 0,
        "no fleet inland": arms[:, :FIRST_COASTAL, 1] == 0,
        "units are counted": units.sum(axis=1) == forces,
        "one owner to a centre": owners.sum(axis=2) <= seen("provinces.center"),
        "centres are counted": owners.sum(axis=1) == centres,
        "no more units than centres": (forces + dislodged.sum(axis=1) <= centres)[~winter],
        "only the beaten retreat": dislodged <= beaten * retreating[:, None, None],
        "another power has taken their place": dislodged.any(axis=2)
        <= (units > dislodged).any(axis=2),
        "moves make and lose no unit": (survivors == forces)[retreating],
        "a solo ends the game": (centres < SOLO)[~winter],
        "only own orders are seen": seen("provinces.order.verb").sum(axis=2) <= own,
    }
    return [name for name, kept in holds.items() if not kept.all()]


def check(views):
    broken = broken_invariants(views)
    assert not broken, broken


def check_endings(step):
    """Check the games that have just ended, and count what came up in them."""
    views = step.ended_observation
    check(views.reshape(-1, len(HIGH)))
    centres = views[:, 0, FIELDS["powers.centers"].index[: views.shape[1]]].astype(int)
    solo = centres.max(axis=1) >= SOLO
    claims = np.where(solo[:, None], centres >= SOLO, centres**2)
    shares = claims / claims.sum(axis=1, keepdims=True)
    assert np.allclose(step.rewards[step.ended], shares), "the rewards follow the centres"
    assert step.terminated[step.ended].all(), "the rules end every game"
    assert not views[~solo][..., FIELDS["years_left"].index].any(), "only a solo ends it early"
    counts = {"games": len(views), "solos": solo.sum(), "eliminations": (centres == 0).sum()}
    for name in ("kept", "broken"):
        counts[name] = views[..., FIELDS[f"powers.to_me.{name}"].index].sum()
    return {name: int(count) for name, count in counts.items()}


def soak(table, games):
    """Play until every slot of a batch has finished its share of the games."""
    episodes = -(-games // MOST_AT_ONCE)
    size = -(-games // episodes)
    batch = diplomacy_v0.batch(size, seed=list(TABLES).index(table), **TABLES[table])
    step, report = batch.reset(), Counter()
    finished, age = np.zeros(size, int), np.zeros(size, int)
    while finished.min() < episodes:
        assert step.action_mask.any(axis=1).all(), "an acting seat has a legal action"
        check(step.observation)
        step = batch.step(batch.expert_actions("random"), out=step)
        age += 1
        assert age.max() < MOST_STEPS, "every game ends"
        report["steps"] += size
        if len(step.ended):
            report.update(check_endings(step))
            age[step.ended] = 0
            finished[step.ended] += 1
    return report


def soak_crowded(games):
    """Play a year of written orders on crowded seas, where convoys meet."""
    report = Counter(games=games)
    for seed in range(games):
        chance = random.Random(seed)
        game = twin.crowded_game(chance, last_year=1901)
        while not game.over:
            orders, shuffled = twin.concerted_orders(game, chance), game.clone()
            game.play_orders(orders)
            shuffled.play_orders({power: orders[power][::-1] for power in reversed(POWERS)})
            position = game.position()
            assert shuffled.position() == position, "the order of orders does not matter"
            assert diplomacy_v0.game(position=position).position() == position, "positions load"
            assert game.resample_hidden(0, seed).board() == game.board(), "the board is public"
            report.update(each.result for each in game.outcomes())
    return report


if __name__ == "__main__":
    assert numba.config.BOUNDSCHECK
    tables = zip(sys.argv[1::2], map(int, sys.argv[2::2]), strict=True)
    reports = {name: soak(name, n) if name in TABLES else soak_crowded(n) for name, n in tables}
    print(json.dumps(reports))
