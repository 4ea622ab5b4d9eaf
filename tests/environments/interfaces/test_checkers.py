"""The frameworks' own checks, and their contracts. Any warning fails a test."""

import warnings

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from stable_baselines3.common import env_checker as sb3_checker
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecCheckNan, VecMonitor

from catan_diplo_env import catan_v0
from catan_diplo_env.games import MODULES, TURN_BASED, face_of
from support.playing import all_by_sight, by_sight, seated

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # the checkers import PettingZoo's own deprecated modules
    from pettingzoo.test import api_test, render_test, seed_test


def count_endings(env):
    """Have an AEC environment note how each of its games ends."""
    endings, step = [], env.step

    def noting_step(action):
        if action is None:
            endings.append(env.terminations[env.agent_selection])
        step(action)

    env.step = noting_step
    return endings


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"shaping": 0.5, "skip_forced": False, "players": 3},
        {"opponents": {"player_1": "random"}},
        {"opponents": "random", "seat": 1},
    ],
    ids=str,
)
def test_pettingzoo_api_test_passes_to_the_end_of_a_game(face, options):
    options = dict(options)
    env = face.env(**seated(face, options.pop("players", None)), **options)
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(number)
    endings = count_endings(env)
    api_test(env, num_cycles=100_000)
    assert endings[: len(env.possible_agents)] == [True] * len(env.possible_agents)


def test_pettingzoo_api_test_passes_on_a_game_that_is_cut_off(face):
    env = face.env(turn_limit=2)
    endings = count_endings(env)
    api_test(env)
    assert endings
    assert not any(endings)


@pytest.mark.slow
def test_the_checkers_pass_with_an_autopilot_and_persuasion():
    options = {"autopilot": "planner", "embargoes": 1, "blocks": 2, "compliance": "choice"}
    env = catan_v0.env(**options)
    endings = count_endings(env)
    api_test(env, num_cycles=100_000)
    assert endings[:4] == [True] * 4
    options |= {"opponents": "planner+force_accept", "on_illegal": "forfeit"}
    check_env(gymnasium.make("catan_diplo_env:Catan-v0", **options).unwrapped)


@pytest.mark.slow
def test_pettingzoo_seed_and_render_tests_pass(face, capsys):
    seed_test(face.env, num_cycles=100_000)
    render_test(face.env)
    assert capsys.readouterr().out


def test_the_privileged_state_is_every_seats_observation(face):
    env = face.env()
    env.reset(seed=1)
    views = [env.observe(agent)["observation"] for agent in env.agents]
    assert env.state_space.contains(env.state())
    assert np.array_equal(env.state(), np.concatenate(views))


def test_only_the_selected_agent_has_a_mask(face):
    env = face.env()
    env.reset(seed=2)
    for selected in env.agent_iter(100):
        assert [a for a in env.agents if env.observe(a)["action_mask"].any()] == [selected]
        observation = env.observe(selected)
        env.step(by_sight(observation["observation"], observation["action_mask"]))


@pytest.mark.parametrize("module", MODULES.values())
def test_registered_games_pass_gymnasiums_check(module):
    name = module.replace("_v", "-v")
    env = gymnasium.make(f"catan_diplo_env:{name.capitalize()}", on_illegal="forfeit")
    check_env(env.unwrapped)
    envs = gymnasium.make_vec(f"catan_diplo_env:{name.capitalize()}", 3, opponents="random")
    assert envs.reset(seed=0)[0]["observation"].shape[0] == 3
    assert type(envs).__module__.startswith("catan_diplo_env")


@pytest.mark.parametrize("module", MODULES.values())
def test_the_frameworks_own_ways_of_making_a_game_work(module):
    name = module.replace("_v", "-v")
    gym_id = f"catan_diplo_env:{name.capitalize()}"
    assert make_vec_env(gym_id, 2).render_mode == "rgb_array"
    env = gymnasium.make(gym_id, render_mode="ansi_list")
    env.reset(seed=0)
    assert len(env.render()) == 1

    envs = gymnasium.make_vec(gym_id, 2, max_episode_steps=5)
    seen, _ = envs.reset(seed=0)
    for number in range(1, 11):
        seen, _, _, truncated, _ = envs.step(all_by_sight(*seen.values()))
        assert truncated.tolist() == [number % 5 == 0] * 2


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="the registry came in PettingZoo 1.27")
@pytest.mark.parametrize("module", MODULES.values())
def test_pettingzoos_registry_makes_a_game(module):
    name = module.replace("_v", "-v")
    assert pettingzoo.make("aec", f"catan_diplo/{name}").metadata["name"] == module
    env = pettingzoo.make("aec", f"catan_diplo/{name}", max_cycles=3)
    env.reset(seed=0)
    for _ in range(3 * env.num_agents):
        env.step(by_sight(*env.last()[0].values()))
    assert all(env.truncations.values())


