"""Ribeiro: what people do under a crushing tax, and how long a world of any size takes."""

from concurrent.futures import Executor

from catan_diplo_baselines.arena.running.dispatch import Progress
from catan_diplo_baselines.arena.running.match_runner import game_count
from catan_diplo_baselines.studies.almansur import scaling, taxes
from catan_diplo_baselines.studies.almansur.outcome import Almansur
from catan_diplo_env.core.validation import seed_or_entropy


class _Experiment:
    """The tax experiment has no chance in it. Each size of world is timed in so many games."""

    games, quick_games, cell_count = 7, 1, len(scaling.WORLDS)

    def run(
        self,
        games: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress = lambda games: None,
        executor: Executor | None = None,
    ) -> Almansur:
        """Run both parts. The timings choose their own threads."""
        if executor is not None:
            raise ValueError(
                "This study times the machine on which it runs, so it takes no cluster"
            )
        count, seed = game_count(self.games if games is None else games), seed_or_entropy(seed)
        timings = scaling.time_worlds(scaling.WORLDS, count, seed, progress)
        return Almansur(seed, count, taxes.tax_experiment(), timings, scaling.speedup(count, seed))


STUDY = _Experiment()
