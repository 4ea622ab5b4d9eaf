"""Recurrent PPO in one file, in the style of CleanRL, on Catan's batch.

    python docs/examples/recurrent_ppo.py --decisions 2000000

A GRU learns to negotiate and to move the robber, while `planner` makes its other moves. Each
opponent's character is drawn anew for each game, so the policy has to find out whom it faces. At
the end it plays the conduct track of the social benchmark.
"""

from dataclasses import dataclass
from typing import Annotated

import cyclopts
import numpy as np
import rich
import torch
from torch import nn
from torch.distributions import Categorical

from catan_diplo_baselines import suite
from catan_diplo_env import catan_v0
from catan_diplo_train.networks import Inputs, Shape, centre

CHARACTERS = ("pushover", "avenger", "enforcer", "proud", "bully", "patron")


@dataclass
class Args:
    decisions: int = 2_000_000
    """How long to train."""
    seed: int = 0
    """Seeds the games and the network."""
    games: int = 256
    """Games played side by side."""
    steps: int = 32
    """Decisions in each game between updates. Gradients flow back through all of them."""
    minibatches: int = 8
    """Each has the whole sequences of some games."""
    epochs: int = 1
    """Passes over each rollout."""
    learning_rate: float = 1e-3
    """It falls linearly to zero."""
    gamma: float = 0.999
    """The discount for each decision."""
    gae_lambda: float = 0.95
    """GAE's trade between bias and variance."""
    clip: float = 0.2
    """PPO's clip range."""
    entropy_weight: float = 0.01
    """The weight of the entropy bonus."""
    history: int = 8
    """The latest social events in each observation."""
    width: int = 128
    """Units in each layer."""
    benchmark_games: int | None = None
    """Games in each scenario of the benchmark. By default, the suite's."""


class Agent(nn.Module):
    """The network. With `initial_state` and `act`, it is also an agent with memory."""

    takes_seeds = True  # so that `act` can sample, and its games still repeat

    def __init__(self, args):
        super().__init__()
        self.takes_history = args.history
        inputs = Inputs(catan_v0.RULES, Shape(history=args.history))
        self.encoder = nn.Sequential(
            *(inputs, nn.Linear(inputs.size, args.width), nn.LayerNorm(args.width), nn.ReLU()),
            *(nn.Linear(args.width, args.width), nn.LayerNorm(args.width), nn.ReLU()),
        )
        self.gru = nn.GRUCell(args.width, args.width)
        self.actor = nn.Linear(args.width, len(catan_v0.ACTIONS))
        self.critic = nn.Linear(args.width, 1)
        for head in (self.actor, self.critic):
            nn.init.orthogonal_(head.weight, 0.01)
        # At first each kind of action is equally likely, or a hundred offers would drown "reject".
        kinds = np.array(catan_v0.RULES.action_kinds)
        self.actor.bias.data = -torch.tensor((kinds == kinds[:, None]).sum(axis=1)).log()

    def forward(self, observations, masks, state, starts):
        """Run along (steps, games, ...). The state is wiped where an episode `starts`."""
        encoded = self.encoder(observations.flatten(0, 1)).unflatten(0, starts.shape)
        states = []
        for now, start in zip(encoded, starts, strict=True):
            state = self.gru(now, state * ~start[:, None])
            states.append(state)
        hidden = torch.stack(states) + encoded
        logits = self.actor(hidden).masked_fill(masks == 0, -1e9)
        return Categorical(logits=logits, validate_args=False), self.critic(hidden)[..., 0], state

    def initial_state(self, n):
        return torch.zeros(n, self.gru.hidden_size)

    @torch.no_grad()
    def act(self, observations, masks, state, seeds):
        seen = torch.as_tensor(observations)[None], torch.as_tensor(masks)[None]
        policy, _, state = self(*seen, state, torch.zeros(1, len(masks), dtype=torch.bool))
        totals = policy.probs[0].double().cumsum(dim=1).numpy()
        tickets = seeds % 2**32 / 2**32 * totals[:, -1]
        return (totals <= tickets[:, None]).sum(axis=1), state


