"""`+avenger`, `+enforcer`, `+proud` and `+partisan`: graduated sanctions (Ostrom, 1990).

They differ in what offends them. To sanction a seat is to boycott it, to attack it and to leave any
pact with it. A first offence brings that for a few rounds, as a warning. The next brings it for
good, with a declaration of war. Amends end a sanction: the more offences, the more it takes.
"""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from catan_diplo_baselines.characters import common
from catan_diplo_baselines.characters.common import (
    FOR_GOOD,
    MAX_ROUNDS,
    Character,
    Game,
    SocialMind,
)
from catan_diplo_baselines.characters.treatment import keep_peace, reset
from catan_diplo_env.core.compiler import (
    Array,
    Int8,
    Int64,
    bit,
    compiled,
    field,
    has,
    lowest,
    members,
)
from catan_diplo_env.core.events import MAX_TALLY, Event, Kind, tallied
from catan_diplo_env.core.outlook import CIRCLE, Outlook
from catan_diplo_env.core.validation import Model

GOODWILL = 3.0  # the indulgence with which a planner accepts a trade that costs it about a roll

Rounds = Annotated[int, Field(ge=1, le=MAX_ROUNDS, description="The rounds that a warning lasts")]
Amends = Annotated[int, Field(ge=1, le=10, description="The favours that it wants per offence")]


class CatanParameters(Model):
    """What a spec can set."""

    warning: Rounds = 5
    strikes: int = Field(
        2, ge=1, le=MAX_TALLY, description="The number of offences that bring sanctions for good"
    )
    amends: Amends = 2


class DiplomacyParameters(CatanParameters):
    """Sanctions cost more here, and favours are harder to do."""

    warning: Rounds = 2
    amends: Amends = 1


PARAMETERS = (CatanParameters, DiplomacyParameters)


class Sanctions(SocialMind):
    """Each seat's record."""

    warning: Int64
    strikes: Int64
    amends: Int64
    gentle: Int64  # the seats that have passed up a chance to harm it
    offenders: Int64  # in this turn
    pacts: Int64  # as this turn began. It honours them until the turn is over
    offences: Array[Int8] = field(CIRCLE, doc="The turns in which that seat has offended it")
    sanction: Array[Int8] = field(CIRCLE, doc="The rounds of sanctions left; 127 is for good")
    debt: Array[Int8] = field(CIRCLE, doc="The favours by which that seat can end them")


@compiled
def _punish(offender: int, mind: Sanctions) -> None:
    """Several offences in one turn count as one."""
    if not has(mind.offenders, offender):
        mind.offenders |= bit(offender)
        mind.offences[offender] = tallied(mind.offences[offender])
        mind.debt[offender] = min(MAX_TALLY, mind.amends * mind.offences[offender])
        warned = mind.offences[offender] >= mind.strikes
        mind.sanction[offender] = FOR_GOOD if warned else mind.warning + 1


@compiled
def _review(outlook: Outlook, mind: Sanctions) -> int:
    """Let sanctions run out, and accept amends. Return who did it a favour without offending."""
    benefactors, mind.offenders = common.begin_turn(outlook, mind) & ~mind.offenders, 0
    common.count_down(mind.sanction, outlook)
    for other in members(mind.others):
        mind.debt[other] -= has(benefactors, other)
        if mind.debt[other] <= 0 or not mind.sanction[other]:
            mind.debt[other] = mind.sanction[other] = 0
    return benefactors


@compiled
def _sanction_offenders(mind: Sanctions) -> int:
    """Begin a new treatment with the sanctions. Return the seats in good standing."""
    offenders = common.running(mind.sanction) & mind.others
    reset(mind.treatment)
    mind.treatment.indulgence = GOODWILL
    mind.treatment.targeted = mind.treatment.shunned = offenders
    for other in members(offenders):
        mind.treatment.at_war |= (mind.sanction[other] == FOR_GOOD) << other
    return mind.others & ~offenders


@compiled
def _reciprocate(mind: Sanctions) -> None:
    keep_peace(mind.treatment, common.offer_peace(_sanction_offenders(mind), mind))
    mind.treatment.indulged = mind.gentle & ~common.running(mind.offences)
    common.conclude(mind)


@compiled
def avenge(game: object, seat: int, event: Event, mind: Sanctions) -> None:
    """An attack on it offends. A seat that has only ever spared it earns goodwill in trade."""
    if event.kind == Kind.COOPERATE and event.target == seat and mind.game == Game.CATAN:
        mind.gentle |= bit(event.actor)
    offends = common.is_hostile(event, mind) and event.target == seat
    if offends:
        _punish(event.actor, mind)
    if offends or common.follow(seat, event, mind):
        _reciprocate(mind)


