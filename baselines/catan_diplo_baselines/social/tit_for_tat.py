"""`+tft` and `+joss`: one defection in return for each, now or when the chance comes."""

import numpy as np
from pydantic import Field

from catan_diplo_baselines.social.reciprocity import NO_ONE, Parameters, Strategy
from catan_diplo_env.agents import Modifier
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allow, allows
from catan_diplo_env.core.candidates import Candidates, listed, worth
from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int32,
    Int64,
    Record,
    compiled,
    copy,
    field,
    head_of,
    local,
    members,
)
from catan_diplo_env.core.events import Event, Kind
from catan_diplo_env.core.outlook import CIRCLE, Outlook

NO_CANDIDATE = -1
WHIMS = 2**24


class JossParameters(Parameters):
    """The default is that of Joss in Axelrod's first tournament."""

    sneak: float = Field(0.1, ge=0, le=1, description="Its chance of defecting unprovoked")


class TitForTat(Strategy):
    """Carlson and Hellevang's register of defections."""

    grudges: Array[Int32] = field(CIRCLE, doc="That seat's defections that it has yet to repay")


class Joss(TitForTat):
    """The same, with what it needs to sneak."""

    sneak: Float64
    whim: Int64  # from which this turn's sneaks follow
    heard: Int64  # the events of the game up to the latest action
    due: Array[Int32] = field(CIRCLE)  # its grudges before that action


class _Licence(Record):
    """The defections that one decision may have."""

    granted: ActionSet  # candidates, by their places in the list
    grudges: Array[Int32] = field(CIRCLE)  # that those would leave


@compiled
def keep_count(game: object, seat: int, event: Event, mind: TitForTat) -> None:
    """Count each defection suffered up, and each of its own down."""
    if event.kind == Kind.DEFECT and event.target == seat:
        mind.grudges[event.actor] += event.amount
    elif event.kind == Kind.DEFECT and event.actor == seat:
        mind.grudges[event.target] -= min(event.amount, mind.grudges[event.target])


@compiled
def tit_for_tat(
    game: object, seat: int, legal: ActionSet, candidates: Candidates, mind: TitForTat
) -> None:
    """Retaliate, and no more than that."""
    _retaliate(candidates, local(_Licence), mind)


@compiled
def joss(game: object, seat: int, legal: ActionSet, candidates: Candidates, mind: Joss) -> None:
    """Retaliate, and sneak into a few other dilemmas. The draw for each stands for the turn."""
    licence, whim = local(_Licence), local(rng.Stream)
    for place, candidate in enumerate(listed(candidates)):
        if candidate.defects:
            rng.begin(whim, rng.branch(np.uint64(mind.whim), candidate.dilemma))
            if rng.uniform(whim) < mind.sneak:
                allow(licence.granted, place)
    _retaliate(candidates, licence, mind)


@compiled
def _retaliate(candidates: Candidates, licence: _Licence, mind: TitForTat) -> None:
    """Spend its grudges on the best dilemmas first, since a bot may enter several at once."""
    copy(licence.grudges, mind.grudges)
    while _grant_best(candidates, licence):
        pass
    for place, candidate in enumerate(listed(candidates)):
        if allows(licence.granted, place):
            candidate.weight *= mind.zeal
        elif candidate.defects:
            candidate.vetoed = True


@compiled
def _grant_best(candidates: Candidates, licence: _Licence) -> bool:
    """Allow one more dilemma, all of whose parties have something coming. Say if there was one."""
    best, most = NO_CANDIDATE, 0.0
    for place, candidate in enumerate(listed(candidates)):
        if _open(candidates, place, licence) and worth(candidate) > most:
            best, most = place, worth(candidate)
    if best == NO_CANDIDATE:
        return False
    dilemma = candidates.entries[best].dilemma
    for place, candidate in enumerate(listed(candidates)):
        if candidate.dilemma == dilemma and _open(candidates, place, licence):
            allow(licence.granted, place)
    for other in members(candidates.entries[best].defects):
        licence.grudges[other] -= 1
    return True


@compiled
def _open(candidates: Candidates, place: int, licence: _Licence) -> bool:
    candidate = candidates.entries[place]
    for other in members(candidate.defects):
        if licence.grudges[other] <= 0:
            return False
    return candidate.defects != NO_ONE and not (candidate.vetoed or allows(licence.granted, place))


@compiled
def note_sneaking(game: object, seat: int, event: Event, mind: Joss) -> None:
    """As `keep_count`, but a sneak repays nothing, not even a defection made at the same time."""
    written = head_of(game).events_written
    if mind.heard != written:
        mind.heard = written
        copy(mind.due, mind.grudges)
    if event.kind == Kind.DEFECT and event.actor == seat:
        repaid = min(event.amount, mind.due[event.target], mind.grudges[event.target])
        mind.grudges[event.target] -= repaid
    else:
        keep_count(game, seat, event, mind)


@compiled
def begin_turn(game: object, seat: int, outlook: Outlook, mind: Joss) -> None:
    """Draw this turn's whim."""
    mind.whim = rng.below(mind.rng, WHIMS)


TFT = Modifier(
    "tft",
    1,
    "Tit for tat: never defects first, and repays each defection with one, sparing third parties.",
    tit_for_tat,
    TitForTat,
    Parameters,
    notice=keep_count,
)
JOSS = Modifier(
    "joss",
    1,
    "Plays tit for tat, but sneaks a defection into one dilemma in ten.",
    joss,
    Joss,
    JossParameters,
    notice=note_sneaking,
    tick=begin_turn,
)
