"""The value network of Diplomacy's `search` in torch, and the games from which it learns."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from catan_diplo_baselines.diplomacy.search.features import CONTEST_TABLES, POWER_TABLES
from catan_diplo_baselines.diplomacy.search.network import (
    CONTEST_WIDTH,
    DISCOUNT,
    POWER_WIDTH,
    Network,
)
from catan_diplo_baselines.diplomacy.search.self_play import (
    SELF_PLAY,
    Position,
    features_of,
)
from catan_diplo_baselines.value_networks.files import Weights
from catan_diplo_baselines.value_networks.self_play import TRAINEE
from catan_diplo_train.networks.base import FORBIDDEN
from catan_diplo_train.value_networks.training import Recipe, ValueModel

QUICK_BOTS = {
    "caeneus": 3,
    "caeneus(noise=0.4)": 2,
    "caeneus+tft": 1,
    "dumbbot": 1.5,
    "greedy": 0.3,
    "random": 0.2,
}
LEAGUE = QUICK_BOTS | {TRAINEE: 16}  # in the same order, so that each bot keeps its number
NOMINAL = ("centre", "place")  # the tables whose rows are in no order
HIDDEN = 64  # units in the MLP that makes a table
POOLING = 0.2  # scales the sum over some twenty contests


class _OrdinalTable(nn.Module):
    """A table that an MLP computes from its axes' thermometer codes, so that rare rows learn."""

    codes: Tensor

    def __init__(self, axes: Sequence[int], width: int) -> None:
        super().__init__()
        cells = np.indices(axes).reshape(len(axes), -1, 1)
        codes = np.hstack([at > np.arange(size - 1) for at, size in zip(cells, axes, strict=True)])
        self.register_buffer("codes", torch.from_numpy(codes).float())
        self.layers = nn.Sequential(
            nn.Linear(codes.shape[1], HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, width)
        )

    def forward(self) -> Tensor:
        rows: Tensor = self.layers(self.codes)
        return rows


class _NominalTable(nn.Module):
    def __init__(self, axes: Sequence[int], width: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.zeros(math.prod(axes), width))

    def forward(self) -> Tensor:
        return self.rows


class _Tables(nn.ModuleList):
    """Several tables, one after another."""

    def __init__(self, tables: Mapping[str, Sequence[int]], width: int) -> None:
        super().__init__(
            (_NominalTable if name in NOMINAL else _OrdinalTable)(axes, width)
            for name, axes in tables.items()
        )

    def forward(self) -> Tensor:
        return torch.cat([table() for table in self])


class Strengths(ValueModel):
    """The network, with a handicap for each agent of the league that the export leaves out.

    Without those it would credit to a position what is due to the agent that plays it.
    """

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.contests = _Tables(CONTEST_TABLES, CONTEST_WIDTH)
        self.mixing = nn.Linear(CONTEST_WIDTH, POWER_WIDTH, bias=False)
        self.powers = _Tables(POWER_TABLES, POWER_WIDTH)
        self.last = nn.Parameter(torch.zeros(POWER_WIDTH))
        self.handicaps = nn.Parameter(torch.zeros(1 + len(LEAGUE)))

    def forward(self, positions: Tensor) -> Tensor:
        """Return the logarithm of each power's share."""
        features = features_of(positions.numpy()).ravel()
        rows, owners = _listed(features["contests"], features["contest_count"])
        contests = nn.functional.embedding_bag(rows, self.contests(), mode="sum").relu_()
        pooled = torch.zeros(len(features), CONTEST_WIDTH).index_add_(0, owners, contests)
        rows, owners = _listed(features["rows"], features["row_count"])
        units = self.mixing(POOLING * pooled).index_add(
            0, owners, self.powers().index_select(0, rows)
        )
        agents = torch.from_numpy(positions.numpy().view(Position.dtype)["agents"][:, 0]).long()
        strengths = (units.relu() @ self.last).view(agents.shape) + self.handicaps[agents]
        logits: Tensor = strengths + self.standings(positions).log().clamp(min=FORBIDDEN)
        return logits.log_softmax(dim=1)

    def standings(self, positions: Tensor) -> Tensor:
        """Return the sum-of-squares shares."""
        centres = np.bitwise_count(positions.numpy().view(Position.dtype)["board"]["centres"][:, 0])
        squares = torch.from_numpy(centres).float().square()
        return squares / squares.sum(dim=1, keepdim=True)

    @torch.no_grad()
    def exported(self) -> Weights:
        """Return the tables written out."""
        weights = np.zeros((), Network.dtype)
        weights["contests"], weights["powers"] = self.contests().numpy(), self.powers().numpy()
        weights["mixing"] = POOLING * self.mixing.weight.detach().T.numpy()
        weights["last"] = self.last.detach().numpy()
        return weights


def _listed(entries: NDArray[Any], counts: NDArray[Any]) -> tuple[Tensor, Tensor]:
    """Return the first entries of each list, and the list of each."""
    used = np.arange(entries.shape[1]) < counts[:, None]
    owners = np.repeat(np.arange(len(counts)), counts)
    return torch.from_numpy(entries[used]).long(), torch.from_numpy(owners)


_OPTIONS = {"press": False, "earliest_last_year": 1910, "last_year": 1918}
RECIPE = Recipe(
    SELF_PLAY,
    Strengths,
    quick_bots=QUICK_BOTS,
    league=LEAGUE,
    parameters={"budget": 600},
    tables=[
        *[(_OPTIONS, 22)] * 8,
        (_OPTIONS | {"variant": "france_austria"}, 40),
        (_OPTIONS | {"variant": "germany_italy"}, 16),
    ],
    rate=4e-3,
    decay=0.7,
    discount=DISCOUNT,
)
