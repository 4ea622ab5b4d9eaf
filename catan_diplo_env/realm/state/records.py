"""The agents and the lands. A field with a meaning is a property. The rest are derived."""

from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Float32,
    Float64,
    Int8,
    Int32,
    Int64,
    Named,
    Record,
    field,
)
from catan_diplo_env.realm.catalogue import (
    HIGHEST_TAX,
    JOBS,
    USUAL_TAX,
    WARES,
    Cost,
    Estate,
    Facility,
    Job,
    Order,
    Plight,
    Race,
    Resource,
    Skill,
    Troop,
    Ware,
)
from catan_diplo_env.realm.rulers.actions import Matter, decrees_on
from catan_diplo_env.realm.state.hexes import FURTHEST, SIDES
from catan_diplo_env.realm.state.properties import (
    REQUIRED,
    amount,
    count,
    flag,
    for_each,
    number_in,
    one_of,
    share,
)

MOST_LEVELS, LOWEST, HIGHEST = 100, -20_000, 20_000  # of a facility, and in metres
_STANDING = {int(order): order.label for order in Order if order != Order.MARCH}


class Kind(Named):
    """The kinds of agent, in the order in which they hear of an event."""

    TERRITORY, POPULATION, UNIT, CONTINGENT, PERSONALITY = range(5)
    BATTLE_MANAGER, HOSTILE_ACTION_MANAGER, GAME = range(5, 8)


KINDS = len(Kind)


class Agent(Record):
    """What every agent has. A manager has no more."""

    born: Int64  # after so many others
    number: Int32  # among its kind
    next_here: Int32  # in its territory or its army
    next_in_land: Int32
    commander: Int32  # its general or governor
    mind: Int32  # 0 is the usual one
    land: Int32 = number_in(
        "lands", "The land that it belongs to; none for rebels and free territories"
    )
    territory: Int32 = number_in("territories", "Where it is", REQUIRED)
    kind: Int8
    alive: Bool


class Territory(Agent):
    """One hex. Its map, its owner and what it has in the wild are public."""

    sea: Bool = flag("Whether it is water, which nobody enters or owns")
    units: Int32
    populations: Int32
    neighbours: Array[Int32] = field(SIDES)
    x: Int32 = count("Its column", REQUIRED, most=FURTHEST)
    y: Int32 = count("Its row", REQUIRED, most=FURTHEST)
    altitude: Int32 = count("Its height, in metres", 0, LOWEST, HIGHEST)
    relief: Float64 = share("How steep it is", 0.0)
    swampness: Float64 = share("How wet it is", 0.0)
    fertility: Float64 = share("How much its farms yield, and how many it can feed", 0.5)
    race: Int32 = one_of(Race, "The most numerous race at the start")
    first_people: Float64 = amount("Its population at the start")
    first_facilities: Array[Int8] = for_each(
        Facility, "The level of each facility at the start", MOST_LEVELS
    )

    facilities: Array[Int8] = for_each(Facility, "The level of each facility", MOST_LEVELS)
    wild: Array[Float32] = for_each(
        Resource, "The natural amount of each resource, for facilities to gather"
    )
    stored: Array[Float32] = for_each(
        Resource, "The stored amount of each resource. The food is eaten in a siege"
    )
    tax: Float64 = share("The tax rate, as a fraction", USUAL_TAX, HIGHEST_TAX)
    stability: Float64 = share("How calm it is")
    recruits: Float64 = amount("The men who can be recruited, and who hold its walls")
    works: Int32 = one_of(Facility, "What is being built", optional=True)
    works_days: Int32 = count("Days until that is built")
    plight: Int32 = one_of(Plight, "`peace`, or the `conquest` or `siege` under way")
    invader: Int32 = number_in("lands", "The land that is invading it, or last did")
    subdued: Float64 = share("How far the conquest has come", 0.0)
    decree: Int32 = one_of(
        decrees_on(Matter.TERRITORY), "Its ruler's pending decree for it", optional=True
    )

    emigrants: Float64 = amount("The people who left in this turn")
    rebels: Float64 = amount("The people who revolted in this turn")
    quelled: Bool = flag("Whether an army put down that revolt")
    fought: Bool = flag("Whether it saw a battle in this turn")
    taken: Bool = flag("Whether it changed hands in this turn")


class Population(Agent):
    """The people of one race and estate in a territory."""

    race: Int32 = one_of(Race, "Its race")
    social_state: Int32 = one_of(Estate, "`free`, `slave` or `noble`")
    in_fortress: Bool = flag("Whether it has fled behind the walls")
    quantity: Float64 = amount("The number of people", REQUIRED)
    happiness: Float64 = share("How content it is")
    loyalty: Float64 = share("Its loyalty to its ruler")
    lawful: Float64 = share("The share of it that pays its taxes", 0.95)


