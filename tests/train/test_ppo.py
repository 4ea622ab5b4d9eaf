"""Advantages, rollouts and learning."""

import copy
import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.agents import resolve
from catan_diplo_train.devices.hardware import Hardware, World, bf16_pays
from catan_diplo_train.inference.agent import PolicyAgent
from catan_diplo_train.networks.base import FORBIDDEN
from catan_diplo_train.ppo import lookahead
from catan_diplo_train.ppo.actors import gumbel_top_k
from catan_diplo_train.ppo.advantages import gae
from catan_diplo_train.ppo.collector import Dagger
from catan_diplo_train.ppo.losses import Minibatch, clipped_surrogate
from catan_diplo_train.runs.config import settings_for
from catan_diplo_train.runs.learner import Clock
from support import commons
from support.learners import CPU, DEVICES, history, trainer_for

CATAN = catan_v0.RULES


def random_rollout(seed, length=40, games=5, seats=3):
    chance = np.random.default_rng(seed)
    ended, turns = chance.random((length, games)) < 0.08, np.zeros((length, games), int)
    ended[-1] = False
    for now in range(length - 1):
        turns[now + 1] = ~ended[now] * (turns[now] + chance.choice([0, 0, 1, 3], games))
    return SimpleNamespace(
        values=chance.normal(size=turns.shape).astype(np.float32),
        seats=chance.integers(seats, size=turns.shape),
        by_policy=chance.random(turns.shape) < 0.9,
        rewards=chance.normal(size=(length, games, seats)).astype(np.float32),
        turns=turns,
        ended=ended,
    )


def slow_advantage(rollout, now, game, gamma, decay, cost):
    """Follow one seat forward to its next decision. None, if that is not in the rollout."""
    seat, surprise = rollout.seats[now, game], -cost - float(rollout.values[now, game])
    for later in range(now, len(rollout.ended) - 1):
        surprise += rollout.rewards[later, game, seat]
        if rollout.ended[later, game]:
            return surprise
        if rollout.seats[later + 1, game] == seat:
            turns = rollout.turns[later + 1, game] - rollout.turns[now, game]
            beyond = slow_advantage(rollout, later + 1, game, gamma, decay, cost) or 0
            ahead = float(rollout.values[later + 1, game]) + decay**turns * beyond
            return surprise + gamma**turns * ahead
    return None


@pytest.mark.parametrize("seed", range(4))
def test_advantages_follow_each_seats_own_decisions(seed):
    rollout = random_rollout(seed)
    advantages, known = gae(rollout, 0.9, 0.7, 0.1)
    for (now, game), advantage in np.ndenumerate(advantages):
        expected = slow_advantage(rollout, now, game, 0.9, 0.7, 0.1)
        assert known[now, game] == (expected is not None and rollout.by_policy[now, game])
        assert advantage == pytest.approx(expected or 0, abs=1e-4)


@pytest.mark.parametrize(("options", "extra"), [({"turn_limit": 1}, 100), ({"rounds": 1}, 0)])
def test_a_cut_off_game_is_bootstrapped_for_every_seat_and_a_finished_one_is_not(options, extra):
    trainer = trainer_for(commons.RULES, options={"players": 3, **options})
    trainer.policy.value.bias.data[:] = 100  # the value of every view
    trainer.collector.actor.refresh()
    rollout = trainer.collector.collect()
    assert rollout.ended.any()
    assert np.abs(rollout.rewards[rollout.ended] - extra).max() <= 2


@pytest.mark.slow
@pytest.mark.parametrize("rules", [CATAN, diplomacy_v0.RULES], ids=str)
def test_every_decision_of_self_play_is_learned_from_once_with_all_that_it_earned(rules):
    short = {"points_to_win": 4} if rules is CATAN else {"last_year": 1902}
    trainer = trainer_for(rules, opponents={"self": 1}, options=short, games=1, rollout=7)
    played = learned = paid = credited = 0
    while True:
        rollout = trainer.collector.collect(Dagger(resolve("greedy", rules), 1.0))
        end = rollout.ended[:, 0].argmax() if rollout.ended.any() else rollout.timesteps[-2]
        rollout.values[:], rollout.turns[:] = 0, np.arange(len(rollout.turns))[:, None]
        earned, known = (each[: end + 1] for each in gae(rollout, 1, 0))
        own = slice(rollout.timesteps.start, end + 1)
        played, paid = played + rollout.by_policy[own].sum(), paid + rollout.rewards[own].sum()
        learned, credited = learned + known.sum(), credited + earned[known].sum()
        if rollout.ended.any():
            break
    assert learned == played > 20
    assert credited == pytest.approx(paid)


def test_draws_follow_the_chances_and_masked_actions_come_last():
    torch.manual_seed(0)
    chances = torch.tensor([0, 0.2, 0, 0.7, 0.1])
    drawn = gumbel_top_k(chances.log().clamp(min=FORBIDDEN).expand(40_000, 5), 3)
    assert (drawn.sort().values == torch.tensor([1, 3, 4])).all()
    np.testing.assert_allclose(drawn[:, 0].bincount() / 40_000, chances, atol=0.01)


