"""An opponent model: the same small network describes each other player, and remembers each apart.

What it learns about one seat thus holds for all. The rest of a graph network reads a player's
description wherever an action concerns that player.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from catan_diplo_env.core.compiler import Named
from catan_diplo_env.core.engine.history import NUMBERS, SeenEvent
from catan_diplo_env.core.events import Kind
from catan_diplo_env.core.graph import Others
from catan_diplo_env.core.outlook import CIRCLE
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.layers import add_constants, layer
from catan_diplo_train.networks.memory import Memory
from catan_diplo_train.networks.pairs import rows_where
from catan_diplo_train.runs.settings import Shape

DEALING_SCALE = 0.5  # of a byte's square root
OBSERVER, FIRST_OTHER, PEOPLE = 1, 2, CIRCLE + 2  # as an event's actor or target
SIGNS = 3  # of an event's amount: zero, positive and negative
DEEDS = (1 + len(Kind)) * SIGNS


class Role(Named):
    """How an event concerns a player. The first that applies counts."""

    TO_OBSERVER = 0
    FROM_OBSERVER = 1
    ACTOR = 2
    TARGET = 3
    SAW_OBSERVER_ACT = 4
    SAW_OBSERVER_SUFFER = 5
    NONE = 6


def _roles(players: int) -> np.ndarray:
    """Return each player's role by actor and target."""
    actor, target, player = np.ogrid[:PEOPLE, :PEOPLE, FIRST_OTHER : FIRST_OTHER + players]
    acts, suffers = actor == player, target == player
    by_me, to_me = actor == OBSERVER, target == OBSERVER
    cases = np.broadcast_arrays(acts & to_me, suffers & by_me, acts, suffers, by_me, to_me)
    return np.select(cases, list(Role)[:-1], Role.NONE)


class EventBag(nn.Module):
    """A bag of events for each player: by its role in them, their kinds and signs, and causes."""

    starts: Tensor  # by actor and target, where each player's role begins in the bag
    ages: Tensor

    def __init__(self, rules: Rules[Any], shape: Shape, players: int) -> None:
        super().__init__()
        self.start, self.causes = rules.observation.dtype.itemsize, len(rules.causes)
        self._size = len(Role) * (DEEDS + self.causes)
        starts = _roles(players).reshape(-1, players) * (DEEDS + self.causes)
        add_constants(self, starts=starts, ages=np.arange(shape.history)[::-1].copy())
        self.embedding = layer(Role.NONE * (DEEDS + self.causes), shape.opponent_width, gain=0)

    def latest(self, observations: Tensor) -> Tensor:
        """Return the number of each observation's latest event."""
        return observations[:, SeenEvent.offset_of("number") - SeenEvent.dtype.itemsize].long()

    def forward(self, observations: Tensor, counts: Tensor) -> Tensor:
        """Embed so many of each observation's latest events, by player."""
        rows, players = rows_where(counts > 0), self.starts.shape[1]
        events = observations[rows, self.start :].unflatten(1, (len(self.ages), -1))
        kind, cause, actor, target, amount, negative = (
            events[..., SeenEvent.offset_of(name)].long()
            for name in ("kind", "cause", "actor", "target", "amount", "negative")
        )
        starts = self.starts[PEOPLE * actor.clamp(max=PEOPLE - 1) + target.clamp(max=PEOPLE - 1)]
        deed = SIGNS * kind.clamp(max=len(Kind)) + (amount > 0) + (negative > 0)
        counted = ((self.ages < counts[rows, None]) & (kind > 0)).float()
        bags = counted.new_zeros(len(events), players, self._size)
        for place in (deed, DEEDS + cause.clamp(max=self.causes - 1)):
            places = (starts + place[..., None]).transpose(1, 2)
            bags.scatter_add_(2, places, counted[:, None].expand_as(places))
        own = nn.functional.linear(bags[..., : self.embedding.in_features], self.embedding.weight)
        embedded = own.new_zeros(len(counts), *own.shape[1:])
        embedded[rows] = own
        return embedded + self.embedding.bias


class OpponentModel(nn.Module):
    """Describes each other player from the record of its dealings, and any events and memory.

    With both, it reads each event once, and a memory changes only when there is a new one. The
    state then ends with the number of the last event that was read.

    Attributes:
        summary_parts: The sizes of what the trunk reads: for each mark, the mean marked player.
    """

    dealings: Tensor
    marks: Tensor

    def __init__(self, others: Others, rules: Rules[Any], shape: Shape) -> None:
        super().__init__()
        (players, dealings), width = others.dealings.shape, shape.opponent_width
        add_constants(self, dealings=others.dealings, marks=others.marks.T)
        self.first, self.last = layer(dealings, width), layer(width, width)
        self.events = EventBag(rules, shape, players) if shape.history else None
        self.memory = Memory(shape, width) if shape.recurrent else None
        self.summary_parts = [width] * len(self.marks)
        self._recalled = players * self.memory.state_size if self.memory else 0
        self.state_size = self._recalled + bool(self.events and self.memory)

    def forward(
        self, observations: Tensor, states: Tensor, continues: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Return the descriptions by decision and player, and the new states."""
        seen = self.first(DEALING_SCALE * observations[:, self.dealings].float().sqrt())
        memories, read = states[:, : self._recalled], states[:, self._recalled :]
        unread = torch.full((len(states),), NUMBERS, device=states.device)
        if self.events and self.memory:
            latest = self.events.latest(observations)
            unread, read = (latest - read[:, 0].long()) % NUMBERS, latest[:, None].float()
        if self.events:
            seen = seen + self.events(observations, unread)
        seen = seen.relu()
        if self.memory:
            recalled, memories = self.memory(seen, memories, continues, unread > 0)
            seen = seen + recalled
        return self.last(seen).relu(), torch.cat([memories, read], dim=1)

    def summary(self, observations: Tensor, described: Tensor) -> Tensor:
        """Return what the trunk reads."""
        marked = (observations[:, self.marks] != 0).to(described.dtype)
        return (marked / marked.sum(dim=2, keepdim=True).clamp(min=1) @ described).flatten(1)
