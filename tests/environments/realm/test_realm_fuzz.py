"""Damaged positions, minds, options and files are refused with a message, or else play on."""

import functools
import random
import re

import pytest

from catan_diplo_env import realm_v0
from catan_diplo_env.core.validation import BrokenGameError
from catan_diplo_env.realm.agents.records import Topic
from catan_diplo_env.realm.positions.model import LISTS
from support.realm.mutants import SCALE, mutant, plays_on
from support.realm.worlds import USUAL

SMALL = {"lands": 3, "territories": 9}
DECISIONS = 40
ABOUT = [about for rows in LISTS.values() for about in rows.properties.values()]
LABELS = sorted({label for about in ABOUT for label in (about.labels or {}).values() if label})
EVENTS = [topic.label for topic in Topic]
OWN = {"lands": ["Barbar"], "territories": ["B2"], "units": [0], "unit": {"eat": False}}
ANNOUNCE = {"event": "tribute", "delivery": "delayed", "to": "land", "kinds": ["unit"]}
MINDS = USUAL | {
    "minds": {"odd": OWN},
    "game": {"process_market": {"event": "market", "announce": ANNOUNCE}},
}
CELLS = ["", " ", "0", "1", "-1", "100", "9999", "1e9", "1e999", "nan", "1,5", "1.000", "5%", "²"]
CELLS += ['"', "\n", ";", ",", "\0", "\ufeff", "S", "L", "Barbar", "2X2", "9" * 5000]


@functools.cache
def under_way(seed):
    game, chance = realm_v0.game(seed, **SMALL), random.Random(seed)
    for _ in range(30 + 20 * seed):
        wild = chance.choice(game.legal_actions()[1:])
        game.apply(wild if chance.random() < 0.4 else game.expert_action("steward"))
    return game.position() | {"minds": {}}


def damaged_position(chance, folder):
    return {"position": mutant(under_way(chance.randrange(4)), chance, LABELS)}


def damaged_minds(chance, folder):
    minds = mutant(MINDS, chance, [*EVENTS, "all", "itself", "synchronous", "none"])
    given = [{"minds": minds, **SMALL}, {"position": under_way(0) | {"minds": minds}}]
    return chance.choice(given)


def damaged_options(chance, folder):
    options = {"turns": 3, "turn_limit": 2, "fog": True, "map_seed": 0, "minds": {}, "lands": 2}
    return mutant(options, chance) | {"territories": 9}


def damage(path, chance):
    """Change, drop or repeat a few of a file's words."""
    words = re.split(r"([,\n=])", path.read_text(encoding="utf-8"))
    for _ in range(chance.randint(1, 2)):
        place = chance.randrange(len(words))
        words[place] = chance.choice(chance.choice([CELLS, words[::2]]))
    path.write_text("".join(words), encoding="utf-8")


def damaged_scenario(chance, folder):
    realm_v0.write_scenario(folder, **SMALL)
    damage(folder / chance.choice(["lands.csv", "territories.csv", "territories.csv"]), chance)
    return {"scenario": folder}


def damaged_toml(chance, folder):
    folder.mkdir()
    (folder / "minds.toml").write_bytes(realm_v0.USUAL_MINDS.read_bytes())
    damage(folder / "minds.toml", chance)
    return {"minds": folder / "minds.toml", **SMALL}


def survives(make, seed, folder):
    chance = random.Random(seed)
    try:
        return plays_on(realm_v0, chance, DECISIONS, **make(chance, folder / str(seed)))
    except FileNotFoundError:  # which names the file
        return False
    except BrokenGameError as error:
        return "loop of events" in str(error) or pytest.fail(str(error))


@pytest.mark.slow
@pytest.mark.parametrize(
    "make", [damaged_position, damaged_minds, damaged_options, damaged_scenario, damaged_toml]
)
def test_it_is_refused_or_plays_on_and_can_be_saved(make, tmp_path):
    taken = [survives(make, seed, tmp_path) for seed in range(40 * SCALE)]
    assert 0 < sum(taken) < len(taken)
