"""`search` with the network that ships, or with another."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from catan_diplo_baselines.catan.search.decision import Parameters, SearchMind, decide
from catan_diplo_baselines.catan.search.network import Network
from catan_diplo_baselines.value_networks.files import as_floats, read_network
from catan_diplo_env.agents import Bot
from catan_diplo_env.catan.state import Catan
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.compiler import compiled

_SHIPPED: Any = as_floats(read_network(Path(__file__).with_name("network.npy"), Network, "catan"))


@compiled
def _choose(game: Catan, seat: int, legal: ActionSet, mind: SearchMind) -> int:
    return decide(_SHIPPED, game, seat, legal, mind)


SEARCH = Bot(
    "search",
    1,
    "Searches its turn and its trades with a value network, guessing at hidden cards.",
    _choose,
    SearchMind,
    Parameters,
    game="catan",
)


def search_with(path: str | os.PathLike[str], name: str = "own_search") -> Bot:
    """Return the same bot with a network from `catan-diplo train-search`."""
    weights: Any = as_floats(read_network(path, Network, "catan"))

    @compiled
    def choose(game: Catan, seat: int, legal: ActionSet, mind: SearchMind) -> int:
        return decide(weights, game, seat, legal, mind)

    return replace(SEARCH, name=name, choose=choose)
