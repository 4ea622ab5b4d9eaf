"""See how an agent trades with three planners: `python benchmarks/haggling.py AGENT`."""

from collections import Counter
from typing import Literal

import cyclopts
import numpy as np

from catan_diplo_env import catan_v0
from catan_diplo_env.agents import resolve
from catan_diplo_env.catan.actions import OFFERS
from catan_diplo_env.catan.constants import RESOURCES
from catan_diplo_env.catan_v0 import FIELDS, Action
from catan_diplo_env.core.engine.agent import PythonAgent

NEAR_A_WIN = 2  # points
SEED = 2**63
OFFERING, CHOOSING = slice(Action.OFFER, Action.DRAFT_GIVE), slice(Action.TRADE_WITH, Action.PLEDGE)

Habit = Literal["buying-back", "asking-two"]


def main(
    agent: str, *, games: int = 1000, autopilot: str | None = None, forbid: Habit | None = None
) -> None:
    """Print the trades that it closes in a game on its own turns, and everyone's totals.

    Args:
        agent: A spec or the path of a policy.
        games: The number of games.
        autopilot: The agent that makes its board moves.
        forbid: A habit to mask out of a policy's actions, to see what it is worth.
    """
    batch = catan_v0.batch(games, SEED, opponents="planner", seat="random", autopilot=autopilot)
    step, running, player = batch.reset(), np.ones(games, bool), resolve(agent, catan_v0.RULES)
    if forbid and not isinstance(player, PythonAgent):
        raise SystemExit("--forbid needs a policy")
    counts, sold, turns = Counter[str](), np.zeros((games, RESOURCES), bool), batch.turns.copy()
    while running.any():
        sold[batch.turns != turns], turns = False, batch.turns.copy()
        gives, gets = (seen(step.observation, f"terms.{side}")[:, 1:] for side in ("get", "give"))
        buying_back, masks = ((gets > 0) & sold[:, None]).any(axis=2), step.action_mask.copy()
        if forbid == "buying-back":
            masks[:, OFFERING] *= sold @ OFFERS[:, 1].T == 0
            masks[:, CHOOSING] *= ~buying_back
        elif forbid:
            masks[:, OFFERING] *= OFFERS[:, 1].sum(axis=1) < 2
        if isinstance(player, PythonAgent):
            actions = masks.argmax(axis=1)
            actions[running] = player.policy(step.observation[running], masks[running])
        else:
            actions = batch.expert_actions(agent)
        for game in np.flatnonzero(
            running & (actions >= Action.TRADE_WITH) & (actions < Action.PLEDGE)
        ):
            deal, observation = (game, actions[game] - Action.TRADE_WITH), step.observation[game]
            counts[f"gives {gives[deal].sum()} for {gets[deal].sum()}"] += 1
            counts["buys back what it sold that turn"] += buying_back[deal]
            needed = observation[FIELDS["points_needed"].index]
            counts["trades within two points of a win"] += needed <= NEAR_A_WIN
            counts["gives a pledge"] += seen(observation, "terms.pledge")[0] > 0
            sold[game] |= gives[deal] > 0
        step = batch.step(actions)
        if (first := running[step.ended]).any():
            own = np.equal(step.ended_seating[first], None)
            for name, values in {"wins": step.ended_result, **step.ended_statistics}.items():
                if name in ("wins", "offers", "trades", "received"):
                    counts[f"total: {name}"] += values[first][own].sum()
                    counts[f"total of a planner: {name}"] += values[first][~own].sum() / 3
            running[step.ended] = False
    for name, count in sorted(counts.items()):
        print(f"{name}: {count / games:.3f}")


def seen(observations: np.ndarray, name: str) -> np.ndarray:
    """Return a field of every player, the observer first."""
    return observations[..., FIELDS[f"players.{name}"].index]


if __name__ == "__main__":
    cyclopts.run(main)
