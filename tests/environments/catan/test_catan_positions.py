"""Positions as JSON data: saving, loading, and refusing what is not a state of Catan."""

import copy
import functools
import json
import random
from pathlib import Path

import pytest

from catan_diplo_env import catan_v0
from catan_diplo_env.catan_v0 import Action
from support.catan.comparison import follow
from support.catan.invariants import broken_invariants, views_of
from support.catan.moves import WOOD, cards, city, discard, robber
from support.catan.random_play import DIPLOMAT, TRADER, assorted_games, played, scaled
from support.catan.reference_view import PHASES, POWERS
from support.catan.scenes import (
    BOARD,
    COAST,
    bound_toward,
    each,
    line,
    phase,
    play,
    scene,
    seen,
    start,
    written,
)


def outward(game):
    seats = range(game.seats)
    views = [(game.observe(seat).tobytes(), game.legal_actions(seat)) for seat in seats]
    return views, game.acting, game.over, game.truncated


def reloaded(game):
    return start(json.loads(json.dumps(game.position())))


@pytest.mark.slow
def test_every_step_of_random_games_survives_a_round_trip():
    phases, total = set(), 0
    for name, game, moves in assorted_games(whole=1, late=8, persuasive=6):
        twin = reloaded(game)
        for number, (seat, action) in enumerate(moves):
            position, where = game.position(), f"{name}, move {number}"
            if action not in (Action.ROLL, Action.BUY_CARD, *range(Action.STEAL, Action.DISCARD)):
                twin.apply(action, seat)  # with no chance involved, it must go on alike
                assert outward(twin) == outward(game), where
            twin = start(json.loads(json.dumps(position)))
            assert twin.position() == position, where
            assert outward(twin) == outward(game), where
            phases.add(position["phase"])
            total += 1
    print(f"{total} round trips")
    assert phases == set(PHASES)


def test_a_won_game_keeps_its_result_after_a_round_trip():
    player = {"settlements": [0, 2], "hand": cards(wheat=2, ore=3)}
    game = play(start(written(player), points_to_win=3), city(0))
    assert reloaded(game).returns.tolist() == game.returns.tolist() == [1, 0, 0, 0]


def test_a_game_cut_off_as_an_embargo_is_due_survives_a_round_trip():
    game = play(start(written(), embargoes=1, turn_limit=1), Action.END_TURN)
    assert (game.truncated, outward(reloaded(game))) == (True, outward(game))


def test_a_short_position_is_filled_in():
    player = {"hand": {"ore": 2}, "cities": [0], "roads": line(5, 4, 3, 2, 1, 0), "points": 99}
    position = start({"board": BOARD, "players": [player, {}]}).position()
    assert (position["phase"], position["current"], position["longest_road"]) == ("roll", 0, 0)
    assert (position["bank"], position["deck"]) == ([19, 19, 19, 19, 17], [14, 2, 2, 2, 5])
    assert (position["players"][0]["points"], position["players"][0]["road_length"]) == (4, 5)


def test_cards_may_have_the_rule_books_names():
    game = scene({"hand": {"Lumber": 1, "wool": 2, "Grain": 3}, "cards": {"Year of Plenty": 1}})
    assert each(game, "hand")[0] == cards(wood=1, sheep=2, wheat=3)
    assert each(game, "cards")[0] == [0, 0, 1, 0, 0]


def test_a_position_shares_nothing_with_its_game():
    given = written({"hand": cards(ore=2)})
    original, game = copy.deepcopy(given), start(given)
    game.position()["players"][0]["hand"][WOOD] = 9
    assert (given, each(game, "hand")[0]) == (original, cards(ore=2))


def test_a_turn_written_without_its_roll_is_not_rolled_again_after_a_round_trip():
    game = play(scene({"cards": {"knight": 1}}, roll=None), Action.KNIGHT)
    assert phase(play(reloaded(game), robber(0))) == phase(play(game, robber(0))) == "main"


def test_a_discard_written_without_its_roll_is_not_rolled_again_after_a_round_trip():
    game = play(scene({"hand": {"wood": 8}, "to_discard": 1}, phase="discard"), discard(WOOD))
    assert phase(play(reloaded(game), robber(0))) == phase(play(game, robber(0))) == "main"


