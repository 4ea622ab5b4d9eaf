"""The trainer, for every game: imitation first, and then PPO against a league."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn

from catan_diplo_env.agents import Experts
from catan_diplo_env.core.agent import PythonAgent
from catan_diplo_env.core.rules import Rules
from catan_diplo_train import lookahead, ppo
from catan_diplo_train.collector import Collector, Guidance
from catan_diplo_train.hardware import Hardware
from catan_diplo_train.league import PastSelves, league_of
from catan_diplo_train.learner import Learner, Report
from catan_diplo_train.networks import centre, network_for
from catan_diplo_train.ppo import Lessons
from catan_diplo_train.recorded import Recordings
from catan_diplo_train.rollout import Rollout
from catan_diplo_train.settings import PAST, Settings

WARM_UP = 0.01  # the share of PPO over which its step size rises, while Adam forgets imitation
LEAST_RATE = 0.1  # of the first step size: the policy's in its warm-up, the critic's at the end

Terms = dict[str, Tensor]


class Trainer(Learner):
    """A policy, its optimiser, and the games that it learns from."""

    def __init__(
        self,
        rules: Rules[Any],
        settings: Settings,
        hardware: Hardware,
        seed: int,
        agents: Experts | None = None,
    ) -> None:
        agents = agents or Experts(rules)
        teacher = agents[settings.teacher] if settings.teacher else None
        self._teacher = teacher.policy if isinstance(teacher, PythonAgent) else settings.teacher
        torch.manual_seed(seed)
        self.settings, self.hardware, device = settings, hardware, hardware.device
        self.policy = network_for(rules, settings.shape).to(device)
        self.past = PastSelves(self.policy)
        self.aids = nn.ModuleDict({PAST: self.past} if settings.opponents.get(PAST) else {})
        league = league_of(rules, settings, self.past, agents)
        self.collector = Collector(league, settings, hardware, seed)
        self.recordings = Recordings(rules, settings, seed) if settings.records else None
        centre(self.policy, self.collector.lanes[0].observations.to(device))
        self._network = hardware.shared(self.policy)
        if settings.lookahead:
            self.critic = self.aids["critic"] = lookahead.Critic(rules).to(device)
            centre(self.critic, self.collector.summaries())
            self._critic = hardware.shared(self.critic)
        groups = [{"params": list(each.parameters())} for each in (self.policy, self.aids)]
        self.optimiser = torch.optim.Adam(groups, eps=1e-5, fused=True)

    def update(self, imitated: float, reinforced: float) -> Report:
        """Gather decisions and learn from them, given how much of each stage is done."""
        settings, imitating, left = self.settings, imitated < 1, 1 - reinforced
        rate = settings.learning_rate * min(left, LEAST_RATE + reinforced / WARM_UP)
        of_policy, of_critic = self.optimiser.param_groups
        of_policy["lr"] = settings.imitation_rate if imitating else rate
        of_critic["lr"] = settings.critic_rate * max(left, LEAST_RATE)

        if imitating and self.recordings:
            lessons = self.recordings.draw(settings.games * settings.rollout, self.hardware.device)
            rows = torch.arange(len(lessons.actions), device=self.hardware.device)
            steps: list[Terms] = []
        else:
            lessons, rows, steps = self._review(self._play(imitated, reinforced))
        bonus = 0.0 if settings.lookahead else left * settings.entropy_weight
        steps += [self._learn(lessons.pick(part), imitating, bonus) for part in self._parts(rows)]

        noted = defaultdict(list)
        for name, term in (pair for terms in steps for pair in terms.items()):
            noted[name].append(term.detach())
        values = {name: torch.stack(terms).tolist() for name, terms in noted.items()}
        values |= self.collector.scoreboard.report() | {"run/learning_rate": [of_policy["lr"]]}
        return Report(len(rows), values)

    def _play(self, imitated: float, reinforced: float) -> Rollout:
        """The teacher makes ever fewer of the moves, so the policy also learns to recover."""
        if imitated < 1 and self._teacher:
            return self.collector.collect(self.policy, Guidance(self._teacher, 1 - imitated))
        if self.settings.opponents.get(PAST):
            self.past.renew(self.policy, reinforced)
        return self.collector.collect(self.policy)

    def _review(self, rollout: Rollout) -> tuple[Lessons, Tensor, list[Terms]]:
        """Return a rollout's lessons, the rows whose returns are known, and what was measured."""
        settings, steps = self.settings, list[Terms]()
        gamma, decay, cost = settings.gamma, settings.value_lambda, settings.decision_cost
        if settings.lookahead:
            rollout, worths = lookahead.judged(rollout, self.critic, cost)
            cost = 0.0  # the branches have paid it
        estimates = ppo.estimate_advantages(rollout, gamma, decay, cost)
        errors, known = map(rollout.beside, estimates)
        if settings.lookahead:
            steps += self._teach_critic(*lookahead.outcomes(rollout, self.critic, errors, known))
            advantages = lookahead.compared(
                rollout.log_chances, worths, known, settings.temperature
            )
        else:
            advantages = ppo.normalised_advantages(rollout, settings)
        explained = ppo.explained_variance(rollout.values[known], errors[known])
        steps.append({"value/explained_variance": explained})
        return ppo.lessons_of(rollout, advantages, errors), known.flatten().nonzero()[:, 0], steps

    def _learn(self, lessons: Lessons, imitating: bool, bonus: float) -> Terms:
        with self.hardware.autocast():
            log_chances, values = self._network(lessons.observations, lessons.masks)
        if imitating:
            terms = ppo.imitation_terms(log_chances, lessons)
            loss = terms["imitation/loss"]
        else:
            terms = ppo.clipped_terms(log_chances, lessons, self.settings.clip)
            loss = terms["policy/loss"] - bonus * terms["policy/entropy"]
            if self.settings.barrier:
                terms["policy/neglect"] = self.policy.neglect(log_chances, lessons.masks)
                loss = loss + self.settings.barrier * terms["policy/neglect"]
        returns = values.detach() if lessons.returns is None else lessons.returns
        terms["value/loss"] = (values - returns).square().mean()
        self._descend(self.policy, loss + self.settings.value_weight * terms["value/loss"])
        return terms

    def _teach_critic(self, summaries: Tensor, returns: Tensor) -> Iterator[Terms]:
        for part in self._parts(torch.arange(len(returns), device=returns.device)):
            loss = (self._critic(summaries[part]) - returns[part]).square().mean()
            self._descend(self.critic, loss)
            yield {"value/critic_loss": loss}

    def _parts(self, rows: Tensor) -> Iterator[Tensor]:
        """Yield each epoch's minibatches. Every process has to take the same number of steps."""
        parts = math.ceil(min(self.hardware.world.gather(len(rows))) / self.settings.minibatch)
        for _ in range(self.settings.epochs if parts else 0):
            yield from rows[torch.randperm(len(rows), device=rows.device)].tensor_split(parts)

    def _descend(self, network: nn.Module, loss: Tensor) -> None:
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), self.settings.max_grad_norm)
        self.optimiser.step()
        self.optimiser.zero_grad()
