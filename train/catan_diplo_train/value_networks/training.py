"""Training a value network by TD(lambda), in self-play.

In the first rounds it learns from new games of the quick bots. In each of the rest, `search` plays
one lot of games with the network as it stands, which learns from that lot and some recent ones.
"""

import io
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from rich.console import Console
from torch import Tensor, nn

from catan_diplo_baselines.value_networks.files import Weights
from catan_diplo_baselines.value_networks.self_play import Games, SelfPlay
from catan_diplo_env.core.concurrency.threads import available_cores
from catan_diplo_env.core.validation import seed_or_entropy, whole_number
from catan_diplo_env.io.writing import write_whole

QUICK_SHARE = 0.25  # of the rounds
MAX_ROUNDS = 100_000
LOTS, LOTS_KEPT = 4, 30  # learned from in each round, and kept to draw them from
MINIBATCH = 512


class ValueModel(nn.Module):
    """A value network in torch. From positions it returns the logarithm of each seat's value."""

    def inputs(self, games: Games) -> Tensor:
        """Return some games' positions, in a shape that all games share."""
        return torch.from_numpy(games.positions)

    def standings(self, positions: Tensor) -> Tensor:
        """Return the results, if the games ended at these positions. Discounting needs them."""
        raise NotImplementedError

    def exported(self) -> Weights:
        """Return the same function, as compiled code takes it."""
        raise NotImplementedError


class Recipe(NamedTuple):
    """How one game's network is trained.

    Attributes:
        self_play: How the games are played.
        model: Makes a new network, given some positions.
        quick_bots: The pool of the first rounds, by weight.
        league: That of the rest, which has `TRAINEE`.
        parameters: Those of `search` in training.
        tables: The options and the number of games, for each part of a lot.
        rate: Adam's first learning rate, which falls linearly to zero.
        decay: The lambda of the returns, by turn.
        discount: The chance that a return looks past a turn, and does not take the standings.
    """

    self_play: SelfPlay
    model: Callable[[Tensor], ValueModel]
    quick_bots: Mapping[str, float]
    league: Mapping[str, float]
    parameters: Mapping[str, Any]
    tables: Sequence[tuple[dict[str, Any], int]]
    rate: float
    decay: float
    discount: float = 1.0


def write_network(recipe: Recipe, path: Path, rounds: int, seed: int, console: Console) -> None:
    """Train, and after each round replace the file and report."""
    rounds, seed = whole_number(rounds, "rounds", 1, MAX_ROUNDS), seed_or_entropy(seed)
    networks = train_values(recipe, rounds, seed, available_cores())
    for number, (weights, loss) in enumerate(networks, 1):
        content = io.BytesIO()
        np.save(content, weights)
        write_whole(path, content.getvalue())
        console.print(f"Round {number} of {rounds}: loss {loss:.3f}")
    console.print(f"Saved {path}")


def train_values(
    recipe: Recipe, rounds: int, seed: int, threads: int
) -> Iterator[tuple[Weights, float]]:
    """After each round, yield the network and its loss."""
    torch.manual_seed(seed)
    chance, kept = np.random.default_rng(seed), deque[list[Games]](maxlen=LOTS_KEPT)
    with ThreadPoolExecutor(threads) as workers:
        sample = _play_lot(recipe, None, chance, workers)[0].positions
        network = recipe.model(torch.from_numpy(sample))
        optimiser = torch.optim.Adam(network.parameters(), fused=True)
        for number in range(rounds):
            if number < QUICK_SHARE * rounds:
                lots = [_play_lot(recipe, None, chance, workers) for _ in range(LOTS)]
            else:
                kept.append(_play_lot(recipe, network.exported(), chance, workers))
                earlier = chance.permutation(len(kept) - 1)[: LOTS - 1]
                lots = [kept[-1], *(kept[each] for each in earlier)]
            optimiser.param_groups[0]["lr"] = recipe.rate * (1 - number / rounds)
            examples = [examples_of(recipe, network, games) for lot in lots for games in lot]
            loss = _learn(network, optimiser, *map(torch.cat, zip(*examples, strict=True)))
            yield network.exported(), loss


def _play_lot(
    recipe: Recipe,
    weights: Weights | None,
    chance: np.random.Generator,
    workers: ThreadPoolExecutor,
) -> list[Games]:
    own, tables = recipe.self_play, recipe.tables
    trainee = None if weights is None else own.agent(weights, **recipe.parameters)
    pool = recipe.league if trainee else recipe.quick_bots
    engines = [own.engine(pool, options, trainee) for options, _ in tables]
    seeds = chance.integers(2**63, size=len(tables)).tolist()
    return list(workers.map(own.play, engines, (count for _, count in tables), seeds))


@torch.no_grad()
def examples_of(recipe: Recipe, network: ValueModel, games: Games) -> tuple[Tensor, Tensor]:
    """Return the positions, and their lambda-returns."""
    positions = network.inputs(games)
    values = network(positions).exp().numpy()
    standings = network.standings(positions).numpy() if recipe.discount < 1 else values
    ahead = np.pad(games.results, ((0, 0), (0, values.shape[1] - games.results.shape[1])))
    returns, end = np.empty_like(values), len(values)
    for running in reversed(games.running):
        turn, end = slice(end - len(running), end), end - len(running)
        returns[turn] = ahead[running]
        later = (1 - recipe.decay) * values[turn] + recipe.decay * returns[turn]
        ahead[running] = (1 - recipe.discount) * standings[turn] + recipe.discount * later
    return positions, torch.from_numpy(returns)


def _learn(
    network: ValueModel, optimiser: torch.optim.Optimizer, positions: Tensor, returns: Tensor
) -> float:
    losses = []
    for rows in torch.randperm(len(returns)).split(MINIBATCH):
        loss = -(returns[rows] * network(positions[rows])).sum(dim=1).mean()
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.detach())
    return float(torch.stack(losses).mean())
