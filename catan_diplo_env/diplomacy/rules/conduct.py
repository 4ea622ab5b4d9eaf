"""Recording what powers do to each other: as social events, and as running tallies."""

from catan_diplo_env.core.compiler import compiled, has
from catan_diplo_env.core.events import Kind, report, tallied
from catan_diplo_env.core.outlook import Stance, relation_of
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import FIRST_SEA, NOWHERE, POWERS, PROVINCE
from catan_diplo_env.diplomacy.rules.strengths import matches
from catan_diplo_env.diplomacy.state import Cause, Diplomacy, Verb


@compiled
def owner_of(game: Diplomacy, province: int) -> int:
    """Return the power that owns a centre, or NOBODY."""
    for seat in range(POWERS if province < FIRST_SEA else 0):
        if has(game.powers[seat].centres, province):
            return seat
    return NOBODY


@compiled
def claimant_of(game: Diplomacy, province: int) -> int:
    """Return whose province this is: that of its unit or, without one, of its centre."""
    power = game.provinces[province].unit.power
    return owner_of(game, province) if power == NOBODY else power


@compiled
def judge_order(game: Diplomacy, province: int) -> int:
    """Record whom a unit's order helps or attacks. Return the power attacked, or NOBODY."""
    seat, order = game.provinces[province].unit.power, game.provinces[province].order
    cause, friend = Cause.MOVE, seat
    if order.verb in (Verb.SUPPORT, Verb.CONVOY):
        cause = Cause.SUPPORT if order.verb == Verb.SUPPORT else Cause.CONVOY
        friend = game.provinces[order.subject].unit.power
        if friend != seat and matches(game, order):
            conduct = game.powers[seat].toward[friend]
            conduct.help = tallied(conduct.help)
            report(game, Kind.HELP, cause, seat, friend, 1)
    if order.verb in (Verb.NONE, Verb.CONVOY) or order.target == NOWHERE:
        return NOBODY
    foe = claimant_of(game, PROVINCE[order.target])
    if foe in (NOBODY, seat, friend):
        return NOBODY
    conduct = game.powers[seat].toward[foe]
    conduct.attacks, conduct.streak = tallied(conduct.attacks), tallied(conduct.streak)
    report(game, Kind.ATTACK, cause, seat, foe, 1)
    return foe


@compiled
def has_pact(game: Diplomacy, seat: int, other: int) -> bool:
    """An alliance that both have declared is a peace pact."""
    mine, theirs = game.powers[seat].dealings[other], game.powers[other].dealings[seat]
    return relation_of(mine.stance, theirs.stance) == Stance.ALLIANCE


@compiled
def judge_pact(game: Diplomacy, attacker: int, victim: int) -> None:
    """An attack breaks a pact."""
    if has_pact(game, attacker, victim):
        report(game, Kind.PACT_BROKEN, Cause.ALLIANCE, attacker, victim, 1).private = True


@compiled
def change_hands(game: Diplomacy, cause: int, taker: int, loser: int) -> None:
    """Record that a province or a centre passes from one power, if any, to another."""
    report(game, Kind.GAIN, cause, taker, taker, 1).major = cause == Cause.CENTER
    if loser != NOBODY:
        report(game, Kind.LOSS, cause, taker, loser, 1).major = cause == Cause.CENTER
