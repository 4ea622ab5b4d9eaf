"""MAgent2's battle, as it comes: 81 a side on a grid of 45."""

import harness
from harness import Figures
from magent2.environments import battle_v4


def battle() -> Figures:
    env = battle_v4.parallel_env()
    actions = env.action_space(env.possible_agents[0]).n
    return harness.time_parallel(
        env, lambda _, chance: chance.integers(actions, size=len(env.agents))
    )


if __name__ == "__main__":
    harness.main(globals())
