"""Section 5.1.2: how often each emotion is the strongest, and what follows it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from catan_diplo_baselines.arena.running.worker import Columns, Moment
from catan_diplo_baselines.social.emotions import Emotion


def watch(moments: Iterator[Moment]) -> Columns:
    """Count each emotion once for each opponent and round, with the centres won in that round."""
    felt = gained = np.zeros(())
    for before, after in pairwise(moments):
        centres, labels = before.statistics["score"], before.labels
        living = (centres > 0) & before.running[:, None]
        pairs = living[:, :, None] & living[:, None] & ~np.eye(centres.shape[1], dtype=bool)
        joyful = labels["emotions.elation"][..., None] > labels["emotions.intensity"]
        strongest = np.where(joyful, Emotion.JOY, labels["emotions.strongest"])
        counts = np.stack([(pairs & (strongest == each)).sum(axis=2) for each in Emotion])
        felt = felt + counts
        gained = gained + counts * (after.statistics["score"].astype(int) - centres)
    return {
        **{f"felt_{each.label}": felt[each] for each in Emotion},
        **{f"after_{each.label}": gained[each] for each in Emotion},
    }
