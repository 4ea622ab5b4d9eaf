"""Games for TD(lambda) training of a value network, with their positions as each turn begins."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from catan_diplo_baselines.value_networks.files import Weights, as_floats
from catan_diplo_env.agents import Bot, resolve
from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.agent import CompiledAgent, Configured, Lineup
from catan_diplo_env.core.engine.batch_config import Settings
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.rules import Rules

TRAINEE = "trainee"


class Games(NamedTuple):
    """Finished games of one kind.

    Attributes:
        positions: As the network takes them. Those of each turn come before those of the next.
        running: For each turn, the games that have a position in it.
        results: By game and seat.
    """

    positions: Bytes
    running: list[Integers]
    results: NDArray[np.float64]


class SelfPlay(NamedTuple):
    """How a game's `search` plays for training.

    Attributes:
        rules: The game's.
        trainee: `search` with its weights as a parameter, so that new ones need no compilation.
        describe: From an engine, its rows and some of its games, return their positions.
    """

    rules: Rules[Any]
    trainee: Bot
    describe: Callable[[Engine, Bytes, Integers], Bytes]

    def agent(self, weights: Weights, **parameters: Any) -> CompiledAgent:
        """Return `search` with a network that is still changing."""
        own = self.trainee.parameters(**parameters | {"weights": as_floats(weights).tolist()})
        return CompiledAgent((Configured(TRAINEE, self.trainee, own),))

    def engine(
        self,
        pool: Mapping[str, float],
        options: Mapping[str, Any],
        in_training: CompiledAgent | None = None,
    ) -> Engine:
        """Return the engine for games whose seats are drawn from specs and `TRAINEE`, by weight."""
        setup = self.rules.setup(dict(options), None)
        agents = [in_training if spec == TRAINEE else resolve(spec, self.rules) for spec in pool]
        odds = np.tile([0.0, *pool.values()], (setup.seats, 1))
        return Engine(self.rules, setup, Lineup((None, *agents), odds), Settings())

    def play(self, engine: Engine, count: int, seed: int) -> Games:
        """Play some games to their ends. The position before the first turn is left out."""
        rows, positions, running = engine.new_rows(count, seed), [], []
        for turn, alive in enumerate(engine.play_by_turns(rows)):
            if turn and len(games := np.flatnonzero(alive)):
                positions.append(self.describe(engine, rows, games))
                running.append(games)
        return Games(np.concatenate(positions), running, engine.results(rows, np.arange(count)))
