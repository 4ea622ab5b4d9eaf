"""Published experiments, run again on our games and agents."""

import importlib

from catan_diplo_baselines.arena.output.writeup import Sheet
from catan_diplo_baselines.studies.study import Experiment, Outcome, Study

__all__ = ["NAMES", "Experiment", "Outcome", "Sheet", "Study", "study_of"]

NAMES = ("persuasion", "statecraft", "stances", "dett", "almansur")


def study_of(name: str) -> Experiment:
    """Return a study, given a name such as "persuasion"."""
    if name.lower() not in NAMES:
        raise ValueError(f"Unknown study {name!r} (choose from: {', '.join(NAMES)})")
    study: Experiment = importlib.import_module(f"{__name__}.{name.lower()}").STUDY
    return study
