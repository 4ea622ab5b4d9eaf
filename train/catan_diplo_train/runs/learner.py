"""What a run needs of a training algorithm, and the clock that takes one through its stages."""

import time
from collections.abc import Iterator
from typing import NamedTuple, Self

import torch
from pydantic import BaseModel, Field, model_validator
from torch import nn

from catan_diplo_env.core.rules import Setup
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.networks import Policy
from catan_diplo_train.runs.settings import Settings


class UpdateResult(NamedTuple):
    """The number of decisions that one update learned from, and its values to log, by name."""

    decisions: int
    values: dict[str, list[float]]


class Clock(BaseModel):
    """How far a run has come, and how far it had when imitation ended."""

    steps: int = Field(0, ge=0, lt=2**62)
    seconds: float = Field(0.0, ge=0, allow_inf_nan=False)
    taught: "Clock | None" = None

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.taught and (self.taught.steps > self.steps or self.taught.seconds > self.seconds):
            raise ValueError("its imitation ends later than the run has come")
        return self

    def done(self, settings: Settings) -> float:
        """Return the share of the run that is over."""
        if settings.steps:
            return min(1.0, self.steps / settings.steps)
        return min(1.0, self.seconds / (60 * settings.minutes))

    def stages(self, settings: Settings) -> tuple[float, float]:
        """Return the shares of imitation and of PPO that are over. Imitation never starts again."""
        done = self.done(settings)
        share = settings.imitation * bool(settings.teacher or settings.records)
        if self.taught is None and done < share:
            return done / share, 0.0
        self.taught = self.taught or self.model_copy()
        began = self.taught.done(settings)
        return 1.0, (done - began) / (1 - began)


class Learner:
    """An algorithm with all that it has learned so far."""

    settings: Settings
    setup: Setup  # of its games
    hardware: Hardware
    policy: Policy
    optimiser: torch.optim.Optimizer
    aux_modules: nn.Module  # what else it needs in order to go on

    def update(self, imitation_progress: float, ppo_progress: float) -> UpdateResult:
        """Collect one rollout and learn from it, given the share of each stage that is done."""
        raise NotImplementedError

    def run(self, clock: Clock) -> Iterator[dict[str, list[float]]]:
        """Train until the time or the steps are used up. After each update, yield its values."""
        settings, world, last = self.settings, self.hardware.world, time.monotonic()
        while clock.done(settings) < 1:
            decisions, values = self.update(*clock.stages(settings))
            steps, now = round(sum(world.gather(decisions))), time.monotonic()
            seconds, last = max(world.gather(now - last)), now
            clock.steps, clock.seconds = clock.steps + steps, clock.seconds + seconds
            yield {**values, "run/steps_per_second": [steps / seconds]}
