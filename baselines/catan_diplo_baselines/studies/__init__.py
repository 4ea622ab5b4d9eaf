"""Published experiments, run again on our games and agents, and one of our own."""

import importlib

from catan_diplo_baselines.arena.output.writeup import Sheet
from catan_diplo_baselines.studies.study import Experiment, Outcome, Study

__all__ = ["NAMES", "Experiment", "Outcome", "Sheet", "Study", "study_of"]

NAMES = ("persuasion", "statecraft", "stances", "dett", "almansur", "characters")


def study_of(name: str) -> Experiment:
    """Return an experiment, ready to run.

    Args:
        name: One of `NAMES`: "persuasion", "statecraft", "stances", "dett", "almansur" or
            "characters".

    Returns:
        The study. Its `run` plays it, and returns results that `rich.print` shows as tables and
        `save` writes to a folder. A full run takes minutes, and one of its `quick_games` less.

    Raises:
        ValueError: If there is no study of that name.

    Example:
        ```python
        from catan_diplo_baselines.studies import study_of

        outcome = study_of("persuasion").run(games=4, seed=1)
        print(outcome.heading)
        outcome.save("persuasion")
        ```
    """
    if name.lower() not in NAMES:
        raise ValueError(f"Unknown study {name!r} (choose from: {', '.join(NAMES)})")
    study: Experiment = importlib.import_module(f"{__name__}.{name.lower()}").STUDY
    return study
