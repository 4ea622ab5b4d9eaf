"""fastcatan's `BatchedEnv`, writing into buffers that are allocated once, and its AlphaBeta."""

import fastcatan
import harness
import numpy as np
from alphabeta import BANNED, FIRST_PLAYER_TRADE, PRUNE
from harness import Figures

NO_WINNER = 255


def batch(games: int) -> Figures:
    envs = fastcatan.BatchedEnv(games, 0)
    words = np.zeros((games, fastcatan.MASK_WORDS), np.uint64)
    observations = np.zeros((games, fastcatan.OBS_SIZE), np.float32)
    rewards, dones = np.zeros(games, np.float32), np.zeros(games, np.uint8)
    envs.reset()
    envs.write_masks(words)

    def masks() -> np.ndarray:
        return np.unpackbits(words.view(np.uint8), 1, FIRST_PLAYER_TRADE, "little")

    def step(actions: np.ndarray) -> None:
        envs.step(actions, rewards, dones)
        envs.write_masks(words)
        envs.write_obs(observations)

    def endings() -> tuple[int, int]:
        winners = [envs.last_winner(game) for game in dones.nonzero()[0].tolist()]
        return len(winners), winners.count(NO_WINNER)

    return harness.time_batch(games, masks, step, endings)


def alphabeta_games(depth: int) -> Figures:
    """One game at a time, which on one thread is quicker than `ab_decide_batch`."""
    env = fastcatan.Env()
    decide, step = env.ab_decide, env.step

    def play(seed: int) -> tuple[int, bool]:
        env.reset(seed)
        steps, done = 0, False
        while not done:
            reward, done = step(decide(env.current_player, depth, PRUNE, BANNED))
            steps += 1
        return steps, reward == 0

    return harness.time_games(play, unit="games")


if __name__ == "__main__":
    harness.main(globals())
