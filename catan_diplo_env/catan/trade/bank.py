"""Trade with the bank and at harbours."""

import numpy as np

from catan_diplo_env.catan.actions import EXCHANGES, Action
from catan_diplo_env.catan.board import as_set
from catan_diplo_env.catan.constants import RESOURCES
from catan_diplo_env.catan.rules.hands import draw, give_back, kinds_in
from catan_diplo_env.catan.rules.refusals import (
    Refusal,
    Why,
    only,
    require,
)
from catan_diplo_env.catan.state import Catan, Player
from catan_diplo_env.core.action_set import ActionSet, allow_each
from catan_diplo_env.core.compiler import bit, compiled, has

# For each set of resources, the exchanges that give one of them, and those that get one.
_GIVING, _GETTING = (
    np.array(
        [
            as_set(number for number, resource in enumerate(side) if has(kinds, resource))
            for kinds in range(bit(RESOURCES))
        ]
    )
    for side in EXCHANGES.T
)


@compiled
def allow_exchanges(game: Catan, player: Player, actions: ActionSet, why: Why) -> None:
    """Allow each exchange that the player can pay for and the bank can supply."""
    payable = 0
    for resource in range(RESOURCES):
        payable |= (player.hand[resource] >= player.rates[resource]) << resource
    if require(why, Action.BANK, payable != 0, Refusal.BELOW_RATE):
        stocked = only(why, Action.BANK, _GETTING[kinds_in(game.bank)], Refusal.BANK_LACKS_RESOURCE)
        paid_for = only(why, Action.BANK, _GIVING[payable], Refusal.BELOW_RATE)
        allow_each(actions, Action.BANK, stocked & paid_for)


@compiled
def exchange(game: Catan, player: Player, number: int) -> None:
    """Trade at the player's best rate."""
    give, get = EXCHANGES[number, 0], EXCHANGES[number, 1]
    give_back(game, player, give, player.rates[give])
    draw(game, player, get, 1)
