"""Policies and runs on disk: safetensors files, which hold no code and are agent specs."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Literal, TypeVar

import safetensors.torch
import torch
from pydantic import Json
from torch import Tensor, nn

from catan_diplo_env.agents import policies_for
from catan_diplo_env.agents.pools import choices_of
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.validation import Model, validated
from catan_diplo_env.io.writing import write_whole
from catan_diplo_train.inference.agent import PolicyAgent
from catan_diplo_train.networks import Policy, Shape, network_for
from catan_diplo_train.networks.own import OwnNetwork
from catan_diplo_train.runs.learner import Clock, Learner
from catan_diplo_train.runs.settings import DIVERGED, POLICY_ALONE, STAND_INS, Settings, differences

N = TypeVar("N", bound=nn.Module)

FORMAT: Final = "catan-diplo-policy-1"
POLICY, AUX_MODULES, OPTIMISER = "policy/", "aids/", "optimiser/"  # how the tensors' names begin
MAX_METADATA = 2**24  # characters
# Weights that start at zero, and that a checkpoint of 0.2.0 lacks.
ADDED_SINCE = ("critic.opponents.weight",)
MISFIT = "The weights in {} do not fit its network"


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
        """Read a file that was trained on this version of this game, by its path or its name."""
        if not (path := _file_named(path, rules)).is_file():
            installed = ", ".join(policies_for(rules.name)) or "none"
            raise FileNotFoundError(
                f"There is no policy file at {path}. Installed for {rules.title}: {installed}"
            )
        try:
            with safetensors.safe_open(path, "pt") as file:
                header = _header_of(file.metadata() or {}, path, rules)
                tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        except safetensors.SafetensorError as error:
            raise ValueError(f"{path} is cut off, or is not a safetensors file ({error})") from None
        # A small file may claim a trunk that would take minutes to build.
        if header.settings.least_weights > sum(each.numel() for each in tensors.values()):
            raise ValueError(MISFIT.format(path))
        return cls(path, header, tensors)

    def load_into(self, network: N, prefix: str = POLICY) -> N:
        """Give a network its weights."""
        network.load_state_dict(self._like(network.state_dict(), prefix))
        return network

    def start_off(self, policy: Policy) -> None:
        """Give a new policy these weights. Any memory or history that it adds stays as it is."""
        stored = self._under(POLICY)
        shared = {name: own for name, own in policy.state_dict().items() if name in stored}
        policy.load_state_dict(self._like(shared, POLICY), strict=False)

    def restore(self, learner: Learner) -> None:
        """Give a learner all that it had learned."""
        has_more = self.header.clock.steps or learner.aux_modules.state_dict()
        if has_more and len(self._under(POLICY)) == len(self.tensors):
            raise ValueError(f"{self.path} is a policy file, not a checkpoint. {POLICY_ALONE}")
        self.load_into(learner.policy)
        self.load_into(learner.aux_modules, AUX_MODULES)
        groups, state = learner.optimiser.param_groups, {}
        for number, weights in enumerate(each for group in groups for each in group["params"]):
            if self._under(prefix := f"{OPTIMISER}{number}/"):
                moments = {"step": torch.zeros(()), "exp_avg": weights, "exp_avg_sq": weights}
                state[number] = self._like(moments, prefix)
        learner.optimiser.load_state_dict(learner.optimiser.state_dict() | {"state": state})

    def _like(self, models: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
        """Return tensors named and shaped as these. Fused Adam would write past a short one."""
        found = {name: models[name] for name in ADDED_SINCE if name in models} | self._under(prefix)
        if _shapes(found) != _shapes(models) or any(own.is_complex() for own in found.values()):
            raise ValueError(MISFIT.format(self.path))
        found = {name: own.to(models[name].dtype) for name, own in found.items()}
        if not _finite(found):
            raise ValueError(f"{self.path} is damaged: some of its numbers are not finite")
        return found

    def _under(self, prefix: str) -> dict[str, Tensor]:
        named = self.tensors.items()
        return {name.removeprefix(prefix): own for name, own in named if name.startswith(prefix)}


def _file_named(path: Path | str, rules: Rules[Any]) -> Path:
    """A name such as `learned` stands for an installed policy, unless a file is called that."""
    if not Path(path).is_file() and (trained := policies_for(rules.name).get(_name_in(path))):
        return trained.path
    return Path(path).expanduser()


def _name_in(path: Path | str) -> str:
    return path.strip().lower() if isinstance(path, str) else ""


def _header_of(metadata: dict[str, str], path: Path, rules: Rules[Any]) -> Header:
    if not metadata.get("format", "").startswith("catan-diplo"):
        raise ValueError(f"{path} was not written by `catan-diplo train`")
    _require_brief(metadata, path)
    header = validated(Header, metadata, f"metadata in {path}")
    if header.game != rules.title:
        raise ValueError(f"{path} plays {header.game:.60}, not {rules.title}")
    return header


def _require_brief(metadata: dict[str, str], path: Path) -> None:
    if sum(map(len, metadata.values())) > MAX_METADATA:
        raise ValueError(f"The settings for {path} are over {MAX_METADATA:,} characters")


def _shapes(tensors: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {name: own.shape for name, own in tensors.items()}


def _finite(tensors: Mapping[str, Tensor]) -> bool:
    return all(own.isfinite().all() for own in tensors.values())


def save(learner: Learner, clock: Clock, rules: Rules[Any], path: Path, whole_run: bool) -> None:
    """Write the policy, and perhaps all else that was learned. The file is never half written."""
    tensors = learner.policy.state_dict(prefix=POLICY)
    if whole_run:
        tensors |= learner.aux_modules.state_dict(prefix=AUX_MODULES)
        for number, moments in learner.optimiser.state_dict()["state"].items():
            tensors |= {f"{OPTIMISER}{number}/{name}": own for name, own in moments.items()}
    if not _finite(tensors):
        raise ValueError(DIVERGED)
    _write(tensors, learner.settings, learner.setup, clock, rules, path)


def _write(
    tensors: Mapping[str, Tensor],
    settings: Settings,
    setup: Setup,
    clock: Clock,
    rules: Rules[Any],
    path: Path,
) -> None:
    header = {
        "format": FORMAT,
        "game": rules.title,
        "options": setup.options.model_dump_json(),
        "settings": json.dumps(settings.stored, separators=(",", ":"), ensure_ascii=False),
        "clock": clock.model_dump_json(),
    }
    _require_brief(header, path)
    # Copies, since safetensors refuses weights that are tied.
    packed = {name: own.detach().cpu().clone().contiguous() for name, own in tensors.items()}
    write_whole(path, safetensors.torch.save(packed, header))


def save_policy(
    module: nn.Module,
    path: Path | str,
    rules: Rules[Any],
    shape: Shape | str | None = None,
    options: Mapping[str, Any] | None = None,
    trained_against: Sequence[str] = (),
) -> None:
    """Write a network from any training loop as a policy file, whose path is then an agent.

    Args:
        module: What `network_for` or `load` returned, or a module that you have registered.
        path: It ends in .safetensors. A file that is there is replaced in one step.
        rules: The game, such as `catan_v0.RULES`.
        shape: For a module of your own, its registered name, or the `Shape` that builds it.
        options: The game's options in training, and any `autopilot`. The file is refused where it
            would meet kinds of decision that it never made. What `load` returned has its file's.
        trained_against: The specs of its opponents, by which a benchmark knows what is held out.
            They add to those of a file that it was loaded from.

    Raises:
        ValueError: If the name is not registered, or builds a network that these weights do not
            fit, or some of them are not finite.

    Example:
        ```python
        from catan_diplo_baselines import arena
        from catan_diplo_env import catan_v0
        from catan_diplo_train import checkpoint
        from catan_diplo_train.networks import Shape, network_for

        network = network_for(catan_v0.RULES, Shape(memory="gru"))  # and train it
        checkpoint.save_policy(network, "mine.safetensors", catan_v0.RULES)
        arena.play("catan", ["mine.safetensors", "greedy"], games=4)
        ```
    """
    if (path := Path(path).expanduser()).suffix.lower() != ".safetensors":
        raise ValueError(f"The name of a policy file ends in .safetensors, unlike {path}")
    if not isinstance(module, Policy):
        if shape is None:
            raise ValueError("Give the name under which the module is registered, as shape=")
        module = OwnNetwork(
            rules, Shape(network=shape) if isinstance(shape, str) else shape, module
        )
    named = [trained_against] if isinstance(trained_against, str) else trained_against
    met = [*module.trained_against, *(spec for each in named for spec, _ in choices_of(each))]
    own = module.trained_with if options is None else options
    tasks = {name: task.model_dump(exclude={"opponents"}) for name, task in module.tasks.items()}
    about = {"options": dict(own), "opponents": {}, "met_before": met}
    about |= {"tasks": tasks if options is None else {}}
    settings = validated(Settings, module.shape.model_dump() | about, "settings")
    with torch.random.fork_rng(devices=()):
        rebuilt = network_for(rules, module.shape).state_dict(prefix=POLICY)
    if _shapes(tensors := module.state_dict(prefix=POLICY)) != _shapes(rebuilt):
        raise ValueError(f"These weights do not fit the network that {module.shape!r} builds")
    if not _finite(tensors):
        raise ValueError("Some of the network's weights are not finite")
    _write(tensors, settings, rules.setup(settings.game_options, None), Clock(), rules, path)


def load(path: Path | str, rules: Rules[Any]) -> Policy:
    """Read a trained network onto the CPU. The file holds no code.

    Args:
        path: A policy file, a checkpoint, or the name of an installed policy, such as "learned".
        rules: The game that it was trained on, such as `catan_v0.RULES`.

    Returns:
        A `torch.nn.Module` in evaluation mode, from a batch of observations and masks to
        log-probabilities and values. One with a memory also takes a state, and returns the next.

    Raises:
        FileNotFoundError: If there is no such file, and the game has no policy of that name.
        ValueError: If the file is damaged, or is for another game or version.

    Example:
        ```python
        import torch

        from catan_diplo_env import catan_v0
        from catan_diplo_train import checkpoint

        network = checkpoint.load("learned", catan_v0.RULES)
        step = catan_v0.batch(4, seed=0).reset()
        log_probs, values = network(torch.tensor(step.observation), torch.tensor(step.action_mask))
        ```
    """
    return SavedAgent(path, rules).policy


class SavedAgent(PolicyAgent):
    """A policy file as an agent: a callable from NumPy observations and masks to actions.

    If the policy has a memory, use `initial_state` and `act` instead. It takes its likeliest
    action. `at_temperature` returns one that samples instead.

    Args:
        path: A policy file, a checkpoint, or the name of an installed policy, such as "learned".
        rules: The game that it was trained on, such as `catan_v0.RULES`.

    Attributes:
        trained_against: The specs of its opponents, teacher and autopilot in training.
        plays_whole_game: Whether it was trained without an autopilot. Under the arena's
            `conduct_only` it is then shown every legal move.

    Raises:
        FileNotFoundError: If there is no such file, and the game has no policy of that name.
        ValueError: If the file is damaged, or is for another game or version.

    Example:
        ```python
        from catan_diplo_baselines import arena
        from catan_diplo_env import catan_v0
        from catan_diplo_train.checkpoint import SavedAgent

        agent = SavedAgent("learned", catan_v0.RULES).at_temperature(0.5)
        print(arena.play("catan", [agent, "greedy"], games=4).agents[0].mean_score)
        ```
    """

    def __init__(self, path: Path | str, rules: Rules[Any]) -> None:
        saved = Checkpoint.read(path, rules)
        with torch.random.fork_rng(devices=()):  # so that loading leaves the caller's chance alone
            policy = saved.load_into(network_for(rules, saved.header.settings.shape)).eval()
        settings = saved.header.settings
        helpers = {name: own for name, own in settings.options.items() if name in STAND_INS}
        policy.trained_against = self.trained_against = settings.trained_against
        policy.trained_with, policy.tasks = saved.header.options | helpers, settings.tasks
        super().__init__(policy, frozen=True)
        self._path, self._autopilot = path, saved.header.settings.autopilot
        self.plays_whole_game = not self._autopilot
        self._action_names = rules.actions
        options = (saved.header.options | task.options for task in settings.tasks.values())
        self._trained = [
            rules.setup(own, None) for own in (saved.header.options, *options) if not rules.local
        ]

    def require_fit(self, setup: Setup, piloted: bool) -> None:
        """Refuse a game unless one of its tasks had those sides, and those kinds of decision."""
        if self._autopilot and not piloted:
            raise ValueError(
                f"{self._path} was trained with autopilot={self._autopilot}, and needs that option"
            )
        misfits = [self._misfit(trained, setup) for trained in self._trained]
        if misfits and all(misfits):
            raise ValueError(misfits[0])

    def _misfit(self, trained: Setup, setup: Setup) -> str | None:
        then, now = (each.options.model_dump() for each in (trained, setup))
        misfit = f"{self._path} was trained with {differences(then, now)}"
        other_sides = (setup.teams, setup.roles) != (trained.teams, trained.roles)
        if other_sides or (setup.has_negotiation and not trained.has_negotiation):
            return misfit
        if self._autopilot and (unmet := set(setup.talk) - set(trained.talk)):
            return (
                f"{misfit}. It would have to make decisions that its autopilot made in training, "
                f'such as "{self._action_names[min(unmet)]}"'
            )
        return None
