"""Time the trainer beside release 0.2.0 and MaskablePPO: `python benchmarks/training.py`.

It needs Git's history, Linux and two free cores. Each figure comes from a process of its own.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import cyclopts
import safetensors

HERE = Path(__file__).parent
RELEASE, RELEASED = "b516af9", HERE / ".peers" / "released"
YARDSTICKS = {"catan": "planner", "diplomacy": "dumbbot"}
RATE_MINUTES = 0.4
GOALS = [("catan", 3, 0.40), ("catan", 10, 0.52), ("diplomacy", 10, 10.0)]  # wins, or centres
SIZES = (64, 16_384)

Part = Literal["speed", "memory", "ceiling", "opponents", "strength", "sb3"]


class Line(NamedTuple):
    """A figure, and the least that it has to be."""

    name: str
    value: float
    target: float = 0


def python(*arguments: object, cores: int, released: bool = False) -> str:
    """Return what Python prints, on so many cores, with this checkout or with the release."""
    own = sorted(os.sched_getaffinity(0))[:cores]
    paths = {"PYTHONPATH": str(installed_release())} if released else {}
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | paths | {"OMP_NUM_THREADS": str(cores)},
        cwd=tempfile.gettempdir(),
        preexec_fn=lambda: os.sched_setaffinity(0, own),
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout


def installed_release() -> Path:
    if not RELEASED.exists():
        source = f"git+{HERE.parent.as_uri()}@{RELEASE}"
        install = ["pip", "install", "--quiet", "--no-deps", "--target", RELEASED, source]
        subprocess.run([sys.executable, "-m", *install], check=True)
    return RELEASED


def trained(game: str, *flags: object, cores: int, released: bool = False) -> tuple[float, dict]:
    """Run `catan-diplo train`, and return its decisions a second and any evaluation."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "catan_diplo_train", "train", game, "--out", folder, *flags]
        python(*command, cores=cores, released=released)
        with safetensors.safe_open(Path(folder, "policy.safetensors"), "np") as file:
            clock = json.loads(file.metadata()["clock"])
        evaluation = Path(folder, "evaluation.json")
        results = json.loads(evaluation.read_text()) if evaluation.exists() else {}
    return clock["steps"] / clock["seconds"], results


def rate(game: str, cores: int, *flags: object, released: bool = False) -> float:
    """Return the decisions a second of a short run with the defaults, after one that compiles."""
    for length in (("--steps", 40_000), ("--minutes", RATE_MINUTES)):
        own, _ = trained(
            game, *length, *flags, "--evaluation-games", 0, cores=cores, released=released
        )
    return own


def speed() -> Iterator[Line]:
    for game in YARDSTICKS:
        old, one, two = rate(game, 2, released=True), rate(game, 1), rate(game, 2)
        yield Line(f"{game}: decisions/s of 0.2.0 on two cores", old)
        yield Line(f"{game}: decisions/s on one core", one)
        yield Line(f"{game}: decisions/s on two cores", two)
        yield Line(f"{game}: times 0.2.0", two / old, 3)
        yield Line(f"{game}: two cores against one", two / one, 1.7)


def memory() -> Iterator[Line]:
    for cores in (1, 2):
        plain, recurrent = rate("catan", cores), rate("catan", cores, "--memory", "gru")
        yield Line(f"catan: decisions/s with a GRU, on {cores} of the cores", recurrent)
        yield Line("catan: that against the same without", recurrent / plain, 2 / 3)


def ceiling() -> Iterator[Line]:
    one, two = (float(python(HERE / "workloads/collecting.py", n, cores=n)) for n in (1, 2))
    yield Line("catan: decisions/s collected with a free network, on one core", one, 100_000)
    yield Line("catan: the same on two cores against one", two / one, 1.7)


def opponents() -> Iterator[Line]:
    script = HERE / "workloads/opponents.py"
    for game in YARDSTICKS:
        old, new = (float(python(script, game, 1, cores=1, released=r)) for r in (True, False))
        few, many = (float(python(script, game, games, cores=1)) for games in SIZES)
        yield Line(f"{game}: microseconds of a Gymnasium step against learned", new)
        yield Line(f"{game}: times as fast as 0.2.0", old / new, 15)
        yield Line(f"{game}: microseconds of a game's step in a batch of {SIZES[0]}", few)
        yield Line(f"{game}: that against the same in {SIZES[1]:,}", few / many, 1)


def strength(seeds: tuple[int, ...] = (0, 1)) -> Iterator[Line]:
    for game, minutes, goal in GOALS:
        for released, seed in [(True, seeds[0]), *((False, seed) for seed in seeds)]:
            flags = "--minutes", minutes, "--seed", seed, "--yardsticks", YARDSTICKS[game]
            results = trained(game, *flags, cores=2, released=released)[1][YARDSTICKS[game]]
            value = results["agents"][0]["win_rate" if game == "catan" else "mean_score"]
            name = f"{game}: {minutes} minutes, seed {seed}{', of 0.2.0' * released}"
            yield Line(name, value, 0 if released else goal)


def sb3() -> Iterator[Line]:
    yield from (
        Line(*each) for each in json.loads(python(HERE / "workloads/maskable_ppo.py", cores=2))
    )


def main(*parts: Part) -> None:
    """Print the figures, and fail if one misses its target.

    Args:
        parts: By default all. `strength` takes 80 minutes, `sb3` 15, and the others under 5 each.
    """
    missed = False
    for part in (speed, memory, ceiling, opponents, strength, sb3):
        for name, value, target in part() if part.__name__ in parts or not parts else ():
            verdict = f" (target {target:,g}{': MISSED' * (value < target)})" if target else ""
            print(f"{name}: {value:,.{0 if value >= 100 else 3}f}{verdict}", flush=True)
            missed |= value < target
    sys.exit(missed)


if __name__ == "__main__":
    cyclopts.run(main)
