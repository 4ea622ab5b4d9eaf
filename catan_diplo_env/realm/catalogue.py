"""The things that there are in the world, and their numbers. The names are mostly the thesis's."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from catan_diplo_env.core.compiler import Array, Float64, Int64, Named, Record, array, field

R = TypeVar("R", bound=Record)

DAYS = 30  # in a turn
NOTHING = -1


class Race(Named):
    """People merge only with their own, and an officer may dislike a ruler of another."""

    HUMAN, BARBARIAN, BERBER, CHRISTIAN, DWARF, ELF, GOTH = range(7)
    JEWISH, MUWALLAD, ORC, ROMAN, URUK_HAI, VANDAL = range(7, 13)


class Estate(Named):
    """A population's social state."""

    FREE, SLAVE, NOBLE = range(3)


class Resource(Named):
    """What a territory has in the wild, and in its stores."""

    GOLD, IRON, STONE, WOOD, FISH, TREES, GRAIN, SALTED_MEAT = range(8)
    SALTED_FISH, HORSES, CATTLE, PIGS, WARGS, WILD_GAME, SLAVES = range(8, 15)


class Ware(Named):
    """What a land's treasury holds, and the market trades."""

    GOLD, FOOD, WOOD, STONE, IRON, MOUNTS = range(6)


class Facility(Named):
    """What can be built. A territory has a level of each."""

    FARM, CATTLE_RAISING, PIG_FARM, PORT, SHIPYARD, LUMBER_MILL, STONE_QUARRY = range(7)
    MINE_IRON, IRONWORKS, MINE_GOLD, STABLES, WARG_DUMP, MARKET, CITY = range(7, 14)
    UNDERGROUND_CITY, ENCAMPMENT, FORTIFIED_VILLAGES, FORTRESS = range(14, 18)
    RECRUITMENT_CENTER, ROADS, CHURCH, MOSQUE = range(18, 22)


class Troop(Named):
    """The kinds of contingent. A mob is people in revolt, and cannot be recruited."""

    MILITIA, SPEARMEN, SWORDSMEN, ARCHERS, RIDERS, KNIGHTS, MOB = range(7)


class Phase(Named):
    """The parts of a battle."""

    RANGE, SHOCK, CHARGE, MELEE, PURSUIT = range(5)


class Order(Named):
    """What an army does until it is told otherwise."""

    DEFEND, REST, TRAIN, SCOUT, CONQUER, ASSAULT, MARCH = range(7)


class Job(Named):
    """A personality commands an army or a territory."""

    GENERAL, GOVERNOR = range(2)


class Skill(Named):
    """The first six are a governor's, and the rest a general's. The last five follow `Phase`."""

    TRADE, BUILD, PRODUCE, TAX_COLLECT, RECRUIT, GARRISON = range(6)
    ESPIONAGE, REST, TRAIN, MARCH, SCOUT, DEFEND, CONQUER, SIEGE, ATTACK, ASSAULT = range(6, 16)
    RANGE, SHOCK, CHARGE, MELEE, PURSUIT = range(16, 21)


class Plight(Named):
    """What an enemy is doing to a territory."""

    PEACE, CONQUEST, SIEGE = range(3)


class Cause(Named):
    """The causes of Realm's social events."""

    WAR, PEACE, ALLIANCE, BATTLE, CONQUEST, REVOLT = range(6)


WARES, FACILITIES, SKILLS, JOBS = map(len, (Ware, Facility, Skill, Job))
FIRST_GENERALS_SKILL = int(Skill.ESPIONAGE)


class Cost(Record):
    """So much of each ware."""

    wares: Array[Float64] = field(WARES)


class Blueprint(Record):
    """One level of a facility."""

    cost: Cost  # of the first level. The second costs twice that, and so on
    days: Int64
    ware: Int64  # that it makes
    output: Float64  # in a turn, at the most
    needs: Int64  # a resource in the wild, or NOTHING
    commerce: Float64  # the share that it adds to taxes
    walls: Int64


class Muster(Record):
    """One kind of troop."""

    cost: Cost  # of a company
    wage: Float64  # of a man, in a turn
    strength: Float64
    blows: Array[Float64] = field(len(Phase))  # shares of its strength


def _table(record: type[R], rows: Mapping[Any, Mapping[str, Any]], **usual: Any) -> Array[R]:
    table = np.zeros(len(rows), record.dtype)
    for number, row in rows.items():
        for name, value in {**usual, **row}.items():
            table[name][number] = value
    return array(record, table.view(np.uint8))


