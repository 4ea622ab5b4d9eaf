"""Seeded worlds of any size: one continent, on which all lands start with equal parts."""

import heapq
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.behaviours.territories import RICH
from catan_diplo_env.realm.catalogue import Estate, Race
from catan_diplo_env.realm.scenarios.scenario import PEOPLE, Founder, Scenario, Site
from catan_diplo_env.realm.state.hexes import neighbours_of

Floats = NDArray[np.float64]


class Size(NamedTuple):
    """How many of each a world has."""

    lands: int
    territories: int
    populations: int
    contingents: int


# The thesis's table 6.17.
SIZES = {
    "2HNoSea": Size(2, 2, 2, 14),
    "2PLT": Size(2, 56, 2, 14),
    "2PL": Size(2, 140, 17, 14),
    "FTS4": Size(4, 99, 45, 28),
    "OF6": Size(6, 280, 54, 33),
    "Crejak10": Size(10, 528, 341, 40),
    "Juri": Size(12, 340, 84, 84),
    "OF20": Size(20, 990, 637, 110),
    "WOT20": Size(25, 1188, 589, 130),
    "CM40": Size(40, 1989, 2362, 190),
    "Final": Size(60, 1419, 2144, 351),
    "AB101": Size(101, 1881, 876, 515),
    "QI": Size(107, 1815, 980, 644),
}
LEAST_DRY, MOST_DRY, OWNED = 0.4, 0.7, 0.8  # shares of the map, and of the dry land
WAVES, WAVELENGTHS = 8, (5, 14)  # of the noise, in hexes
PEAK, DEEP = 1500, -200  # metres
FEWEST, MOST, IN_A_CAPITAL = 12_000, 24_000, 30_000  # people
# Each resource with the facility that gathers it, and the chance that a territory has it.
DEPOSITS = [
    ("trees", "lumber_mill", 0.5),
    ("stone", "stone_quarry", 0.3),
    ("iron", "mine_iron", 0.2),
    ("gold", "mine_gold", 0.05),
    ("horses", "stables", 0.15),
    ("cattle", "cattle_raising", 0.3),
]
WORKED = 0.4  # the chance that a deposit has its facility, and a territory its farm
SYLLABLES = ("al", "bar", "cor", "dun", "el", "far", "gal", "har", "is", "lor", "mer", "nor", "tal")


def like_qi(lands: int, territories: int | None) -> Size:
    """Return a size with the proportions of the thesis's largest."""
    model = SIZES["QI"]
    territories = territories or round(lands * model.territories / model.lands)
    if territories < lands:
        raise ValueError(f"Bad options: {lands} lands need as many territories, not {territories}")
    populations = max(lands, round(territories * model.populations / model.territories))
    return Size(lands, territories, populations, round(lands * model.contingents / model.lands))


