"""fastcatan's `BatchedEnv`, writing into buffers that are allocated once."""

import fastcatan
import harness
import numpy as np
from harness import Figures

WITHOUT_PLAYER_TRADES = fastcatan.action.TRADE_ADD_GIVE_BASE
NO_WINNER = 255


def batch(games: int) -> Figures:
    envs = fastcatan.BatchedEnv(games, 0)
    words = np.zeros((games, fastcatan.MASK_WORDS), np.uint64)
    observations = np.zeros((games, fastcatan.OBS_SIZE), np.float32)
    rewards, dones = np.zeros(games, np.float32), np.zeros(games, np.uint8)
    envs.reset()
    envs.write_masks(words)

    def masks() -> np.ndarray:
        return np.unpackbits(words.view(np.uint8), 1, WITHOUT_PLAYER_TRADES, "little")

    def step(actions: np.ndarray) -> None:
        envs.step(actions, rewards, dones)
        envs.write_masks(words)
        envs.write_obs(observations)

    def endings() -> tuple[int, int]:
        winners = [envs.last_winner(game) for game in dones.nonzero()[0].tolist()]
        return len(winners), winners.count(NO_WINNER)

    return harness.time_batch(games, masks, step, endings)


if __name__ == "__main__":
    harness.main(globals())
