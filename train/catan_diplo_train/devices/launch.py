"""Checking that a launcher has prepared several processes to train together."""

import os

import torch.distributed as dist

RENDEZVOUS = ("RANK", "MASTER_ADDR", "MASTER_PORT")  # which torchrun sets beside WORLD_SIZE


def require_joinable() -> None:
    """Raise a ValueError if this process is one of several, and cannot reach the others."""
    size = os.environ.get("WORLD_SIZE", "1").strip()
    if not size.isdecimal() or not int(size):
        raise ValueError(f"WORLD_SIZE must be a number of processes, not {size!r}")
    if int(size) == 1:
        return
    if not dist.is_available():
        raise ValueError("This build of torch has no torch.distributed: train in one process")
    if unset := [name for name in RENDEZVOUS if not os.environ.get(name)]:
        raise ValueError(f"WORLD_SIZE is {size}, but {unset[0]} is not set: start with torchrun")
