"""A feature extractor for Stable-Baselines3, which would otherwise take the bytes unscaled."""

from gymnasium import spaces
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor

from catan_diplo_env.games import rules_of
from catan_diplo_train.network import Features


class ScaledObservation(BaseFeaturesExtractor):
    """Scales the observation as our own network does, and leaves the mask out."""

    def __init__(self, observation_space: spaces.Dict, game: str = "catan") -> None:
        features = Features(rules_of(game))
        super().__init__(observation_space, len(features.weights))
        self.features = features

    def forward(self, observations: dict[str, Tensor]) -> Tensor:
        """Return the scaled observations. A wrapper may have made some values negative."""
        values = observations["observation"]
        return self.features.forward(values.abs()).copysign(values)
