"""What the networks share: their interface, and choosing first a kind of action."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from catan_diplo_env.core.compiler import Record
from catan_diplo_env.core.engine.history import with_history
from catan_diplo_env.core.engine.seeds import Seeds
from catan_diplo_env.core.fields import fields_of
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import brief
from catan_diplo_train.runs.settings import Shape, Task

FORBIDDEN = -1e9  # the logit of a masked action; finite, so that entropy stays defined
HALF_SEED = 32  # bits


class Outputs(NamedTuple):
    """What a network makes of some decisions, with a row for each.

    Attributes:
        logits: `FORBIDDEN` for a masked action.
        states: The memory after the decision, which may have no columns.
        hidden: The last hidden layer or, by other player too, that of an opponent model.
    """

    logits: Tensor
    values: Tensor
    states: Tensor
    hidden: Tensor


class Policy(nn.Module):
    """A policy and value network. Ours weigh the kinds of action, and the actions within each.

    So untrained they build a city as readily as they make one of a hundred offers.

    Attributes:
        shape: Its kind and sizes.
        state_size: The floats in a seat's memory, or 0 if it has none.
        trained_against: If it comes from a file, the agents that it has met.
        trained_with: Likewise, the options of its games.
        tasks: Likewise, those in which it had other options.
    """

    kinds: Tensor  # (actions, kinds), one-hot
    visible: Tensor | None  # with `hidden_fields`, 1 for each byte that is in none of them
    by_kind = True  # whether, as an agent, it chooses a kind first
    capturable = True  # whether it never waits for a GPU, so that CUDA graphs apply

    def __init__(self, rules: Rules[Any], shape: Shape) -> None:
        super().__init__()
        self.shape, self.state_size, self.hidden_size = shape, 0, shape.width
        self.trained_against, self.trained_with = list[str](), dict[str, Any]()
        self.tasks = dict[str, Task]()
        record = with_history(rules.observation, shape.history)
        self.observation_size = record.dtype.itemsize
        visible = _visible(record, shape.hidden_fields) if shape.hidden_fields else None
        self.register_buffer("visible", visible, persistent=False)
        kinds = torch.tensor(np.unique(rules.action_kinds, return_inverse=True)[1])
        self.register_buffer("kinds", nn.functional.one_hot(kinds).float(), persistent=False)

    def initial_state(self, n: int) -> Tensor:
        """Return the memories with which `n` seats begin an episode."""
        return self.kinds.new_zeros(n, self.state_size)

    def logits(
        self, observations: Tensor, masks: Tensor, states: Tensor, continues: Tensor | None
    ) -> Outputs:
        """Run the network. `memory.unrolled` explains the last two arguments."""
        raise NotImplementedError

    def outputs(
        self, observations: Tensor, masks: Tensor, states: Tensor, continues: Tensor | None = None
    ) -> Outputs:
        """As `logits`, which are then log-probabilities, and in full precision like the values."""
        self.require_size(observations.shape[1])
        if self.visible is not None:
            observations = observations * self.visible
        logits, values, states, hidden = self.logits(observations, masks, states, continues)
        return Outputs(logits.float().log_softmax(dim=1), values.float(), states, hidden)

    def require_size(self, size: int) -> None:
        """Raise a ValueError unless it reads observations of so many bytes."""
        if size != self.observation_size:
            raise ValueError(
                f"This network reads observations of {self.observation_size:,} bytes, with "
                f"history={self.shape.history}, and not of {size:,}"
            )

    def among_kinds(self, logits: Tensor, masks: Tensor) -> Tensor:
        """Mask logits, and lower each by the log of the number of legal actions of its kind."""
        with torch.autocast(logits.device.type, enabled=False):
            log_counts = (masks.float() @ self.kinds).clamp_(min=1).log_()
            logits = torch.addmm(logits.float(), log_counts, self.kinds.T, alpha=-1)
        return logits + (1 - masks).float().mul_(FORBIDDEN)

    def forward(
        self, observations: Tensor, masks: Tensor, state: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """Return each action's log-probability and the value and, given a state, the new one."""
        if state is not None:
            return self.outputs(observations, masks, state)[:3]
        if self.state_size:
            raise TypeError("This network has a memory: pass it a state, at first initial_state(n)")
        return self.outputs(observations, masks, self.initial_state(len(masks)))[:2]

    def log_barrier(self, log_probs: Tensor, masks: Tensor) -> Tensor:
        """Return a log-barrier regulariser: the cross-entropy from a uniform policy to this one.

        Uniform means first a legal kind of action, and then a legal action of that kind. Unlike an
        entropy bonus, its gradient does not vanish as an action's probability goes to 0.
        """
        legal = masks.float()
        counts = legal @ self.kinds
        by_kind = (log_probs * legal) @ self.kinds / counts.clamp(min=1)
        return -(by_kind.sum(dim=1) / counts.count_nonzero(dim=1)).mean()

    def best_actions(
        self, observations: Tensor, masks: Tensor, states: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the likeliest action, `by_kind` of the likeliest kind, and the new states."""
        log_probs, _, states, _ = self.outputs(observations, masks, states)
        if not self.by_kind:
            return log_probs.argmax(dim=1), states
        chances = log_probs.exp()
        kind = (chances @ self.kinds).argmax(dim=1)
        return (chances * self.kinds.T[kind]).argmax(dim=1), states

    def drawn_actions(
        self, log_probs: Tensor, masks: Tensor, seeds: Seeds, temperature: float
    ) -> Tensor:
        """Draw a kind and then an action of it. Near temperature 0 these are `best_actions`."""
        legal = masks != 0
        if not self.by_kind:
            return draw(log_probs, legal, seeds, temperature)
        of_kinds = (log_probs.exp() @ self.kinds).log()
        upper_halves = seeds >> np.uint64(HALF_SEED)
        kind = draw(of_kinds, masks.float() @ self.kinds > 0, upper_halves, temperature)
        return draw(log_probs, legal & (self.kinds.T[kind] > 0), seeds, temperature)


def _visible(record: type[Record], hidden: Sequence[str]) -> Tensor:
    """A name stands for a field, or for all those that begin with it and a dot."""
    fields, visible = fields_of(record), torch.ones(record.dtype.itemsize, dtype=torch.uint8)
    for name in hidden:
        if not (named := [own for own in fields if f"{own}.".startswith(f"{name}.")]):
            raise ValueError(f"The observation has no field {brief(name)} to hide")
        for own in named:
            visible[fields[own].index.ravel()] = 0
    return visible


def draw(logits: Tensor, allowed: Tensor, seeds: Seeds, temperature: float) -> Tensor:
    """Draw an allowed column of each row from the tempered softmax, by its seed's lower half."""
    own = logits.float().masked_fill(~allowed, -math.inf).cpu().double()
    totals = ((own - own.amax(dim=1, keepdim=True)) / temperature).exp().cumsum(dim=1)
    thresholds = torch.as_tensor(seeds % 2**HALF_SEED / 2**HALF_SEED)[:, None] * totals[:, -1:]
    return (totals <= thresholds).sum(dim=1).to(logits.device)
