"""Playing the league's games with the policy."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from catan_diplo_env.agents import AgentLike
from catan_diplo_env.core.loops import Integers
from catan_diplo_train.hardware import Hardware
from catan_diplo_train.league import Opponent, Scoreboard, share_out
from catan_diplo_train.networks import Policy
from catan_diplo_train.networks.base import FORBIDDEN
from catan_diplo_train.rollout import Rollout
from catan_diplo_train.settings import DIVERGED, Settings
from catan_diplo_train.tables import Lane


@dataclass(frozen=True)
class Guidance:
    """A teacher that names every move, and makes the `followed` share of them."""

    teacher: AgentLike
    followed: float


class Collector:
    """The league's games, which go on from one rollout to the next."""

    def __init__(
        self, league: Sequence[Opponent], settings: Settings, hardware: Hardware, seed: int
    ) -> None:
        self._settings, self._hardware = settings, hardware
        half, pinned = settings.games // 2, hardware.device.type == "cuda"
        sizes = [half, settings.games - half] if hardware.overlap else [settings.games]
        self.lanes = [
            Lane(share_out(size, league), number * half, seed, torch.get_num_threads(), pinned)
            for number, size in enumerate(sizes)
        ]
        self.scoreboard = Scoreboard()
        self._last: Rollout | None = None

    def summaries(self) -> Tensor:
        """Return some games' summaries as they would be after this turn, to centre a critic on."""
        table = self.lanes[0].tables[0]
        games, actions = np.arange(len(table.batch)), table.step.action_mask.argmax(axis=1)
        summaries = table.batch.preview(games, actions).summary
        return torch.as_tensor(summaries, device=self._hardware.device)

    @torch.no_grad()
    def collect(self, policy: Policy, guidance: Guidance | None = None) -> Rollout:
        """Play one rollout. With two lanes, a worker steps one while the other is decided on."""
        rollout = self._begin(1 if guidance else max(1, self._settings.lookahead))
        stepping: dict[Lane, Future[None]] = {}
        with ThreadPoolExecutor(1) as worker, self._hardware.autocast():
            for now in rollout.moments:
                for lane in self.lanes:
                    if lane in stepping:
                        stepping.pop(lane).result()
                    if now > rollout.moments.start:
                        self._settle(lane, policy, rollout, now - 1)
                    actions = self._decide(lane, policy, rollout, now)
                    if guidance:
                        taught = rollout.actions[now, lane.games, 0]
                        self._guide(lane, guidance, actions[:, 0], taught)
                    if self._hardware.overlap:
                        stepping[lane] = worker.submit(_play, lane, actions, rollout, now)
                    else:
                        _play(lane, actions, rollout, now)
            for last in stepping.values():
                last.result()
        return rollout

    def _decide(self, lane: Lane, policy: Policy, rollout: Rollout, now: int) -> Integers:
        """Draw each game's actions. Copying them back waits until the buffers have been read."""
        at = now, lane.games
        observations = rollout.observations[at].copy_(lane.observations, non_blocking=True)
        masks = rollout.masks[at].copy_(lane.masks, non_blocking=True)
        rollout.seats[at], rollout.turns[at] = lane.step.seat, lane.turns()
        own = rollout.own[at] = lane.decides()
        if own.any():
            games = slice(None) if own.all() else rollout.beside(own.nonzero()[0])
            log_chances, rollout.values[at][games] = policy(observations[games], masks[games])
            drawn = rollout.actions[at][games] = draw(log_chances, rollout.actions.shape[2])
            rollout.log_chances[at][games] = log_chances.gather(1, drawn)
        actions = rollout.actions[at].cpu().numpy().copy()
        log_chances = rollout.log_chances[at].cpu()
        if log_chances.isnan().any():
            raise ValueError(DIVERGED)
        rollout.tried[at] = own[:, None] & (log_chances.numpy() > FORBIDDEN / 2)
        for table in lane.tables:
            table.answer(actions[table.games, 0])
        return actions

    def _guide(self, lane: Lane, guidance: Guidance, played: Integers, taught: Tensor) -> None:
        advice = np.concatenate(
            [each.batch.expert_actions(guidance.teacher) for each in lane.tables]
        )
        taught.copy_(torch.from_numpy(advice))
        own = lane.decides()
        np.copyto(played, advice, where=own & (torch.rand(len(advice)).numpy() < guidance.followed))

    def _settle(self, lane: Lane, policy: Policy, rollout: Rollout, then: int) -> None:
        """Note what a lane's last actions earned.

        A game that was cut off would have gone on, so each seat also earns the value of its last
        view. One that was terminated earns nothing more.
        """
        at, ended = (then, lane.games), lane.step.terminated | lane.step.truncated
        rollout.rewards[at], rollout.ended[at] = lane.step.rewards, ended
        rollout.closing[at] = ended | (lane.turns() != rollout.turns[at])
        for table in (table for table in lane.tables if len(table.step.ended)):
            step, rewards = table.step, rollout.rewards[at][table.games]
            if (cut := step.truncated[step.ended]).any():
                rewards[step.ended[cut]] += self._values(policy, step.ended_observation[cut])
            self.scoreboard.record(table.opponent.name, step, table.close_games())

    def _values(self, policy: Policy, views: NDArray[np.uint8]) -> NDArray[np.float32]:
        observations = torch.as_tensor(views, device=self._hardware.device).flatten(0, 1)
        masks = observations.new_zeros(len(observations), len(policy.kinds), dtype=torch.int8)
        values: Tensor = policy(observations, masks)[1]
        return values.view(views.shape[:2]).cpu().numpy()

    def _begin(self, branches: int) -> Rollout:
        """Nothing is taken up from imitation into a lookahead, since it has too few branches."""
        settings, engine = self._settings, self.lanes[0].tables[0].opponent.engine
        size, before = (settings.rollout, settings.games, branches), self._last
        self._last = Rollout.blank(engine, size, settings.lookahead > 0, self._hardware.device)
        if before and before.tried.shape == self._last.tried.shape:
            self._last.take_up(before)
        return self._last


def _play(lane: Lane, actions: Integers, rollout: Rollout, now: int) -> None:
    """Look down the branches, and take the first. At the rollout's last moment, only look."""
    for table in lane.tables:
        if rollout.branches:
            games, branch = rollout.tried[now, lane.games][table.games].nonzero()
            preview = table.batch.preview(games, actions[table.games][games, branch])
            columns: Sequence[NDArray[Any]] = rollout.branches
            for column, values in zip(columns, preview, strict=True):
                column[now, lane.games][table.games][games, branch] = values
        if now < rollout.moments[-1]:
            table.batch.step(actions[table.games, 0], out=table.step)


def draw(log_chances: Tensor, count: int) -> Tensor:
    """Draw `count` actions for each row, without putting any back. Masked ones come last.

    The first is a plain draw from the chances: they race, each with an exponential clock.
    """
    clocks = torch.rand_like(log_chances).clamp_(min=torch.finfo().tiny).log_().neg_()
    return (log_chances - clocks.log_()).topk(count, dim=1).indices
