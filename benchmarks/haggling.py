"""See how an agent trades with three planners: `python benchmarks/haggling.py AGENT`."""

from collections import Counter

import cyclopts
import numpy as np

from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import FIELDS, Action

NEAR_A_WIN = 2  # points
SEED = 2**63


def main(agent: str, *, games: int = 2000, autopilot: str | None = None) -> None:
    """Print the trades that it closes in a game on its own turns, and everyone's totals.

    Args:
        agent: A spec or the path of a policy.
        games: The number of games.
        autopilot: The agent that makes its board moves.
    """
    batch = catan_v0.batch(games, SEED, opponents="planner", seat="random", autopilot=autopilot)
    step, running = batch.reset(), np.ones(games, bool)
    counts, given = Counter[str](), {}
    while running.any():
        actions, turns = batch.expert_actions(agent), batch.turns
        partners = actions - Action.TRADE_WITH + 1
        for game in np.flatnonzero(running & (partners > 0) & (actions < Action.PLEDGE)):
            seen = {name: step.observation[game, field.index] for name, field in FIELDS.items()}
            gives, gets = (
                seen[f"players.terms.{side}"][partners[game]] for side in ("get", "give")
            )
            counts[f"gives {gives.sum()} for {gets.sum()}"] += 1
            counts["buys back what it sold that turn"] += any(
                given.get((game, turns[game]), 0) * gets
            )
            counts["trades within two points of a win"] += seen["points_needed"] <= NEAR_A_WIN
            counts["gives a pledge"] += seen["players.terms.pledge"][0] > 0
            given[game, turns[game]] = given.get((game, turns[game]), 0) + gives.astype(int)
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


if __name__ == "__main__":
    cyclopts.run(main)
