"""Training the value network of `search` by TD(lambda), in self-play.

In the first rounds it learns from new games of the quick bots. In each of the rest, `search` plays
one lot of games with the network as it stands, which learns from that lot and some recent ones.
"""

import io
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rich.console import Console
from torch import Tensor, nn

from catan_diplo_baselines.catan.search.network import (
    FIRST_WIDTH,
    INPUTS,
    SECOND_WIDTH,
    Network,
    Weights,
)
from catan_diplo_baselines.catan.search.self_play import (
    TRAINEE,
    Games,
    engine_for,
    play_games,
    trainee,
)
from catan_diplo_env.catan.constants import MAX_SEATS
from catan_diplo_env.core.concurrency.threads import available_cores
from catan_diplo_env.core.validation import seed_or_entropy, whole_number
from catan_diplo_env.io.writing import write_whole
from catan_diplo_train.networks.base import FORBIDDEN

QUICK_BOTS = {"planner": 6, "greedy": 1, "greedy(noise=0.1)": 1}
SELF_PLAY = {TRAINEE: 5, "planner": 1}
QUICK_SHARE = 0.25  # of the rounds
WORLDS, BUDGET = 1, 24  # of the searches in training
TABLES: Sequence[tuple[dict[str, Any], int]] = (  # a lot's options and games
    *[({"offers_per_turn": 1}, 125)] * 2,  # talk takes most of the time
    *[({"trading": False}, 160)] * 4,
    ({"points_to_win": 14, "trading": False}, 30),
    ({"players": 3, "trading": False}, 70),
    ({"players": 2, "offers_per_turn": 1}, 40),
)
TURN_LIMIT, MAX_ROUNDS = 300, 100_000
LOTS, LOTS_KEPT = 4, 30  # learned from in each round, and kept to draw them from
DECAY = 0.8  # the lambda of the returns, by turn
MINIBATCH, RATE = 512, 2e-3
LEAST_SPREAD = 0.3  # of an input, so that a rare one is not blown up


class Strengths(nn.Module):
    """`search`'s network in torch, with its inputs standardised."""

    mean: Tensor
    spread: Tensor

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        roots = sample.flatten(0, 1).float().sqrt()
        self.register_buffer("mean", roots.mean(dim=0))
        self.register_buffer("spread", roots.std(dim=0).clamp(min=LEAST_SPREAD))
        self.first = nn.Linear(INPUTS, FIRST_WIDTH)
        self.second = nn.Linear(FIRST_WIDTH, SECOND_WIDTH)
        self.last = nn.Linear(SECOND_WIDTH, 1, bias=False)

    def forward(self, features: Tensor) -> Tensor:
        """Return the logarithm of each seat's chance of winning. An empty seat is all zeros."""
        inputs = features.float().sqrt_().sub_(self.mean).div_(self.spread)
        strengths: Tensor = self.last(self.second(self.first(inputs).relu_()).relu_()).squeeze(2)
        return strengths.masked_fill(features.amax(dim=2) == 0, FORBIDDEN).log_softmax(dim=1)

    @torch.no_grad()
    def exported(self) -> Weights:
        """Return the same function, with the standardising folded into the first layer."""
        weights, first = np.zeros((), Network.dtype), self.first.weight / self.spread
        layers = {
            "first": first.T,
            "first_bias": self.first.bias - first @ self.mean,
            "second": self.second.weight.T,
            "second_bias": self.second.bias,
            "last": self.last.weight[0],
        }
        for name, tensor in layers.items():
            weights[name] = tensor.detach().numpy()
        return weights


def write_network(path: Path, rounds: int, seed: int, console: Console) -> None:
    """Train, and after each round replace the file and report."""
    rounds, seed = whole_number(rounds, "rounds", 1, MAX_ROUNDS), seed_or_entropy(seed)
    for number, (weights, loss) in enumerate(train_values(rounds, seed, available_cores()), 1):
        content = io.BytesIO()
        np.save(content, weights)
        write_whole(path, content.getvalue())
        console.print(f"Round {number} of {rounds}: loss {loss:.3f}")
    console.print(f"Saved {path}")


def train_values(rounds: int, seed: int, threads: int) -> Iterator[tuple[Weights, float]]:
    """After each round, yield the network and its loss."""
    torch.manual_seed(seed)
    chance, kept = np.random.default_rng(seed), deque[list[Games]](maxlen=LOTS_KEPT)
    with ThreadPoolExecutor(threads) as workers:
        network = Strengths(torch.from_numpy(_play_lot(None, chance, workers)[0].features))
        optimiser = torch.optim.Adam(network.parameters(), fused=True)
        for number in range(rounds):
            if number < QUICK_SHARE * rounds:
                lots = [_play_lot(None, chance, workers) for _ in range(LOTS)]
            else:
                kept.append(_play_lot(network.exported(), chance, workers))
                earlier = chance.permutation(len(kept) - 1)[: LOTS - 1]
                lots = [kept[-1], *(kept[each] for each in earlier)]
            optimiser.param_groups[0]["lr"] = RATE * (1 - number / rounds)
            loss = _learn(network, optimiser, [games for lot in lots for games in lot])
            yield network.exported(), loss


def _play_lot(
    weights: Weights | None, chance: np.random.Generator, workers: ThreadPoolExecutor
) -> list[Games]:
    learner = None if weights is None else trainee(weights, WORLDS, BUDGET)
    pool, limit = SELF_PLAY if learner else QUICK_BOTS, {"turn_limit": TURN_LIMIT}
    engines = [engine_for(pool, options | limit, learner) for options, _ in TABLES]
    seeds = chance.integers(2**63, size=len(TABLES)).tolist()
    return list(workers.map(play_games, engines, (count for _, count in TABLES), seeds))


@torch.no_grad()
def minibatch_of(network: Strengths, games: Games) -> tuple[Tensor, Tensor]:
    """Return the positions with four seats each, and their lambda-returns."""
    empty = MAX_SEATS - games.wins.shape[1]
    features = nn.functional.pad(torch.from_numpy(games.features), (0, 0, 0, empty))
    values, ahead = network(features).exp().numpy(), np.pad(games.wins, ((0, 0), (0, empty)))
    returns, end = np.empty_like(values), len(values)
    for running in reversed(games.running):
        turn, end = slice(end - len(running), end), end - len(running)
        returns[turn] = ahead[running]
        ahead[running] = (1 - DECAY) * values[turn] + DECAY * returns[turn]
    return features, torch.from_numpy(returns)


def _learn(network: Strengths, optimiser: torch.optim.Optimizer, games: Sequence[Games]) -> float:
    minibatch = (minibatch_of(network, each) for each in games)
    features, returns = map(torch.cat, zip(*minibatch, strict=True))
    losses = []
    for rows in torch.randperm(len(returns)).split(MINIBATCH):
        loss = -(returns[rows] * network(features[rows])).sum(dim=1).mean()
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.detach())
    return float(torch.stack(losses).mean())
