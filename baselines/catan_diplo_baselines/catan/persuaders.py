"""`+embargo`, `+block` and `+force_accept`: the persuaders of Guhe and Lascarides (2014).

Each brings its budget to its seat, and prefers its move whenever its heuristic calls for it.
"""

from pydantic import Field

from catan_diplo_env.agents import Mind, Modifier
from catan_diplo_env.catan.actions import KIND, OFFERS, Action
from catan_diplo_env.catan.observe.counting import counted
from catan_diplo_env.catan.state import ENDLESS, OPEN, Catan, Move, opponents_of
from catan_diplo_env.catan.trade.budgets import Moves, Points, Turns
from catan_diplo_env.catan.trade.persuasion import grant_on_seating, leading_points
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allows
from catan_diplo_env.core.candidates import Candidate, Candidates, best, listed, prefer, worth
from catan_diplo_env.core.compiler import Bool, Int64, Named, bit, compiled, has, lowest, members
from catan_diplo_env.core.compiler.packed import beyond, pack, packed_total
from catan_diplo_env.core.validation import Model

_AT_VP = "The leader's visible points from which it acts"
_MOVES = "Its budget for a game, or `unlimited`"
_TURNS = "The turns that each lasts, or `permanent`"


class Heuristic(Named):
    """Which offers to block. The paper's third heuristic is the two together."""

    UNWANTED = 1
    TO_OTHERS = 2
    BOTH = 3


class EmbargoParameters(Model):
    """The defaults are the paper's best use of a few embargoes."""

    at_vp: Points = Field(7, description=_AT_VP)
    moves: Moves = Field(4, description=_MOVES)
    turns: Turns = Field(4, description=_TURNS)


class BlockParameters(Model):
    """The defaults are the paper's more realistic blocker."""

    at_vp: Points = Field(1, description=_AT_VP)
    moves: Moves = Field(8, description=_MOVES)
    turns: Turns = Field(1, description=_TURNS)
    heuristic: int = Field(
        3, ge=1, le=3, description="1: offers to it that it rejects; 2: offers to others; 3: both"
    )


class ForceParameters(Model):
    """The default budget and threshold are the paper's best."""

    at_vp: Points = Field(7, description=_AT_VP)
    moves: Moves = Field(8, description=_MOVES)
    informed: bool = Field(False, description="Force only a player known to hold the cards")
    asks: int = Field(2, ge=1, le=2, description="The most cards that a forced offer asks for")


class Persuader(Mind):
    """The parameters of any of the three."""

    at_vp: Int64
    moves: Int64
    turns: Int64
    heuristic: Int64
    informed: Bool
    asks: Int64
    target: Int64  # as a set, the player whose turn it is waiting for


@compiled
def _grant_embargoes(game: Catan, seat: int, mind: Persuader) -> None:
    grant_on_seating(game, seat, Move.EMBARGO, mind.moves, mind.turns, mind.at_vp)


@compiled
def _grant_blocks(game: Catan, seat: int, mind: Persuader) -> None:
    grant_on_seating(game, seat, Move.BLOCK, mind.moves, mind.turns, mind.at_vp)


@compiled
def _grant_force_accepts(game: Catan, seat: int, mind: Persuader) -> None:
    grant_on_seating(game, seat, Move.FORCE_ACCEPT, mind.moves, 0, mind.at_vp)


@compiled
def _ready(game: Catan, seat: int, move: int, mind: Persuader) -> bool:
    """Seated, it is held back by the rules. This is for when it only advises."""
    return game.players[seat].fixed.at_vp[move] != OPEN or leading_points(game) >= mind.at_vp


@compiled
def embargo(
    game: Catan, seat: int, legal: ActionSet, candidates: Candidates, mind: Persuader
) -> None:
    """Embargo a leader as its turn starts or, for good, the best opponent. Ties go by chance."""
    if not allows(legal, Action.EMBARGO) or not _ready(game, seat, Move.EMBARGO, mind):
        return
    permanent = game.players[seat].powers.turns[Move.EMBARGO] == ENDLESS
    targets, most = 0, 0 if permanent else game.players[seat].points
    for other in members(opponents_of(game, seat)):
        if game.players[other].points > most:
            targets, most = 0, game.players[other].points
        targets |= (game.players[other].points == most) << other
    if not mind.target & targets:
        mind.target = bit(rng.member(mind.rng, targets)) if targets else 0
    if has(mind.target, game.current):
        prefer(candidates, Action.EMBARGO)
        mind.target = 0


@compiled
def block(
    game: Catan, seat: int, legal: ActionSet, candidates: Candidates, mind: Persuader
) -> None:
    """Block an offer that it would reject outright, or one that is not made to it."""
    if allows(legal, Action.BLOCK) and _ready(game, seat, Move.BLOCK, mind):
        answer = best(candidates).action
        unwanted = answer == Action.REJECT and mind.heuristic & Heuristic.UNWANTED
        if unwanted or (answer == Action.PASS and mind.heuristic & Heuristic.TO_OTHERS):
            prefer(candidates, Action.BLOCK)


@compiled
def force_accept(
    game: Catan, seat: int, legal: ActionSet, candidates: Candidates, mind: Persuader
) -> None:
    """Force whenever an offer, if accepted, would be as good as anything else that it can do."""
    forcing = game.players[seat].terms.forced
    able = allows(legal, Action.FORCE_ACCEPT) and _ready(game, seat, Move.FORCE_ACCEPT, mind)
    if not forcing and not able:
        return
    otherwise = worth(best(candidates))
    for candidate in listed(candidates):
        if KIND[candidate.action] != Action.OFFER or candidate.vetoed:
            continue
        unfit = not _fit_to_force(game, seat, candidate, mind)
        if forcing:
            candidate.vetoed = unfit
        elif not unfit and candidate.weight * candidate.potential >= otherwise:
            prefer(candidates, Action.FORCE_ACCEPT)
            return


@compiled
def _fit_to_force(game: Catan, seat: int, offer: Candidate, mind: Persuader) -> bool:
    asked = pack(OFFERS[offer.action - Action.OFFER, 1])
    unseen = beyond(asked, counted(game.players[lowest(offer.helps)], seat))
    return packed_total(asked) <= mind.asks and not (mind.informed and unseen)


EMBARGO = Modifier(
    "embargo",
    1,
    "Calls on the others to stop trading with a leader.",
    embargo,
    Persuader,
    EmbargoParameters,
    game="catan",
    begin=_grant_embargoes,
)
BLOCK = Modifier(
    "block",
    1,
    "Calls on the others to keep from an offerer what it asks for.",
    block,
    Persuader,
    BlockParameters,
    game="catan",
    begin=_grant_blocks,
)
FORCE_ACCEPT = Modifier(
    "force_accept",
    1,
    "Makes the others accept its offers and counter-offers.",
    force_accept,
    Persuader,
    ForceParameters,
    game="catan",
    begin=_grant_force_accepts,
)
