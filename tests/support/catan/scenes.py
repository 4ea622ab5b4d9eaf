"""Setting a scene on one fixed island, and reading what happens there.

Corners 0 to 5 ring hex 0. Corner 0 touches wood 5, wood 10 and wheat 5; corner 2 wood 5, brick 6
and sheep 4; corner 4 wood 5, wheat 9 and ore 8. The robber starts on hex 9, the desert.
"""

import functools
from itertools import count, pairwise

import pytest

from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import FIELDS, Action
from support.catan.moves import MOVES

_TILES = (
    "wood 5, brick 6, sheep 4, wheat 9, ore 8, wood 10, wheat 5, sheep 3, ore 11, desert 0, "
    "brick 12, sheep 2, wood 3, wheat 4, brick 9, ore 10, sheep 8, wood 11, wheat 6"
)
BOARD = {
    "terrain": [tile.split()[0] for tile in _TILES.split(", ")],
    "numbers": [int(tile.split()[1]) for tile in _TILES.split(", ")],
    "harbours": ["any", "wood", "brick", "any", "sheep", "wheat", "any", "ore", "any"],
}
DESERT = 9
COAST = [*range(24, 40), 41, 42, 40, 44, 43, 47, 45, 46, *range(48, 54)]
NOTHING = [0, 0, 0, 0, 0]


def line(*corners):
    """Return the roads that join these corners in turn."""
    return [sorted(pair) for pair in pairwise(corners)]


def written(*players, seats=4, phase="main", **facts):
    """Return a position with these first players. Unless it says otherwise, a 2 was rolled."""
    roll = {"roll": 2} if phase == "main" else {}
    others = [{} for _ in range(seats - len(players))]
    return {"board": BOARD, "phase": phase, "players": [*players, *others], **roll, **facts}


def start(position, seed=0, **options):
    return catan_v0.game(seed=seed, position=position, skip_forced=False, **options)


def scene(*players, seed=0, **facts):
    return start(written(*players, **facts), seed)


def holding(*hands):
    return [{"hand": held} for held in hands]


def bound_toward(seat, **bond):
    """Return a player's `bound`, with one bond."""
    return [*({} for _ in range(seat)), bond]


@functools.cache
def seed_rolling(number):
    """Return a seed whose first turn rolls this number."""
    for seed in count():
        if play(scene(phase="roll", seed=seed), Action.ROLL).position()["roll"] == number:
            return seed
    raise AssertionError


def about_to_roll(number, *players, **facts):
    return scene(*players, phase="roll", seed=seed_rolling(number), **facts)


def rolled(number, *players, **facts):
    return play(about_to_roll(number, *players, **facts), Action.ROLL)


def play(game, *actions, seat=None):
    for action in actions:
        game.apply(action, seat)
    return game


def pass_turn(game):
    """End the turn, and roll for the next player. A 7 sends the robber to an empty hex."""
    play(game, Action.END_TURN)
    while phase(game) == "embargo":
        game.apply(Action.PASS)
    play(game, Action.ROLL)
    while phase(game) != "main":
        game.apply(game.legal_actions()[-1])
    return game


def phase(game):
    return game.position()["phase"]


def each(game, fact):
    """Return one fact about every player."""
    return [player[fact] for player in game.position()["players"]]


def hand(game, seat=0):
    return each(game, "hand")[seat]


def choices(game, kind, seat=None):
    """Return the details of the legal moves of one kind."""
    return {MOVES[action][1] for action in game.legal_actions(seat) if MOVES[action][0] == kind}


def kinds(game, seat=None):
    return {MOVES[action][0] for action in game.legal_actions(seat)}


def seen(game, seat, field):
    return game.observe(seat)[FIELDS[field].index].tolist()


def view(game, seat):
    """Return all that a seat is shown."""
    return game.observe(seat).tobytes(), game.legal_actions(seat), game.render(seat)


def told(game, seat=None):
    return [(e.kind, e.cause, e.actor, e.target, e.amount) for e in game.events(seat)]


def refusal(game, action, seat=None):
    """Return the reason why an action is refused."""
    assert action not in game.legal_actions(seat)
    with pytest.raises(ValueError, match=f"take action {int(action)} ") as error:
        game.apply(action, seat)
    return str(error.value).split("): ")[1]
