"""What trainers ask of the single games inside a vector environment, and where they find masks."""

import numpy as np
import pytest

from catan_diplo_env import catan_v0, diplomacy_v0

OPTIONS = {"opponents": {"planner+emotions": 1, "greedy": 1}, "seat": "random"}
SEEDS = [3, 4, 5, 6]


@pytest.mark.parametrize(
    "name",
    [
        *("action_masks", "inner_state", "position", "render", "seat", "seating", "state"),
        *("action_space", "observation_space", "render_mode"),
    ],
)
def test_call_gives_what_single_environments_would(name):
    envs = catan_v0.vector_env(len(SEEDS), render_mode="ansi", **OPTIONS)
    envs.reset(seed=SEEDS)
    for seed, value in zip(SEEDS, envs.call(name), strict=True):
        single = catan_v0.gym_env(render_mode="ansi", **OPTIONS)
        single.reset(seed=seed)
        own = getattr(single, name)
        np.testing.assert_equal([value], [own() if callable(own) else own])
    with pytest.raises(AttributeError, match="no attribute 'nonsense'"):
        envs.get_attr("nonsense")


def test_stable_baselines_gets_each_games_own_value():
    envs = catan_v0.sb3_vec_env(8, seed=0, **OPTIONS)
    envs.reset()
    seating = envs.seating.tolist()
    assert seating[0] != seating[5]
    assert envs.get_attr("seating", 5) == [seating[5]]
    assert envs.get_attr("seating") == seating
    assert envs.get_attr("seat", [5, 0]) == [seating[5].index(None), seating[0].index(None)]
    assert np.array_equal(envs.get_attr("action_masks", 2)[0](), envs.action_masks()[2])
    assert np.array_equal(envs.env_method("action_masks", indices=2), envs.action_masks()[[2]])
    envs.set_attr("note", "odd", [1, 3])
    assert envs.get_attr("note", range(4)) == [None, "odd", None, "odd"]
    with pytest.raises(AttributeError, match="seat cannot be set"):
        envs.set_attr("seat", 2)


@pytest.mark.parametrize("mode", ["SameStep", "NextStep", None])
def test_gymnasium_has_the_mask_in_info_too(face, mode):
    limit = {"max_episode_steps": 3}
    env = face.vector_env(3, autoreset_mode=mode, **limit) if mode else face.gym_env(**limit)
    seen, info = env.reset(seed=0)
    for _ in range(8 if mode else 3):
        assert np.array_equal(info["action_mask"], seen["action_mask"])
        seen, *_, info = env.step(info["action_mask"].argmax(axis=-1))
    assert np.array_equal(info["action_mask"], seen["action_mask"])


def test_a_parallel_environment_has_the_masks_in_info_too():
    env = diplomacy_v0.parallel_env(last_year=1901)
    seen, infos = env.reset(seed=0)
    while env.agents:
        masks = {agent: infos[agent]["action_mask"] for agent in env.agents}
        assert all(np.array_equal(masks[agent], seen[agent]["action_mask"]) for agent in masks)
        seen, *_, infos = env.step({agent: mask.argmax() for agent, mask in masks.items()})


def test_a_parallel_environment_can_keep_the_masks_out_of_the_observations():
    env = diplomacy_v0.parallel_env(mask_in_observation=False)
    (bare, infos), usual = env.reset(seed=0), diplomacy_v0.parallel_env().reset(seed=0)[0]
    for agent in env.agents:
        assert bare[agent] in env.observation_space(agent)
        np.testing.assert_equal({"observation": bare[agent], **infos[agent]}, usual[agent])
