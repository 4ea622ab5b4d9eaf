"""Training with sb3-contrib's MaskablePPO: a feature extractor for it, and `--algo sb3`."""

from typing import Any

from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from catan_diplo_env.core.engine.history import SeenEvent, with_history
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.games import rules_of
from catan_diplo_env.interfaces.sb3 import Sb3VecEnv
from catan_diplo_train.devices.hardware import Hardware
from catan_diplo_train.networks import TwinPerceptron
from catan_diplo_train.networks.layers import Features
from catan_diplo_train.runs.config import setup_of
from catan_diplo_train.runs.learner import Learner, UpdateResult
from catan_diplo_train.runs.objects import Cast
from catan_diplo_train.runs.settings import DIVERGED, STAND_INS, Settings

MIN_MINIBATCH = 2  # SB3 normalises the advantages in each


class ScaledObservation(BaseFeaturesExtractor):
    """A Stable-Baselines3 feature extractor for these games' observations.

    It scales the bytes to about unit size, which SB3 would not, and leaves the action mask out of
    the network's input. It has no weights to learn.

    Args:
        observation_space: The environment's. SB3 passes it.
        game: A name or a game's `Rules`. For any but Catan, add
            `"features_extractor_kwargs": {"game": "diplomacy"}` to `policy_kwargs`.

    Raises:
        ValueError: If the game is unknown.

    Example:
        ```python
        from sb3_contrib import MaskablePPO

        from catan_diplo_env import catan_v0
        from catan_diplo_train.sb3 import ScaledObservation

        envs = catan_v0.sb3_vec_env(8, opponents="random")
        extractor = {"features_extractor_class": ScaledObservation}
        model = MaskablePPO("MultiInputPolicy", envs, n_steps=16, policy_kwargs=extractor)
        model.learn(128)
        ```
    """

    def __init__(self, observation_space: spaces.Dict, game: str | Rules[Any] = "catan") -> None:
        record = (rules_of(game) if isinstance(game, str) else game).observation
        added = spaces.flatdim(observation_space["observation"]) - record.dtype.itemsize
        features = Features(with_history(record, max(0, added) // SeenEvent.dtype.itemsize))
        super().__init__(observation_space, len(features.weights))
        self.features = features

    def forward(self, observations: dict[str, Tensor]) -> Tensor:
        """Return the scaled observations. A wrapper may have made some values negative."""
        values = observations["observation"]
        return self.features.forward(values.abs()).copysign(values)


class Sb3Learner(Learner):
    """MaskablePPO with our settings. Each seat of an opponent is drawn from the league's priors."""

    def __init__(
        self, rules: Rules[Any], settings: Settings, hardware: Hardware, seed: int, agents: Cast
    ) -> None:
        if hardware.world.size > 1:
            raise ValueError("The algo sb3 trains in one process: start it without torchrun")
        if (
            settings.minibatch < MIN_MINIBATCH
            or settings.games * settings.rollout % settings.minibatch
        ):
            raise ValueError(
                "The algo sb3 needs a minibatch of 2 or more that divides games x rollout"
            )
        self.settings, self.hardware, self.aux_modules = (
            settings,
            Hardware(hardware.device),
            nn.Module(),
        )
        self.setup = setup_of(rules, settings)
        seating: dict[str, Any] = {
            name: agents.given(settings.options[name])
            for name in STAND_INS
            if name in settings.options
        }
        pool = {agents.given(name): weight for name, weight in settings.priors.items()}
        seating |= {"opponents": pool, "seat": "random"}
        self._model = model = MaskablePPO(
            "MultiInputPolicy",
            Sb3VecEnv(rules, settings.games, **seating, **settings.environment),
            n_steps=settings.rollout,
            batch_size=settings.minibatch,
            n_epochs=settings.epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip,
            vf_coef=settings.value_weight,
            max_grad_norm=settings.max_grad_norm,
            seed=seed,
            device=hardware.device,
            policy_kwargs={
                "net_arch": [settings.width] * settings.depth,
                "features_extractor_class": ScaledObservation,
                "features_extractor_kwargs": {"game": rules},
            },
        )
        model.set_logger(Logger(None, []))
        # Our network takes over SB3's layers, so what one learns the other saves.
        theirs = model.policy
        self.policy = TwinPerceptron(rules, settings.shape).to(hardware.device)
        self.policy.actor = nn.Sequential(theirs.mlp_extractor.policy_net, theirs.action_net)
        self.policy.critic = nn.Sequential(theirs.mlp_extractor.value_net, theirs.value_net)
        self.optimiser = theirs.optimizer

    def update(self, imitation_progress: float, ppo_progress: float) -> UpdateResult:
        """Let MaskablePPO collect one rollout and learn from it."""
        model, settings, results = self._model, self.settings, _Results()
        model.lr_schedule = lambda _: settings.learning_rate * (1 - ppo_progress)
        model.ent_coef = settings.entropy_weight * (1 - ppo_progress)
        decisions = settings.games * settings.rollout
        try:
            model.learn(decisions, results, reset_num_timesteps=False)
        except ValueError as error:
            if str(error).startswith("Expected parameter"):  # of a distribution, which is NaN
                raise ValueError(DIVERGED) from None
            raise
        logged = {name: [float(value)] for name, value in model.logger.name_to_value.items()}
        return UpdateResult(
            decisions, logged | ({"games/result": results.seen} if results.seen else {})
        )


class _Results(BaseCallback):
    def __init__(self) -> None:
        super().__init__()
        self.seen: list[float] = []

    def _on_step(self) -> bool:
        self.seen += [info["result"] for info in self.locals["infos"] if "result" in info]
        return True
