"""One game of fastcatan, in fastcatan's environment, answering pickled calls on standard input."""

import contextlib
import pickle
import sys

import fastcatan

from workloads.alphabeta import BANNED, PRUNE

ENV = fastcatan.Env()


def reset(seed: int) -> bytes:
    ENV.reset(seed)
    return ENV.snapshot()


def step(action: int) -> bytes:
    ENV.step(action)
    return ENV.snapshot()


def decide(player: int, depth: int) -> int:
    return ENV.ab_decide(player, depth, PRUNE, BANNED)


def serve() -> None:
    """Answer calls until the caller goes away."""
    calls = {call.__name__: call for call in (reset, step, decide)}
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        while True:
            name, *arguments = pickle.load(sys.stdin.buffer)
            pickle.dump(calls[name](*arguments), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