def _cost(**wares: float) -> dict[str, Any]:
    return {"cost": ([wares.get(ware.label, 0) for ware in Ware],)}


def _makes(ware: Ware, output: float, needs: int = NOTHING) -> dict[str, Any]:
    return {"ware": ware, "output": output, "needs": needs}


BLUEPRINTS = _table(
    Blueprint,
    {
        Facility.FARM: _makes(Ware.FOOD, 120),
        Facility.CATTLE_RAISING: _makes(Ware.FOOD, 90, Resource.CATTLE),
        Facility.PIG_FARM: _makes(Ware.FOOD, 90, Resource.PIGS),
        Facility.PORT: _makes(Ware.FOOD, 90, Resource.FISH),
        Facility.SHIPYARD: {"commerce": 0.2, "needs": Resource.FISH},
        Facility.LUMBER_MILL: _makes(Ware.WOOD, 45, Resource.TREES),
        Facility.STONE_QUARRY: _makes(Ware.STONE, 45, Resource.STONE),
        Facility.MINE_IRON: _makes(Ware.IRON, 25, Resource.IRON),
        Facility.IRONWORKS: _makes(Ware.IRON, 40, Resource.IRON) | _cost(gold=350, stone=40),
        Facility.MINE_GOLD: _makes(Ware.GOLD, 120, Resource.GOLD) | _cost(gold=400, wood=50),
        Facility.STABLES: _makes(Ware.MOUNTS, 20, Resource.HORSES),
        Facility.WARG_DUMP: _makes(Ware.MOUNTS, 20, Resource.WARGS),
        Facility.MARKET: {"commerce": 0.2},
        Facility.CITY: {"commerce": 0.5, "days": 60} | _cost(gold=500, wood=50, stone=50),
        Facility.UNDERGROUND_CITY: {"commerce": 0.5, "days": 90, "needs": Resource.STONE}
        | _cost(gold=500, stone=50),
        Facility.ENCAMPMENT: {"walls": 1, "days": 10},
        Facility.FORTIFIED_VILLAGES: {"walls": 2, "days": 30} | _cost(gold=300, wood=100),
        Facility.FORTRESS: {"walls": 4, "days": 60} | _cost(gold=500, stone=200),
        Facility.RECRUITMENT_CENTER: {},
        Facility.ROADS: _cost(gold=150, stone=40),
        Facility.CHURCH: _cost(gold=200, stone=40),
        Facility.MOSQUE: _cost(gold=200, stone=40),
    },
    **_cost(gold=200, wood=25),
    days=25,
    needs=NOTHING,
)
TOP_LEVEL = 10  # that can be built

COMPANY = 250  # the men who are recruited at once
MUSTERS = _table(
    Muster,
    {
        troop: _cost(**cost) | {"wage": wage, "strength": strength, "blows": blows}
        for troop, cost, wage, strength, blows in [
            (Troop.MILITIA, {"gold": 80}, 0.1, 0.5, (0.1, 0.2, 0.0, 0.7, 0.1)),
            (Troop.SPEARMEN, {"gold": 150, "wood": 20}, 0.15, 1.0, (0.0, 0.6, 0.0, 0.4, 0.1)),
            (Troop.SWORDSMEN, {"gold": 170, "iron": 20}, 0.2, 1.3, (0.0, 0.2, 0.1, 0.8, 0.1)),
            (Troop.ARCHERS, {"gold": 150, "wood": 30}, 0.15, 0.9, (0.8, 0.0, 0.0, 0.2, 0.1)),
            (Troop.RIDERS, {"gold": 150, "mounts": 25}, 0.25, 1.3, (0.3, 0.1, 0.3, 0.2, 0.9)),
            (
                Troop.KNIGHTS,
                {"gold": 300, "iron": 25, "mounts": 25},
                0.4,
                2.2,
                (0.0, 0.1, 0.7, 0.3, 0.4),
            ),
            (Troop.MOB, {}, 0.0, 0.1, (0.1, 0.1, 0.0, 0.8, 0.1)),
        ]
    },
)

USUAL_PRICES = np.array([1.0, 1.0, 2.0, 2.0, 4.0, 5.0])  # in gold, by ware
TAX_PER_HEAD = np.array([0.05, 0.025, 0.5])  # by estate, at a rate of 100%
USUAL_TAX, HIGHEST_TAX = 0.05, 0.99


def _resources(names: str) -> int:
    return sum(1 << Resource[name.upper()] for name in names.split())


LIVING = _resources("fish trees horses cattle pigs wargs wild_game")
EDIBLE = _resources("fish grain salted_meat salted_fish cattle pigs wild_game")
