"""PettingZoo's own Connect Four."""

import harness
from harness import Figures
from pettingzoo.classic import connect_four_v3


def aec() -> Figures:
    return harness.time_aec(connect_four_v3.env())


if __name__ == "__main__":
    harness.main(globals())
