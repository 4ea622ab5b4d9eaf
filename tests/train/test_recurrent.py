"""Policies with a memory or a history, and the auxiliary task."""

import numpy as np
import pytest
import torch

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.io.writing import write_json
from catan_diplo_env.viewer import read_replays
from catan_diplo_train import checkpoint
from catan_diplo_train.inference.agent import PolicyAgent
from catan_diplo_train.networks import Shape, network_for
from catan_diplo_train.ppo.advantages import gae
from catan_diplo_train.ppo.recorded import Recordings
from catan_diplo_train.run import train
from catan_diplo_train.runs.config import settings_for
from support import recall
from support.learners import DEVICES, history, trainer_for

CATAN = catan_v0.RULES
TOY = {"games": 64, "rollout": 6, "minibatch": 128, "width": 32, "memory_width": 32, "depth": 1}
TOY |= {"sequence": 8, "learning_rate": 1e-2, "evaluation_games": 400, "evaluation_replays": 0}


class Oracle:
    """It plays the toy game perfectly, from its memory."""

    def initial_state(self, n):
        return np.zeros(n, int)

    def act(self, observations, masks, state):
        cues = observations[:, : recall.CUES]
        state = np.where(cues.any(axis=1), cues.argmax(axis=1), state)
        return state, state


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "solved"),
    [
        ({"memory": "gru", "opponents": {"self": 2, "past": 1, "random": 1}}, True),
        ({"memory": "lstm", "teacher": Oracle(), "imitation": 1, "steps": 15_000}, True),
        ({"opponents": {"self": 2, "past": 1, "random": 1}}, False),
    ],
    ids=["gru by ppo", "lstm by imitation", "no memory"],
)
def test_only_a_policy_with_memory_solves_the_toy_game(settings, solved, tmp_path):
    results = train(recall.RULES, TOY, {"steps": 40_000}, settings, out=tmp_path)
    rate = results["random"].agents[0].win_rate
    assert rate > 0.95 if solved else rate < 0.35


def scrambled(trainer):
    for parameter in trainer.policy.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    trainer.collector.actor.refresh()
    return trainer


@pytest.mark.parametrize("device", DEVICES, ids=str)
@pytest.mark.parametrize(
    ("memory", "lanes", "opponent_width"), [("gru", 1, 0), ("lstm", 2, 0), ("gru", 1, 8)]
)
def test_learning_unrolls_to_the_very_chances_of_play(memory, lanes, opponent_width, device):
    league = {"self": 2, "past": 1, "greedy": 1}
    settings = {"memory": memory, "history": 4, "opponents": league, "options": {"turn_limit": 3}}
    settings |= {"opponent_width": opponent_width, "memory_width": 16}
    trainer = scrambled(trainer_for(CATAN, device, lanes=lanes, lookahead=0, games=12, **settings))
    for _ in range(4):
        rollout = trainer.collector.collect()
        rows, continues = rollout.trajectories(gae(rollout, 1, 1)[1])
        columns = rollout.observations, rollout.masks, rollout.states
        observations, masks, stored = (each.flatten(0, 1)[rows] for each in columns)
        goes_on = rollout.to_device(continues[rows])
        blind = stored * ~goes_on[:, None]  # so that only unrolling can give the states
        if opponent_width:
            blind[:, -1] = stored[:, -1]  # the number of the last event that was read
        log_probs = trainer.policy.outputs(observations, masks, blind, goes_on[None]).logits
        actions, then = (
            rollout.to_device(e).flatten(0, 1)[rows] for e in (rollout.actions, rollout.log_probs)
        )
        torch.testing.assert_close(log_probs.gather(1, actions), then, atol=2e-3, rtol=0)
        assert 0.5 < goes_on.float().mean() < 1
    assert rollout.ended.any()


def test_each_seats_state_in_training_is_that_of_the_policy_as_an_agent():
    trainer = trainer_for(recall.RULES, memory="gru", opponents={"self": 1}, games=1, rollout=5)
    policy, states = scrambled(trainer).policy, {}
    for _ in range(8):
        rollout = trainer.collector.collect()
        for t in rollout.timesteps[:-1]:
            state = states.get(seat := rollout.seats[t, 0], policy.initial_state(1))
            torch.testing.assert_close(rollout.states[t], state)
            states[seat] = policy(rollout.observations[t], rollout.masks[t], state)[2]
            states = {} if rollout.ended[t, 0] else states


