"""Ways of playing that the tests share."""

import subprocess
import sys
import zlib

import numpy as np

from catan_diplo_env.agents import bots_for


def by_sight(observation, mask):
    """A haphazard choice that depends only on what is seen, so every interface can repeat it."""
    legal = mask.nonzero()[0]
    return int(legal[zlib.crc32(observation.tobytes()) % len(legal)])


def all_by_sight(observations, masks):
    return np.array([by_sight(*seen) for seen in zip(observations, masks, strict=True)])


def deterministic(salt):
    """An arbitrary policy that always does the same in the same position."""

    def policy(observations, masks):
        draws = np.array([zlib.crc32(each) for each in observations]) ^ salt * 2654435761
        return (masks.cumsum(axis=1) > (draws % masks.sum(axis=1))[:, None]).argmax(axis=1)

    return policy


def by_seeds():
    """A policy that plays at random, by its seat's stream. Each one made is another agent."""

    def policy(observations, masks, seeds):
        places = seeds % masks.sum(axis=1).astype(np.uint64)
        return (masks.cumsum(axis=1) > places[:, None]).argmax(axis=1)

    policy.takes_seeds = True
    return policy


def moments(face, seed, every=1, **options):
    """Yield a random game at every so many decisions, until it is over."""
    game, chance = face.game(seed=seed, **options), np.random.default_rng(seed)
    while not game.over:
        if chance.integers(every) == 0:
            yield game
        game.apply(chance.choice(game.legal_actions()))


def seated(face, players):
    """Return the option for a number of players, if the game has one."""
    return {"players": players} if players and "players" in face.rules.options.model_fields else {}


def bot_names(face):
    """Return a spec for each bot. `search` gets a small budget, to keep the tests quick."""
    quick = {"catan": "search(worlds=2, budget=20)", "diplomacy": "search(budget=2000)"}
    game = face.rules.name
    return [quick[game] if name == "search" else name for name in bots_for(game)]


def run_python(*arguments, **options):
    """Run Python in a new process, and return what it printed."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
