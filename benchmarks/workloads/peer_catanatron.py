"""Catanatron and its Gymnasium environment."""

import gymnasium
import harness
from catanatron import Color, Game, RandomPlayer
from harness import Figures


def new_game(seed: int) -> Game:
    return Game([RandomPlayer(colour) for colour in Color], seed=seed + 1)


def whole_games() -> Figures:
    def play(seed: int) -> tuple[int, bool]:
        game = new_game(seed)
        winner = game.play()
        return len(game.state.actions), winner is None

    return harness.time_games(play, unit="games")


def gym() -> Figures:
    enemies = [RandomPlayer(colour) for colour in Color if colour != Color.BLUE]
    env = gymnasium.make("catanatron_gym:catanatron-v1", config={"enemies": enemies})
    return harness.time_gym(env, lambda _, info: info["valid_actions"])


def clone() -> Figures:
    game = new_game(0)
    for _ in range(400):
        game.play_tick()
    return harness.time_calls(game.copy)


if __name__ == "__main__":
    harness.main(globals())
