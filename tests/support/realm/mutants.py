"""Damaged copies of JSON data, and what must hold of a game that is made of one."""

import copy
import functools
import json
import os

import numpy as np

from catan_diplo_env.core.fields import upper_bounds

SCALE = int(os.environ.get("CATAN_DIPLO_TEST_SCALE", 1))
NUMBERS = [0, 1, 2, 3, 10, 100, 500, 1000, 9999, 10_000, 10**6, 2**30, 10**15, 1e-320, 0.5, 0.99]
NUMBERS += [-1, -1000, -10_000, 2**31, 2**63, 10**400, 1e300, float("nan"), float("inf")]
OTHERS = [None, True, False, "", "x", "3", "none", "\0\n<b>", [], [0], {}, {"a": 1}, {0: 0}, b"1"]


def _places(data):
    """Yield each container with each of its keys."""
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from _places(data[key])


@functools.cache
def _nested(depth):
    return functools.reduce(lambda inner, _: {"a": [inner]}, range(depth), 0)


def mutant(data, chance, words=()):
    """Return a copy with one to three changes. A key is as likely as any other, however common."""
    data, by_key = json.loads(json.dumps(data)), {}
    for holder, key in _places(data):
        by_key.setdefault(key if isinstance(key, str) else 0, []).append((holder, key))
    for alike in chance.sample([*by_key.values()], chance.randint(1, 3)):
        (holder, key), (other, its) = chance.choice(alike), chance.choice(alike)
        old, roll = holder[key], chance.random()
        if roll < 0.1 and isinstance(holder, dict):
            del holder[key]
        elif roll < 0.3 and not isinstance(other[its], dict | list):
            holder[key] = other[its]
        elif roll < 0.33:
            holder[key] = _nested(chance.choice([3, 100, 400]))
        elif roll < 0.45:
            holder[key] = copy.copy(chance.choice(OTHERS))
        elif isinstance(old, bool):
            holder[key] = not old
        elif isinstance(old, list):
            holder[key] = chance.choice([old[1:], old[:-1], old + old[-1:], old[::-1]])
        elif words and (isinstance(old, str) or (old is None and roll < 0.8)):
            holder[key] = chance.choice(words)
        else:
            holder[key] = chance.choice(NUMBERS)
    return data


def plays_on(face, chance, decisions, **options):
    """Say whether the options are taken. If so the game stays in bounds, and can be saved."""
    try:
        game = face.game(0, **options)
    except (ValueError, TypeError):
        return False
    bounds = upper_bounds(game.rules.observation)
    _reopens(face, game)
    for _ in range(decisions):
        if game.over:
            break
        assert (game.observe(game.seat) <= bounds).all()
        game.apply(chance.choice(game.legal_actions()))
    assert np.isfinite(game.returns).all()
    assert game.render(0)
    _reopens(face, game)
    _reopens(face, game.resample_hidden(0, 0))
    return True


def _reopens(face, game):
    position = game.position()
    again = face.game(0, position=json.loads(json.dumps(position, allow_nan=False)))
    assert again.position() == position
