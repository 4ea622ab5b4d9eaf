"""A learner that only negotiates and persuades."""

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0
from catan_diplo_env.catan.actions import KIND
from catan_diplo_env.catan_v0 import FIELDS, Action
from support import commons
from support.playing import all_by_sight, by_sight

BUDGETS = {"embargoes": 1, "blocks": 2, "force_accepts": 2, "compliance": "choice"}


def test_the_learner_is_shown_all_the_talk_and_nothing_else():
    batch = catan_v0.batch(16, seed=0, autopilot="planner", turn_limit=60, **BUDGETS)
    step, met, ended = batch.reset(), np.zeros(len(catan_v0.ACTIONS), bool), 0
    for number in range(1500):
        if number % 20 == 0:
            game = catan_v0.game(position=batch.position(0))
            talk = {action for action in game.legal_actions() if action >= Action.OFFER}
            handover = {Action.PASS} if Action.END_TURN in game.legal_actions() else set()
            assert set(step.action_mask[0].nonzero()[0]) == talk | handover
        met |= step.action_mask.any(axis=0)
        step = batch.step(all_by_sight(step.observation, step.action_mask))
        ended += len(step.ended)
    assert not met[: Action.OFFER].any()
    assert met[Action.OFFER :].all()
    assert ended


@pytest.mark.parametrize("skip_forced", [True, False])
def test_a_learner_that_talks_as_its_autopilot_would_plays_that_bot_s_game(skip_forced):
    def first_endings(**options):
        batch = catan_v0.batch(8, 3, opponents="greedy", players=2, **options)
        batch.reset()
        endings = {}
        while len(endings) < len(batch):
            step = batch.step(batch.expert_actions("planner"))
            endings = {
                game: step.final_observation[game].tobytes() for game in step.ended
            } | endings
        return endings

    assert first_endings(autopilot="planner", skip_forced=skip_forced) == first_endings()


@pytest.mark.parametrize("trading", [True, False])
def test_with_keep_robber_the_learner_also_robs_and_can_play_its_autopilot_s_game(trading):
    options = {"opponents": "greedy", "players": 3, "trading": trading}
    kept = catan_v0.batch(1, 3, autopilot="planner", keep_robber=True, **options)
    alone = catan_v0.batch(1, 3, **options)
    met, endings = set(), []
    for batch in (kept, alone):
        step = batch.reset()
        while not len(step.ended):
            met |= set(KIND[step.action_mask[0] > 0]) if batch is kept else set()
            step = batch.step(batch.expert_actions("planner"))
        endings.append(step.final_observation[0].tobytes())
    assert {kind for kind in met if kind < Action.OFFER} == {Action.ROBBER, Action.STEAL}
    assert (Action.PASS in met) == trading
    assert endings[0] == endings[1]
    assert kept.position(0)["options"]["keep_robber"]


def test_passing_gives_the_autopilot_one_move():
    me = {"settlements": [4], "hand": {"ore": 3, "wheat": 2, "wood": 1}}
    position = {"phase": "main", "players": [me, {}]}
    env = catan_v0.gym_env(position=position, autopilot="planner")
    env.reset(seed=0)
    with pytest.raises(ValueError, match="its autopilot makes the board moves"):
        env.step(Action.CITY + 4)
    seen = env.step(Action.PASS)[0]["observation"]
    assert seen[FIELDS["players.cities"].index][0, 4] == seen[FIELDS["hand"].index].sum() == 1
    assert seen[FIELDS["turn"].index] == 0


def test_a_callable_can_be_the_autopilot():
    masks = []

    def pilot(observations, action_masks):
        masks.append(action_masks.copy())
        return all_by_sight(observations, action_masks)

    env = catan_v0.gym_env(opponents="planner", autopilot=pilot)
    seen, done = env.reset(seed=0)[0], False
    while not done:
        assert not seen["action_mask"][: Action.OFFER].any()
        seen, _, done, *_ = env.step(by_sight(seen["observation"], seen["action_mask"]))
    assert not np.concatenate(masks)[:, Action.OFFER :].any()


@pytest.mark.slow
def test_a_persuading_autopilot_brings_its_budget_to_a_random_seat():
    batch = catan_v0.batch(32, 0, opponents="planner", seat="random", autopilot="planner+block")
    step = batch.reset()
    assert len(set(step.seat)) == 4
    assert (step.observation[:, FIELDS["players.powers.left"].index[:, 1]] == [8, 0, 0, 0]).all()


@pytest.mark.parametrize(("face", "options"), [(catan_v0, {"trading": False}), (commons.FACE, {})])
def test_an_autopilot_is_refused_where_there_is_no_talk(face, options):
    with pytest.raises(ValueError, match="nothing to decide"):
        face.batch(4, autopilot="random", **options)


def test_in_the_arena_it_serves_the_callables():
    def mute(observations, masks):
        return np.where(masks[:, Action.PASS], Action.PASS, Action.REJECT)

    piloted = arena.play("catan", [mute, "greedy"], 40, options={"autopilot": "planner"})
    alone = arena.play("catan", ["planner(trades=False)", "greedy"], 40)
    assert np.array_equal(piloted.values("score", 0), alone.values("score", 0))
    assert piloted.options["autopilot"] == "planner"
    with pytest.raises(ValueError, match="serves policies and callables"):
        arena.play("catan", ["greedy", "planner"], options={"autopilot": "planner"})
