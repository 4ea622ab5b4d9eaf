"""The league of opponents: fixed agents, self-play and fictitious self-play.

`priors` are the fixed agents, bots or policy files. `self` is the current policy, `past` an earlier
snapshot of it, and `mixed` draws each seat from the league's bots.
"""

import copy
import dataclasses
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector

from catan_diplo_env.agents import Experts
from catan_diplo_env.core.engine import agent
from catan_diplo_env.core.engine.agent import CompiledAgent, PythonAgent
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.layout import LEARNER
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.interfaces.runners.assembly import make_engine
from catan_diplo_env.interfaces.step import Step
from catan_diplo_train.devices.device_agent import DeviceAgent, on_device
from catan_diplo_train.networks import Policy
from catan_diplo_train.runs.settings import MIXED, PAST, SELF, Settings

SNAPSHOTS = 10  # kept over a whole run


class PolicySnapshots(nn.Module):
    """Fictitious self-play: the policy's weights at evenly spaced points of the run.

    `agent` plays as one of the snapshots, drawn uniformly before each rollout.
    """

    weights: Tensor
    latest: Tensor

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.agent = DeviceAgent(copy.deepcopy(policy), PAST)
        blank = torch.zeros(SNAPSHOTS, sum(each.numel() for each in policy.parameters()))
        self.register_buffer("weights", blank.to(policy.kinds.device))
        self.register_buffer("latest", torch.tensor(-1))

    def copy_from(self, policy: Policy) -> None:
        """Let `agent` play as the current policy."""
        self.agent.policy.load_state_dict(policy.state_dict())

    @torch.no_grad()
    def save_and_sample(self, policy: Policy, done: float) -> None:
        """Take a snapshot if one is due at this share of PPO, and let `agent` be a random one."""
        if (due := int(done * SNAPSHOTS)) != self.latest or not self.weights[due].any():
            self.weights[due] = parameters_to_vector(policy.parameters())
            self.latest.fill_(due)
        self.copy_from(policy)  # for its buffers
        kept, own = self.weights.any(dim=1).nonzero(), list(self.agent.policy.parameters())
        drawn = self.weights[int(kept[int(torch.randint(len(kept), ()))])]
        for weights, part in zip(own, drawn.split([each.numel() for each in own]), strict=True):
            weights.copy_(part.view_as(weights))


@dataclass(frozen=True, eq=False)
class Opponent:
    """A member of the league. It has all the other seats of its games.

    Attributes:
        odds: Those of its games' lineup. Unless it is a bot, every seat is a learner's.
        network: Who then plays the other seats, unless the policy does.
    """

    name: str
    weight: float
    odds: NDArray[np.float64]
    network: agent.Policy | None


@dataclass(frozen=True)
class League:
    """The members that have a weight, and an engine that can seat every bot among them."""

    engine: Engine
    members: Sequence[Opponent]


def league_of(
    rules: Rules[Any], settings: Settings, past: PolicySnapshots, agents: Experts
) -> League:
    """Return the league, with its networks on the device of the snapshots."""
    bots = {spec: own for spec, own in settings.priors.items() if _is_bot(spec, agents)}
    if settings.opponents.get(MIXED) and not bots:
        raise ValueError(f"{MIXED} draws each seat from the league's bots, and there are none")
    shared = settings.environment
    if _is_bot(settings.teacher, agents) and not settings.autopilot:
        shared["adviser"] = settings.teacher
    elif settings.lookahead and not _is_bot(settings.autopilot, agents):
        raise ValueError("A lookahead needs a bot as its teacher or autopilot: set lookahead to 0")
    engine = make_engine(rules, bots, "random", **shared) if bots else make_engine(rules, **shared)

    def member(name: str, weight: float) -> Opponent:
        if name == MIXED:
            return Opponent(name, weight, engine.lineup.odds, None)
        if name in bots:
            number = [each and each.spec for each in engine.lineup.agents].index(name)
            return Opponent(name, weight, _odds_against(number, engine), None)
        if "comrades" in shared:
            raise ValueError(f"With comrades the league is all bots: take out {name}")
        odds = _odds_against(LEARNER, engine)
        if name in (SELF, PAST):
            return Opponent(name, weight, odds, None if name == SELF else past.agent)
        prior = agents[name]
        assert isinstance(prior, PythonAgent)
        prior.require_fit(engine.setup, engine.lineup.piloted)
        return Opponent(name, weight, odds, on_device(prior, past.weights.device).policy)

    return League(engine, [member(*each) for each in settings.opponents.items() if each[1]])


def _odds_against(number: int, engine: Engine) -> NDArray[np.float64]:
    """Give one agent of the lineup every place outside the policy's team."""
    odds = engine.lineup.odds.copy()
    odds[engine.setup.team_size :] = np.arange(odds.shape[1]) == number
    return odds


def engine_for(engine: Engine, counts: Mapping[Opponent, int]) -> Engine:
    """Return the engine of a batch with so many games against each opponent, in this order."""
    odds = np.concatenate([np.tile(each.odds, (count, 1)) for each, count in counts.items()])
    lineup = dataclasses.replace(engine.lineup, odds=odds)
    return Engine(engine.rules, engine.setup, lineup, engine.settings)


def _is_bot(spec: str | None, agents: Experts) -> bool:
    return bool(spec and isinstance(agents[spec], CompiledAgent))


def allocate_games(games: int, league: Sequence[Opponent]) -> Mapping[Opponent, int]:
    """Return the games of each opponent: in proportion to its weight, and at least one."""
    if games < len(league):
        raise ValueError(f"A league of {len(league)} needs as many games in each lane")
    weights = np.array([0, *(opponent.weight for opponent in league)])
    shares = np.cumsum(weights / weights.max())
    counts = 1 + np.diff(np.round(shares / shares[-1] * (games - len(league))).astype(int))
    return dict(zip(league, counts.tolist(), strict=True))


class EpisodeStats:
    """Results and statistics of the policy's seats, in the games since the last `drain`."""

    def __init__(self) -> None:
        self._values: defaultdict[str, list[float]] = defaultdict(list)

    def record(self, opponents: NDArray[np.object_], step: Step, own: NDArray[np.bool_]) -> None:
        """Note a step's ended games. `own` says, by ended game and seat, where the policy sat."""
        statistics = {"win": step.ended_result, "result": step.ended_result}
        statistics |= step.ended_statistics
        wins = statistics.pop("win")
        for opponent in dict.fromkeys(opponents):
            seats = own & (opponents == opponent)[:, None]
            self._values[f"win_rate/{opponent}"] += wins[seats].tolist()
            self._values[f"score/{opponent}"] += statistics["score"][seats].tolist()
        for name, values in statistics.items():
            self._values[f"games/{name}"] += values[own].tolist()

    def drain(self) -> dict[str, list[float]]:
        """Return what was noted, by name, and start afresh."""
        values, self._values = self._values, defaultdict(list)
        return dict(values)
