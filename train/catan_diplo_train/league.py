"""Whom the policy plays: priors, itself and its past selves, and how it does against each."""

import copy
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from catan_diplo_env.agents import Experts
from catan_diplo_env.core import agent
from catan_diplo_env.core.agent import CompiledAgent, PythonAgent
from catan_diplo_env.core.engine import Engine
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.interfaces.assembly import assemble
from catan_diplo_env.interfaces.step import Step
from catan_diplo_train.networks import Policy, PolicyAgent
from catan_diplo_train.settings import MIXED, SELF, Settings

PAST_SELVES = 10  # kept over a whole run


class PastSelves(nn.Module):
    """The policy's weights as they stood at even steps of the run. It plays as one of them."""

    weights: Tensor
    latest: Tensor

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.agent = PolicyAgent(policy)
        blank = torch.zeros(PAST_SELVES, sum(each.numel() for each in policy.parameters()))
        self.register_buffer("weights", blank.to(policy.kinds.device))
        self.register_buffer("latest", torch.tensor(-1))

    def renew(self, policy: Policy, done: float) -> None:
        """Keep the present weights if they are due, and become a self of any time so far."""
        if (due := int(done * PAST_SELVES)) != self.latest or not self.weights[due].any():
            self.weights[due] = parameters_to_vector(policy.parameters()).detach()
            self.latest.fill_(due)
        self.agent.policy, kept = copy.deepcopy(policy), self.weights.any(dim=1).nonzero()
        drawn = self.weights[int(kept[int(torch.randint(len(kept), ()))])]
        vector_to_parameters(drawn, self.agent.policy.parameters())


@dataclass(frozen=True, eq=False)
class Opponent:
    """A member of the league. It has all the other seats of its games.

    Attributes:
        engine: Bots play inside it. Otherwise every seat is a learner's.
        network: Who then plays the other seats, unless the policy does.
    """

    name: str
    weight: float
    engine: Engine
    network: agent.Policy | None


def league_of(
    rules: Rules[Any], settings: Settings, past: PastSelves, agents: Experts
) -> list[Opponent]:
    """Return the members that have a weight."""
    priors = {spec: agents[spec] for spec in settings.priors}
    bots = {spec: own for spec, own in settings.priors.items() if _is_bot(spec, agents)}
    if settings.opponents.get(MIXED) and not bots:
        raise ValueError(f"{MIXED} draws each seat from the league's bots, and there are none")
    shared = settings.environment
    if _is_bot(settings.teacher, agents) and not settings.autopilot:
        shared["adviser"] = settings.teacher
    elif settings.lookahead and not _is_bot(settings.autopilot, agents):
        raise ValueError("A lookahead needs a bot as its teacher or autopilot: set lookahead to 0")

    def member(name: str, weight: float) -> Opponent:
        if name == MIXED or name in bots:
            engine = assemble(rules, bots if name == MIXED else name, "random", **shared)
            return Opponent(name, weight, engine, None)
        if "comrades" in shared:
            raise ValueError(f"With comrades the league is all bots: take out {name}")
        engine, prior = assemble(rules, **shared), priors.get(name)
        if isinstance(prior, PythonAgent):
            prior.require_fit(engine.setup, engine.lineup.piloted)
            return Opponent(name, weight, engine, prior.policy)
        return Opponent(name, weight, engine, None if name == SELF else past.agent)

    return [member(name, weight) for name, weight in settings.opponents.items() if weight]


def _is_bot(spec: str | None, agents: Experts) -> bool:
    return bool(spec and isinstance(agents[spec], CompiledAgent))


def share_out(games: int, league: Sequence[Opponent]) -> Mapping[Opponent, int]:
    """Return the games of each opponent: in proportion to its weight, and at least one."""
    if games < len(league):
        raise ValueError(f"A league of {len(league)} needs as many games in each lane")
    weights = np.array([0, *(opponent.weight for opponent in league)])
    shares = np.cumsum(weights / weights.max())
    counts = 1 + np.diff(np.round(shares / shares[-1] * (games - len(league))).astype(int))
    return dict(zip(league, counts.tolist(), strict=True))


class Scoreboard:
    """Results and statistics of the policy's seats, in the games since the last report."""

    def __init__(self) -> None:
        self._values: defaultdict[str, list[float]] = defaultdict(list)

    def record(self, opponent: str, step: Step, own: NDArray[np.bool_]) -> None:
        """Note a step's ended games. `own` says, by ended game and seat, where the policy sat."""
        statistics = {"win": step.ended_result, "result": step.ended_result}
        statistics |= step.ended_statistics
        self._values[f"win_rate/{opponent}"] += statistics.pop("win")[own].tolist()
        self._values[f"score/{opponent}"] += statistics["score"][own].tolist()
        for name, values in statistics.items():
            self._values[f"games/{name}"] += values[own].tolist()

    def report(self) -> dict[str, list[float]]:
        """Return what was noted, by name, and start afresh."""
        values, self._values = self._values, defaultdict(list)
        return dict(values)
