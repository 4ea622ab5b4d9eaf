"""Policies and runs on disk: safetensors files, which hold no code and are agent specs."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Literal, TypeVar

import safetensors.torch
import torch
from pydantic import Json
from torch import Tensor, nn

from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.validation import Model, validated
from catan_diplo_train.learner import Clock, Learner
from catan_diplo_train.networks import Policy, PolicyAgent, network_for
from catan_diplo_train.settings import DIVERGED, Settings

N = TypeVar("N", bound=nn.Module)

FORMAT: Final = "catan-diplo-policy-1"
POLICY, AIDS, OPTIMISER = "policy/", "aids/", "optimiser/"  # how the tensors' names begin


class Header(Model):
    """A file's metadata. `options` are all of the game's, also those left at their defaults."""

    format: Literal["catan-diplo-policy-1"]
    game: str
    options: Json[dict[str, Any]]
    settings: Json[Settings]
    clock: Json[Clock]


@dataclass(frozen=True)
class Checkpoint:
    """A file's contents."""

    path: Path
    header: Header
    tensors: dict[str, Tensor]

    @classmethod
    def read(cls, path: Path | str, rules: Rules[Any]) -> "Checkpoint":
        """Read a file that was trained on this version of this game."""
        if not Path(path).is_file():
            raise FileNotFoundError(f"There is no policy file at {path}")
        try:
            with safetensors.safe_open(path, "pt") as file:
                metadata = file.metadata() or {}
                tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        except safetensors.SafetensorError as error:
            raise ValueError(f"{path} is cut off, or is not a safetensors file ({error})") from None
        if not metadata.get("format", "").startswith("catan-diplo"):
            raise ValueError(f"{path} was not written by `catan-diplo train`")
        header = validated(Header, metadata, f"metadata in {path}")
        if header.game != rules.title:
            raise ValueError(f"{path} plays {header.game}, not {rules.title}")
        return cls(Path(path), header, tensors)

    def fill(self, network: N, prefix: str = POLICY) -> N:
        """Give a network its weights."""
        try:
            network.load_state_dict(self._under(prefix))
        except RuntimeError:
            raise ValueError(f"The weights in {self.path} do not fit its network") from None
        return network

    def restore(self, learner: Learner) -> None:
        """Give a learner all that it had learned."""
        self.fill(learner.policy)
        self.fill(learner.aids, AIDS)
        moments: dict[int, dict[str, Tensor]] = {}
        for name, tensor in self._under(OPTIMISER).items():
            number, moment = name.split("/")
            moments.setdefault(int(number), {})[moment] = tensor
        learner.optimiser.load_state_dict(learner.optimiser.state_dict() | {"state": moments})

    def _under(self, prefix: str) -> dict[str, Tensor]:
        named = self.tensors.items()
        return {name.removeprefix(prefix): own for name, own in named if name.startswith(prefix)}


def save(learner: Learner, clock: Clock, rules: Rules[Any], path: Path, whole_run: bool) -> None:
    """Write the policy, and perhaps all else that was learned. The file is never half written."""
    settings, tensors = learner.settings, learner.policy.state_dict(prefix=POLICY)
    header = {
        "format": FORMAT,
        "game": rules.title,
        "options": rules.options.model_validate(settings.game_options).model_dump_json(),
        "settings": settings.model_dump_json(),
        "clock": clock.model_dump_json(),
    }
    if whole_run:
        tensors |= learner.aids.state_dict(prefix=AIDS)
        for number, moments in learner.optimiser.state_dict()["state"].items():
            tensors |= {f"{OPTIMISER}{number}/{name}": own for name, own in moments.items()}
    packed = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    if not all(tensor.isfinite().all() for tensor in packed.values()):
        raise ValueError(DIVERGED)
    write_whole(path, safetensors.torch.save(packed, header))


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, once its new content is on the disk."""
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def load(path: Path | str, rules: Rules[Any]) -> Policy:
    """Read a policy for a game onto the CPU."""
    return SavedAgent(path, rules).policy


class SavedAgent(PolicyAgent):
    """A policy file as an agent, which knows the games that it was trained in."""

    def __init__(self, path: Path | str, rules: Rules[Any]) -> None:
        saved = Checkpoint.read(path, rules)
        with torch.random.fork_rng(devices=()):  # so that loading leaves the caller's chance alone
            super().__init__(saved.fill(network_for(rules, saved.header.settings.shape)).eval())
        self._path, self._autopilot = path, saved.header.settings.autopilot
        self._trained = None if rules.local else rules.setup(saved.header.options, None)

    def require_fit(self, setup: Setup, piloted: bool) -> None:
        """Refuse a game with other sides, or with kinds of decision that it has never made."""
        if self._autopilot and not piloted:
            raise ValueError(
                f"{self._path} was trained with autopilot={self._autopilot}, and needs that option"
            )
        trained = self._trained
        if trained and (setup.teams != trained.teams or (setup.talk and not trained.talk)):
            then, now = (each.options.model_dump() for each in (trained, setup))
            raise ValueError(f"{self._path} was trained with {differences(then, now)}")


def differences(then: dict[str, Any], now: dict[str, Any]) -> str:
    """Name each value that has changed, with what it was and what it is."""
    changed = [name for name in then | now if then.get(name) != now.get(name)]
    return "; ".join(
        f"{name}={then.get(name)!s:.200}, not {now.get(name)!s:.200}" for name in changed
    )
