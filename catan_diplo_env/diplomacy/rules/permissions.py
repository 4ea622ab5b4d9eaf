"""Which builds, removals, retreats and declarations are legal, and why the others are not.

Each function gives both the action mask and the reason for a refusal. Moves, supports and convoys
are not here: `orders` works out their masks as whole bit sets, which is faster than one by one.
"""

from catan_diplo_env.core.compiler import Named, compiled_or_plain, has
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import PROVINCE
from catan_diplo_env.diplomacy.state import Diplomacy, Result, Verb, home_power


class Refusal(Named):
    """Why an action or a whole order is not legal."""

    NONE, WRONG_PHASE, NO_SUCH_UNIT, NO_SUCH_SUBJECT, FOREIGN_UNIT, ORDERED_ALREADY = range(6)
    NO_MORE_BUILDS, NOT_A_HOME, OCCUPIED, NO_SUCH_BUILD, NO_MORE_REMOVALS, MUST_REMOVE = range(
        6, 12
    )
    STANDOFF, ATTACKERS_ORIGIN, OUT_OF_PLAY, DECLARED_ALREADY = range(12, 16)
    NOT_IN_MASK = 16  # of a move, a support, a convoy or a retreat


@compiled_or_plain
def on_building(game: Diplomacy, seat: int, province: int) -> int:
    """Return why a power may not build in a province."""
    if game.powers[seat].adjustments <= 0:
        return Refusal.NO_MORE_BUILDS
    if home_power(game, province) != seat or not has(game.powers[seat].centres, province):
        return Refusal.NOT_A_HOME
    if game.provinces[province].unit.power != NOBODY:
        return Refusal.OCCUPIED
    ordered = game.provinces[province].order.verb != Verb.NONE
    return Refusal.ORDERED_ALREADY if ordered else Refusal.NONE


@compiled_or_plain
def on_waiving(game: Diplomacy, seat: int) -> int:
    """Return why a power may not waive its builds."""
    return Refusal.MUST_REMOVE if game.powers[seat].adjustments < 0 else Refusal.NONE


@compiled_or_plain
def on_removing(game: Diplomacy, seat: int, province: int) -> int:
    """Return why a power may not remove the unit in a province."""
    if game.powers[seat].adjustments >= 0:
        return Refusal.NO_MORE_REMOVALS
    owner = game.provinces[province].unit.power
    if owner != seat:
        return Refusal.NO_SUCH_UNIT if owner == NOBODY else Refusal.FOREIGN_UNIT
    ordered = game.provinces[province].order.verb != Verb.NONE
    return Refusal.ORDERED_ALREADY if ordered else Refusal.NONE


@compiled_or_plain
def on_retreating(game: Diplomacy, province: int, attacker: int) -> int:
    """Return why a unit may not retreat to a province next door. Its attacker marched from one."""
    if game.provinces[province].unit.power != NOBODY:
        return Refusal.OCCUPIED
    if _had_standoff(game, province):
        return Refusal.STANDOFF
    return Refusal.ATTACKERS_ORIGIN if province == attacker else Refusal.NONE


@compiled_or_plain
def _had_standoff(game: Diplomacy, province: int) -> bool:
    """One move that bounced off an empty province is no standoff: it has lost head-on."""
    bounces = 0
    for report in game.last_moves:
        if report.result == Result.BOUNCED and report.unit.power != NOBODY:
            bounces += PROVINCE[report.order.target] == province
    return bounces > 1


@compiled_or_plain
def on_declaring(game: Diplomacy, seat: int, other: int, stance: int) -> int:
    """Return why a power may not declare a stance toward another."""
    if not in_play(game, other):
        return Refusal.OUT_OF_PLAY
    declared = game.powers[seat].dealings[other].stance == stance
    return Refusal.DECLARED_ALREADY if declared else Refusal.NONE


@compiled_or_plain
def in_play(game: Diplomacy, seat: int) -> bool:
    """Say whether a power still has a unit or a centre."""
    return game.powers[seat].units > 0 or game.powers[seat].centres != 0