def test_branches_are_judged_against_each_other_alone():
    log_probs = torch.tensor([[math.log(0.8), math.log(0.2), FORBIDDEN]] * 2)
    q_values, known = torch.tensor([[1.0, 2.0, 50.0], [101.0, 102.0, -50.0]]), torch.ones(2) > 0
    first, second = lookahead.branch_advantages(log_probs, q_values, known, 0)
    assert first.tolist() == pytest.approx([-(2**0.5) / 3, 2**0.5 / 3, 0], abs=1e-4)
    assert second.tolist() == pytest.approx(first.tolist(), abs=1e-4)
    hot = lookahead.branch_advantages(log_probs, -q_values, known, temperature=1)
    assert hot[0, 1] > 0  # worse by 1, but rarer than exp(-1) calls for


@pytest.mark.slow
@pytest.mark.parametrize("device", DEVICES, ids=str)
@pytest.mark.parametrize("opponents", [{"random": 1}, {"self": 3, "past": 2, "random": 1}], ids=len)
def test_it_learns_a_game_that_it_has_no_code_for(device, opponents):
    trainer = trainer_for(
        commons.RULES, device, options={"players": 4}, opponents=opponents, steps=30_000
    )
    rates = history(trainer, "win_rate/random")
    assert np.mean(np.concatenate(rates[-15:])) > np.mean(np.concatenate(rates[:4])) + 0.25


@pytest.mark.slow
@pytest.mark.parametrize("device", DEVICES, ids=str)
def test_a_lookahead_alone_learns_to_build(device):
    trainer = trainer_for(CATAN, device, opponents={"random": 1}, imitation=0, steps=25_000)
    batch = catan_v0.batch(200, 1, opponents="random")
    batch.reset()
    for _ in range(150):
        step = batch.step(batch.expert_actions("random"))
    cities = slice(catan_v0.Action.SETTLEMENT, catan_v0.Action.BUY_CARD)
    losses = history(trainer, "value/critic_loss")
    assert len(losses) > 40
    assert np.isfinite(np.concatenate(losses)).all()
    actions = PolicyAgent(trainer.policy)(step.observation, step.action_mask)
    assert (actions[step.action_mask[:, cities].any(axis=1)] != catan_v0.Action.END_TURN).all()


@pytest.mark.slow
def test_it_learns_its_teachers_moves_and_then_stops_asking():
    trainer = trainer_for(CATAN, teacher="greedy", steps=20_000, imitation=0.9, lookahead=0)
    updates = list(trainer.run(Clock()))
    agreement = [
        np.mean(each["imitation/agreement"]) for each in updates if "policy/kl" not in each
    ]
    assert 0.88 <= len(agreement) / len(updates) <= 0.92
    assert all("policy/kl" in each for each in updates[len(agreement) :])
    assert np.mean(agreement[-5:]) > 0.6


def test_the_teacher_names_every_move_and_makes_its_share_of_the_policys():
    trainer = trainer_for(CATAN, opponents={"planner": 1, "past": 1})
    rollout = trainer.collector.collect(Dagger(resolve("planner", CATAN), 1.0))
    assert rollout.masks.gather(2, rollout.to_device(rollout.actions))[4:].all()
    bots = trainer.collector.env_groups[0].opponents == "planner"
    assert bots.reshape(4, -1).sum(axis=1).tolist() == [4] * 4  # spread evenly, for the threads
    assert rollout.by_policy[4:, bots].all()
    assert 0.1 < rollout.by_policy[4:, ~bots].mean() < 0.4


def test_no_label_of_the_teacher_is_carried_into_ppo():
    collector = trainer_for(CATAN, lookahead=0, opponents={"self": 1}).collector
    dagger = Dagger(resolve("planner", CATAN), 0.5)
    carried = [collector.collect(own).by_policy[:4].any() for own in (dagger, dagger, None, None)]
    assert carried == [False, True, False, True]


def test_overlap_is_for_our_own_code_and_only_if_every_process_can(monkeypatch):
    def chosen(**changes):
        settings = settings_for(CATAN, {"device": "cpu", "threads": 2, "precision": "bf16"})
        hardware = Hardware.chosen(settings.model_copy(update=changes), World())
        return hardware.overlap, hardware.bf16

    assert chosen() == (True, True)
    assert chosen(reward="honest") == chosen(objects=["mine"]) == (False, True)
    monkeypatch.setattr(World, "gather", lambda _, own: [own, 0])
    assert chosen() == (False, False)


def test_a_longer_run_spreads_ppo_over_all_the_time_that_is_left():
    short, longer = (settings_for(CATAN, {"steps": n, "imitation": 0.5}) for n in (100, 1050))
    clock = Clock(steps=25)
    assert clock.stages(short) == (0.5, 0)
    clock.steps = 50
    assert clock.stages(short) == (1, 0)
    clock.steps = 100
    assert clock.stages(longer) == (1, pytest.approx(0.05))


