"""A batch of games against the whole league, and the buffers that it writes into."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from catan_diplo_env.core.agent_state import on_host
from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.engine.agent import AnyAgent
from catan_diplo_env.core.engine.batch_config import set_odds
from catan_diplo_env.core.engine.engine import Preview
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.engine.layout import LEARNER
from catan_diplo_env.interfaces.batch import Batch
from catan_diplo_env.interfaces.step import Step
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.ppo.league import EpisodeStats, League, Opponent, engine_for, interleaved
from catan_diplo_train.ppo.population import Numbers, Population
from catan_diplo_train.ppo.rollout import Flags, Floats
from catan_diplo_train.runs.settings import POPULATION, Settings


class Transition(NamedTuple):
    """One step of a batch of games, for a reward function. Its arrays are lent only for the call.

    Attributes:
        observation: uint8 (games, size), from which each decision was made.
        seat: int64 (games,), whose decision it was.
        action: int64 (games,).
        step: What followed. Its `rewards`, by game and seat, are the result and the shaping.
        batch: The games, for `events`, `inner_state`, `seating` or `turns`. Do not step them.
    """

    observation: Bytes
    seat: Integers
    action: Integers
    step: Step
    batch: Batch


Reward = Callable[[Transition], ArrayLike]


class LeagueBatch(Batch):
    """A batch whose agents in Python take one step at a time, together with the policy."""

    def drawn(self, games: Integers) -> Integers:
        """Return, for some games and by seat, the number in the lineup of the agent there."""
        return np.asarray(self._engine.seat_states(self._runner.rows)["drawn"][games])

    def reseat(self, games: Integers, odds: Numbers) -> None:
        """Fill the seats of some games' later episodes by these odds, by game, place and agent."""
        set_odds(self._engine.config, games, odds)

    def share_among(self, threads: int) -> None:
        """Step on so many threads from now on. The games do not depend on it."""
        self._runner.threads = threads

    def fill_in(self, deciding: Integers, actions: Integers) -> None:
        """Write in the actions of those agents, given who decides in each game."""
        for number in self._engine.lineup.by_caller:
            if len(games := np.flatnonzero(deciding == number)):
                actions[games] = self._engine.decide(number, self._runner.rows, games)

    def advice_of(self, agent: AnyAgent) -> Integers:
        """As `expert_actions`."""
        return self._advice.ask(self._engine, self._runner.rows, agent, self._runner.threads)

    def labels(self) -> Floats:
        """Return the opponents' characters and inner state, from each seat that is to act."""
        return self._labels.read(self._engine.config, self._runner.rows).reshape(len(self), -1)

    def look_ahead(self, games: Integers, actions: Integers) -> tuple[Preview, Floats]:
        """As `preview`, with the labels at the end of each branch."""
        runner = self._runner
        checked = runner.checked(games, actions, strict=True)
        preview, labels = self._engine.preview(
            runner.rows, games, checked, runner.threads, self._labels
        )
        return preview, labels.reshape(len(games), labels.shape[1] * labels.shape[2])


class EnvGroup:
    """Games whose observations go through the policy together: those of one task, in one lane.

    Attributes:
        games: Its games' columns in a rollout.
        opponents: The name of each game's opponent, after that of any task.
        last_step: The pending decisions.
        observations, masks: Two of its arrays as tensors, in pinned memory if they go to a GPU.
        turns: Each game's finished turns.
        ended_seats: By game that ended in the last step, and by seat, whether the policy sat there.
    """

    def __init__(
        self,
        league: League,
        counts: Mapping[Opponent, int],
        first: int,
        seed: int,
        settings: Settings,
        hardware: Hardware,
        reward: Reward | None,
    ) -> None:
        engine, members = league.engine, interleaved({own: counts[own] for own in league.members})
        self.games, self._reward = slice(first, first + len(members)), reward
        self._task = league.task and f"{league.task}/"
        self.opponents = np.array([self._task + opponent.name for opponent in members], object)
        own_seed = int(np.random.default_rng([seed, first]).integers(2**63))
        self.batch = LeagueBatch(
            engine_for(engine, members), len(members), own_seed, hardware.threads
        )
        self._drawing = np.flatnonzero([opponent.name == POPULATION for opponent in members])
        self.population: Population | None = None
        if league.kinds:
            self.population = Population(
                league.kinds, len(members), engine.setup, settings, own_seed
            )
            self.redraw_tables()
            self.population.begin(self._drawing)
        buffers = [torch.from_numpy(array) for array in Step.empty(engine, len(members)).arrays()]
        if hardware.device.type == "cuda":
            buffers = [buffer.pin_memory() for buffer in buffers]
        self.observations, self.masks, *_ = buffers
        self.last_step = self.batch.reset(out=Step(*(buffer.numpy() for buffer in buffers)))
        self.turns, self._drawn = self.batch.turns, self.batch.drawn(np.arange(len(members)))
        self.ended_seats = self._drawn[:0] == LEARNER

    def redraw_tables(self) -> None:
        """Draw the tables at which the population's games will begin their next episodes."""
        if self.population:
            self.batch.reseat(self._drawing, self.population.redraw(self._drawing))

    def record_endings(self, stats: EpisodeStats) -> None:
        """Note the games that ended in the last step."""
        step, own = self.last_step, self.ended_seats
        stats.record(self.opponents[step.ended], step, own)
        if self.population:
            drawn = np.isin(step.ended, self._drawing)
            games, results = step.ended[drawn], step.ended_result.mean(axis=1, where=own)[drawn]
            by_kind = self.population.record(games, results)
            stats.record_kinds({self._task + kind: each for kind, each in by_kind.items()})
            self.population.begin(games)

    def policy_to_act(self) -> Flags:
        """Say in which games the pending decision is the policy's."""
        return np.asarray(self._deciding() == LEARNER)

    def fill_opponent_actions(self, actions: Integers) -> None:
        """Write in the moves of the opponents that are no bots. They have to be played."""
        self.batch.fill_in(self._deciding(), actions)

    def preview(self, actions: Integers, tried: Flags) -> tuple[Preview, Floats]:
        """Return where the actions that are tried lead, by game and then by branch."""
        return self.batch.look_ahead(tried.nonzero()[0], actions[tried])

    def step(self, actions: Integers, observations: Tensor, masks: Tensor) -> None:
        """Play one action in each game. A CPU's tensors are written at once, which saves a copy."""
        step = self.last_step
        before = (step.observation.copy(), step.seat.copy()) if self._reward else None
        if observations.is_cpu:
            self.observations, self.masks = observations, masks
            step.observation, step.action_mask = observations.numpy(), masks.numpy()
        self.batch.step(actions, out=step)
        self.ended_seats = self._drawn[step.ended] == LEARNER
        self.turns, self._drawn[step.ended] = self.batch.turns, self.batch.drawn(step.ended)
        if self._reward and before:
            rewards = self._reward(Transition(*before, actions, step, self.batch))
            step.rewards[:] = _checked(np.asarray(on_host(rewards), np.float32), step.rewards.shape)

    def _deciding(self) -> Integers:
        return self._drawn[np.arange(len(self._drawn)), self.last_step.seat]


def _checked(rewards: Floats, shape: tuple[int, ...]) -> Floats:
    if rewards.shape != shape:
        raise ValueError(f"The reward function must return the shape {shape}, not {rewards.shape}")
    if not np.isfinite(rewards).all():
        raise ValueError("The reward function has returned a number that is not finite")
    return rewards