JUST_BOUGHT = {"cards": {"knight": 1}, "new_cards": {"knight": 1}}
OFFERING = {"hand": {"wood": 1}, "give": {"wood": 1}, "get": {"ore": 1}}
EMBARGOING = {"bound": bound_toward(0, embargo=2)}
ARMED = {"embargoes": 1, "blocks": 1, "force_accepts": 1, "compliance": "choice"}


def armed(*players, phase, **facts):
    return written(*players, phase=phase, **{"options": ARMED, **facts})


def offered(*others, phase="answer", **facts):
    return armed(OFFERING, *others, phase=phase, audience=[1], **facts)


@pytest.mark.parametrize(
    ("position", "message"),
    [
        (7, "dictionary"),
        ({}, "players is missing"),
        (written(seats=1), "players.*at least 2"),
        (written(seats=5), "players.*at most 4"),
        (written(format=2), "format"),
        (written(weather="fine"), "'weather' is unknown"),
        (written(phase="lunch"), "'lunch' is not one of"),
        (written(robber=19), "robber"),
        (written(roll=13), "roll"),
        (written(seats=2, current=2), "no seat 2"),
        (written(seats=2, longest_road=3), "no seat 3"),
        (written(options={"players": 3}), "4 players, not 3"),
        (written(options={"points_to_win": 0}), "points_to_win"),
        (written({"hand": [1, 2]}), "players.0.hand"),
        (written({"hand": {"ore": -1}}), "players.0.hand"),
        (written({"hand": ["x"] * 10_000}), "players.0.hand.0: [^;]*(; [^;]*)?$"),
        (written({"hand": {"gold": 1}}), "'gold' is not one of"),
        (written({"hand": {"ore": 1, "Ore": 2}}), "a resource is named twice"),
        (written({"hand": {"ore": 10}}, {"hand": {"ore": 10}}), "1 more ore than exist"),
        (written({"hand": {"ore": 1}}, bank=[19] * 5), "for the bank"),
        (written({"cards": {"monopoly": 2}, "played": {"monopoly": 1}}), "1 more monopoly"),
        (written({"new_cards": {"knight": 1}}), "new_cards must be among"),
        (written({}, JUST_BOUGHT), "only the current"),
        (written({"settlements": [54]}), "players.0.settlements"),
        (written({"settlements": [0]}, {"cities": [0]}), "2 pieces at 0"),
        (written({"settlements": [0]}, {"cities": [1]}), "0 and 1 touch"),
        (written({"settlements": COAST[:12:2]}), "settlements.*at most 5"),
        (written({"cities": COAST[:10:2]}), "cities.*at most 4"),
        (written({"roads": line(*COAST[:17])}), "roads.*at most 15"),
        (written({"roads": [[0, 2]]}), "0 and 2 are not neighbours"),
        (written({"roads": [[0, 1]]}, {"roads": [[1, 0]]}), r"2 pieces at \(0, 1\)"),
        (written(phase="opening_road"), "do not fit the phase"),
        (written(phase="opening_settlement", current=1), "do not fit the phase"),
        (written(JUST_BOUGHT, phase="opening_settlement"), "new_cards|do not fit"),
        (written(phase="discard"), "cards to discard"),
        (written({"to_discard": 1}, phase="discard"), "exceeds half its hand"),
        (written({"hand": [19] * 5, "to_discard": 48}, phase="discard"), "to_discard"),
        (written(phase="steal"), "no legal move"),
        (written(free_roads=1), "free_roads"),
        (written(phase="road_building", free_roads=2), "no legal move"),
        (written(OFFERING), "no offer"),
        (written(OFFERING, phase="answer"), "audience"),
        (written(OFFERING, phase="choose", audience=[1]), "until all of the audience"),
        (written(OFFERING, {"answer": "accept"}, phase="choose", audience=[1]), "seat 1 accepts"),
        (written({**OFFERING, "hand": {}}, phase="answer", audience=[1]), "does not hold"),
        (written({**OFFERING, "get": {}}, phase="answer", audience=[1]), "both give and get"),
        (written(OFFERING, phase="answer", audience=[1], offers_made=3), "do not allow"),
        (written({"toward": [{}, {}, {"kept": 1}]}, seats=2), "no seat 2"),
        (written({"bound": bound_toward(0, pledge=1)}), "seat 0 cannot be bound toward 0"),
        (written({"bound": bound_toward(2, pledge=1)}, seats=2), "cannot be bound toward 2"),
        (written({"bound": bound_toward(1, embargo=101)}), "embargo: .*or permanent, not 101"),
        (written({"bound": bound_toward(1, blocks=[1])}), "players.0.bound.1.blocks"),
        (written({"bound": bound_toward(1, pledge=42)}), "players.0.bound.1.pledge"),
        (written({"block": {"moves": "permanent"}}), "players.0.block.moves"),
        (written({"embargo": {"turns": 0}}), "players.0.embargo.turns"),
        (written({"force_accept": {"turns": 2}}), "force_accept.turns' is unknown"),
        (written({"declined": {"ore": 128}}), "players.0.declined"),
        (written({"bound": bound_toward(1, embargo=1)}, EMBARGOING), "one embargo at a time"),
        (armed({}, EMBARGOING, phase="embargo"), "one embargo at a time"),
        (written(phase="embargo"), "no legal move"),
        (armed(phase="embargo", options=ARMED | {"trading": False}), "do not allow"),
        (written({}, {"vote": "yes"}), "seat 1 has no such vote"),
        (armed({"vote": "no"}, phase="embargo"), "seat 0 has no such vote"),
        (
            armed({}, {"vote": "yes"}, phase="embargo", options={"embargoes": [0, 0, 1, 1]}),
            "seat 1 .* no embargo left",
        ),
        (written(persuader=0), "persuader"),
        (written(persuader=1), "persuader"),
        (armed(phase="join_embargo"), "persuader"),
        (armed(phase="join_embargo", persuader=1), "persuader is bound"),
        (armed({}, EMBARGOING, EMBARGOING, phase="join_embargo", persuader=1), "nobody else"),
        (armed({}, EMBARGOING, phase="join_embargo", persuader=1, seats=2), "no legal move"),
        (armed({}, EMBARGOING, phase="join_embargo", persuader=1, options={}), "compliance"),
        (offered({"answer": "reject"}, phase="join_block", persuader=1), "persuader is bound"),
        (offered(EMBARGOING), "crosses an embargo"),
        (offered({"vote": "yes"}), "seat 1 has no such vote"),
        (offered({}, {"vote": "yes"}, options={}), "seat 2 .* no block left"),
        (offered({"forced": True}, options={}), "seat 1 .* no force-accept left"),
        (offered({"pledge": 4}), "seat 1 pledges .* do not allow"),
        (written({"pledge": 1}), "pledge or forced, but no offer"),
        (armed({**OFFERING, "forced": True}, phase="draft", audience=[1]), "can force only"),
        (written({"forced": True}, phase="draft", audience=[1]), "no force-accept left"),
    ],
)
def test_a_bad_position_gets_an_error_that_names_the_fault(position, message):
    with pytest.raises(ValueError, match=f"^Bad .*({message})"):
        start(position)


