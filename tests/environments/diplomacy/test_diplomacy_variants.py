"""The games for two: France against Austria, and Germany against Italy."""

import json
import random
import warnings
from collections import Counter

import numpy as np
import pytest

from catan_diplo_env import diplomacy_v0
from catan_diplo_env.core.compiler import members, view
from catan_diplo_env.core.display.picture import Polygon, Text
from catan_diplo_env.diplomacy.display.board import TINTS
from catan_diplo_env.diplomacy.display.europe import COLOURS
from catan_diplo_env.diplomacy.state import Diplomacy, homes_of
from catan_diplo_env.diplomacy_v0 import FIELDS, PLACES, POWERS, Action
from catan_diplo_env.viewer import read_replays, replay_page
from catan_diplo_env.viewer.session import Session
from support.diplomacy import twin
from support.pages import data_of, log_of
from support.playing import moments

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # the checkers import PettingZoo's own deprecated modules
    from pettingzoo.test import api_test, parallel_api_test

SIDES = {"france_austria": ("AUSTRIA", "FRANCE"), "germany_italy": ("GERMANY", "ITALY")}
DUEL = {"variant": "france_austria"}
NEIGHBOURS = {"units": {"AUSTRIA": ["A TYR"], "FRANCE": ["A BUR"]}}


@pytest.fixture(params=SIDES)
def variant(request):
    return request.param


def seen(game, seat, name):
    return game.observe(seat)[FIELDS[name].index]


def random_phases(variant, last_year=1905):
    game, chance, phases = (
        diplomacy_v0.game(variant=variant, last_year=last_year),
        random.Random(0),
        [],
    )
    while not game.over:
        phases.append(twin.concerted_orders(game, chance))
        game.play_orders(phases[-1])
    return phases, game


def their_record(variant):
    theirs = twin.diplomacy.Game(map_name=f"standard_{variant}")
    second = SIDES[variant][1]
    theirs.set_orders(second, ["A PAR - BUR" if second == "FRANCE" else "A VEN - TYR"])
    theirs.process()
    return json.loads(json.dumps(twin.export.to_saved_game_format(theirs)))


def test_the_opening_and_the_homes_are_the_packages(variant):
    game = diplomacy_v0.game(variant=variant)
    theirs = twin.diplomacy.Game(map_name=f"standard_{variant}")
    assert game.powers == tuple(theirs.powers) == SIDES[variant]
    assert twin.board_of(game.board()) == twin.board_of(theirs.get_state())
    homes = [homes_of(view(Diplomacy, game.memory), seat) for seat in range(len(POWERS))]
    for power, own in zip(game.powers, homes, strict=False):
        assert sorted(PLACES[home] for home in members(own)) == sorted(theirs.powers[power].homes)
    assert not any(homes[2:])
    centres = [PLACES[each] for each in seen(game, 0, "provinces.center").nonzero()[0]]
    assert (sorted(centres), theirs.win) == (sorted(theirs.map.scs), 18)


def test_random_games_agree_with_the_package(variant):
    cases = Counter()
    for seed in range(2):
        twin.play_beside(seed, twin.concerted_orders, cases, variant)
    assert cases["phases"] > 80
    assert min(cases["bounced"], cases["convoyed"]) > 0


def test_a_power_builds_at_home_and_never_in_an_absent_powers_centre():
    centres = {"AUSTRIA": "VIE, LON", "FRANCE": "PAR, LVP, BUD"}
    position = {"phase": "W1901A", "units": {}, "centers": centres}
    game = diplomacy_v0.game(position=position, **DUEL)
    assert game.legal_orders() == {"PAR": ["A PAR B"], "VIE": ["A VIE B"]}
    with pytest.raises(ValueError, match="LVP is not a home centre"):
        game.play_orders({"FRANCE": ["A LVP B"]})
    game.apply(diplomacy_v0.ACTIONS.index("build A PAR"), 1)
    assert game.position()["orders"] == {"FRANCE": ["A PAR B"]}
    game.apply(Action.WAIVE, 0)
    assert game.board()["units"] == {"AUSTRIA": [], "FRANCE": ["A PAR"]}


def test_each_sees_its_country_and_the_other_as_power_one(variant):
    *_, game = moments(diplomacy_v0, 0, variant=variant, last_year=1904)
    assert len(game.observe(0)) == len(diplomacy_v0.game().observe(0))
    for seat, power in enumerate(game.powers):
        assert seen(game, seat, "seat").nonzero()[0].tolist() == [POWERS.index(power)]
        homes = {PLACES[each] for each in seen(game, seat, "provinces.home").nonzero()[0]}
        assert homes == set(diplomacy_v0.game().board()["centers"][power])
        assert (
            seen(game, seat, "powers.centers")[:2].tolist()
            == game.scores[[seat, 1 - seat]].tolist()
        )
        assert seen(game, seat, "provinces.unit.power")[:, 1].sum() > 0
        assert not seen(game, seat, "provinces.unit.power")[:, 2:].any()
        assert not any(seen(game, seat, name)[2:].any() for name in FIELDS if "powers." in name)
    assert game.returns == pytest.approx(game.scores**2 / (game.scores**2).sum())


