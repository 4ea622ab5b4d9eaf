"""The trainer, for every game: imitation first, and then PPO against a league.

It imitates a teacher by DAgger, or recorded games by behaviour cloning. PPO's advantages come from
GAE or, with the setting `lookahead`, from simulating several actions at each decision.
"""

import enum
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from catan_diplo_env.core.engine.agent import PythonAgent
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.checkpoint import Checkpoint
from catan_diplo_train.devices.device_agent import on_device
from catan_diplo_train.devices.hardware import Hardware, torch_threads
from catan_diplo_train.networks import centre, network_for
from catan_diplo_train.ppo import lookahead
from catan_diplo_train.ppo.advantages import (
    explained_variance,
    gae,
    normalised_advantages,
    priority_sample,
)
from catan_diplo_train.ppo.collector import Collector, Dagger
from catan_diplo_train.ppo.env_group import Reward
from catan_diplo_train.ppo.gradient_step import GradientStep, LossFunction
from catan_diplo_train.ppo.league import labels_of, leagues_of
from catan_diplo_train.ppo.losses import Losses, Metrics, Minibatch, minibatch_of
from catan_diplo_train.ppo.muon import Muon
from catan_diplo_train.ppo.prediction import Predictor
from catan_diplo_train.ppo.recorded import Recordings
from catan_diplo_train.ppo.rollout import Flags, Floats, Rollout
from catan_diplo_train.ppo.snapshots import PolicySnapshots
from catan_diplo_train.runs.learner import Learner, UpdateResult
from catan_diplo_train.runs.objects import Cast
from catan_diplo_train.runs.settings import PAST, Settings

WARM_UP = 0.01  # the share of PPO in which the learning rate rises, while Adam's moments adapt
MIN_RATE = 0.1  # of the full learning rate: the policy's in its warm-up, the critic's at the end


class Stage(enum.Enum):
    """What a rollout is for."""

    IMITATION = enum.auto()
    WARM_UP = enum.auto()  # of the critic alone
    PPO = enum.auto()


