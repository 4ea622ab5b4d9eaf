"""The value network of Catan's `search` in torch, and the games from which it learns."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from catan_diplo_baselines.catan.search.network import FIRST_WIDTH, INPUTS, SECOND_WIDTH, Network
from catan_diplo_baselines.catan.search.self_play import SELF_PLAY
from catan_diplo_baselines.value_networks.files import Weights
from catan_diplo_baselines.value_networks.self_play import TRAINEE, Games
from catan_diplo_env.catan.constants import MAX_SEATS
from catan_diplo_train.networks.base import FORBIDDEN
from catan_diplo_train.value_networks.training import Recipe, ValueModel

TABLES: list[tuple[dict[str, Any], int]] = [
    *[({"offers_per_turn": 1}, 125)] * 2,  # talk takes most of the time
    *[({"trading": False}, 160)] * 4,
    ({"points_to_win": 14, "trading": False}, 30),
    ({"players": 3, "trading": False}, 70),
    ({"players": 2, "offers_per_turn": 1}, 40),
]
TURN_LIMIT = 300
LEAST_SPREAD = 0.3  # of an input, so that a rare one is not blown up


class Strengths(ValueModel):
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

    def inputs(self, games: Games) -> Tensor:
        """Return the positions with four seats each."""
        empty = MAX_SEATS - games.results.shape[1]
        return nn.functional.pad(torch.from_numpy(games.positions), (0, 0, 0, empty))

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


RECIPE = Recipe(
    SELF_PLAY,
    Strengths,
    quick_bots={"planner": 6, "greedy": 1, "greedy(noise=0.1)": 1},
    league={TRAINEE: 5, "planner": 1},
    parameters={"worlds": 1, "budget": 24},
    tables=[(options | {"turn_limit": TURN_LIMIT}, games) for options, games in TABLES],
    rate=2e-3,
    decay=0.8,
)
