"""Policies on disk: safetensors files, which hold no code and are agent specs themselves."""

from pathlib import Path
from typing import Any, Final, Literal

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from pydantic import Field, Json

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import Model, validated
from catan_diplo_train.network import Policy
from catan_diplo_train.settings import MAX_DEPTH, MAX_WIDTH

FORMAT: Final = "catan-diplo-policy-1"


class Header(Model):
    """The file's metadata. `options` are those of the training games."""

    format: Literal["catan-diplo-policy-1"]
    game: str
    options: Json[dict[str, Any]]
    width: int = Field(ge=1, le=MAX_WIDTH)
    depth: int = Field(ge=1, le=MAX_DEPTH)


class PolicyAgent:
    """A network as an agent. It always takes its best action, so its games repeat."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def __call__(self, observations: Bytes, masks: NDArray[np.int8]) -> NDArray[np.int64]:
        """Return one action for each observation."""
        device = self.policy.kinds.device
        with torch.inference_mode():
            inputs = (torch.as_tensor(array, device=device) for array in (observations, masks))
            return self.policy.best_actions(*inputs).cpu().numpy()


def save(policy: Policy, path: Path, rules: Rules[Any], options: Model) -> None:
    """Write a policy. The file appears whole or not at all."""
    header = {
        "format": FORMAT,
        "game": rules.title,
        "options": options.model_dump_json(),
        "width": str(policy.width),
        "depth": str(policy.depth),
    }
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(safetensors.torch.save(policy.state_dict(), header))
    partial.replace(path)


def load(path: Path | str, rules: Rules[Any]) -> Policy:
    """Read a policy for a game onto the CPU."""
    if not Path(path).is_file():
        raise FileNotFoundError(f"There is no policy file at {path}")
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        tensors = safetensors.torch.load_file(path)
    except safetensors.SafetensorError as error:
        raise ValueError(f"{path} is cut off, or is not a safetensors file ({error})") from None
    if "format" not in metadata or not metadata["format"].startswith("catan-diplo"):
        raise ValueError(f"{path} was not written by `catan-diplo train`")
    header = validated(Header, metadata, f"metadata in {path}")
    if header.game != rules.title:
        raise ValueError(f"{path} plays {header.game}, not {rules.title}")
    policy = Policy(rules, header.width, header.depth)
    try:
        policy.load_state_dict(tensors)
    except RuntimeError:
        raise ValueError(f"The weights in {path} do not fit a {rules.title} policy") from None
    return policy.eval()


def load_agent(path: Path, rules: Rules[Any]) -> PolicyAgent:
    """Read a policy as an agent."""
    return PolicyAgent(load(path, rules))
