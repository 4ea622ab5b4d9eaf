"""Many random games with trading, run as a script so that Numba can be told to check bounds.

python -m catan.soak stepwise|compiled TABLE GAMES [TABLE GAMES ...]

A table is a number of players, and for persuasion a compliance too, as in 4 or 3:choice.
"""

import json
import sys
from collections import Counter

import numba
import numpy as np

from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import FIELDS
from support.catan import reference_board as board
from support.catan.inspector import INSPECTOR
from support.catan.invariants import broken_invariants

MOST_STEPS = 200_000
MOST_AT_ONCE = 250
POWERS = {
    "embargoes": ("unlimited", 2, 0, 1),
    "embargo_turns": (1, None, 2, "permanent"),
    "embargo_at_vp": (0, 3, 0, 7),
    "blocks": (3, "unlimited", 40, 0),
    "block_turns": ("permanent", 1, 5, None),
    "block_at_vp": (6, 0, 4, 0),
    "force_accepts": ("unlimited", 5, 0, "unlimited"),
    "force_accept_at_vp": (0, 5, 0, 4),
}


def check(views):
    broken = broken_invariants(views)
    assert not broken, broken


def check_road_lengths(table):
    roads, lengths, settlements, cities = (
        table[FIELDS[f"players.{name}"].index]
        for name in ("roads", "road_length", "settlements", "cities")
    )
    built = settlements | cities
    for seat, length in enumerate(lengths):
        edges = frozenset(board.EDGES[edge] for edge in np.flatnonzero(roads[seat]))
        blocked = frozenset(np.flatnonzero(built.sum(axis=0) - built[seat]).tolist())
        assert length == board.longest_trail(edges, blocked), "road lengths"


def check_endings(step):
    views = step.ended_observation
    check(views)
    current = views[:, :, FIELDS["players.current"].index[0]] == 1
    won = current & (views[:, :, FIELDS["points_needed"].index] == 0)
    assert (step.rewards[step.ended] == won).all(), "the reward goes to the winner"
    assert (step.terminated[step.ended] == won.any(axis=1)).all(), "a win ends the game"
    assert not views[step.truncated[step.ended]][..., FIELDS["turns_left"].index].any()
    for table in views[:, 0]:
        check_road_lengths(table)


def signs_of_persuasion(tables):
    """Count the finished games that show each part of persuasion to have come up."""
    budgets = tables[:, FIELDS["players.powers.left"].index]
    return {
        "embargoes spent": int((budgets[:, 1, 0] < POWERS["embargoes"][1]).sum()),
        "blocks spent": int((budgets[:, 0, 1] < POWERS["blocks"][0]).sum()),
        "force-accepts spent": int((budgets[:, 1, 2] < POWERS["force_accepts"][1]).sum()),
    }


def soak(stepwise, table, games):
    """Play until every slot of a batch has finished its share of the games, and count those.

    Stepwise, NumPy checks each state. Otherwise the inspector checks them from inside the batch.
    """
    episodes = -(-games // MOST_AT_ONCE)
    size = -(-games // episodes)
    options = {"skip_forced": False} if stepwise else {"opponents": INSPECTOR, "seat": "random"}
    players, compliance = int(table[0]), table[2:]
    if compliance:
        options |= {name: values[:players] for name, values in POWERS.items()}
        options["compliance"] = compliance
    batch = catan_v0.batch(size, seed=players + 10 * stepwise, players=players, **options)
    step, report = batch.reset(), Counter()
    finished, age = np.zeros(size, int), np.zeros(size, int)
    while finished.min() < episodes:
        assert step.action_mask.any(axis=1).all(), "an acting seat has a legal action"
        if stepwise:
            views = batch.state().reshape(size, players, -1)
            assert (views[np.arange(size), step.seat] == step.observation).all()
            check(views)
        step = batch.step(batch.expert_actions("random" if stepwise else INSPECTOR), out=step)
        age += 1
        assert age.max() < MOST_STEPS, "every game ends"
        report["steps"] += size
        if len(step.ended):
            check_endings(step)
            age[step.ended] = 0
            finished[step.ended] += 1
            report.update(won=int(step.terminated.sum()), truncated=int(step.truncated.sum()))
            if compliance:
                report.update(signs_of_persuasion(step.ended_observation[:, 0]))
    return report


if __name__ == "__main__":
    assert numba.config.BOUNDSCHECK
    stepwise, tables = sys.argv[1] == "stepwise", zip(sys.argv[2::2], sys.argv[3::2], strict=True)
    print(json.dumps({table: soak(stepwise, table, int(games)) for table, games in tables}))
