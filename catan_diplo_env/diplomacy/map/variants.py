"""The variants, which differ only in who plays. The home centres of the others are neutral.

The powers that play take the first seats, in alphabetical order. A *country* is a power's number
among all seven, which in the standard game is its seat.
"""

import numpy as np

from catan_diplo_env.core.compiler import Named
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import HOME_OF, HOMES, POWER_NAMES, POWERS, PROVINCES


class Variant(Named):
    """The values of the option `variant`."""

    STANDARD = 0
    FRANCE_AUSTRIA = 1
    GERMANY_ITALY = 2


POWERS_OF = (POWER_NAMES, ("AUSTRIA", "FRANCE"), ("GERMANY", "ITALY"))  # by variant and seat

COUNTRY = np.full((len(Variant), POWERS), NOBODY)  # by variant and seat
SEAT_HOMES = np.zeros((len(Variant), POWERS), np.int64)  # likewise
HOME_SEAT = np.full((len(Variant), PROVINCES), NOBODY)  # by variant and province
for _variant, _names in enumerate(POWERS_OF):
    for _seat, _country in enumerate(map(POWER_NAMES.index, _names)):
        COUNTRY[_variant, _seat], SEAT_HOMES[_variant, _seat] = _country, HOMES[_country]
        HOME_SEAT[_variant, _country == HOME_OF] = _seat
