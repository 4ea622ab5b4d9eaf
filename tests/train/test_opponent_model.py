"""The network that describes each other player, and fields that a network does not see."""

from contextlib import nullcontext

import numpy as np
import pytest
import torch

from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.core.events import Kind
from catan_diplo_train.networks import Shape, network_for
from support.learners import history, trainer_for

K = 6
MODEL = {"network": "graph", "width": 16, "node_width": 4, "opponent_width": 8, "memory_width": 5}
RECURRENT = MODEL | {"memory": "gru", "history": K}
FIELDS = catan_v0.fields(K)


def scrambled(face, **shape):
    torch.manual_seed(0)
    policy = network_for(face.RULES, Shape(**shape))
    for parameter in policy.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return policy


def midgame(face):
    batch = face.batch(32, seed=0, history=K)
    batch.reset()
    step = [batch.step(batch.expert_actions("random")) for _ in range(150)][-1]
    return torch.tensor(step.observation), torch.tensor(step.action_mask)


def having_seen(*events, first=1):
    """Return an observation that is blank but for some events, each a kind, actor and target."""
    seen = torch.zeros(1, 1791 + 10 * K, dtype=torch.uint8)
    for place, (kind, actor, target) in enumerate(events):
        values = {"kind": 1 + kind, "actor": actor, "target": target, "number": first + place}
        for name, value in values.items():
            seen[0, FIELDS[f"history.{name}"].index[K - len(events) + place]] = value % 256
    return seen


def test_a_deed_means_the_same_whoever_does_it_and_is_held_against_that_seat_alone():
    model = scrambled(catan_v0, **RECURRENT).opponents
    start = torch.zeros(1, model.state_size)
    first, second, third = (
        model(having_seen((Kind.DEFECT, actor, 0)), start, None)[0][0] for actor in (2, 3, 4)
    )
    torch.testing.assert_close(first.roll(1, dims=0), second)
    torch.testing.assert_close(first.roll(2, dims=0), third)
    torch.testing.assert_close(first[1], first[2])
    assert not torch.allclose(first[0], first[1], atol=0.01)


@pytest.mark.parametrize("first", [1, 255], ids=["early", "as the numbers wrap"])
def test_each_event_is_read_once(first):
    model = scrambled(catan_v0, **RECURRENT).opponents
    attack, offer, other = (Kind.ATTACK, 2, 1), (Kind.OFFER, 3, 1), (Kind.HELP, 4, 1)
    start = torch.zeros(1, model.state_size)
    start[0, -1] = first - 1
    state = model(having_seen(attack, first=first), start, None)[1]
    assert not torch.equal(state[:, :-1], start[:, :-1])
    assert torch.equal(model(having_seen(attack, first=first), state, None)[1], state)
    later = [
        model(having_seen(*events, first=first), state, None)[1]
        for events in ((attack, offer), (other, offer), (attack, other))
    ]
    assert torch.equal(later[0], later[1])
    assert not torch.equal(later[0], later[2])


def test_the_robber_is_judged_by_the_players_at_its_hex():
    scorer, (observations, masks) = scrambled(catan_v0, **RECURRENT).scorer, midgame(catan_v0)
    masks[:] = 0
    masks[:, catan_v0.Action.ROBBER : catan_v0.Action.STEAL] = 1
    who = torch.eye(3).expand(32, 3, 3)
    found = scorer._concerned(observations, scorer.pairs(masks, slice(None)), who).view(32, 19, 3)
    built = sum(
        observations[:, FIELDS[f"players.{n}"].index[1:]] for n in ("settlements", "cities")
    )
    corners = catan_v0.RULES.graph().aims[catan_v0.Action.ROBBER : catan_v0.Action.STEAL]
    assert torch.equal(found > 0, built[..., corners].any(dim=-1).transpose(1, 2) > 0)
    assert 0.1 < found.mean() < 0.9


def results_and_gradients(policy, observations, masks):
    log_probs, values, states = policy(observations, masks, policy.initial_state(len(masks)))
    loss = (log_probs * masks).mean() + values.square().mean()
    return [log_probs.exp(), values, states, *torch.autograd.grad(loss, [*policy.parameters()])]


@pytest.mark.parametrize("face", [catan_v0, diplomacy_v0], ids=lambda face: face.RULES.name)
def test_a_gpu_computes_the_same_and_is_never_waited_for(face, monkeypatch):
    policy, seen = scrambled(face, **RECURRENT), midgame(face)
    on_cpu = results_and_gradients(policy, *seen)
    for module in ("graph", "pairs"):
        monkeypatch.setattr(f"catan_diplo_train.networks.{module}.fixed_shapes", lambda _: True)
    torch.testing.assert_close(results_and_gradients(policy, *seen), on_cpu, rtol=1e-3, atol=1e-3)
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # it knows no meta
    on_meta = results_and_gradients(policy.to("meta"), *(each.to("meta") for each in seen))
    assert [each.shape for each in on_meta] == [each.shape for each in on_cpu]


@pytest.mark.slow
def test_it_learns_who_sits_where():
    league = {"planner+pushover|planner+bully": 1}
    settings = {"opponents": league, "auxiliary_weight": 5, "imitation": 1, "lookahead": 0}
    settings |= {"history": 32, "opponent_width": 16, "memory_width": 16, "imitation_rate": 0.01}
    trainer = trainer_for(catan_v0.RULES, steps=12_000, **RECURRENT | settings)
    accuracy = [np.mean(each) for each in history(trainer, "auxiliary/character_accuracy")]
    assert accuracy[0] < 0.62
    assert np.mean(accuracy[-10:]) > 0.72


@pytest.mark.parametrize("shape", [RECURRENT, {"history": K}], ids=["graph", "mlp"])
def test_hidden_fields_change_nothing_and_the_others_still_do(shape):
    policy = scrambled(catan_v0, **shape, hidden_fields=["players.toward", "history"])
    (observations, masks), state = midgame(catan_v0), policy.initial_state(32)

    def values_with_more(*names):
        changed = observations.clone()
        for name in names:
            changed[:, FIELDS[name].index.ravel()] += 1
        return policy(changed, masks, state)[1]

    hidden = "players.toward.attacks", "players.toward.refusals", "history.actor"
    assert torch.equal(values_with_more(*hidden), values_with_more())
    assert not torch.equal(values_with_more("players.points"), values_with_more())


@pytest.mark.parametrize(
    ("shape", "message"),
    [({"hidden_fields": ["players.to"]}, "no field"), ({"opponent_width": 8}, "use graph")],
)
def test_bad_shapes_are_refused(shape, message):
    with pytest.raises(ValueError, match=message):
        network_for(catan_v0.RULES, Shape(**shape))
