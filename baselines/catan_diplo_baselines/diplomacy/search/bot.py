"""The agent's candidates at each step, with the network that ships or with another."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from catan_diplo_baselines.diplomacy.caeneus.bot import (
    gives_orders,
    go_on_asking,
    has_plan,
    is_asking,
    next_order,
)
from catan_diplo_baselines.diplomacy.caeneus.valuation import BASE
from catan_diplo_baselines.diplomacy.search import predictors
from catan_diplo_baselines.diplomacy.search.adjustments import propose_adjustments
from catan_diplo_baselines.diplomacy.search.double_oracle import solve
from catan_diplo_baselines.diplomacy.search.menu import add_bonus
from catan_diplo_baselines.diplomacy.search.mind import Parameters, SearchMind
from catan_diplo_baselines.diplomacy.search.network import Network
from catan_diplo_baselines.diplomacy.search.press import propose_press, weigh_commitments
from catan_diplo_baselines.diplomacy.search.subgame import Subgame, set_up
from catan_diplo_baselines.value_networks.files import as_floats, read_network
from catan_diplo_env.agents import Bot
from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.candidates import Candidates, add, best
from catan_diplo_env.core.compiler import (
    Array,
    bit,
    compiled,
    compiled_apart,
    compiled_view,
    copy,
    scratch,
)
from catan_diplo_env.core.events import Event, Kind
from catan_diplo_env.core.outlook import Outlook
from catan_diplo_env.diplomacy.state import Diplomacy, Stage, Verb, moving


@compiled
def _notice(game: Diplomacy, seat: int, event: Event, mind: Any) -> None:
    if event.kind == Kind.ATTACK and event.target == seat:
        mind.attackers |= bit(event.actor)


@compiled
def _tick(game: Diplomacy, seat: int, outlook: Outlook, mind: Any) -> None:
    if moving(game) and game.powers[seat].units:
        predictors.update(game, seat, mind)


@compiled
def propose(
    weights: Array[float],
    game: Diplomacy,
    seat: int,
    legal: ActionSet,
    candidates: Candidates,
    mind: SearchMind,
) -> None:
    """List what there is to decide, or else the next step of what has been decided."""
    if gives_orders(game, seat) and has_plan(game, mind.planned_for):
        add(candidates, next_order(game, seat, mind.plan.at), BASE).settled = True
    elif gives_orders(game, seat):
        predictors.list_orders(game, seat, legal, candidates)
    elif game.stage == Stage.ORDER:
        propose_adjustments(weights, game, seat, legal, candidates, mind.rng)
    elif is_asking(game, seat, mind.request):
        go_on_asking(game, seat, mind.request, candidates)
    else:
        predictors.update(game, seat, mind)
        propose_press(weights, game, seat, legal, candidates, mind)


@compiled
def choose(
    weights: Array[float],
    game: Diplomacy,
    seat: int,
    legal: ActionSet,
    candidates: Candidates,
    mind: SearchMind,
) -> int:
    """Search for a plan, and begin on it. Of anything else, take the best."""
    if not gives_orders(game, seat) or has_plan(game, mind.planned_for):
        chosen = best(candidates)
        mind.request = chosen.detail
        return chosen.action
    _plan(weights, game, seat, legal, candidates, mind)
    mind.planned_for = 1 + game.phases
    return next_order(game, seat, mind.plan.at)


@compiled_apart
def _plan(
    weights: Array[float],
    game: Diplomacy,
    seat: int,
    legal: ActionSet,
    candidates: Candidates,
    mind: SearchMind,
) -> None:
    """What modifiers have added to an order's value, it adds to a plan's."""
    subgame, plain = scratch(Subgame), scratch(Candidates)
    predictors.update(game, seat, mind)
    predictors.known_to(game, seat, subgame.evaluator.game)
    set_up(subgame, weights, seat, candidates, mind)
    weigh_commitments(subgame, candidates)
    copy(plain.attitude, candidates.attitude)
    predictors.list_orders(game, seat, legal, plain)
    for number in range(plain.count):  # modifiers add candidates only at the end
        order, before = candidates.entries[number], plain.entries[number]
        add_bonus(subgame.players[seat].menu, order.detail, order.factual - before.factual)
    solve(subgame, int(mind.budget * _share_left(game, seat)), mind, mind.plan)


@compiled
def _share_left(game: Diplomacy, seat: int) -> float:
    """Return the share of its units without an order. An adviser is asked at each of them."""
    left = 0
    for number, province in enumerate(game.provinces):
        free = province.order.verb == Verb.NONE or number == game.powers[seat].at_hand
        left += province.unit.power == seat and free
    return left / game.powers[seat].units


_SHIPPED: Any = as_floats(
    read_network(Path(__file__).with_name("network.npy"), Network, "diplomacy")
)


@compiled
def _propose(
    game: Diplomacy, seat: int, legal: ActionSet, candidates: Candidates, mind: SearchMind
) -> None:
    propose(_SHIPPED, game, seat, legal, candidates, mind)


@compiled
def _choose(
    game: Diplomacy, seat: int, legal: ActionSet, candidates: Candidates, mind: SearchMind
) -> int:
    return choose(_SHIPPED, game, seat, legal, candidates, mind)


SEARCH = Bot(
    "search",
    1,
    "Searches for an equilibrium with a value network, and learns what the others do.",
    _choose,
    SearchMind,
    Parameters,
    notice=_notice,
    game="diplomacy",
    propose=_propose,
    tick=_tick,
)


def search_of(weights_of: Callable[[Any], Array[float]], **changes: Any) -> Bot:
    """Return the bot with other weights, which a compiled function finds from its mind."""

    @compiled
    def own_propose(
        game: Diplomacy, seat: int, legal: ActionSet, candidates: Candidates, mind: Any
    ) -> None:
        propose(weights_of(mind), game, seat, legal, candidates, mind)

    @compiled
    def own_choose(
        game: Diplomacy, seat: int, legal: ActionSet, candidates: Candidates, mind: Any
    ) -> int:
        return choose(weights_of(mind), game, seat, legal, candidates, mind)

    return replace(SEARCH, propose=own_propose, choose=own_choose, **changes)


def search_with(path: str | os.PathLike[str], name: str = "own_search") -> Bot:
    """Return `search` with a network from `catan-diplo train-search --game diplomacy`.

    Args:
        path: The network's file.
        name: The bot's name in specs, once it is registered.

    Raises:
        ValueError: If the file does not hold a whole network for Diplomacy.
    """
    weights: Any = as_floats(read_network(path, Network, "diplomacy"))

    @compiled_view
    def weights_of(mind: SearchMind) -> Any:
        return weights

    return search_of(weights_of, name=name)