NUMBERS = (-1, 0, 0, 1, 1, 2, 3, 4, 5, 7, 12, 18, 19, 20, 53, 54, 127, 128, 256, 2**31, 2**70)
ODDITIES = (None, True, 1.5, float("nan"), "", "ore", [], {}, [[]], [0], [0, 1], {"wood": 1})
WORDS = (
    *(*PHASES, "none", "accept", "reject", "counter", "desert", "any"),
    *("yes", "no", "permanent", "unlimited", "always", "choice"),
)


def mutate(position, chance):
    """Change, drop or repeat one value, found by a random walk down from the top."""
    parent = position
    if chance.random() < 0.6 and isinstance(position.get("players"), list) and position["players"]:
        parent = chance.choice([p for p in position["players"] if isinstance(p, dict)] or [parent])
    while parent:
        key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        value, luck = parent[key], chance.random()
        if isinstance(value, dict | list) and value and luck < 0.8:
            parent = value
            continue
        if (luck := chance.random()) < 0.15:
            del parent[key]
        elif luck < 0.3:
            parent[key] = copy.deepcopy(chance.choice(ODDITIES))
        elif isinstance(value, list):
            value.append(copy.deepcopy(chance.choice([*value, 1, [0, 1]])))
        elif isinstance(value, str):
            parent[key] = chance.choice(WORDS)
        elif isinstance(value, int) and luck < 0.7:
            parent[key] = value + chance.choice((-1, 1))
        else:
            parent[key] = chance.choice(NUMBERS)
        return


@functools.cache
def positions_by_phase():
    found = {}
    for _, game, moves in assorted_games(whole=1, late=8, persuasive=6):
        for _ in moves:
            found[seen(game, game.seat or 0, "phase").index(1), game.seats] = game.clone()
    return [game.position() for game in found.values()]


