"""Environments that do nothing but return fresh arrays: what each framework's own loop costs."""

import gymnasium
import numpy as np
from pettingzoo import AECEnv, ParallelEnv


class Blanks:
    """Arrays of a real game's sizes."""

    def __init__(self, rules, agents=1, games=1):
        self.sizes, self.games = (rules.observation.dtype.itemsize, len(rules.actions)), games
        self.agents = self.possible_agents = [f"player_{seat}" for seat in range(agents)]

    def seen(self, *shape):
        observation, mask = self.sizes
        return {
            "observation": np.empty((*shape, observation), np.uint8),
            "action_mask": np.empty((*shape, mask), np.int8),
        }


class Game(Blanks):
    seat = 0

    def apply(self, action):
        pass

    def observe(self, seat):
        return np.empty(self.sizes[0], np.uint8)

    def action_mask(self):
        return np.empty(self.sizes[1], np.int8)


class Aec(Blanks, AECEnv):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = self.terminations = self.truncations = self.infos = (
            dict.fromkeys(self.agents, False)
        )

    def observe(self, agent):
        return self.seen()

    def step(self, action):
        pass


class Parallel(Blanks, ParallelEnv):
    def step(self, actions):
        flags = (dict.fromkeys(actions, False) for _ in range(3))
        return {agent: self.seen() for agent in actions}, *flags, {agent: {} for agent in actions}


class Gym(Blanks, gymnasium.Env):
    def step(self, action):
        return self.seen(), 0.0, False, False, {}


class Vector(Blanks, gymnasium.vector.VectorEnv):
    def step(self, actions):
        flags = np.empty(self.games, bool), np.empty(self.games, bool)
        return self.seen(self.games), np.empty(self.games, np.float32), *flags, {}


class Sb3(Vector):
    def step(self, actions):
        seen, rewards, terminated, truncated, _ = super().step(actions)
        return seen, rewards, terminated | truncated, [{} for _ in range(self.games)]
