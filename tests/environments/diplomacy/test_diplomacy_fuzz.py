"""Spoilt orders, positions and saved games are refused, or give a sound game.

CATAN_DIPLO_TEST_SCALE multiplies the number of tries.
"""

import copy
import functools
import random

import pytest

from catan_diplo_env import diplomacy_v0
from catan_diplo_env.diplomacy_v0 import PLACES, POWERS
from support.catan.random_play import scaled
from support.diplomacy import twin
from support.diplomacy.soak import HIGH
from support.playing import moments

TOKENS = (*"AFHSCRBD-/(),;*\n\0\ud800ß", "VIA", "WAIVE", "to", "nc", "north coast", "")
PHASES = ("S1901M", "S1902R", "F1903M", "F1903R", "W1901A", "F9999M", "W9999A", "COMPLETED")
WORDS = ("speak", "answer", "order", "war", "accepted", "declined", "bounced", "cut", *PHASES)
ODDITIES = (None, True, -1, 0, 1, 3, 127, 128, 2**70, 1.5, float("nan"), "", [], {}, [[]], [{}])


def garbled(text, chance):
    words = text.split() or [""]
    at = chance.randrange(len(words))
    new = chance.choice(chance.choice([TOKENS, PLACES, PLACES]))
    words[at : at + (chance.random() < 0.8)] = [new]
    return " ".join(words)


def slots(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from slots(data[key])


def spoil(data, chance):
    """Drop, change or move one value. Each key at the top is as likely to suffer as another."""
    top = chance.choice(list(data))
    below = list(slots(data[top])) if isinstance(data[top], dict | list) else []
    parent, key = chance.choice([(data, top), *below])
    value, luck = parent[key], chance.random()
    if luck < 0.15:
        del parent[key]
    elif luck < 0.3:
        parent[key] = copy.deepcopy(chance.choice(ODDITIES))
    elif key in POWERS:
        parent[chance.choice(POWERS)] = parent.pop(key)
    elif isinstance(value, str):
        others = POWERS if value in POWERS else WORDS if value in WORDS or value[1:2] == "1" else ()
        parent[key] = chance.choice(others) if others else garbled(value, chance)
    elif isinstance(value, list) and value:
        value.append(copy.deepcopy(chance.choice(value)))
    else:
        parent[key] = chance.randrange(5)


def or_error(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except ValueError as error:
        return error


def assert_sound(game, where):
    position = game.position()
    assert diplomacy_v0.game(position=position).position() == position, where
    assert all((game.observe(seat) <= HIGH).all() for seat in range(len(POWERS))), where
    assert game.over or (game.acting and all(map(game.legal_actions, game.acting))), where
    assert str(game), where


@functools.cache
def positions():
    found = {}
    for game in moments(diplomacy_v0, 0, every=4, skip_forced=False, last_year=1908):
        position = game.position()
        found[game.phase[::5], position["stage"], bool(position["drafts"])] = position
    return [*found.values(), game.position()]


@pytest.mark.slow
def test_a_garbled_order_is_voided_with_a_reason_or_played_as_a_legal_one():
    voided = played = 0
    for seed in range(scaled(15)):
        chance = random.Random(seed)
        game = diplomacy_v0.game(position=chance.choice(positions()[:-1]))
        legal = {power: game.legal_orders(power).values() for power in POWERS}
        orders = {
            power: [garbled(chance.choice(each), chance) for each in own for _ in range(3)]
            for power, own in legal.items()
        }
        refused = game.play_orders(orders, illegal="void")
        assert all(each.reason for each in refused), seed
        for each in game.outcomes():  # a support may leave out a coast that the list names
            listed = [order for own in legal[each.power] for order in own]
            assert any(order.startswith(each.order) for order in listed), seed
        assert_sound(game, seed)
        voided += len(refused)
        played += sum(map(len, orders.values())) - len(refused)
    assert voided > played > 0


@pytest.mark.slow
def test_a_spoilt_position_is_refused_or_can_be_played_on():
    loaded, tries = 0, scaled(80)
    for seed in range(tries):
        chance = random.Random(seed)
        position = copy.deepcopy(chance.choice(positions()))
        for _ in range(chance.randint(1, 3)):
            spoil(position, chance)
        game = or_error(diplomacy_v0.game, seed, position=position, skip_forced=False)
        if isinstance(game, ValueError):
            assert str(game).startswith("Bad "), seed
            continue
        loaded += 1
        assert_sound(game, seed)
        assert_sound(game.resample_hidden(seed % len(POWERS), seed), seed)
        for _ in range(chance.randrange(60)):
            if not game.over:
                game.apply(chance.choice(game.legal_actions()))
        assert_sound(game, seed)
    assert tries / 10 < loaded < tries * 0.9


def test_a_spoilt_saved_game_is_refused_or_replays():
    chance, phases = random.Random(0), []
    game = twin.crowded_game(chance, last_year=1902)
    start = game.board()
    while not game.over:
        phases.append(twin.concerted_orders(game, chance))
        game.play_orders(phases[-1])
    original = diplomacy_v0.saved_game(phases, position=start, last_year=1902)
    replayed, tries = 0, scaled(12)
    for seed in range(tries):
        chance, saved = random.Random(seed), copy.deepcopy(original)
        phase = chance.choice(saved["phases"])
        for key in phase["state"].keys() - {"units", "centers", "retreats"}:
            del phase["state"][key]
        del phase["results"], phase["messages"]
        spoil(phase, chance)
        games = or_error(list, diplomacy_v0.replay(saved, strict=seed % 2 == 0))
        if isinstance(games, ValueError):
            assert str(games).startswith("Bad ") or "strict=False" in str(games), seed
            continue
        replayed += 1
        assert_sound(games[-1][0], seed)
    assert 0 < replayed < tries
