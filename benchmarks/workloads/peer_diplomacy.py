"""The `diplomacy` package: list the legal orders, set random ones and process, to 1920."""

import random

import diplomacy
import harness
from harness import Figures

PAST_THE_END = "W1920A", "S1921M"


def phases() -> Figures:
    def one_game(seed: int) -> tuple[int, bool]:
        game, count = diplomacy.Game(), 0
        while not game.is_game_done and game.get_current_phase() not in PAST_THE_END:
            legal = game.get_all_possible_orders()
            for power, places in game.get_orderable_locations().items():
                orders = [random.choice(legal[place]) for place in places if legal[place]]
                game.set_orders(power, orders, expand=False)
            game.process()
            count += 1
        return count, False

    return harness.time_games(one_game)


if __name__ == "__main__":
    harness.main(globals())