class Unit(Agent):
    """An army."""

    contingents: Int32
    ai: Bool = flag("Whether it rests and sends loot home by itself. Rebels do not", True)
    hidden: Bool = flag("Whether it is scouting, and unseen")
    order: Int32 = one_of(Order, "What it is doing")
    next_order: Int32 = one_of(_STANDING, "What it will resume after a forced rest", optional=True)
    destination: Int32 = number_in("territories", "Where it is marching")
    days: Int32 = count("Days until it arrives")
    decree: Int32 = one_of(
        decrees_on(Matter.ARMY), "Its ruler's pending decree for it", optional=True
    )
    loyalty: Float64 = share("Its loyalty to its ruler")
    loot: Float64 = amount("The gold that it has captured")


class Contingent(Agent):
    """The men of one troop and race in an army."""

    unit: Int32 = number_in("units", "Its army", REQUIRED)
    troop: Int32 = one_of(Troop, "Its troop type")
    race: Int32 = one_of(Race, "Its race")
    quantity: Float64 = amount("The number of soldiers", REQUIRED)
    status: Float64 = share("How rested it is, from 0 (exhausted) to 1")
    experience: Float64 = share("How well it has learned to fight", 0.0)
    loyalty: Float64 = share("Its loyalty to its ruler")


class Personality(Agent):
    """An officer, or one who would be. Its `land` is its employer."""

    job: Int32 = one_of(Job, "`general` or `governor`, if it is employed", optional=True)
    post: Int32 = count("The number of its army or territory")
    market: Int32 = number_in("lands", "The only land that can hire it. With none, all can")
    turns_unemployed: Int32 = count("Turns since its last job")
    salary: Float64 = amount("Its pay in gold for each turn")
    loyalty: Float64 = share("Its loyalty to its employer")
    race: Int32 = one_of(Race, "Its race")
    birthplace: Int32 = number_in("territories", "The territory in which it was born")
    aggressiveness: Float64 = share("The higher, the sooner it ends an army's rest", 0.5)
    tolerance: Float64 = share("The higher, the less extra pay it asks of another race", 0.5)
    charisma: Float64 = share("Raises its army's loyalty, or its people's happiness", 0.5)
    militarism: Float64 = share("How much it prefers a general's job to a governor's", 0.5)
    skills: Array[Float32] = for_each(Skill, "The level of each skill, from 0 to 1", 1)

    suitor: Int32  # the land with the best offer in this turn
    offered_job: Int32
    offered_post: Int32
    offer: Float64


class Land(Record):
    """A ruler's seat. It is not an agent."""

    number: Int32
    territories: Int32
    units: Int32
    extent: Int32  # how many territories it has
    candidates: Array[Int32] = field(JOBS)
    former_relation: Int32  # with its addressee, while declarations are made
    reserved: Cost  # for its pending decrees
    bought: Array[Float64] = field(WARES)  # in this turn, less what it sold

    race: Int32 = one_of(Race, "Its ruler's race")
    capital: Int32 = number_in("territories", "Its seat of government", REQUIRED)
    first_extent: Int32 = count("How many territories it began with")
    wares: Array[Float64] = for_each(Ware, "The amount of each ware in its treasury")
    income: Float64 = amount("The gold that came in during the last turn")
    upkeep: Float64 = amount("The gold paid to soldiers and officers in the last turn")
    rumoured_men: Float64 = amount("The public estimate of its soldiers")
    rumoured_gold: Float64 = amount("The public estimate of its gold")
    wars_declared: Int32 = count("The wars that it has declared")
    betrayals: Int32 = count("The wars that it has declared on an ally")
    conquests: Int32 = count("The territories that it has taken from other lands")

    matter: Int32 = one_of(Matter, "What its cursor is on")
    cursor: Int32 = count("The number of that rival, army or territory")
    decree: Int32 = one_of(
        decrees_on(Matter.COURT), "Its pending decree for the whole land", optional=True
    )
    declaration: Int32 = one_of(decrees_on(Matter.RIVAL), "Its pending declaration", optional=True)
    addressee: Int32 = number_in("lands", "The land to which that declaration is made")


class Note(Record):
    """What a land has seen of a territory."""

    land: Int32 = number_in("lands", "The land whose whiteboard holds the note", REQUIRED)
    territory: Int32 = number_in("territories", "The territory that the note describes", REQUIRED)
    turn: Int32 = count("The turn in which the note was written")
    people: Int32 = count("The population seen there")
    walls: Int32 = count("The strength of the walls seen there")
    men: Int32 = count("The foreign soldiers seen there")
    army: Int32 = number_in("lands", "The land that owned the largest foreign army there")


class Tie(Record):
    """How one land has declared itself toward another."""

    stance: Int8


RECORDS: dict[Kind, type[Agent]] = dict.fromkeys(Kind, Agent) | {
    Kind.TERRITORY: Territory,
    Kind.POPULATION: Population,
    Kind.UNIT: Unit,
    Kind.CONTINGENT: Contingent,
    Kind.PERSONALITY: Personality,
}
