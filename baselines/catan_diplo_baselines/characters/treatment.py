"""How a seat treats each other seat, and what that does to its bot's candidates."""

from catan_diplo_env.core.candidates import Attitude, Candidate, Candidates, listed
from catan_diplo_env.core.compiler import Array, Bool, Float64, Int64, Record, compiled, field, has
from catan_diplo_env.core.events import Kind
from catan_diplo_env.core.outlook import CIRCLE, Stance
from catan_diplo_env.core.state import NOBODY

COURTESY = 4.0  # the weight of a favour to a seat that it courts
RELUCTANCE = 10.0  # divides that of a harm that it cannot avoid, to a seat that it spares
URGENCY = 100.0  # of a declaration that is due


class Treatment(Record):
    """Sets of seats. A bot treats a seat that is in none of them as it would without a modifier."""

    allied: Int64  # it declares alliance
    at_war: Int64  # it declares war
    trusted: Int64  # it does not guard against them
    spared: Int64  # it never harms them
    tempting: Int64  # it harms them only if that gains enough
    targeted: Int64  # it prefers to harm them
    shunned: Int64  # it gives them no help, and deals with them only at a profit
    haggled: Int64  # it seeks deals in which it gets more than it gives
    unasked: Int64  # it never proposes such a deal
    unpaid: Int64  # it never gives more than it gets
    courted: Int64  # it prefers to give more than it gets
    indulged: Int64  # it accepts deals that cost it a little
    deceived: Int64  # it may break a promise to them
    offence: Int64  # the kind of event that is a hostile act in this game
    indulgence: Float64  # the weight of accepting a deal from a seat that it indulges
    yielding: Bool  # whether it never defects, and so leaves contested provinces to the others
    hopeful: Bool  # whether it proposes deals as if all would be accepted
    zeal: Float64  # the weight of harming a target
    scruple: Float64  # what divides the weight of harming a tempting seat
    nearness: Array[Float64] = field(CIRCLE)  # it declares to the nearest first


@compiled
def reset(treatment: Treatment) -> None:
    """Empty all the sets."""
    treatment.allied = treatment.at_war = treatment.trusted = treatment.deceived = 0
    treatment.spared = treatment.tempting = treatment.targeted = treatment.shunned = 0
    treatment.haggled = treatment.unasked = treatment.unpaid = 0
    treatment.courted = treatment.indulged = 0


@compiled
def keep_peace(treatment: Treatment, seats: int) -> None:
    """Declare alliance to some seats, trust them and spare them."""
    treatment.allied |= seats
    treatment.trusted |= seats
    treatment.spared |= seats


@compiled
def brief(treatment: Treatment, attitude: Attitude) -> None:
    """Tell the bot what it has to know before it lists its candidates."""
    attitude.given, attitude.haggled = True, treatment.haggled
    attitude.friends, attitude.foes = treatment.trusted, treatment.targeted
    attitude.spared = treatment.spared


@compiled
def apply(treatment: Treatment, candidates: Candidates) -> None:
    """Veto and weigh a decision's candidates."""
    for candidate in listed(candidates):
        if candidate.settled:
            continue
        if candidate.addressee != NOBODY:
            _weigh_declaration(treatment, candidate)
        elif candidate.partner != NOBODY:
            _weigh_deal(treatment, candidate)
        elif candidate.helps:
            candidate.vetoed |= candidate.helps & (treatment.shunned | treatment.unpaid) != 0
            candidate.weight *= COURTESY if candidate.helps & treatment.courted else 1.0
        if candidate.harms:
            _weigh_harm(treatment, candidate)
        candidate.vetoed |= treatment.yielding and candidate.defects != 0
        candidate.vetoed |= candidate.breaks & ~treatment.deceived != 0


@compiled
def _weigh_declaration(treatment: Treatment, candidate: Candidate) -> None:
    other = candidate.addressee
    stance = Stance.ALLIANCE if has(treatment.allied, other) else Stance.NEUTRALITY
    stance = Stance.WAR if has(treatment.at_war, other) else stance
    candidate.vetoed |= candidate.declares != stance
    candidate.weight *= URGENCY * (1 + treatment.nearness[other])
    candidate.weight *= 1.0 if stance == Stance.ALLIANCE else URGENCY  # warnings come first


@compiled
def _weigh_deal(treatment: Treatment, candidate: Candidate) -> None:
    partner, profit = candidate.partner, candidate.gets - candidate.gives
    if profit > 0:
        candidate.vetoed |= candidate.proposes and has(treatment.unasked, partner)
    else:
        candidate.vetoed |= has(treatment.shunned, partner)
    if profit < 0:
        candidate.vetoed |= has(treatment.unpaid, partner)
        candidate.weight *= COURTESY if has(treatment.courted, partner) else 1.0
    if not candidate.proposes and has(treatment.indulged, partner):
        most = max(candidate.weight, treatment.indulgence)  # so that characters do not compound it
        candidate.weight = min(most, candidate.weight * treatment.indulgence)
    if candidate.proposes and treatment.hopeful:
        candidate.factual = candidate.potential


@compiled
def _weigh_harm(treatment: Treatment, candidate: Candidate) -> None:
    hostile = candidate.defects if treatment.offence == Kind.DEFECT else candidate.harms
    candidate.vetoed |= hostile & treatment.spared != 0
    if candidate.harms & treatment.spared:
        candidate.weight /= RELUCTANCE
    if candidate.harms & treatment.tempting:
        candidate.weight /= treatment.scruple
    if candidate.harms & treatment.targeted and candidate.partner == NOBODY:
        candidate.weight *= treatment.zeal
