"""A researcher's own network: registering it by name, and fitting it to the trainer."""

import importlib.metadata
import math
from collections.abc import Callable
from typing import Any, Self

import torch
from torch import Tensor, nn

from catan_diplo_env.core.agent_state import StateLayout, leaves_of, map_leaves
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import brief
from catan_diplo_train.networks.base import FORBIDDEN, Outputs, Policy
from catan_diplo_train.networks.memory import unrolled
from catan_diplo_train.runs.settings import OUR_NETWORKS, Shape

Factory = Callable[[Rules[Any], Shape], nn.Module]

MAX_WHOLE = 2**24  # which a float32 holds exactly
GROUP = "catan_diplo.networks"
_REGISTERED: dict[str, Factory] = {}


def register(name: str, factory: Factory) -> None:
    """Let the setting `network`, and policy files, name a network of your own in this process.

    A file holds only the name, so whoever opens it has to register the network too. For the command
    line, install it under the entry point group `catan_diplo.networks` instead.

    The module's `forward(observations, masks)` gets a uint8 and an int8 tensor, and returns logits
    of shape `(batch, actions)` and values of shape `(batch,)`. The logits need not be masked. To
    have a memory, it also has `initial_state(n)`, takes the state as a third argument, and returns
    the new one as a third result. A state is a tensor with a row for each decision, or a tuple or
    dict of them.

    Args:
        name: A lower-case identifier. It replaces one that was registered under that name before.
        factory: A class or a function that builds the `torch.nn.Module` from the game's `Rules`
            and a `Shape`, whose sizes it is free to use or ignore.

    Raises:
        TypeError: If the factory is not callable, or is a module that is already built.
        ValueError: If the name is no identifier, or is that of a built-in or an installed network.

    Example:
        ```python
        from torch import nn

        from catan_diplo_train import networks
        from catan_diplo_train.run import train

        class Linear(nn.Module):
            def __init__(self, rules, shape):
                super().__init__()
                self.inputs = networks.Inputs(rules, shape)
                self.heads = nn.Linear(self.inputs.size, len(rules.actions) + 1)

            def forward(self, observations, masks):
                outputs = self.heads(self.inputs(observations))
                return outputs[:, 1:], outputs[:, 0]

        networks.register("linear", Linear)
        train("catan", {"network": "linear", "steps": 500, "games": 16, "evaluation_games": 0})
        ```
    """
    if not (isinstance(name, str) and name.isidentifier() and name.islower()):
        raise ValueError(f"{brief(name)} cannot name a network: use a name such as my_network")
    if name in OUR_NETWORKS or name in importlib.metadata.entry_points(group=GROUP).names:
        raise ValueError(f"There is a network called {name} already")
    if isinstance(factory, nn.Module) or not callable(factory):
        raise TypeError(f"Register a class or a function of (rules, shape), not {brief(factory)}")
    _REGISTERED[name] = factory


def factory_of(name: str) -> Factory:
    """Return what builds a registered or an installed network."""
    if name in _REGISTERED:
        return _REGISTERED[name]
    installed = importlib.metadata.entry_points(group=GROUP)
    if name not in installed.names:
        known = ", ".join([*OUR_NETWORKS, *sorted({*_REGISTERED, *installed.names})])
        raise ValueError(
            f"Unknown network {brief(name)} (choose from: {known}). One of your own has to be "
            "registered first, with networks.register, or installed"
        )
    factory: Factory = installed[name].load()
    return factory


class OwnNetwork(Policy):
    """A researcher's `module` as a policy. The parts of its state lie side by side, as floats."""

    by_kind = capturable = False

    def __init__(self, rules: Rules[Any], shape: Shape, module: nn.Module) -> None:
        super().__init__(rules, shape)
        if not isinstance(module, nn.Module):
            raise TypeError(
                f"The network {shape.network} is {brief(module)}, not a torch.nn.Module"
            )
        self.module, self._form = module, None
        if shape.recurrent and not hasattr(module, "initial_state"):
            raise ValueError(
                f"To have a memory, the network {shape.network} needs an initial_state"
            )
        if hasattr(module, "initial_state"):
            StateLayout(self._initial)  # which checks it
            self._form = map_leaves(lambda path, _: path, example := self._initial(1))
            leaves = leaves_of(example).items()
            self._leaves = {
                path: (own.shape[1:], torch.as_tensor(own).dtype) for path, own in leaves
            }
            self.state_size = sum(math.prod(shape) for shape, _ in self._leaves.values())
        self.hidden_size = self.state_size

    def train(self, mode: bool = True) -> Self:
        """In evaluation mode, leave recurrent layers able to learn, as cuDNN's would not be."""
        super().train(mode)
        for layer in self.modules():
            if isinstance(layer, nn.RNNBase) and not mode:
                layer.train().dropout = 0.0
        return self

    def initial_state(self, n: int) -> Tensor:
        """Return the module's own, as one tensor."""
        if not self.state_size:
            return super().initial_state(n)
        return self._flat(self._initial(n), n).detach()

    def logits(
        self, observations: Tensor, masks: Tensor, states: Tensor, continues: Tensor | None
    ) -> Outputs:
        """Call the module once or, along sequences, once for each step."""
        along = continues if self.state_size else None
        states, logits, values = unrolled(self._step, states, along, observations, masks)
        return Outputs(logits.float().masked_fill(masks == 0, FORBIDDEN), values, states, states)

    def _initial(self, n: int) -> Any:
        module: Any = self.module
        return module.initial_state(n)

    def _step(self, states: Tensor, observations: Tensor, masks: Tensor) -> tuple[Tensor, ...]:
        memory = [self._tree(states)] if self._form is not None else []
        answer = self.module(observations, masks, *memory)
        fits = isinstance(answer, tuple) and len(answer) == 2 + len(memory)
        if not fits or answer[0].shape != masks.shape or answer[1].numel() != len(masks):
            raise ValueError(
                f"The network {self.shape.network} must return logits of shape "
                f"{tuple(masks.shape)}, {len(masks)} values{' and its state' * len(memory)}"
            )
        states = self._flat(answer[2], len(masks)) if self.state_size else states
        return states, answer[0], answer[1].flatten()

    def _tree(self, states: Tensor) -> Any:
        parts = states.split([math.prod(shape) for shape, _ in self._leaves.values()], dim=1)
        leaves = {
            path: part.reshape(len(states), *shape).to(dtype).clone()
            for part, (path, (shape, dtype)) in zip(parts, self._leaves.items(), strict=True)
        }
        return map_leaves(lambda _, path: leaves[path], self._form)

    def _flat(self, state: Any, n: int) -> Tensor:
        leaves = leaves_of(state)
        found = {path: tuple(own.shape) for path, own in leaves.items()}
        if found != (wanted := {path: (n, *shape) for path, (shape, _) in self._leaves.items()}):
            raise ValueError(
                f"The network {self.shape.network} has the state {found}, not {wanted}"
            )
        parts = [torch.as_tensor(leaves[path], device=self.kinds.device) for path in self._leaves]
        if any(
            not own.is_floating_point() and (own.long().abs() > MAX_WHOLE).any() for own in parts
        ):
            raise ValueError(f"The whole numbers in a network's state are at most {MAX_WHOLE:,}")
        return torch.cat([part.float().reshape(n, -1) for part in parts], dim=1)