@compiled
def enforce(game: object, seat: int, event: Event, mind: Sanctions) -> None:
    """So does an attack on a seat that has a clean record, and with which it is at peace."""
    if common.is_hostile(event, mind) and event.actor != seat and _protects(event.target, mind):
        _punish(event.actor, mind)
        _reciprocate(mind)
    else:
        avenge(game, seat, event, mind)


@compiled
def _protects(victim: int, mind: Sanctions) -> bool:
    return has(mind.treatment.allied, victim) and not mind.offences[victim]


@compiled
def review(game: object, seat: int, outlook: Outlook, mind: Sanctions) -> None:
    """Keep the peace with all who are in good standing."""
    _review(outlook, mind)
    _reciprocate(mind)


@compiled
def _stand_on_dignity(mind: Sanctions) -> None:
    """It boycotts offenders and asks them for amends, but a slight is no cause for war."""
    equals = _sanction_offenders(mind)
    mind.treatment.haggled, mind.treatment.at_war = mind.treatment.shunned, 0
    mind.treatment.targeted &= 0 if mind.declared else mind.others
    mind.treatment.unasked, mind.treatment.unpaid = equals, mind.others
    mind.treatment.indulged = mind.others & ~common.running(mind.offences)
    if mind.declared:
        keep_peace(mind.treatment, common.offer_peace(equals, mind))
        mind.treatment.spared |= mind.pacts
    common.conclude(mind)


@compiled
def take_offence(game: object, seat: int, event: Event, mind: Sanctions) -> None:
    """To be asked for more than it would get offends. Where there are pacts, so does an attack."""
    demand = event.kind in (Kind.OFFER, Kind.REQUEST) and event.amount > 0
    attack = mind.declared and common.is_hostile(event, mind)
    offends = (demand or attack) and event.target == seat
    if offends:
        _punish(event.actor, mind)
    if offends or common.follow(seat, event, mind):
        _stand_on_dignity(mind)


@compiled
def review_proudly(game: object, seat: int, outlook: Outlook, mind: Sanctions) -> None:
    """Deal on even terms with all who are in good standing, and gladly if they always were."""
    _review(outlook, mind)
    mind.pacts = 0
    _stand_on_dignity(mind)
    mind.pacts = mind.treatment.spared


class Partisanship(Sanctions):
    """The same, with the seat whose side it has taken."""

    side: Int64  # as a set
    ally: Int64 = field(doc="The seat whose side it has taken, or -1")


@compiled
def _take_sides(mind: Partisanship) -> None:
    in_good_standing = _sanction_offenders(mind)
    mind.side &= in_good_standing
    mind.ally = lowest(mind.side) if mind.side else -1
    keep_peace(mind.treatment, common.offer_peace(in_good_standing, mind) | mind.side)
    mind.treatment.indulged, mind.treatment.unpaid = mind.side, mind.others & ~mind.side
    common.conclude(mind)


@compiled
def defend_ally(game: object, seat: int, event: Event, mind: Partisanship) -> None:
    """An attack on it, or on its ally, offends."""
    hostile = common.is_hostile(event, mind) and event.actor != seat
    offends = hostile and has(mind.side | bit(seat), event.target)
    if offends:
        _punish(event.actor, mind)
    if offends or common.follow(seat, event, mind):
        _take_sides(mind)


@compiled
def choose_ally(game: object, seat: int, outlook: Outlook, mind: Partisanship) -> None:
    """Without an ally, side with the first seat that does it a favour."""
    benefactors = _review(outlook, mind)
    if benefactors and not mind.side:
        mind.side = bit(lowest(benefactors))
    _take_sides(mind)


def caption(mind: Sanctions, names: Sequence[str]) -> str:
    """Name those whom it sanctions."""
    return common.named("sanctions", mind.treatment.shunned, names)


AVENGER = common.for_both_games(
    "avenger",
    "Keeps the peace, and sanctions whoever attacks it.",
    Sanctions,
    avenge,
    review,
    parameters=PARAMETERS,
    caption=caption,
    character=Character.AVENGER,
)
ENFORCER = common.for_both_games(
    "enforcer",
    "Keeps the peace, and sanctions whoever attacks it or any other peaceful seat.",
    Sanctions,
    enforce,
    review,
    parameters=PARAMETERS,
    caption=caption,
    character=Character.ENFORCER,
)
PROUD = common.for_both_games(
    "proud",
    "Never agrees to give more than it gets, and sanctions whoever asks it to.",
    Sanctions,
    take_offence,
    review_proudly,
    parameters=PARAMETERS,
    caption=caption,
    character=Character.PROUD,
)
PARTISAN = common.for_both_games(
    "partisan",
    "Sides with the first seat to do it a favour, and sanctions whoever attacks either of them.",
    Partisanship,
    defend_ally,
    choose_ally,
    parameters=PARAMETERS,
    caption=caption,
    character=Character.PARTISAN,
)