def test_gymnasium_and_sb3_checks_pass(face):
    check_env(face.gym_env(on_illegal="forfeit"), skip_render_check=True)
    sb3_checker.check_env(face.gym_env(on_illegal="forfeit", render_mode="ansi"), True, False)
    pixels = ["rgb_array"] * bool(face.rules.presenter)
    assert face.gym_env().metadata["render_modes"] == ["ansi", "human", *pixels]


def test_a_gymnasium_episode_stays_in_its_spaces_to_the_end(face):
    env = gymnasium.wrappers.PassiveEnvChecker(face.gym_env(seat="random"))
    observation, _ = env.reset(seed=3)
    terminated = truncated = False
    while not (terminated or truncated):
        mask = env.get_wrapper_attr("action_masks")()
        assert np.array_equal(mask, observation["action_mask"])
        action = by_sight(observation["observation"], mask)
        observation, reward, terminated, truncated, _ = env.step(action)
        assert env.observation_space.contains(observation)
    assert terminated is True
    assert 0 <= reward <= 1
    assert not observation["action_mask"].any()


@pytest.mark.parametrize("mode", [AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP])
def test_the_vector_environment_equals_gymnasiums_own(face, mode):
    options = {"turn_limit": 3, "shaping": 1.0, "seat": "random"}
    ours = face.vector_env(3, autoreset_mode=mode, **options)
    theirs = gymnasium.vector.SyncVectorEnv(
        [lambda: face.gym_env(**options)] * 3, True, "same", mode
    )
    mine, reference = (envs.reset(seed=[5, 6, 7]) for envs in (ours, theirs))
    endings = 0
    for _ in range(150):
        assert ours.observation_space.contains(mine[0])
        masks = mine[0]["action_mask"]
        actions = all_by_sight(mine[0]["observation"], masks | ~masks.any(axis=1, keepdims=True))
        mine, reference = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(mine[:4], reference[:4])
        assert mine[4].keys() == reference[4].keys()
        np.testing.assert_equal(*(list(step[4].get("final_obs", ())) for step in (mine, reference)))
        endings += mine[3].sum()
    assert endings >= 3


def test_without_autoreset_a_finished_game_waits_for_its_mask(face):
    envs = face.vector_env(2, autoreset_mode=AutoresetMode.DISABLED, turn_limit=2)
    observations, _ = envs.reset(seed=0)
    truncated = np.zeros(2, bool)
    while not truncated.any():
        observations, _, _, truncated, _ = envs.step(all_by_sight(*observations.values()))
    with pytest.raises(RuntimeError, match="reset_mask"):
        envs.step([0, 0])
    after, _ = envs.reset(options={"reset_mask": truncated})
    assert after["action_mask"].any(axis=1).all()
    assert np.array_equal(after["observation"][~truncated], observations["observation"][~truncated])


def test_the_sb3_environment_reports_endings_as_sb3_expects(face):
    envs = VecMonitor(VecCheckNan(face.sb3_vec_env(4, seed=0, turn_limit=2), raise_exception=True))
    observations, endings = envs.reset(), []
    while len(endings) < 4:
        masks = np.stack(envs.env_method("action_masks"))
        assert np.array_equal(masks, observations["action_mask"])
        observations, _, dones, infos = envs.step(all_by_sight(observations["observation"], masks))
        assert ["terminal_observation" in info for info in infos] == dones.tolist()
        endings += [info for info in infos if info]
    for info in endings:
        assert info["TimeLimit.truncated"] is True
        assert info["episode"]["r"] == 0
        assert envs.observation_space.contains(info["terminal_observation"])
    assert envs.has_attr("action_masks")
    assert not envs.has_attr("nonsense")


def test_a_waiting_agent_sees_what_it_saw_at_its_last_decision(face):
    env = face.env()
    env.reset(seed=2)
    seen = {agent: env.observe(agent)["observation"] for agent in env.agents}
    for selected in env.agent_iter(100):
        observation = env.observe(selected)
        seen[selected] = observation["observation"]
        assert all(np.array_equal(env.observe(a)["observation"], seen[a]) for a in env.agents[:4])
        env.step(by_sight(*observation.values()))


@pytest.mark.parametrize("game", MODULES)
def test_just_the_games_with_a_parallel_environment_register_one(game):
    assert hasattr(face_of(game), "parallel_env") == (MODULES[game] not in TURN_BASED)
