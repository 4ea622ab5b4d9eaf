"""Skirmish's rules and observations: by scenes, and against a slow reading of the manual."""

import functools
import itertools
import json
import math
import random

import numpy as np
import pytest

from catan_diplo_env import skirmish_v0
from catan_diplo_env.skirmish_v0 import FIELDS, Action, Order
from support.playing import moments, run_python
from support.realm.mutants import SCALE, mutant, plays_on

MOVES = {"ahead": (0, 1), "right": (1, 0), "back": (0, -1), "left": (-1, 0)}


def scene(*soldiers, seed=0, tick=0, **options):
    """Each soldier is (x, y), or that and its other keys."""
    data = [dict(x=x, y=y, **(more[0] if more else {})) for x, y, *more in soldiers]
    return skirmish_v0.game(seed, position={"soldiers": data, "tick": tick}, **options)


def play(game, *actions):
    for action in actions:
        game.apply(action)
    return game.position()["soldiers"]


def read(game, seat, name):
    return game.observe(seat)[FIELDS[name].index].tolist()


def ticks(seed, bots, **options):
    """Yield the game as each tick begins, and the actions that are then played."""
    game, chance = skirmish_v0.game(seed, **options), np.random.default_rng(seed)
    while not game.over:
        before, actions = game.clone(), {}
        for seat in game.acting:
            wild = chance.random() >= bots
            actions[seat] = (
                chance.choice(game.legal_actions()) if wild else game.expert_action("obedient")
            )
            game.apply(actions[seat])
        yield before, actions, game


def by_distance(soldiers, seat, team):
    size, me = len(soldiers) // 2, soldiers[seat]
    others = [s for s in range(team * size, (team + 1) * size) if s != seat]
    fighting = [s for s in others if soldiers[s]["fate"] == "fighting"]
    return sorted(
        ((soldiers[s]["x"] - me["x"]) ** 2 + (soldiers[s]["y"] - me["y"]) ** 2, s) for s in fighting
    )