@pytest.mark.parametrize(("seat", "unit"), [(0, "TYR"), (1, "BUR")])
def test_the_two_make_and_break_promises(seat, unit):
    game = diplomacy_v0.game(position=NEIGHBOURS, press_rounds=1, **DUEL)
    other, name = 1 - seat, game.powers[1 - seat]
    declarations = [game.describe(each, seat) for each in game.legal_actions(seat)][-2:]
    assert declarations == [f"declare war to {name}", f"declare alliance to {name}"]
    with pytest.raises(ValueError, match="this variant has no such power"):
        game.apply(Action.DECLARE + 1, seat)
    assert game.describe(Action.DECLARE + 1, seat) == "declare neutrality to power 2"
    for action in (
        Action.SUPPORT + PLACES.index(unit),
        Action.TO + PLACES.index("MUN"),
        Action.ASK,
    ):
        game.apply(action, seat)
    game.apply(Action.PASS, other)
    assert seen(game, other, "powers.asking").tolist() == [0, 1, 0, 0, 0, 0, 0]
    game.apply(Action.ACCEPT, other)
    game.play_orders({game.powers[seat]: [f"A {unit} - MUN"]})
    assert (
        seen(game, seat, "powers.to_me.broken")[1]
        == seen(game, seat, "powers.from_me.kept")[1]
        == 1
    )


def test_positions_load_and_resampling_keeps_what_a_seat_knows(variant):
    for game in moments(diplomacy_v0, 1, every=5, variant=variant, last_year=1908):
        position = json.loads(json.dumps(game.position()))
        loaded = diplomacy_v0.game(position=position)
        assert (loaded.position(), loaded.powers) == (position, SIDES[variant])
        assert diplomacy_v0.game(position=game.board()).board() == game.board()
        guess = game.resample_hidden(game.seat, seed=0)
        assert (guess.observe(game.seat) == game.observe(game.seat)).all()
        assert guess.legal_actions(game.seat) == game.legal_actions()


def test_a_standard_position_does_not_name_its_variant():
    game = diplomacy_v0.game(variant=" Standard")
    assert "variant" not in game.position()["options"]
    assert "options" not in game.board()


@pytest.mark.filterwarnings("ignore::UserWarning")  # the checkers' advice on spaces
def test_every_interface_has_two_seats(variant):
    options, second = {"variant": variant, "last_year": 1902}, SIDES[variant][1]
    for make, check in (
        (diplomacy_v0.env, api_test),
        (diplomacy_v0.parallel_env, parallel_api_test),
    ):
        env = make(**options)
        assert env.possible_agents == ["player_0", "player_1"]
        check(env, num_cycles=100)
    assert diplomacy_v0.batch(3, seed=0, **options).reset().rewards.shape == (3, 2)
    single = options | {"opponents": ["dumbbot"], "seat": second}
    observations = [
        diplomacy_v0.gym_env(**single).reset(seed=0)[0]["observation"],
        diplomacy_v0.vector_env(2, **single).reset(seed=0)[0]["observation"][0],
    ]
    observations.append(diplomacy_v0.sb3_vec_env(2, **single).reset()["observation"][0])
    assert all(each[FIELDS["seat"].index].argmax() == POWERS.index(second) for each in observations)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: diplomacy_v0.game(variant="fva"), "variant: .*'france_austria'.*not 'fva'"),
        (lambda: diplomacy_v0.gym_env(seat="ENGLAND", **DUEL), "'ENGLAND' .* AUSTRIA, FRANCE\\)"),
        (lambda: diplomacy_v0.gym_env(seat=2, **DUEL), "from 0 to 1, not 2"),
        (lambda: diplomacy_v0.env(opponents={"ITALY": "random"}, **DUEL), "Unknown seat 'ITALY'"),
        (lambda: diplomacy_v0.game(**DUEL).legal_orders("italy"), "ITALY does not play"),
        (lambda: diplomacy_v0.game(**DUEL).play_orders({"ITALY": []}), "ITALY does not play"),
        (
            lambda: diplomacy_v0.game(**DUEL).play_orders({"FRANCE": "A VIE H"}),
            "belongs to AUSTRIA",
        ),
        (lambda: diplomacy_v0.game(**DUEL).play_orders({"Gaul": []}), "from: AUSTRIA, FRANCE\\)"),
        (
            lambda: diplomacy_v0.game(
                position=diplomacy_v0.game(**DUEL).board(), variant="standard"
            ),
            "The position has variant=france_austria, not standard",
        ),
        (
            lambda: diplomacy_v0.batch(2, position=[diplomacy_v0.game(**DUEL).board(), NEIGHBOURS]),
            "position 1 has variant=standard",
        ),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize(
    "part",
    [
        {"units": {"ITALY": ["A ROM"]}},
        {"centers": {"ITALY": ["ROM"]}},
        {"silent": ["ITALY"]},
        {"relations": {"FRANCE": {"ITALY": {"attacks": 1}}}},
        {"messages": {"FRANCE": [{"to": "ITALY", "declare": "war"}]}},
    ],
)
def test_a_position_may_not_name_an_absent_power(part):
    with pytest.raises(ValueError, match="Bad position: ITALY does not play in this variant"):
        diplomacy_v0.game(position=NEIGHBOURS | part, **DUEL)


