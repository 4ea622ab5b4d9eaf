"""Agents with memory, for the tests."""

import numpy as np


def nth_legal(masks, numbers):
    """Take each row's legal actions in turn."""
    return (masks.cumsum(axis=1) > (numbers % masks.sum(axis=1))[:, None]).argmax(axis=1)


class Counter:
    """Its move follows from how many decisions its seat has made in the episode."""

    def initial_state(self, n):
        return np.zeros(n, np.int64)

    def act(self, observations, masks, state):
        return nth_legal(masks, state), state + 1


class SeededCounter(Counter):
    """The same, with seeds that it ignores, so that the arena gives it threads."""

    takes_seeds = True

    def act(self, observations, masks, state, seeds):
        return super().act(observations, masks, state)


def counted_right(replay, seats, rules=None):
    """Check that some seats of a recorded game played as a `Counter`. Return their decisions."""
    counts = dict.fromkeys(seats, 0)
    for game, seat, action in zip(replay.games(rules), replay.seats, replay.actions, strict=False):
        if seat in counts and len(legal := game.legal_actions(seat)) > 1:
            assert action == legal[counts[seat] % len(legal)]
            counts[seat] += 1
    return sum(counts.values())


def seats_of(replay, name="Counter"):
    return [seat for seat, player in enumerate(replay.players) if name in (player.spec or "")]
