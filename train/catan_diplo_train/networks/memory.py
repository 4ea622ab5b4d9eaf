"""What a network knows of the past: a recurrent memory, and the observation's latest events.

Each adds to the trunk's output through a layer that starts at zero. So a trained policy that is
given one plays as before until it has learned to use it.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from catan_diplo_env.core.engine.history import SeenEvent
from catan_diplo_env.core.events import Kind
from catan_diplo_env.core.outlook import CIRCLE
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.networks.layers import layer
from catan_diplo_train.runs.settings import Shape

EVENT_WIDTH = 64
_FIELDS = list(SeenEvent.fields)
_CATEGORIES = [_FIELDS.index(name) for name in ("kind", "cause", "actor", "target")]
_NUMBERS = [_FIELDS.index(name) for name in ("amount", "negative", "private", "major", "age")]


def unrolled(
    step: Callable[..., tuple[Tensor, ...]],
    states: Tensor,
    continues: Tensor | None,
    *inputs: Tensor,
) -> tuple[Tensor, ...]:
    """Run `step(states, *inputs) -> (states, *outputs)` along sequences, and return its results.

    Args:
        step: Of one row from each sequence.
        states: For each row, the state from which its decision was made.
        continues: (sequences, length), whether a row is the next decision of the seat of the row
            before. It then takes that row's new state instead, so that gradients flow back. With
            None, each row stands alone.
        *inputs: A row each, one sequence after another.
    """
    if continues is None:
        return step(states, *inputs)
    columns = (each.unflatten(0, continues.shape).unbind(1) for each in (states, *inputs))
    results: list[tuple[Tensor, ...]] = []
    for goes_on, stored, *now in zip(continues.unbind(1), *columns, strict=True):
        state = torch.where(goes_on[:, None], results[-1][0], stored) if results else stored
        results.append(step(state, *now))
    return tuple(torch.stack(column, dim=1).flatten(0, 1) for column in zip(*results, strict=True))


class Memory(nn.Module):
    """A GRU or an LSTM over one seat's decisions. An LSTM's two states lie side by side.

    Its input may have an axis for the other players. Each then has its own part of the state.
    """

    def __init__(self, shape: Shape, inputs: int) -> None:
        super().__init__()
        self._lstm, self._width = shape.memory == "lstm", shape.memory_width
        self.cell = (nn.LSTMCell if self._lstm else nn.GRUCell)(inputs, self._width)
        self.output = layer(self._width, inputs, gain=0)
        self.state_size = self._width * (1 + self._lstm)

    def forward(
        self, hidden: Tensor, states: Tensor, continues: Tensor | None, *changing: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return what it adds to its input, and the new states. Flags may say which rows change."""
        cell: Any = self.cell
        inputs = nn.functional.linear(hidden, cell.weight_ih, cell.bias_ih)  # for all steps at once
        with torch.autocast(hidden.device.type, enabled=False):  # or rounding would build up
            (states,) = unrolled(self._step, states, continues, inputs.float(), *changing)
        apart = states.view(*hidden.shape[:-1], self.state_size)
        return self.output(apart[..., : self._width]), states

    def _step(
        self, states: Tensor, inputs: Tensor, changing: Tensor | None = None
    ) -> tuple[Tensor]:
        after = self._cell(states.reshape(-1, self.state_size), inputs.flatten(0, -2)).view_as(
            states
        )
        return (after if changing is None else torch.where(changing[:, None], after, states),)

    def _cell(self, states: Tensor, inputs: Tensor) -> Tensor:
        """The rest of torch's cell."""
        cell: Any = self.cell
        own = nn.functional.linear(states[:, : self._width], cell.weight_hh, cell.bias_hh)
        if self._lstm:
            admitted, kept, new, shown = (inputs + own).chunk(4, dim=1)
            content = kept.sigmoid() * states[:, self._width :] + admitted.sigmoid() * new.tanh()
            return torch.cat([shown.sigmoid() * content.tanh(), content], dim=1)
        (gates, new), (own_gates, recalled) = (
            each.split(2 * self._width, 1) for each in (inputs, own)
        )
        admitted, kept = (gates + own_gates).sigmoid().chunk(2, dim=1)
        return torch.lerp(new.addcmul(admitted, recalled).tanh(), states, kept)


class HistoryEncoder(nn.Module):
    """Embeds each event with its place in the history, by the same layer, and adds them up."""

    categories: Tensor
    numbers: Tensor
    highest: Tensor
    firsts: Tensor
    places: Tensor

    def __init__(self, rules: Rules[Any], shape: Shape) -> None:
        super().__init__()
        sizes = torch.tensor([1 + len(Kind), len(rules.causes), CIRCLE + 2, CIRCLE + 2])
        constants = {
            "categories": torch.tensor(_CATEGORIES),
            "numbers": torch.tensor(_NUMBERS),
            "highest": sizes - 1,
            "firsts": sizes.cumsum(0) - sizes,
            "places": 1 / torch.arange(shape.history, 0, -1.0)[:, None].sqrt(),
        }
        for name, constant in constants.items():
            self.register_buffer(name, constant, persistent=False)
        self.start, self._one_hot = rules.observation.dtype.itemsize, int(sizes.sum())
        self.embedding = layer(self._one_hot + len(_NUMBERS) + 1, EVENT_WIDTH)
        self.output = layer(EVENT_WIDTH, shape.width, gain=0)

    def forward(self, observations: Tensor) -> Tensor:
        """Return what it adds to the trunk's output."""
        events = observations[:, self.start :].unflatten(1, (len(self.places), len(_FIELDS)))
        numbers = events.index_select(2, self.numbers).float().log1p()
        chosen = events.index_select(2, self.categories).long().minimum(self.highest) + self.firsts
        one_hot = numbers.new_zeros(*events.shape[:2], self._one_hot).scatter_(2, chosen, 1)
        inputs = torch.cat([one_hot, numbers, self.places.expand(len(events), -1, -1)], dim=2)
        embedded = self.embedding(inputs).relu() * (events[..., :1] > 0)
        added: Tensor = self.output(embedded.sum(dim=1) / len(self.places) ** 0.5)
        return added


class Recall(nn.Module):
    """Whichever of the two a `Shape` asks for. With neither it has no weights.

    An opponent model takes over both.
    """

    def __init__(self, rules: Rules[Any], shape: Shape) -> None:
        super().__init__()
        wanted = not shape.opponent_width
        self.history = HistoryEncoder(rules, shape) if wanted and shape.history else None
        self.memory = Memory(shape, shape.width) if wanted and shape.recurrent else None
        self.state_size = self.memory.state_size if self.memory else 0

    def forward(
        self, hidden: Tensor, observations: Tensor, states: Tensor, continues: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Return the trunk's output with the past added, and the new states."""
        if self.history:
            hidden = hidden + self.history(observations)
        if self.memory:
            recalled, states = self.memory(hidden, states, continues)
            hidden = hidden + recalled
        return hidden, states
