"""`steward`: moderate taxes, what pays for itself, and wars that it expects to win.

It remembers nothing that is not in its land, so it can take over any seat at any time.
"""

from catan_diplo_baselines.realm.campaign import GENEROUS, HIRING, PASS, weigh_army, weigh_rival
from catan_diplo_env.agents import Bot, Mind
from catan_diplo_env.core.action_set import ActionSet, allows
from catan_diplo_env.core.candidates import Candidates, add, best, listed
from catan_diplo_env.core.compiler import compiled
from catan_diplo_env.core.rng import uniform
from catan_diplo_env.realm.behaviours.government import DISCOUNT
from catan_diplo_env.realm.behaviours.territories import richness
from catan_diplo_env.realm.behaviours.treasury import value_of, value_of_next_level
from catan_diplo_env.realm.catalogue import (
    BLUEPRINTS,
    FACILITIES,
    MUSTERS,
    TAX_PER_HEAD,
    Estate,
    Troop,
    Ware,
)
from catan_diplo_env.realm.rulers.actions import TAX_RATES, Action, Matter
from catan_diplo_env.realm.rulers.permissions import tax_to_come
from catan_diplo_env.realm.rulers.tour import bill_with
from catan_diplo_env.realm.rules.chance import about
from catan_diplo_env.realm.state.measures import people_in
from catan_diplo_env.realm.state.records import Land, Territory
from catan_diplo_env.realm.state.world import World, land_at, populations_here, territory_at

LIGHT, FAIR = (Action.TAX + TAX_RATES.tolist().index(rate) for rate in (0.05, 0.2))
SULLEN, CONTENT = 0.4, 0.55  # the happiness below which it eases a tax, and from which it dares one
URGENT, RECRUITING, THRIFT = 20.0, 2.0, 50.0  # values; the last is of strength for a gold
WHIM = 0.01  # the most by which chance moves a value, so that no direction is favoured
FOR_THE_ARMY = 0.6  # the share of its income that upkeep may take
PAYBACK = 12  # the turns in which a facility has to earn its cost
WORTH_GOVERNING = 28_000  # people


@compiled
def propose(world: World, seat: int, legal: ActionSet, candidates: Candidates, mind: Mind) -> None:
    """Weigh the decrees on the matter under the cursor against a pass."""
    land = land_at(world, seat)
    add(candidates, Action.NEXT, PASS)
    if land.matter == Matter.COURT and not world.turn:
        add(candidates, FAIR, URGENT)
    elif land.matter == Matter.RIVAL:
        weigh_rival(world, land, legal, candidates)
    elif land.matter == Matter.ARMY:
        weigh_army(world, land, legal, candidates)
    elif land.matter == Matter.TERRITORY:
        territory = territory_at(world, land.cursor)
        _weigh_tax(world, land, territory, legal, candidates)
        _weigh_spending(world, land, territory, legal, candidates)
    for candidate in listed(candidates):
        candidate.factual = candidate.potential = about(candidate.factual, WHIM, uniform(mind.rng))


@compiled
def _weigh_tax(
    world: World, land: Land, territory: Territory, legal: ActionSet, candidates: Candidates
) -> None:
    happiness = 1.0
    for people in populations_here(world, territory.populations):
        happiness = min(happiness, people.happiness)
    excessive = tax_to_come(land, territory) > TAX_RATES[FAIR - Action.TAX]
    action = LIGHT if happiness < SULLEN else FAIR
    if (excessive or not SULLEN <= happiness < CONTENT) and allows(legal, action):
        add(candidates, action, URGENT)


@compiled
def _weigh_spending(
    world: World, land: Land, territory: Territory, legal: ActionSet, candidates: Candidates
) -> None:
    """It keeps a turn's upkeep in hand."""
    people = people_in(world, territory)
    for facility in range(FACILITIES):
        if _can_spare(world, land, territory, legal, Action.BUILD + facility):
            turns = min(PAYBACK, world.turns - world.turn)
            earned = turns * _yield_of(world, territory, facility, people)
            price = value_of_next_level(world, territory, facility)
            if earned > price:
                add(candidates, Action.BUILD + facility, PASS * earned / price)
    if land.upkeep < FOR_THE_ARMY * land.income:
        for troop in range(Troop.MOB):
            if _can_spare(world, land, territory, legal, Action.RECRUIT + troop):
                thrift = MUSTERS[troop].strength / value_of(world, MUSTERS[troop].cost)
                add(candidates, Action.RECRUIT + troop, RECRUITING * (1 + THRIFT * thrift))
    if people > WORTH_GOVERNING and _can_spare(world, land, territory, legal, GENEROUS):
        add(candidates, GENEROUS, HIRING)


@compiled
def _can_spare(
    world: World, land: Land, territory: Territory, legal: ActionSet, action: int
) -> bool:
    if not allows(legal, action):
        return False
    return bill_with(world, land, territory, action) + land.upkeep <= land.wares[Ware.GOLD]


@compiled
def _yield_of(world: World, territory: Territory, facility: int, people: float) -> float:
    """Return the gold's worth that another level brings in a turn."""
    plan = BLUEPRINTS[facility]
    taxes = people * TAX_PER_HEAD[Estate.FREE] * TAX_RATES[FAIR - Action.TAX] * territory.stability
    output = plan.output * richness(territory, facility) * world.prices[plan.ware] * (people > 0)
    return float(plan.commerce * taxes + output * (1 if plan.ware == Ware.GOLD else DISCOUNT))


@compiled
def choose(world: World, seat: int, legal: ActionSet, candidates: Candidates, mind: Mind) -> int:
    """Take the best."""
    return best(candidates).action


STEWARD = Bot(
    "steward",
    1,
    "Taxes moderately, builds what pays, and fights the wars that it expects to win.",
    choose,
    game="realm",
    propose=propose,
)
