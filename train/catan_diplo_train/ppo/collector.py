"""Playing the league's games with the policy."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from catan_diplo_env.agents import AgentLike
from catan_diplo_env.core.engine.engine import Preview
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_train.devices.cuda_graphs import GraphedByRow
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.networks import Policy
from catan_diplo_train.networks.base import FORBIDDEN
from catan_diplo_train.ppo import lookahead
from catan_diplo_train.ppo.lane import Lane
from catan_diplo_train.ppo.league import League, Scoreboard, share_out
from catan_diplo_train.ppo.rollout import Rollout
from catan_diplo_train.runs.settings import DIVERGED, Settings


@dataclass(frozen=True)
class Guidance:
    """A teacher that names every move, and makes the `followed` share of them."""

    teacher: AgentLike
    followed: float


class Collector:
    """The league's games, which go on from one rollout to the next.

    Only the thread that collects uses the device. Workers only step games.
    """

    def __init__(
        self,
        league: League,
        policy: Policy,
        critic: lookahead.Critic | None,
        settings: Settings,
        hardware: Hardware,
        seed: int,
    ) -> None:
        self._engine, self._policy, self._critic = league.engine, policy, critic
        self._settings, self._hardware = settings, hardware
        half = settings.games // 2
        sizes = [half, settings.games - half] if hardware.overlap else [settings.games]
        self.lanes = [
            Lane(league.engine, share_out(size, league.members), number * half, seed, hardware)
            for number, size in enumerate(sizes)
        ]
        self.scoreboard = Scoreboard()
        self._branches = min(max(1, settings.lookahead), league.engine.action_count)
        self._graphed_act = GraphedByRow(self._act)
        self._last: Rollout | None = None

    def summaries(self) -> Tensor:
        """Return some games' summaries as they would be after this turn, to centre a critic on."""
        lane = self.lanes[0]
        games, actions = np.arange(len(lane.batch)), lane.step.action_mask.argmax(axis=1)
        summaries = lane.batch.preview(games, actions).summary
        return torch.as_tensor(summaries, device=self._hardware.device)

    @torch.no_grad()
    def collect(self, guidance: Guidance | None = None) -> Rollout:
        """Play one rollout. With two lanes, a worker steps one while the other is decided on."""
        rollout = self._begin(1 if guidance else self._branches)
        stepping: dict[Lane, Future[Preview | None]] = {}
        with ThreadPoolExecutor(len(self.lanes)) as workers:
            for now in rollout.timesteps:
                for lane in self.lanes:
                    if lane in stepping:
                        self._settle(lane, rollout, now - 1, stepping.pop(lane).result())
                    actions = self._decide(lane, rollout, now)
                    if guidance:
                        taught = rollout.actions[now, lane.games, 0]
                        self._guide(lane, guidance, actions[:, 0], taught)
                    if self._hardware.overlap:
                        stepping[lane] = workers.submit(_play, lane, actions, rollout, now)
                    else:
                        self._settle(lane, rollout, now, _play(lane, actions, rollout, now))
            for lane, last in stepping.items():
                self._settle(lane, rollout, rollout.timesteps[-1], last.result())
        return rollout

    def _act(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        with self._hardware.autocast():
            log_probs, values = self._policy(observations, masks)
        drawn = draw(log_probs, self._branches)
        return drawn, log_probs.gather(1, drawn), values

    def _decide(self, lane: Lane, rollout: Rollout, now: int) -> Integers:
        """Draw each game's actions. Once this returns, the lane's buffers have been read."""
        at, own = (now, lane.games), lane.decides()
        rollout.seats[at], rollout.turns[at], rollout.own[at] = lane.step.seat, lane.turns, own
        if own.any():
            observations = rollout.observations[at].copy_(lane.observations, non_blocking=True)
            masks = rollout.masks[at].copy_(lane.masks, non_blocking=True)
            games = slice(None) if own.all() else own.nonzero()[0]
            rows = games if isinstance(games, slice) else rollout.to_device(games)
            acted = self._graphed_act(observations[rows], masks[rows])
            drawn, log_probs, values = (each.cpu().numpy() for each in acted)
            if np.isnan(log_probs).any():
                raise ValueError(DIVERGED)
            branches = slice(rollout.actions.shape[2])
            rollout.actions[at][games], rollout.values[at][games] = drawn[:, branches], values
            rollout.log_probs[at][games] = log_probs[:, branches]
            rollout.tried[at][games] = log_probs[:, branches] > FORBIDDEN / 2
        actions = rollout.actions[at].copy()
        lane.answer(actions[:, 0])
        return actions

    def _guide(self, lane: Lane, guidance: Guidance, played: Integers, taught: Integers) -> None:
        taught[:] = lane.batch.expert_actions(guidance.teacher)
        followed = torch.rand(len(taught)).numpy() < guidance.followed
        np.copyto(played, taught, where=lane.decides() & followed)

    def _settle(self, lane: Lane, rollout: Rollout, then: int, preview: Preview | None) -> None:
        """Note where a lane's last branches led, and what its last actions earned.

        A game that was cut off would have gone on, so each seat also earns the value of its last
        view. One that was terminated earns nothing more.
        """
        at, step = (then, lane.games), lane.step
        if self._critic and preview:
            lookahead.judge(rollout, at, preview, self._critic, self._settings.decision_cost)
        if then == rollout.timesteps[-1]:
            return
        rollout.rewards[at], rollout.ended[at] = step.rewards, step.terminated | step.truncated
        rollout.closing[at] = rollout.ended[at] | (lane.turns != rollout.turns[at])
        if len(step.ended):
            if (cut := step.truncated[step.ended]).any():
                rollout.rewards[at][step.ended[cut]] += self._values(step.ended_observation[cut])
            self.scoreboard.record(lane.opponents[step.ended], step, lane.close_games())

    def _values(self, views: NDArray[np.uint8]) -> NDArray[np.float32]:
        observations = torch.as_tensor(views, device=self._hardware.device).flatten(0, 1)
        masks = observations.new_zeros(len(observations), len(self._policy.kinds), dtype=torch.int8)
        *_, values = self._graphed_act(observations, masks)
        return values.view(views.shape[:2]).cpu().numpy()

    def _begin(self, branches: int) -> Rollout:
        """Nothing is taken up from imitation into a lookahead, since it has too few branches."""
        settings, before = self._settings, self._last
        size = settings.rollout, settings.games, branches
        self._last = Rollout.blank(self._engine, size, bool(self._critic), self._hardware.device)
        if before and before.tried.shape == self._last.tried.shape:
            self._last.carry_over(before)
        return self._last


def _play(lane: Lane, actions: Integers, rollout: Rollout, now: int) -> Preview | None:
    """Look down the branches, and take the first. At the rollout's last moment, only look."""
    preview = lane.preview(actions, rollout.tried[now, lane.games]) if rollout.branches else None
    if now < rollout.timesteps[-1]:
        lane.play(actions[:, 0])
    return preview


def draw(log_probs: Tensor, count: int) -> Tensor:
    """Draw `count` actions for each row, without putting any back. Masked ones come last.

    The first is a plain draw from the chances. This is the Gumbel-top-k trick.
    """
    clocks = torch.rand_like(log_probs).clamp_(min=torch.finfo().tiny).log_().neg_()
    return (log_probs - clocks.log_()).topk(count, dim=1).indices