class Trainer(Learner):
    """A policy, its optimiser, and the games that it learns from."""

    def __init__(
        self,
        rules: Rules[Any],
        settings: Settings,
        hardware: Hardware,
        seed: int,
        agents: Cast | None = None,
        reward: Reward | None = None,
        init: Checkpoint | None = None,
    ) -> None:
        agents = agents or Cast(rules)
        torch.manual_seed(seed)
        self.settings, self.hardware, device = settings, hardware, hardware.device
        self._teacher = agents[settings.teacher] if settings.teacher else None
        if isinstance(self._teacher, PythonAgent):
            self._teacher = on_device(self._teacher, device)
        self.policy = network_for(rules, settings.shape).to(device).eval()
        scale = settings.muon_scale
        self._muon = Muon(self.policy, scale, hardware.bf16) if scale else None
        if init:
            init.start_off(self.policy)
        self.past = PolicySnapshots(self.policy)
        leagues = leagues_of(rules, settings, self.past, agents)
        self.setup, labels = leagues[0].engine.setup, labels_of(leagues)
        self.critic = (
            lookahead.Critic(rules, math.prod(labels.shape)) if settings.lookahead else None
        )
        predictor = Predictor(self.policy, labels) if settings.auxiliary_weight else None
        seated = (agent for league in leagues for agent in league.engine.lineup.agents)
        past = self.past if any(agent and agent.spec == PAST for agent in seated) else None
        parts = {PAST: past, "critic": self.critic, "predictor": predictor, "muon": self._muon}
        self.aux_modules: nn.ModuleDict = nn.ModuleDict(
            {name: own for name, own in parts.items() if own}
        )
        for module in filter(None, (self.critic, predictor)):
            module.to(device)
        self.collector = Collector(leagues, self.policy, settings, hardware, seed, reward)
        self.recordings = Recordings(rules, settings, seed) if settings.records else None
        if not init:
            centre(self.policy, self.collector.env_groups[0].observations.to(device))
        if self.critic:
            centre(self.critic, self.collector.summaries())
        learned_together = nn.ModuleList(filter(None, (self.policy, predictor)))
        of_critic = nn.ModuleList(filter(None, [self.critic]))
        for networks in (learned_together, of_critic):
            hardware.world.broadcast(networks)

        self._ahead: tuple[Rollout, Stage] | None = None  # under `overlap`, the next to learn from
        self._shuffling = torch.Generator().manual_seed(seed)  # apart from the collector's chance
        self.collector.actor.refresh()

        # What changes from update to update is a tensor, since a CUDA graph would fix a number.
        self._entropy_scale = torch.zeros((), device=device)
        groups = [
            {"params": list(each.parameters()), "lr": torch.zeros((), device=device)}
            for each in (learned_together, of_critic)
        ]
        self.optimiser = torch.optim.Adam(
            groups, eps=1e-5, fused=True, capturable=device.type == "cuda"
        )
        self._minibatch = size = min(settings.minibatch, settings.games * settings.rollout)
        self._sequence = min(settings.sequence, size) if self.policy.state_size else 1
        heads = self.policy, self.critic, predictor
        losses = Losses(*heads, settings, hardware, self._entropy_scale, self._sequence)
        self._imitation_step = self._gradient_step(learned_together, losses.imitation_loss)
        self._ppo_step = self._gradient_step(learned_together, losses.ppo_loss)
        self._critic_step = self._gradient_step(of_critic, losses.critic_loss)

    def update(self, imitation_progress: float, ppo_progress: float) -> UpdateResult:
        """Collect one rollout and learn from one, given the share of each stage that is done.

        Under `overlap` both happen at once: it learns from the rollout that the update before
        collected.
        """
        warm_up = self.settings.critic_warm_up if self.critic else 0.0
        stage = Stage.WARM_UP if ppo_progress < warm_up else Stage.PPO
        stage = Stage.IMITATION if imitation_progress < 1 else stage
        progress = imitation_progress, max(0.0, ppo_progress - warm_up) / (1 - warm_up)
        with torch_threads(self.hardware.learning_threads):
            if stage is Stage.IMITATION and self.recordings:
                return self._learn(None, stage, progress[1])
            if not self.hardware.overlap:
                result = self._learn(self._collecting(stage, *progress)(), stage, progress[1])
            else:
                last = self._ahead or (self._collecting(stage, *progress)(), stage)
                with self._meanwhile(self._collecting(stage, *progress)) as coming:
                    result = self._learn(*last, progress[1])
                self._ahead = coming.result(), stage
        return result._replace(values=result.values | self.collector.episode_stats.drain())

    @contextmanager
    def _meanwhile(self, collect: Callable[[], Rollout]) -> Iterator[Future[Rollout]]:
        """Collect on the threads that torch leaves free, and on all once the block is over."""
        self.collector.share_among(max(1, self.hardware.threads - self.hardware.learning_threads))
        with ThreadPoolExecutor(1) as worker:
            yield worker.submit(collect)
            self.collector.share_among(self.hardware.threads)

    def _learn(self, rollout: Rollout | None, stage: Stage, ppo_progress: float) -> UpdateResult:
        """Without a rollout, it learns from the recorded games."""
        settings, device = self.settings, self.hardware.device
        learning_rate = self._anneal(stage is Stage.IMITATION, ppo_progress)
        if rollout:
            batch, rows, metrics = self._process_rollout(rollout)
        else:
            assert self.recordings
            batch = self.recordings.draw(settings.games * settings.rollout, self.policy)
            rows, metrics = torch.arange(len(batch.actions), device=device), []
        if stage is not Stage.WARM_UP:
            step = self._imitation_step if stage is Stage.IMITATION else self._ppo_step
            chosen = self._sample(batch, rows) if stage is Stage.PPO else rows
            columns = [each for each in batch if each is not None]
            metrics += self._run_epochs(step, columns, chosen, self._sequence)
        return UpdateResult(len(rows), _by_name(metrics) | {"run/learning_rate": [learning_rate]})

    def _sample(self, batch: Minibatch, rows: Tensor) -> Tensor:
        """Draw the share of rows that PPO learns from, in whole minibatches, and set their weights.

        A decision at which all actions are as good teaches little. Sequences stay whole.
        """
        assert batch.advantages is not None
        assert batch.weights is not None
        sequence, share = self._sequence, self.settings.sample_share
        steps = max(1, round(share * len(rows) / self._minibatch))
        count, runs = steps * (self._minibatch // sequence), _in_runs(rows, sequence)
        if share == 1 or count >= len(runs):
            return rows
        sizes = batch.advantages.abs().sum(dim=1)[runs].sum(dim=1)
        drawn, weights = priority_sample(sizes, count, self._shuffling)
        batch.weights[runs[drawn]] = weights[:, None]
        return runs[drawn].flatten()

    def _anneal(self, imitating: bool, ppo_progress: float) -> float:
        """Set the learning rates and the entropy bonus, and return the policy's learning rate."""
        settings, left = self.settings, 1 - ppo_progress
        rate = settings.learning_rate * min(left, MIN_RATE + ppo_progress / WARM_UP)
        rate = settings.imitation_rate if imitating else rate
        of_policy, of_critic = self.optimiser.param_groups
        of_policy["lr"].fill_(rate)
        if self._muon:
            self._muon.rate.fill_(rate)
        of_critic["lr"].fill_(settings.critic_rate * max(left, MIN_RATE))
        self._entropy_scale.fill_(0.0 if settings.lookahead else left)
        return rate

    def _collecting(
        self, stage: Stage, imitation_progress: float, ppo_progress: float
    ) -> Callable[[], Rollout]:
        """Hand the present weights to all who play, and return what collects a rollout with them.

        DAgger's beta falls from 1 to 0, so the policy also learns to recover from its errors.
        """
        self.collector.actor.refresh()
        if stage is Stage.IMITATION and self._teacher:
            self.past.copy_from(self.policy)
            return partial(self.collector.collect, Dagger(self._teacher, 1 - imitation_progress))
        if PAST in self.aux_modules:
            self.past.save_and_sample(self.policy, ppo_progress)
        return partial(self.collector.collect, compare=stage is Stage.PPO)

    def _process_rollout(self, rollout: Rollout) -> tuple[Minibatch, Tensor, list[Metrics]]:
        """Compute returns and advantages, and train any critic.

        Return the flattened rollout, its rows that have valid returns in sequences, and metrics.
        """
        settings, metrics = self.settings, list[Metrics]()
        if self.critic:
            advantages, estimates, metrics = self._look_ahead(rollout, self.critic)
        else:
            estimates = gae(rollout, settings.gamma, settings.value_lambda, settings.decision_cost)
            advantages = normalised_advantages(rollout, settings)
        value_errors, valid = map(rollout.to_device, estimates)  # each lambda-return less its value
        values = rollout.to_device(rollout.values)[valid]
        metrics.append(
            {"value/explained_variance": explained_variance(values, value_errors[valid])}
        )
        in_order, continues = rollout.trajectories(estimates[1])
        batch = minibatch_of(rollout, continues, advantages, value_errors)
        return batch, rollout.to_device(in_order), metrics

    def _look_ahead(
        self, rollout: Rollout, critic: lookahead.Critic
    ) -> tuple[Tensor, tuple[Floats, Flags], list[Metrics]]:
        """Return the branches' advantages, GAE's estimates, and the critic's training metrics."""
        settings, metrics = self.settings, list[Metrics]()
        q_values, leaf_values = lookahead.value_branches(rollout, critic, settings.decision_cost)
        value_errors, valid = gae(rollout, settings.gamma, settings.value_lambda)
        targets = lookahead.critic_targets(rollout, leaf_values + value_errors, valid)
        rows = torch.arange(len(targets[0]), device=self.hardware.device)
        for _ in range(settings.critic_epochs):
            metrics += self._run_epochs(self._critic_step, targets, rows)
        log_probs, qs, known = map(rollout.to_device, (rollout.log_probs, q_values, valid))
        advantages = lookahead.branch_advantages(log_probs, qs, known, settings.temperature)
        return advantages, (value_errors, valid), metrics

    def _run_epochs(
        self, step: GradientStep, columns: Sequence[Tensor], rows: Tensor, sequence: int = 1
    ) -> Iterator[Metrics]:
        """Learn from some rows, in minibatches of one size: the last is filled up from the first.

        The rows are shuffled in runs of `sequence`, for truncated backpropagation through time from
        stored states. Every process has to take the same number of steps.
        """
        counts, runs = self.hardware.world.gather(len(rows)), _in_runs(rows, sequence)
        size = self._minibatch // sequence * sequence
        steps = math.ceil(max(counts) / size)
        for _ in range(self.settings.epochs if min(counts) else 0):
            shuffled = torch.randperm(len(runs), generator=self._shuffling)
            order = runs[shuffled.to(rows.device)].flatten()
            for part in order.repeat(math.ceil(steps * size / len(order))).split(size)[:steps]:
                yield step(*(column.index_select(0, part) for column in columns))

    def _gradient_step(self, network: nn.Module, loss: LossFunction) -> GradientStep:
        max_norm, world = self.settings.max_grad_norm, self.hardware.world
        optimisers = self.optimiser, self._muon
        return GradientStep(network, loss, *optimisers, max_norm, world, self.policy.capturable)


def _in_runs(rows: Tensor, length: int) -> Tensor:
    """Cut rows into runs of one length. The last is filled up from the first."""
    places = torch.arange(math.ceil(len(rows) / length) * length, device=rows.device)
    return rows[places % max(1, len(rows))].view(-1, length)


def _by_name(metrics: Sequence[Metrics]) -> dict[str, list[float]]:
    """Gather each metric's values on the device, and copy them over together."""
    gathered = defaultdict(list)
    for name, value in (pair for each in metrics for pair in each.items()):
        gathered[name].append(value)
    return {name: torch.stack(values).tolist() for name, values in gathered.items()}
