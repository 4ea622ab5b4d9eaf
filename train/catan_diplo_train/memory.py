"""Refusing a run that cannot fit in memory, before the system kills it without a word."""

import os
from typing import Any

from catan_diplo_env.core.rules import Rules
from catan_diplo_train.league import PAST_SELVES
from catan_diplo_train.settings import Settings

FLOAT_BYTES = 4
ADAM_COPIES = 4  # of each weight: itself, its gradient and two moments


def require_memory(rules: Rules[Any], settings: Settings) -> None:
    """Raise a MemoryError if even a run's largest parts need more than the machine has."""
    if not hasattr(os, "sysconf"):  # Windows
        return
    needed = _playing_bytes(rules, settings) + _learning_bytes(rules, settings)
    if needed > (present := os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")):
        raise MemoryError(
            f"These settings need at least {needed / 1e9:,.0f} GB, and this machine has "
            f"{present / 1e9:,.0f}: lower games, rollout, minibatch or the network's sizes"
        )


def _playing_bytes(rules: Rules[Any], settings: Settings) -> int:
    """The games, and two rollouts."""
    setup, branches = rules.setup(settings.game_options, None), settings.lookahead
    ahead = branches and min(branches, len(rules.actions)) * rules.summary_record().dtype.itemsize
    decision = rules.observation.dtype.itemsize + len(rules.actions) + ahead
    return settings.games * (len(setup.start) + 2 * (setup.seats + settings.rollout + 1) * decision)


def _learning_bytes(rules: Rules[Any], settings: Settings) -> int:
    """The trunk with its copies, and a minibatch in every layer."""
    copies = ADAM_COPIES + (PAST_SELVES if settings.algo == "ppo" else 0)
    nodes = len(rules.graph().features) if rules.graph and settings.network == "graph" else 0
    units = settings.width * settings.depth + nodes * settings.node_width * settings.node_depth
    minibatch = min(settings.minibatch, settings.games * settings.rollout)
    return FLOAT_BYTES * (copies * settings.least_weights + minibatch * units)
