"""The trainer's settings. This module imports nothing heavy, so `--help` stays quick."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

MAX_WIDTH, MAX_DEPTH = 4096, 16

Fraction = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
Weight = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=1)]


class PpoSettings(BaseModel):
    """How to train."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    minutes: Positive = 3.0
    """How long to train."""
    steps: Count | None = None
    """Train for this many decisions instead, so that a seed gives the same policy again."""
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    """Seeds the games and the network."""
    device: str = "auto"
    """A torch device. `auto` takes a GPU if there is one."""
    imitation: Fraction = 0.4
    """The share of the run, at its start, in which it imitates the teacher."""
    teacher: str = "greedy"
    """The spec of the agent that it imitates."""
    games: Count = 256
    """Games played side by side."""
    rollout: Count = 32
    """Decisions of each game between updates."""
    minibatch: Count = 512
    """Decisions in each gradient step."""
    epochs: Count = 1
    """Passes over each rollout."""
    learning_rate: Positive = 2e-3
    """Adam's first step size. It falls linearly to zero."""
    gamma: Annotated[float, Field(gt=0, le=1)] = 0.995
    """The discount from one decision to the next."""
    gae_lambda: Fraction = 0.92
    """How far advantages look ahead before they trust the value."""
    clip: Positive = 0.2
    """How far an update may change an action's chance."""
    value_weight: Weight = 1.0
    """The weight of the value loss."""
    entropy_weight: Weight = 0.01
    """The weight of the bonus for staying random."""
    max_grad_norm: Positive = 1.0
    """Larger gradients are scaled down to this."""
    shaping: Weight = 3.0
    """The reward for progress, such as points, beside 1 for a win."""
    width: Annotated[int, Field(ge=1, le=MAX_WIDTH)] = 128
    """Units in each hidden layer."""
    depth: Annotated[int, Field(ge=1, le=MAX_DEPTH)] = 2
    """Hidden layers."""
