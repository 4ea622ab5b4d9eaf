"""Retreats, builds and removals, by the same values as moves."""

from catan_diplo_baselines.diplomacy.caeneus.mind import CaeneusMind
from catan_diplo_baselines.diplomacy.caeneus.valuation import BASE, LEAST, Survey, standing
from catan_diplo_baselines.diplomacy.common import ordered_into
from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, each
from catan_diplo_env.core.candidates import Candidates, add
from catan_diplo_env.core.compiler import compiled
from catan_diplo_env.diplomacy.actions import KIND, Action
from catan_diplo_env.diplomacy.map.tables import BUILDS, PROVINCE
from catan_diplo_env.diplomacy.state import Diplomacy, Season, Verb, author_of

BALANCE = 0.25  # taken off a build if all its units are of that arm already


@compiled
def propose_adjustments(
    game: Diplomacy, legal: ActionSet, survey: Survey, candidates: Candidates, mind: CaeneusMind
) -> None:
    """List every legal action. The rules count none of them as harm or help."""
    for action in each(legal):
        add(candidates, action, _value(game, survey, action) + mind.noise * rng.uniform(mind.rng))


@compiled
def _value(game: Diplomacy, survey: Survey, action: int) -> float:
    kind, choice = KIND[action], action - KIND[action]
    if kind == Action.BUILD:
        arm, place = BUILDS[choice, 0], BUILDS[choice, 1]
        return standing(game, survey, arm, place) - BALANCE * _share_of(game, survey.seat, arm)
    if kind == Action.DISBAND and game.season == Season.WINTER:
        unit = game.provinces[choice].unit
        return BASE / standing(game, survey, unit.arm, unit.place)
    if kind != Action.MOVE:
        return LEAST
    if ordered_into(game, survey.seat, PROVINCE[choice]):
        return LEAST / 2  # both would be lost
    arm = game.provinces[game.powers[survey.seat].at_hand].dislodged.arm
    return standing(game, survey, arm, choice)


@compiled
def _share_of(game: Diplomacy, seat: int, arm: int) -> float:
    """Return the share of its units, with those that it is building, that are of an arm."""
    alike = units = 0
    for number, province in enumerate(game.provinces):
        if province.unit.power == seat:
            alike, units = alike + (province.unit.arm == arm), units + 1
        elif province.order.verb == Verb.BUILD and author_of(game, number) == seat:
            alike, units = alike + (province.order.subject == arm), units + 1
    return alike / max(1, units)
