"""The game's components, and the numbers in the rule book."""

import numpy as np

from catan_diplo_env.core.compiler import Named


class Resource(Named):
    """The resources, in the order of every list of counts."""

    WOOD = 0
    BRICK = 1
    SHEEP = 2
    WHEAT = 3
    ORE = 4


class Card(Named):
    """The development cards."""

    KNIGHT = 0
    ROAD_BUILDING = 1
    YEAR_OF_PLENTY = 2
    MONOPOLY = 3
    VICTORY_POINT = 4


class Item(Named):
    """What resources buy."""

    ROAD = 0
    SETTLEMENT = 1
    CITY = 2
    CARD = 3


MIN_SEATS, MAX_SEATS = 2, 4
RESOURCES, CARDS = len(Resource), len(Card)
ALL_RESOURCES = (1 << RESOURCES) - 1  # as a set
DESERT = RESOURCES  # as a terrain
ANY_RESOURCE = RESOURCES  # as a harbour

SUPPLY = 19  # cards of each resource
DECK = np.array([14, 2, 2, 2, 5], np.int8)
MAX_KNIGHTS = int(DECK[Card.KNIGHT])  # and no other card is as common
MAX_ROADS, MAX_SETTLEMENTS, MAX_CITIES = 15, 5, 4
COST = np.array([[1, 1, 0, 0, 0], [1, 1, 1, 1, 0], [0, 0, 0, 2, 3], [0, 0, 1, 1, 1]], np.int8)

TERRAINS = np.repeat(np.arange(RESOURCES + 1, dtype=np.int8), [4, 3, 4, 4, 3, 1])
HARBOUR_KINDS = np.repeat(np.arange(RESOURCES + 1, dtype=np.int8), [1, 1, 1, 1, 1, 4])
TOKENS = np.array([2, 3, 3, 4, 4, 5, 5, 6, 6, 8, 8, 9, 9, 10, 10, 11, 11, 12], np.int8)

DIE_FACES = 6
THROWS = DIE_FACES**2
MAX_ROLL = 2 * DIE_FACES
ROBBER_ROLL = 7
NO_NUMBER = 0
# The dots on a number token: how many of the 36 throws make it.
PIPS = np.array([0, 0, 1, 2, 3, 4, 5, 0, 5, 4, 3, 2, 1], np.int8)
RED_PIPS = 5
MAX_PRODUCTION = (MAX_SETTLEMENTS + 2 * MAX_CITIES) * 3 * RED_PIPS  # pips of one resource

BANK_RATE, ANY_HARBOUR_RATE, OWN_HARBOUR_RATE = 4, 3, 2
SAFE_HAND = 7
OPENING_SETTLEMENTS = 2
FREE_ROADS = 2
MIN_LONGEST_ROAD, MIN_LARGEST_ARMY = 5, 3
AWARD_POINTS = 2
MAX_POINTS = MAX_SETTLEMENTS + 2 * MAX_CITIES + 2 * AWARD_POINTS + int(DECK[Card.VICTORY_POINT])