def generated(size: Size, seed: int) -> Scenario:
    """Return a scenario with exactly so many of everything."""
    chance, height = np.random.default_rng(seed), math.ceil(math.sqrt(size.territories * 0.75))
    squares = [(1 + number // height, 1 + number % height) for number in range(size.territories)]
    centres = np.array([(x * math.sqrt(0.75), y + x % 2 / 2) for x, y in squares])
    dry = np.clip(size.populations, LEAST_DRY * size.territories, MOST_DRY * size.territories)
    continent = _continent(squares, centres, max(size.lands, round(dry)), chance)
    sites = _sites(squares, centres, continent, chance)
    holdings = _holdings(centres, continent, size.lands)
    lands = [_founder(seat, squares[own[0]], size, chance) for seat, own in enumerate(holdings)]
    for seat, own in enumerate(holdings):
        for number in own:
            sites[number].owner = seat
        sites[own[0]].figures |= {"fortress": 1, "market": 1}
    _populate(sites, lands, holdings, size.populations, chance)
    return Scenario(lands, sites)


def _noise(centres: Floats, chance: np.random.Generator) -> Floats:
    """Return a smooth field from 0 to 1."""
    angles, phases = chance.uniform(0, math.tau, (2, WAVES))
    waves = (
        np.array([np.cos(angles), np.sin(angles)]) * math.tau / chance.uniform(*WAVELENGTHS, WAVES)
    )
    field = np.sin((centres[:, :, None] * waves).sum(axis=1) + phases).sum(axis=1)
    return np.round((field - field.min()) / (np.ptp(field) or 1), 2)  # type: ignore[no-any-return]


def _continent(
    squares: list[tuple[int, int]], centres: Floats, count: int, chance: np.random.Generator
) -> list[int]:
    """Grow it from the middle, so that every land can march to every other."""
    spread = np.hypot(*((centres - centres.mean(axis=0)) / (np.ptp(centres, axis=0) + 1)).T)
    lowness = (4 * spread - _noise(centres, chance)).round(6).tolist()
    neighbours, middle = neighbours_of(squares).tolist(), int(spread.argmin())
    shore, met, continent = [(0.0, middle)], {middle, NOBODY}, list[int]()
    while len(continent) < count:
        continent.append(heapq.heappop(shore)[1])
        for number in set(neighbours[continent[-1]]) - met:
            met.add(number)
            heapq.heappush(shore, (lowness[number], number))
    return continent


def _sites(
    squares: list[tuple[int, int]],
    centres: Floats,
    continent: list[int],
    chance: np.random.Generator,
) -> list[Site]:
    sites = [Site(x, y, True, DEEP, (0.0, 0.0, 0.0)) for x, y in squares]
    hills, wetness, soil = (_noise(centres, chance).tolist() for _ in range(3))
    rolls = chance.random((len(continent), len(DEPOSITS) + 1)).tolist()
    for number, (farming, *finds) in zip(continent, rolls, strict=True):
        site, relief = sites[number], hills[number] ** 2
        terrain = relief, max(0, 2 * wetness[number] - 1) * (1 - relief), 0.4 + 0.6 * soil[number]
        site.sea, site.altitude = False, 1 + round(PEAK * relief)
        site.terrain = tuple(round(t, 2) for t in terrain)
        site.figures = {"farm": int(farming < WORKED)}
        for (resource, facility, rarity), roll in zip(DEPOSITS, finds, strict=True):
            if roll < rarity:
                site.figures |= {resource: RICH, facility: int(roll < WORKED * rarity)}
    return sites


def _holdings(centres: Floats, continent: list[int], lands: int) -> list[list[int]]:
    """Halve the continent again and again. A land has the middle of its part, its capital first."""
    each = max(1, int(OWNED * len(continent) / lands))

    def divide(part: NDArray[np.int64], count: int) -> list[list[int]]:
        if count == 1:
            remoteness = np.hypot(*(centres[part] - centres[part].mean(axis=0)).T).round(6)
            return [part[remoteness.argsort(kind="stable")[:each]].tolist()]
        part = part[centres[part, np.ptp(centres[part], axis=0).argmax()].argsort(kind="stable")]
        cut = len(part) * (count // 2) // count
        return divide(part[:cut], count // 2) + divide(part[cut:], count - count // 2)

    return divide(np.sort(continent), lands)


def _founder(
    seat: int, capital: tuple[int, int], size: Size, chance: np.random.Generator
) -> Founder:
    """Its name spells its seat in syllables, so that no two are alike."""
    name, rest = "", seat * (len(SYLLABLES) + 2) + len(SYLLABLES) + 1
    while rest:
        rest, syllable = divmod(rest, len(SYLLABLES))
        name += SYLLABLES[syllable]
    contingents = (size.contingents + seat) // size.lands
    race = Race(int(chance.integers(len(Race))))
    return Founder(name.title(), capital, race, "King", "Kingdom", contingents=contingents)


def _populate(
    sites: list[Site],
    lands: list[Founder],
    holdings: list[list[int]],
    count: int,
    chance: np.random.Generator,
) -> None:
    """Capitals first, and the free territories last. Any more are slaves, and then nobles."""
    free = [number for number, site in enumerate(sites) if not site.sea and site.owner is None]
    homes = [number for rank in zip(*holdings, strict=True) for number in rank] + free
    columns = {about: key for key, about in PEOPLE.items()}
    for place, heads in enumerate(chance.integers(FEWEST // 100, MOST // 100, count).tolist()):
        estate, site = Estate(place // len(homes)), sites[homes[place % len(homes)]]
        race = Race.HUMAN if site.owner is None else lands[site.owner].race
        share = {Estate.FREE: 100, Estate.SLAVE: 20, Estate.NOBLE: 1}[estate]
        heads = IN_A_CAPITAL if place < len(lands) else heads * share
        site.figures[columns[race.label, estate.label]] = heads
