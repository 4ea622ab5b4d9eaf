"""Time frames, recording and pages, and weigh the files: `python benchmarks/viewing.py`."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from catan_diplo_baselines import arena
from catan_diplo_env.viewer import read_replays, replay_page

FRAME_MS, PAGE_MB = 30, 3  # the targets
GAMES, FRAMES = 8, 500  # of each match, and the most to draw of a game
MATCHES = [
    ("catan", "planner"),
    ("catan", "planner+emotions+stance+tft"),
    ("catan", "random"),
    ("diplomacy", "caeneus"),
    ("diplomacy", "caeneus+emotions+stance+tft"),
    ("diplomacy", "random"),
    ("skirmish", "obedient+dett"),
    ("realm", "steward+stance"),
]


def timed(function, *arguments, **keywords):
    """Return what a call returns, and its milliseconds."""
    began = time.perf_counter()
    return function(*arguments, **keywords), 1000 * (time.perf_counter() - began)


def measure(game, spec, folder):
    """Print a row for the longest of some games, and return whether it meets the targets."""
    path = Path(folder, f"{game}-{spec}")
    arena.play(game, [spec, spec], 1, record=f"{path}-warm")
    plays = [
        timed(arena.play, game, [spec, spec], 1, seed, threads=1, record=path)[1]
        for seed in range(GAMES)
    ]
    replay = max(read_replays(path), key=lambda each: len(each.actions))
    replay.start().pixels()
    every = 1 + len(replay.actions) // FRAMES
    frames = [timed(each.pixels)[1] for step, each in enumerate(replay.games()) if not step % every]
    page, making = timed(replay_page, replay)
    slow = np.percentile(frames, 99)
    print(
        f"| {game} | `{spec}` | {len(replay.actions):,} | {max(plays):,.0f} "
        f"| {len(replay.packed()) / 1e3:.0f} | {len(page) / 1e6:.2f} | {making / 1e3:.1f} "
        f"| {np.mean(frames):.1f} | {slow:.1f} |"
    )
    return slow < FRAME_MS and len(page) < PAGE_MB * 1e6


if __name__ == "__main__":
    print(
        "| Game | All seats | Actions | Recording, ms | File, kB | Page, MB | Making it, s "
        f"| Frame, ms | 99th percentile |\n{'| --- ' * 2}{'| ---: ' * 7}|"
    )
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not all([measure(*match, folder) for match in MATCHES]))  # noqa: C419