@pytest.mark.parametrize(("size", "bots"), [(1, 0.9), (3, 0.5), (20, 0.8), (33, 0.7)])
def test_every_tick_is_as_the_manual_says(size, bots):
    for before, actions, after in ticks(size, bots, team_size=size, ticks=40):
        then, now = before.position()["soldiers"], after.position()["soldiers"]
        targets = set()
        for seat, action in actions.items():
            name, way = skirmish_v0.ACTIONS[action].partition(",")[0], 1 - 2 * (seat // size)
            squared, nearest = by_distance(then, seat, 1 - seat // size)[0]
            assert (Order.FIRE in before.legal_actions(seat)) == (squared < 36**2)
            assert now[seat]["shot_at"] == (nearest if name == "fire" else None)
            targets.add(now[seat]["shot_at"])
            steps = [step for word, step in MOVES.items() if word in name]
            if now[seat]["fate"] != "dead":
                moved = way * {0: 0, 1: 3, 2: 2}[len(steps)] * np.sum([(0, 0), *steps], axis=0)
                assert [now[seat][key] - then[seat][key] for key in "xy"] == moved.tolist()
                assert (now[seat]["fate"] == "disengaged") == (abs(now[seat]["y"]) > 48)
        fallen = {s for s in range(2 * size) if now[s]["fate"] == "dead" != then[s]["fate"]}
        assert fallen <= targets
        assert {event.target for event in after.events()} == fallen
        assert sum(own["kills"] for own in now) == sum(own["fate"] == "dead" for own in now)


@pytest.mark.parametrize("size", [2, 20])
def test_a_soldier_sees_its_nearest_and_senses_comrades_within_earshot(size):
    for game, actions, _ in ticks(1, 0.7, team_size=size, ticks=30):
        soldiers = game.position()["soldiers"]
        for seat in list(actions)[::3]:
            me, team = soldiers[seat], seat // size
            for name, others in (("enemies", 1 - team), ("comrades", team)):
                nearest = [soldiers[s] for _, s in by_distance(soldiers, seat, others)[:4]]
                for key, sides in (("x", ("right", "left")), ("y", ("ahead", "behind"))):
                    seen = np.subtract(*(read(game, seat, f"{name}.{side}") for side in sides))
                    true = [(1 - 2 * team) * (other[key] - me[key]) for other in nearest]
                    assert seen.tolist() == true + [0] * (4 - len(true))
            heard = [
                soldiers[s]["signal"] for d, s in by_distance(soldiers, seat, team) if d <= 144
            ]
            assert read(game, seat, "friends") == len(heard)
            assert read(game, seat, "anger") == heard.count(60) * 60 // max(1, len(heard))
            assert read(game, seat, "comrades.fear") == [
                max(0, -s) for s in [*heard, 0, 0, 0, 0][:4]
            ]


@pytest.mark.parametrize("distance", [0, 9, 18, 33])
def test_the_chance_of_a_hit_falls_with_distance(distance):
    position = {"soldiers": [{"x": 4, "y": 0}, {"x": 4, "y": distance}]}
    batch = skirmish_v0.batch(20_000, 0, position=position)
    batch.reset()
    batch.step(np.full(len(batch), Order.FIRE))
    hits = batch.step(np.full(len(batch), Order.WAIT)).terminated.mean()
    chance = 0.15 * (1 - distance / 36)
    assert abs(hits - chance) < 4 * math.sqrt(chance / len(batch))


def test_two_may_kill_each_other_and_then_share_the_field():
    ends = set()
    for seed in range(300):
        game = scene((4, 0), (4, 0), seed=seed)
        play(game, Order.FIRE, Order.FIRE)
        ends.add((*game.scores, *game.returns))
    assert ends == {(1, 1, 0, 0), (1, 0, 1, 0), (0, 1, 0, 1), (0, 0, 0.5, 0.5)}


def test_a_team_that_has_fled_loses_but_survives():
    game = scene((0, -47), (8, -9, {"fate": "dead"}), (4, 40), (8, 40), survival_reward=0.5)
    assert play(game, Order.BACK, Order.WAIT, Order.WAIT)[0]["fate"] == "disengaged"
    assert game.returns.tolist() == [0.25, 0, 0.75, 0.75]


@pytest.mark.parametrize(
    ("red", "blue", "returns"),
    [([6, 60], [7, 7], [0.5, 0]), ([0, 9], [0, 60], [0.5, 0]), ([9, 9], [20, 20], [0.25, 0.25])],
)
def test_at_the_last_tick_the_line_counts_and_then_numbers(red, blue, returns):
    soldiers = [(4, y, {"fate": "disengaged" if y > 48 else "fighting"}) for y in red + blue]
    game = scene(*soldiers, tick=99)
    play(game, *[Order.WAIT] * len(game.acting))
    assert game.returns[::2].tolist() == returns


def test_a_body_is_seen_once_as_a_soldier_comes_near():
    game, seen = scene((4, -20), (4, -4, {"fate": "dead"}), (4, 45), (8, 45)), []
    for _ in range(4):
        play(game, Order.AHEAD, Order.WAIT, Order.WAIT)
        seen.append(read(game, 0, "fallen"))
    assert seen == [0, 1, 0, 0]


def test_refusals_give_the_reason():
    game = scene((0, -30), (4, 30))
    for action, reason in ((Order.FIRE, "within 36"), (Action.FEAR + Order.LEFT, "off the side")):
        with pytest.raises(ValueError, match=reason):
            game.apply(action)


def test_a_position_comes_back_whole():
    for game in moments(skirmish_v0, 0, every=150):
        position = json.loads(json.dumps(game.position()))
        twin = skirmish_v0.game(position=position)
        assert twin.position() == position
        assert np.array_equal(twin.observe(game.seat), game.observe(game.seat))


@pytest.mark.parametrize(
    ("soldiers", "cause"),
    [
        ([(4, 0)] * 3, "not two teams"),
        ([(99, 0), (4, 0)], "soldier 0 is off the field"),
        ([(4, 0), (4, 49)], "cannot be fighting"),
        ([(4, 0, {"shot_at": 2}), (4, 0)], "nobody"),
        ([(4, -30, {"action": 1}), (4, 30)], "cannot have that action"),
        ([(4, 0, {"action": 0}), (4, 0, {"action": 0})], "cannot have that action"),
        ([(4, 0, {"fate": "asleep"}), (4, 0)], "not one of"),
    ],
)
def test_a_bad_position_is_refused(soldiers, cause):
    with pytest.raises(ValueError, match=cause):
        scene(*soldiers)


@pytest.mark.slow
def test_every_size_plays_within_its_memory_and_its_bounds(monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    script = """
from catan_diplo_env import skirmish_v0
for size in (1, 21, 200, 500):
    env = skirmish_v0.parallel_env(team_size=size, ticks=25, opponents="obedient+dett(0.5)")
    seen, _ = env.reset(seed=size)
    while env.agents:
        assert all(env.observation_space(a).contains(seen[a]) for a in env.agents[::40])
        masks = {agent: own["action_mask"] for agent, own in seen.items()}
        fire = {agent: 21 if mask[21] else 22 * mask[22] for agent, mask in masks.items()}
        seen, *_ = env.step(fire)
    assert size == 1 or any(own["fate"] == "dead" for own in env.position()["soldiers"])
    print(len(seen))
"""
    assert run_python("-c", script, timeout=200).split() == ["1", "21", "200", "500"]


def test_a_position_at_its_bounds_can_be_saved_again():
    loud = {"signal": 10_000, "shown": 10_000}
    game = scene((4, 0, {"kills": 500}), (4, 0, loud), (4, 0), (4, 0))
    assert game.resample_hidden(0, 0).position()["soldiers"][1]["signal"] == 10_000
    while not game.over:
        game.apply(Order.WAIT if game.seat else Order.FIRE)
    assert (game.scores.tolist(), game.position()["soldiers"][0]["kills"]) == ([1, 1, 0, 0], 500)


@functools.cache
def under_way(seed):
    return next(itertools.islice(moments(skirmish_v0, seed, team_size=3), 57, None)).position()


def survives(seed):
    chance = random.Random(seed)
    position = mutant(under_way(seed % 4), chance, ["fighting", "disengaged", "dead"])
    return plays_on(skirmish_v0, chance, 30, position=position)


def test_a_damaged_position_is_refused_or_plays_on_and_can_be_saved():
    taken = [survives(seed) for seed in range(150 * SCALE)]
    assert 0 < sum(taken) < len(taken)