def test_a_past_self_with_memory_stays_one_snapshot_for_its_episode():
    trainer = trainer_for(recall.RULES, memory="gru", opponents={"past": 1})
    past, selves = trainer.past, []
    agent, (observations, masks) = past, (np.ones((2, n), np.uint8) for n in (5, 4))
    for done in (0.0, 0.5):
        past.save_and_sample(scrambled(trainer).policy, done)
        selves.append(
            PolicyAgent(trainer.policy).act(observations, masks, np.zeros((2, 128), "f"))[1]
        )
    numbers, memories = agent.act(observations, masks, (np.array([5, 0]), np.zeros((2, 128), "f")))[
        1
    ]
    assert numbers.tolist() == [5, 0]
    np.testing.assert_allclose(memories, [selves[1][0], selves[0][1]], atol=1e-5)


def test_a_policy_file_brings_its_memory_and_its_history_to_any_table(tmp_path):
    trainer = scrambled(trainer_for(CATAN, memory="gru", history=6))
    checkpoint.save_policy(trainer.policy, path := tmp_path / "p.safetensors", CATAN)
    options, file = {"turn_limit": 8}, tmp_path / "a.replay"
    arena.play("catan", [path, "learned"], 1, options=options, record=file)
    [replay], network = read_replays(file), checkpoint.load(path, CATAN)
    game, state, values = replay.start(history=6), network.initial_state(1), []
    for seat, action in zip(replay.seats, replay.actions, strict=True):
        if seat == 0 and (mask := game.action_mask(0)).sum() > 1:
            _, value, state = network(
                torch.tensor(game.observe(0))[None], torch.tensor(mask)[None], state
            )
            values.append(value.item())
        game.apply(action, seat)
    assert [each.value for each in replay.thoughts if each.seat == 0] == pytest.approx(
        values, abs=2e-3
    )
    assert len(values) > 4
    with pytest.raises(TypeError, match="has a memory"):
        checkpoint.SavedAgent(path, CATAN)(game.observe(0)[None], mask[None])
    with pytest.raises(ValueError, match="history=6"):
        network(torch.zeros(1, 1791, dtype=torch.uint8), torch.tensor(mask)[None], state)


def test_recorded_games_reach_a_memory_power_by_power(tmp_path):
    orders = {"FRANCE": ["A PAR - BUR"], "ITALY": ["A VEN - TYR"]}
    write_json(tmp_path / "a.json", diplomacy_v0.saved_game([orders, {"FRANCE": ["A BUR - BEL"]}]))
    settings = settings_for(diplomacy_v0.RULES, {"records": [tmp_path], "memory": "gru"})
    policy = network_for(diplomacy_v0.RULES, Shape(memory="gru", width=8))
    recordings = Recordings(diplomacy_v0.RULES, settings, 0)
    draws = [recordings.draw(16 * 5, policy) for _ in range(3)]
    observations, masks, states = (torch.cat([each[n][:5] for each in draws]) for n in range(3))
    seats, state = observations[:, diplomacy_v0.FIELDS["seat"].index].argmax(dim=1).tolist(), None
    assert 1 < len(set(seats)) == 1 + np.count_nonzero(np.diff(seats))
    for place, seat in enumerate(seats):
        state = state if place and seat == seats[place - 1] else policy.initial_state(1)
        torch.testing.assert_close(states[[place]], state)
        state = policy(observations[[place]], masks[[place]], state)[2]


@pytest.mark.slow
def test_the_auxiliary_task_learns_who_the_opponents_are():
    league = {"planner+pushover|planner+proud": 1}
    settings = {"opponents": league, "auxiliary_weight": 5, "imitation": 1, "lookahead": 0}
    trainer = trainer_for(CATAN, steps=30_000, network="mlp", history=16, **settings)
    accuracy = [np.mean(each) for each in history(trainer, "auxiliary/character_accuracy")]
    assert np.mean(accuracy[:2]) < 0.62 < np.mean(accuracy[-15:])


def test_the_auxiliary_task_needs_something_to_predict():
    with pytest.raises(ValueError, match="nothing to predict"):
        trainer_for(CATAN, auxiliary_weight=1)


@pytest.mark.parametrize("kind", ["gru", "lstm"])
def test_a_memory_computes_what_torchs_own_cell_does(kind):
    memory = network_for(CATAN, Shape(memory=kind, width=5, memory_width=3)).recall.memory
    hidden, states = torch.randn(4, 5), torch.randn(4, memory.state_size)
    expected = memory.cell(hidden, states if kind == "gru" else states.chunk(2, dim=1))
    expected = expected if kind == "gru" else torch.cat(expected, dim=1)
    torch.testing.assert_close(memory(hidden, states, None)[1], expected)