def test_what_we_save_is_valid_on_the_packages_map_and_replays(variant):
    phases, game = random_phases(variant)
    saved = json.loads(json.dumps(diplomacy_v0.saved_game(phases, variant=variant, last_year=1905)))
    assert saved["map"] == f"standard_{variant}"
    assert twin.export.is_valid_saved_game(saved)
    *_, (last, _) = diplomacy_v0.replay(saved)
    assert (last.powers, last.board()) == (SIDES[variant], game.board())


def test_the_packages_record_gives_two_seats_unless_seven_are_asked_for(variant):
    saved = their_record(variant)
    assert [game.seats for game, _ in diplomacy_v0.replay(saved)] == [2, 2]
    assert [game.seats for game, _ in diplomacy_v0.replay(saved, variant="standard")] == [7, 7]
    steps = list(diplomacy_v0.demonstrations(saved, press=False))
    assert len(steps) == 3
    assert steps[0][0][FIELDS["powers.units"].index].tolist() == [3, 3, 0, 0, 0, 0, 0]


def test_a_record_may_list_absent_powers_but_they_may_not_play():
    saved = their_record("france_austria") | {"map": "fva"}
    for phase in saved["phases"]:
        for by_power in (phase["orders"], phase["state"]["units"], phase["state"]["centers"]):
            by_power["ITALY"] = []
    assert [game.seats for game, _ in diplomacy_v0.replay(saved)] == [2, 2]
    standard = diplomacy_v0.saved_game([{}])
    assert [game.seats for game, _ in diplomacy_v0.replay(standard | {"map": "fva"})] == [7, 7]
    with pytest.raises(ValueError, match="has ENGLAND, which does not play in france_austria"):
        list(diplomacy_v0.demonstrations(standard, **DUEL))


def test_the_picture_has_the_two_countries_colours_and_names(variant):
    countries = [POWERS.index(power) for power in SIDES[variant]]
    shapes = [
        shape
        for game in moments(diplomacy_v0, 2, every=10, variant=variant, last_year=1904)
        for layer in game.rules.presenter.picture(game.memory, None).layers
        for shape in layer
    ]
    fills = {shape.fill for shape in shapes if isinstance(shape, Polygon)}
    for palette in (COLOURS, TINTS):
        assert fills & set(palette) == {palette[country] for country in countries}
    texts = {shape.text.upper() for shape in shapes if isinstance(shape, Text)}
    assert texts & set(POWERS) == set(SIDES[variant])


def test_the_pages_name_and_colour_the_two(variant, tmp_path):
    options, second = {"variant": variant, "last_year": 1902}, SIDES[variant][1]
    path, chance = tmp_path / "game.replay", np.random.default_rng(0)
    session = Session(
        diplomacy_v0.RULES, 0, opponents="caeneus", seat=second, record=path, **options
    )
    while prompt := session.as_data()["prompt"]:
        session.play(chance.choice([choice["action"] for choice in prompt["choices"]]))
    assert session.as_data()["title"].endswith(f"you are {second}")
    assert len(next(read_replays(path)).players) == 2
    saved = their_record(variant)
    saved["phases"][0]["messages"] = [{"sender": second, "recipient": "GLOBAL", "message": "Hi"}]
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    pages = [data_of(replay_page(tmp_path / name)) for name in ("game.replay", "saved.json")]
    for data in (session.as_data(), *pages):
        sides = [(seat["name"], seat["colour"]) for seat in data["seats"]]
        assert sides == [(power, COLOURS[POWERS.index(power)]) for power in SIDES[variant]]
        named = {power for power in POWERS for line in log_of(data) if power in line}
        assert named == set(SIDES[variant])
