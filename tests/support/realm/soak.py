"""Random play under random minds: `python realm_soak.py GAMES`, best with NUMBA_BOUNDSCHECK=1."""

import sys

import numpy as np

from catan_diplo_env import realm_v0
from catan_diplo_env.core.fields import upper_bounds
from catan_diplo_env.realm.agents.records import Topic
from catan_diplo_env.realm.behaviours.repertoire import BEHAVIOURS

WORLDS = [{}, {"scenario": "2HNoSea"}, {"lands": 3, "territories": 12}, {"lands": 10}]


def scrambled_minds(chance):
    """Bind a few behaviours to any event."""
    minds = {}
    for kind, behaviours in BEHAVIOURS.items():
        for behaviour in behaviours:
            if chance.random() < 0.15:
                event = Topic(int(chance.integers(len(Topic)))).label
                minds.setdefault(kind.label, {})[behaviour.__name__] = {"event": event}
    return minds


def soak(seed):
    """Every position has to load, which checks it, and to go on as the game itself does."""
    chance = np.random.default_rng(seed)
    minds = scrambled_minds(chance) if seed % 3 == 2 else None
    game = realm_v0.game(seed, minds=minds, map_seed=seed, turns=20, **WORLDS[seed % len(WORLDS)])
    twin, checks, recklessness = game.clone(), 0, chance.choice([0.1, 0.3, 1])
    while not game.over:
        assert (game.observe(game.seat) <= upper_bounds(game.rules.observation)).all()
        if chance.random() < 0.1 / game.seats:
            position = game.position()
            assert twin.position() == position, seed
            twin, checks = realm_v0.game(seed, position=position), checks + 1
            realm_v0.game(position=game.resample_hidden(game.seat, seed).position())
        wild = chance.random() < recklessness
        action = chance.choice(game.legal_actions()[1:]) if wild else game.expert_action("steward")
        try:
            game.apply(action)
        except RuntimeError as error:
            if minds and "A loop of events" in str(error):
                return checks
            raise
        twin.apply(action)
    assert twin.position() == game.position(), seed
    assert np.isclose(game.returns.sum(), 1)
    return checks


if __name__ == "__main__":
    print(sum(map(soak, range(int(sys.argv[1])))))
