"""Collecting rollouts: the policy plays the league's games."""

import itertools
import math
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from catan_diplo_env.core.engine.agent import AnyAgent
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.networks import Policy
from catan_diplo_train.networks.base import FORBIDDEN
from catan_diplo_train.ppo.actors import actor_for
from catan_diplo_train.ppo.env_group import EnvGroup, Reward
from catan_diplo_train.ppo.league import EpisodeStats, League, allocate_games, labels_of, widest
from catan_diplo_train.ppo.rollout import Rollout, Sizes
from catan_diplo_train.runs.settings import DIVERGED, Settings


@dataclass(frozen=True)
class Dagger:
    """DAgger (dataset aggregation): a teacher labels every decision that the policy reaches.

    Only the latest rollout is learned from, so no dataset is kept.

    Attributes:
        beta: The probability that the teacher's action is played instead of the policy's.
    """

    teacher: AnyAgent
    beta: float


class Collector:
    """The league's games, which go on from one rollout to the next.

    Only the thread that collects uses the device. Workers only step games.
    """

    def __init__(
        self,
        leagues: Sequence[League],
        policy: Policy,
        settings: Settings,
        hardware: Hardware,
        seed: int,
        reward: Reward | None = None,
    ) -> None:
        self._engine, self._policy = widest(leagues), policy
        self._settings, self._hardware = settings, hardware
        half = settings.games // 2
        sizes = [half, settings.games - half] if hardware.lanes > 1 else [settings.games]
        members = [member for league in leagues for member in league.members]
        self.env_groups = list[EnvGroup]()
        for size, league in itertools.product(sizes, leagues):
            first = sum(len(group.batch) for group in self.env_groups)
            counts = allocate_games(size, members)
            self.env_groups.append(
                EnvGroup(league, counts, first, seed, settings, hardware, reward)
            )
        self.episode_stats = EpisodeStats()
        self._branches = min(max(1, settings.lookahead), self._engine.action_count)
        self._labels = math.prod(labels_of(leagues).shape)
        self.actor, self._threads = (
            actor_for(policy, self._branches, hardware, seed),
            hardware.threads,
        )
        self._states = self._initial_states(settings.games)  # by game and seat
        self._last: Rollout | None = None
        self._last_kind = 0, False  # its branches, and whether a teacher labelled it
        # Two rollouts take turns with these, since fresh memory costs more to write than a step.
        room = self._engine, settings.rollout, settings.games, hardware.device
        self._inputs = [Rollout.blank_inputs(*room), Rollout.blank_inputs(*room)]

    def summaries(self) -> Tensor:
        """Return some games' summaries as they would be after this turn, to centre a critic on."""
        group = self.env_groups[0]
        games, actions = np.arange(len(group.batch)), group.last_step.action_mask.argmax(axis=1)
        summaries = group.batch.preview(games, actions).summary
        return torch.as_tensor(summaries, device=self._hardware.device)

    def share_among(self, threads: int) -> None:
        """Play on so many threads from now on. Another thread may call it during a rollout."""
        self._threads = threads
        for group in self.env_groups:
            group.batch.share_among(threads)

    @torch.no_grad()
    def collect(self, dagger: Dagger | None = None, compare: bool = True) -> Rollout:
        """Play one rollout. A lookahead has a single branch unless it is to `compare` actions.

        With two lanes the sampling is double-buffered: a worker steps one group while the
        network chooses another's actions. The rollout after the next overwrites this one.
        """
        branches = self._branches if compare and not dagger else 1
        rollout, kind = self._new_rollout(branches), (branches, dagger is not None)
        if self._last and kind == self._last_kind:  # a teacher's label is not the policy's draw
            rollout.carry_over(self._last)
        self._last, self._last_kind = rollout, kind
        for group in self.env_groups:
            group.redraw_tables()
        stepping: dict[EnvGroup, Future[None]] = {}
        with ThreadPoolExecutor(len(self.env_groups)) as workers:
            for t in rollout.timesteps:
                for group in self.env_groups:
                    if group in stepping:
                        stepping.pop(group).result()
                    if t > rollout.timesteps[0]:
                        self._store_outcomes(group, rollout, t - 1)
                    actions = self._select_actions(group, rollout, t)
                    if dagger:
                        labels = rollout.actions[t, group.games, 0]
                        self._label_with_teacher(group, dagger, actions[:, 0], labels)
                    if self._hardware.lanes > 1:
                        stepping[group] = workers.submit(_step, group, actions, rollout, t)
                    else:
                        _step(group, actions, rollout, t)
            for last in stepping.values():
                last.result()
        return rollout

    def _initial_states(self, games: int) -> Tensor:
        seats = self._engine.seats
        return (
            self._policy.initial_state(games * seats)
            .reshape(games, seats, self._policy.state_size)
            .clone()
        )

    def _select_actions(self, group: EnvGroup, rollout: Rollout, t: int) -> Integers:
        """Sample each game's actions. Once this returns, the group's buffers have been read."""
        at, by_policy = (t, group.games), group.policy_to_act()
        rollout.seats[at], rollout.turns[at] = group.last_step.seat, group.turns
        rollout.by_policy[at], played = by_policy, t < rollout.timesteps[-1]
        if rollout.labels.size:
            labels = group.batch.labels()
            rollout.labels[at][:, : labels.shape[1]] = labels
        if by_policy.any():
            observations = rollout.observations[at].copy_(group.observations, non_blocking=True)
            masks = rollout.masks[at].copy_(group.masks, non_blocking=True)
            games = np.flatnonzero(by_policy)
            movers = np.c_[games + group.games.start, group.last_step.seat[games]]
            own = rollout.to_device(movers).unbind(1)
            states = rollout.states[at][rollout.to_device(games)] = self._states[own]
            drawn, log_probs, values, states = self.actor.sample(
                observations, masks, games, states, self._threads
            )
            if played:  # or the next rollout makes this decision again
                self._states[own] = states
            if np.isnan(log_probs).any():
                raise ValueError(DIVERGED)
            branches = slice(rollout.actions.shape[2])
            rollout.actions[at][games], rollout.values[at][games] = drawn[:, branches], values
            rollout.log_probs[at][games] = log_probs[:, branches]
            rollout.tried[at][games] = log_probs[:, branches] > FORBIDDEN / 2
        actions = rollout.actions[at].copy()
        if played:
            group.fill_opponent_actions(actions[:, 0])
        return actions

    def _label_with_teacher(
        self, group: EnvGroup, dagger: Dagger, played: Integers, labels: Integers
    ) -> None:
        labels[:] = group.batch.advice_of(dagger.teacher)
        followed = torch.rand(len(labels)).numpy() < dagger.beta
        np.copyto(played, labels, where=group.policy_to_act() & followed)

    def _store_outcomes(self, group: EnvGroup, rollout: Rollout, t: int) -> None:
        """Store the rewards and ends that followed timestep `t`.

        A truncated game is bootstrapped: the value of each seat's last observation is added to its
        reward. A terminated game is not.
        """
        at, step, seats = (t, group.games), group.last_step, slice(group.batch.seats)
        rewards = rollout.rewards[at][:, seats]  # a task may have fewer seats than the rollout
        rewards[:], rollout.ended[at] = step.rewards, step.terminated | step.truncated
        rollout.last_in_turn[at] = rollout.ended[at] | (group.turns != rollout.turns[at])
        if len(step.ended):
            ended = rollout.to_device(group.games.start + step.ended)
            if (truncated := step.truncated[step.ended]).any():
                states = self._states[ended[rollout.to_device(truncated.nonzero()[0])], seats]
                values = self._values(step.ended_observation[truncated], states)
                rewards[step.ended[truncated]] += values
            self._states[ended] = self._initial_states(len(ended))
            group.record_endings(self.episode_stats)

    def _values(self, views: NDArray[np.uint8], states: Tensor) -> NDArray[np.float32]:
        observations = torch.as_tensor(views, device=self._hardware.device).flatten(0, 1)
        masks = observations.new_zeros(
            len(observations), self._engine.action_count, dtype=torch.int8
        )
        rows = np.arange(len(masks))
        sample = self.actor.sample(observations, masks, rows, states.flatten(0, 1), self._threads)
        return sample.values.reshape(views.shape[:2])

    def _new_rollout(self, branches: int) -> Rollout:
        settings = self._settings
        labels = self._labels, self._labels if settings.auxiliary_weight else 0
        sizes = Sizes(branches, self._policy.state_size, *labels)
        self._inputs.reverse()
        return Rollout.blank(self._engine, sizes, settings.lookahead > 0, *self._inputs[0])


def _step(group: EnvGroup, actions: Integers, rollout: Rollout, t: int) -> None:
    """Simulate the branches, and play the first. At the rollout's last timestep, only simulate."""
    at, following = (t, group.games), (t + 1, group.games)
    if rollout.leaves:
        leaves, labels = group.preview(actions, rollout.tried[at])
        rollout.leaf_labels[at][rollout.tried[at], : labels.shape[1]] = labels
        for field, own in leaves._asdict().items():
            getattr(rollout.leaves, field)[at][rollout.tried[at]] = own
    if t < rollout.timesteps[-1]:
        group.step(actions[:, 0], rollout.observations[following], rollout.masks[following])