def loaded_or_refused(position, seed):
    try:
        return start(position, seed)
    except ValueError as error:
        return error


def assert_sound(game, where):
    position, twin = game.position(), reloaded(game)
    assert not broken_invariants(views_of(game), position["options"]["points_to_win"]), where
    assert (twin.position(), outward(twin)) == (position, outward(game)), where
    assert all(map(game.legal_actions, game.acting)), where


@pytest.mark.slow
def test_a_mutated_position_is_refused_or_can_be_played_on():
    originals, loaded, tries = positions_by_phase(), 0, scaled(1200)
    for seed in range(tries):
        chance = random.Random(seed)
        position = copy.deepcopy(chance.choice(originals))
        if seed % 2:  # so that a change of cards is not always caught by their totals
            del position["bank"], position["deck"]
        for _ in range(chance.randint(1, 3)):
            mutate(position, chance)
        game = loaded_or_refused(position, seed)
        if isinstance(game, ValueError):
            assert str(game).startswith("Bad "), seed
            continue
        loaded += 1
        assert_sound(game, seed)
        for _ in played(game, seed, TRADER, limit=25):
            assert game.over or game.acting, seed
        assert_sound(game, seed)
    print(f"{loaded} of {tries} loaded")
    assert tries / 10 < loaded < tries * 0.9


def meddle(position, chance):
    """Give one fact of talk a value that it could have in some other position."""
    seats = range(len(position["players"]))
    player, turns = chance.choice(position["players"]), chance.choice((0, 1, 2, "permanent"))
    bond, power = chance.choice(player["bound"]), player[chance.choice(POWERS)]
    holder, key, values = chance.choice(
        [
            (position, "phase", ("roll", "main", *PHASES[8:])),
            (position, "persuader", (None, *seats)),
            (position, "current", seats),
            (position, "audience", [[], *([seat] for seat in seats)]),
            (position["options"], "compliance", ("always", "choice")),
            (position["options"], "pledge_rounds", (0, 1)),
            (position["options"], "trading", (False,)),
            (position["options"], chance.choice(("embargoes", "blocks", "force_accepts")), (0, 1)),
            (player, "vote", ("none", "no", "yes")),
            (player, "answer", ("none", "reject", "accept", "counter")),
            (player, "forced", (False, True)),
            (player, "pledge", (0, 1, 10)),
            (bond, "embargo", (turns,)),
            (bond, "blocks", ([turns] * 5, chance.choices((0, turns), k=5))),
            (bond, "pledge", (1, 41)),
            (power, chance.choice(("made", "at_vp", "turns")), (1, 22)),
        ]
    )
    holder[key] = chance.choice(values)


@pytest.mark.slow
def test_a_position_with_other_talk_is_refused_or_plays_on_as_the_reference_does():
    originals = [position for position in positions_by_phase() if position["phase"] in PHASES[8:]]
    loaded, tries = 0, scaled(300)
    for seed in range(tries):
        chance = random.Random(seed)
        position = copy.deepcopy(chance.choice(originals))
        for _ in range(chance.randint(1, 3)):
            meddle(position, chance)
        game = loaded_or_refused(position, seed)
        if isinstance(game, ValueError):
            assert str(game).startswith("Bad position: "), seed
            continue
        loaded += 1
        assert_sound(game, seed)
        assert_sound(game.resample_hidden(seed % game.seats, seed), seed)
        follow(game, played(game, seed, DIPLOMAT, limit=6), f"seed {seed}")
        assert_sound(game, seed)
    print(f"{loaded} of {tries} loaded")
    assert tries / 10 < loaded < tries * 0.9


def test_a_position_needs_no_more_than_its_players():
    roads = [[0, 1], [1, 2], [2, 3], [3, 4], [4, 5]]
    game = start({"players": [{"settlements": [0], "roads": roads}, {}]})
    position = game.position()
    assert (position["longest_road"], position["players"][0]["points"]) == (0, 3)
    assert position["board"]["terrain"][position["robber"]] == "desert"
    assert start({"players": [{}, {}]}, seed=1).position()["board"] == position["board"]


def test_a_released_position_is_saved_again_byte_for_byte():
    text = (Path(__file__).parents[2] / "released" / "catan_v0.position.json").read_text()
    game = catan_v0.game(position=json.loads(text), skip_forced=False)
    assert json.dumps(game.position()) == text.strip()