def collect(agent, batch, step, state, start, args, wins):
    """Play `args.steps` decisions in each game, and return them with where play stands then."""
    rows, games = [], np.arange(args.games)
    for _ in range(args.steps):
        seen = torch.as_tensor(step.observation), torch.as_tensor(step.action_mask)
        policy, value, state = agent(seen[0][None], seen[1][None], state, start[None])
        action, seat = policy.sample(), step.seat
        step = batch.step(action[0].numpy())
        reward = torch.as_tensor(step.rewards[games, seat])
        if step.truncated.any():  # a game that was cut off is worth what its last view is
            last = torch.as_tensor(step.final_observation[games, seat])
            future = agent(last[None], seen[1][None], state, torch.zeros_like(start)[None])[1][0]
            reward += args.gamma * future * torch.as_tensor(step.truncated)
        chosen = action[0], policy.log_prob(action)[0]
        rows.append((*seen, start, *chosen, value[0], reward))
        start = torch.as_tensor(step.terminated | step.truncated)
        wins += step.ended_result[np.arange(len(step.ended)), step.ended_seat].tolist()
    return [torch.stack(column) for column in zip(*rows, strict=True)], step, state, start


def gae(rewards, values, starts, next_value, next_start, args):
    advantages, advantage = torch.zeros_like(rewards), 0
    for t in reversed(range(args.steps)):
        discount = args.gamma * ~next_start
        error = rewards[t] + discount * next_value - values[t]
        advantage = advantages[t] = error + discount * args.gae_lambda * advantage
        next_value, next_start = values[t], starts[t]
    return advantages


def train(args):
    torch.manual_seed(args.seed)
    batch = catan_v0.batch(
        args.games,
        args.seed,
        opponents={f"planner+{name}": 1 for name in CHARACTERS},
        seat="random",
        autopilot="planner",
        keep_robber=True,
        history=args.history,
        shaping=2.0,  # points count too, since at first it hardly ever wins
        keep_shaping=True,
    )
    agent = Agent(args)
    agent.trained_against = [f"planner+{name}" for name in CHARACTERS]
    optimiser = torch.optim.Adam(agent.parameters(), args.learning_rate, eps=1e-5)
    step, state, wins = batch.reset(), agent.initial_state(args.games), []
    centre(agent, torch.as_tensor(step.observation))
    start = torch.ones(args.games, dtype=torch.bool)
    updates = max(1, args.decisions // (args.games * args.steps))

    for update in range(updates):
        left = 1 - update / updates
        optimiser.param_groups[0]["lr"] = args.learning_rate * left
        first_state = state
        with torch.no_grad():
            rollout, step, state, start = collect(agent, batch, step, state, start, args, wins)
            observations, masks, starts, actions, old_log_probs, values, rewards = rollout
            seen = torch.as_tensor(step.observation)[None], torch.as_tensor(step.action_mask)[None]
            next_value = agent(*seen, state, start[None])[1][0]
            advantages = gae(rewards, values, starts, next_value, start, args)
            returns = advantages + values
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)

        for _ in range(args.epochs):
            for own in torch.randperm(args.games).chunk(args.minibatches):
                policy, value, _ = agent(
                    observations[:, own], masks[:, own], first_state[own], starts[:, own]
                )
                ratio = (policy.log_prob(actions[:, own]) - old_log_probs[:, own]).exp()
                clipped = ratio.clamp(1 - args.clip, 1 + args.clip)
                gain = torch.min(ratio * advantages[:, own], clipped * advantages[:, own]).mean()
                value_loss = (value - returns[:, own]).square().mean()
                loss = value_loss - gain - args.entropy_weight * policy.entropy().mean()
                optimiser.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(agent.parameters(), 0.5)
                optimiser.step()

        if len(wins) >= 1000:
            print(f"{(update + 1) * args.games * args.steps:,} decisions: {np.mean(wins):.1%} wins")
            wins.clear()
    return agent


def main(args: Annotated[Args | None, cyclopts.Parameter(name="*")] = None):
    """Train a recurrent policy, and print its social score."""
    args = args or Args()
    card = suite.run("catan", train(args), args.benchmark_games, suite="social", track="conduct")
    rich.print(card)


if __name__ == "__main__":
    cyclopts.run(main)
