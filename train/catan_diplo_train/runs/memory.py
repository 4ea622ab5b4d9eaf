"""Refusing a run that cannot fit in memory, before the system kills it without a word."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from catan_diplo_env.core.engine.history import with_history
from catan_diplo_env.core.rules import Rules
from catan_diplo_train.ppo.snapshots import SNAPSHOTS
from catan_diplo_train.runs.config import setup_of
from catan_diplo_train.runs.settings import Settings

FLOAT_BYTES = 4
ADAM_COPIES = 4  # of each weight: itself, its gradient and two moments
OWN_CGROUPS, CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def require_memory(rules: Rules[Any], settings: Settings) -> None:
    """Raise a MemoryError if even a run's largest parts need more than it may use."""
    if not hasattr(os, "sysconf"):  # Windows
        return
    processes = int(os.environ.get("LOCAL_WORLD_SIZE", "1"))  # which torchrun has started here
    needed = processes * (_playing_bytes(rules, settings) + _learning_bytes(rules, settings))
    present = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if needed > (allowed := min([present, *_cgroup_limits()])):
        bound = "this machine has" if allowed == present else "this job's cgroup allows"
        raise MemoryError(
            f"These settings need at least {_gigabytes(needed)} GB, and {bound} "
            f"{_gigabytes(allowed)}: lower games, rollout, minibatch or the network's sizes"
        )


def _gigabytes(size: int) -> str:
    return f"{size / 1e9:,.0f}" if size >= 1e11 else f"{size / 1e9:.3g}"


def _cgroup_limits() -> Iterator[int]:
    """Yield the limits that SLURM or a container has set, on our cgroup or on any above it."""
    for line in _text_of(OWN_CGROUPS).splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"  # in versions 1 and 2
        own = PurePosixPath(group.lstrip("/"))
        for each in (own, *own.parents):
            if (limit := _text_of(CGROUP_ROOT / controllers / each / name)).isdecimal():
                yield int(limit)


def _text_of(path: Path) -> str:
    """Other systems have no cgroups, and a container may see only its own."""
    try:
        return os.fsdecode(path.read_bytes()).strip()
    except OSError:
        return ""


def _playing_bytes(rules: Rules[Any], settings: Settings) -> int:
    """The games, and two rollouts."""
    setup, branches = setup_of(rules, settings), settings.lookahead
    ahead = branches and min(branches, len(rules.actions)) * rules.summary_record().dtype.itemsize
    state = FLOAT_BYTES * settings.recurrent * settings.memory_width
    seen = with_history(rules.observation, settings.history).dtype.itemsize
    decision = seen + len(rules.actions) + ahead + state
    return settings.games * (len(setup.start) + 2 * (setup.seats + settings.rollout + 1) * decision)


def _learning_bytes(rules: Rules[Any], settings: Settings) -> int:
    """The trunk with its copies, and a minibatch in every layer."""
    copies = ADAM_COPIES + (SNAPSHOTS if settings.algo == "ppo" else 0)
    nodes = len(rules.graph().features) if rules.graph and settings.network == "graph" else 0
    units = settings.width * settings.depth + nodes * settings.node_width * settings.node_depth
    minibatch = min(settings.minibatch, settings.games * settings.rollout)
    return FLOAT_BYTES * (copies * settings.least_weights + minibatch * units)