@pytest.mark.slow
def test_past_selves_stay_as_they_were():
    trainer = trainer_for(CATAN, opponents={"past": 1}, imitation=0, steps=3000)
    first = trainer.policy.value.weight.clone()
    history(trainer, "policy/kl")
    kept = trainer.past.weights[trainer.past.weights.any(dim=1)]
    assert len(kept.unique(dim=0)) == 10
    selves = []
    for _ in range(60):
        trainer.past.save_and_sample(trainer.policy, 0.99)
        selves.append(trainer.past.players[trainer.past.drawn].policy.value.weight.clone())
    assert any(torch.equal(each, first) for each in selves)
    assert not any(torch.equal(each, trainer.policy.value.weight) for each in selves)
    trainer.past.save_and_sample(trainer.policy, 0.15)  # as when the run is made longer
    assert (trainer.past.weights != kept).any(dim=1).nonzero().tolist() == [[1]]


@pytest.mark.parametrize("network", ["mlp", "sb3"], ids=["compiled", "torch"])
def test_under_overlap_a_rollout_is_played_by_the_weights_as_its_update_began(network):
    trainer = trainer_for(CATAN, threads=2, network=network, imitation=0, learning_rate=0.05)
    trainer.update(1, 0.5)
    before, _ = copy.deepcopy(trainer.policy), trainer.update(1, 0.5)
    rollout, _ = trainer._ahead
    own = rollout.by_policy & (np.arange(len(rollout.seats)) >= 4)[:, None]
    seen, first = (
        (rollout.observations[own], rollout.masks[own]),
        torch.tensor(rollout.actions[own][:, :1]),
    )
    then, now = (
        each(*seen)[0].gather(1, first)[:, 0].detach() for each in (before, trainer.policy)
    )
    np.testing.assert_allclose(rollout.log_probs[own][:, 0], then, atol=1e-3)
    assert not torch.allclose(then, now, atol=0.05)


def test_no_ratio_of_a_rare_action_outweighs_the_others():
    log_probs = torch.tensor([[0.5, 0.5]]).log().requires_grad_()
    old = torch.tensor([[0.5, 1e-4]]).log()
    minibatch = Minibatch(*[None] * 4, torch.tensor([[0, 1]]), old, -torch.ones(1, 2))
    clipped_surrogate(log_probs, minibatch, 0.2)[0].backward()
    assert log_probs.grad.tolist() == [[1, 0]]


def test_divergence_is_called_by_its_name():
    with pytest.raises(ValueError, match="diverged"):
        history(trainer_for(CATAN, steps=5000, imitation=0, learning_rate=1e30), "policy/kl")


@pytest.mark.slow
@pytest.mark.parametrize("rules", [CATAN, diplomacy_v0.RULES], ids=str)
@pytest.mark.parametrize(
    ("device", "lanes", "threads"),
    [(CPU, 1, 2), *((d, n, 1) for d in DEVICES for n in (1, 2))],
    ids=str,
)
def test_a_number_of_steps_and_a_seed_give_the_same_policy_again(rules, device, lanes, threads):
    weights = []
    for seed in (0, 0, 1):
        trainer = trainer_for(rules, device, lanes=lanes, threads=threads, steps=1500, seed=seed)
        history(trainer, "policy/kl")
        weights.append(trainer.policy.actions.shared)
    assert torch.equal(*weights[:2])
    assert not torch.equal(*weights[1:])


@pytest.mark.parametrize("device", DEVICES, ids=str)
def test_two_lanes_keep_each_decision_with_its_own_view(device):
    trainer = trainer_for(CATAN, device, lanes=2)
    trainer.update(0, 0)
    trainer.collector.actor.refresh()
    rollout = trainer.collector.collect()
    own = torch.from_numpy(rollout.by_policy).to(device)
    log_probs, _ = trainer.policy(rollout.observations[own], rollout.masks[own])
    assert rollout.observations.device.type == device.type
    actions, then = (rollout.to_device(each)[own] for each in (rollout.actions, rollout.log_probs))
    tried = rollout.to_device(rollout.tried)[own]
    assert torch.allclose(log_probs.gather(1, actions)[tried], then[tried], 1e-3, 1e-4)
    seats = rollout.observations[own][:, catan_v0.FIELDS["seat"].index].argmax(dim=1)
    assert np.array_equal(seats.cpu(), rollout.seats[rollout.by_policy])


@pytest.mark.parametrize("device", DEVICES, ids=str)
def test_it_trains_in_bf16(device):
    trainer = trainer_for(CATAN, device, bf16=True, games=8, rollout=4, steps=100)
    assert np.isfinite(np.concatenate(history(trainer, "policy/loss"))).all()
    assert trainer.policy.value.weight.dtype == torch.float32


@pytest.mark.parametrize(("seconds", "chosen"), [(0.4, True), (0.9, False), (200, False)])
def test_a_cpu_takes_bf16_only_if_it_is_clearly_quicker(monkeypatch, seconds, chosen):
    times = {torch.bfloat16: seconds, torch.float32: 1}
    monkeypatch.setattr("catan_diplo_train.devices.hardware._product_seconds", times.get)
    assert bf16_pays(CPU) == chosen
