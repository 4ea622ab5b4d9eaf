"""An auxiliary task: predicting the opponents' characters and inner state (opponent modelling).

The labels are privileged, and serve only as targets. The head is no part of the policy.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from catan_diplo_env.core.engine.label_table import LabelTable
from catan_diplo_train.networks import GraphNetwork, Policy
from catan_diplo_train.networks.layers import layer, symlog


class Predictor(nn.Module):
    """A linear head on a policy's last hidden layer, with an output for each seat and label.

    An opponent model has such a layer for each other seat, and they share the head.
    """

    of_character: Tensor

    def __init__(self, policy: Policy, table: LabelTable) -> None:
        super().__init__()
        if not table.columns:
            raise ValueError(
                "auxiliary_weight has nothing to predict: it needs opponents with modifiers, such "
                "as planner+proud, in a game of at most 8 seats"
            )
        if not policy.hidden_size:
            raise ValueError("auxiliary_weight reads an own network's state, and this one has none")
        by_seat = isinstance(policy, GraphNetwork) and policy.opponents is not None
        seats, columns = table.shape
        flags = torch.tensor([column.is_modifier for column in table.columns] * (seats - by_seat))
        self.register_buffer("of_character", flags, persistent=False)
        self.head = layer(policy.hidden_size, columns if by_seat else len(flags), gain=0.1)

    def forward(self, hidden: Tensor, labels: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """Return the loss and its metrics. A label is NaN where a seat has no such part.

        Characters have a cross-entropy each, and inner state the squared error of its symlog.
        """
        count = len(self.of_character)  # which may leave out the observer's, and empty seats
        guesses, labels = self.head(hidden.float()).flatten(1)[:, :count], labels[:, -count:]
        known, labels = ~labels.isnan(), labels.nan_to_num()
        characters, feelings = known & self.of_character, known & ~self.of_character
        surprise = binary_cross_entropy_with_logits(guesses, labels * characters, reduction="none")
        metrics = {
            "auxiliary/character_loss": _mean_where(characters, surprise),
            "auxiliary/character_accuracy": _mean_where(characters, (guesses > 0) == (labels > 0)),
            "auxiliary/inner_state_loss": _mean_where(
                feelings, (guesses - symlog(labels)).square()
            ),
        }
        return metrics["auxiliary/character_loss"] + metrics["auxiliary/inner_state_loss"], metrics


def _mean_where(chosen: Tensor, values: Tensor) -> Tensor:
    return (values.float() * chosen).sum() / chosen.sum().clamp(min=1)
