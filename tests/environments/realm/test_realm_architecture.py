"""Minds as data, the event manager, whiteboards and hibernation."""

import json
import pickle
import re
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from catan_diplo_baselines.studies.almansur.outcome import findings_of
from catan_diplo_baselines.studies.almansur.taxes import tax_experiment
from catan_diplo_env import realm_v0
from catan_diplo_env.core.compiler import Kernel, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine.kernels import INT
from catan_diplo_env.realm.agents.post import send
from catan_diplo_env.realm.agents.records import Delivery, Reach, Topic
from catan_diplo_env.realm.state.reading import Realm
from catan_diplo_env.realm.state.records import Kind
from catan_diplo_env.realm.state.world import Block, World
from support.playing import moments, run_python
from support.realm.worlds import DICE, SLICE, Trial, only


def test_the_tax_experiment_takes_the_published_course():
    course = tax_experiment()
    assert [finding.holds for finding in findings_of(course)] == [True] * 6
    assert course[2]["F6"].quelled
    assert not course[1]["F6"].emigrants


def test_editing_the_minds_file_changes_it_and_compiles_nothing(tmp_path, monkeypatch):
    usual, path = tax_experiment(), tmp_path / "minds.toml"
    monkeypatch.setattr("numba.core.compiler.compile_extra", None)
    text = realm_v0.USUAL_MINDS.read_text(encoding="utf-8")
    path.write_text(text.replace("\n", "\r\n"), encoding="utf-8-sig")
    assert tax_experiment(minds=path) == usual
    path.write_text(text.replace("stability.max = 0.6", "stability.max = 0.4"))
    assert [turn["G5"].rebels > 0 for turn in tax_experiment(minds=path)[2:]] == [False, True]
    path.write_text(re.sub(r"\[population\.revolt][^[]*", "", text))
    meek = tax_experiment(minds=str(path))
    assert meek[3]["F6"].people == approx(30_000 * 1.026**3)
    path.write_text("population.revolt = false")
    assert tax_experiment(minds=path) == meek


def test_a_mind_of_its_own_passes_to_an_agents_clones():
    meek = {"territories": ["g5", "5X5"], "population": {"revolt": False}}
    minds = {"population": {"merge": False}, "minds": {"meek": meek}}
    course = tax_experiment(minds=minds)
    risen = [name for name, place in course[3].items() if place.rebels]
    assert risen == ["E6", "F5", "F6", "F7", "G6"]
    world = Trial(position=realm_v0.game(0, minds=minds).position()).play(
        court="set the tax to 99%"
    )
    assert [people["mind"] for people in world.populations("H6")] == ["usual", "meek", "usual"]


def test_one_agent_can_have_a_mind_and_a_commander_brings_its_own():
    minds = only("unit.upkeep", minds={"thrifty": {"unit": {"upkeep": False}}})

    def paid(change):
        world = Trial(minds=minds)
        change(world)
        return [1500 - world.play().land(0)["wares"]["gold"], 1500 - world.land(1)["wares"]["gold"]]

    assert paid(lambda world: world.employ("general", 0)) == [10, 10]
    assert paid(lambda world: world.put(DICE, "I6", mind="thrifty")) == [10, 0]
    assert paid(lambda world: world.employ("general", 0, mind="thrifty")) == [0, 10]


@pytest.mark.parametrize(
    ("test", "grown"),
    [
        ({"property": {"race": {"equals": "Elf"}}}, ["E5"]),
        ({"property": {"territory": {"equals": "H5"}}}, ["H5"]),
        ({"property": {"land": {"not_equals": "Slice"}}}, ["H5", "I6"]),
        ({"property": {"land": {"equals": "none"}}}, ["H5"]),
        ({"property": {"quantity": {"min": 12_000, "max": 20_000}}}, ["E5", "H5"]),
        ({"property": {"in_fortress": {"equals": True}}}, ["F6"]),
        ({"sensor": {"walls": {"min": 4}}, "property": {"land": {"equals": 1}}}, ["I6"]),
        ({"sensor": {"known_friendly_armies_size": {"equals": 1500}}}, ["F6", "I6"]),
        ({"sensor": {"known_enemy_armies_size": {"min": 1}}}, ["E5", "F6"]),
        ({"sensor": {"treasury": {"max": 0}, "turn": {"equals": 1}, "day": {"min": 30}}}, ["H5"]),
    ],
)
def test_preconditions(test, grown):
    world = Trial(minds=only(population={"reproduction": {"event": "economy", **test}})).at_war()
    world.people("E5")["race"], world.people("F6")["in_fortress"] = "elf", True
    world.note(SLICE, "E6").update(men=9, army=DICE)
    names = ["E5", "F6", "H5", "I6"]
    before = [world.heads(name) for name in names]
    world.play()
    assert [n for n, old in zip(names, before, strict=True) if world.heads(n) > old] == grown


def herald(delivery, **announcement):
    """E5's people raise an event during production, at which those who hear it grow."""
    announce = {"event": "tribute", "delivery": delivery, **announcement}
    crier = {
        "event": "production",
        "property": {"territory": {"equals": "E5"}},
        "announce": announce,
    }
    return {"resource_reproduction": crier, "reproduction": {"event": "tribute"}}


@pytest.mark.parametrize(
    ("delivery", "at_once", "in_the_turn"),
    [("synchronous", True, True), ("asynchronous", False, True), ("delayed", False, False)],
)
def test_when_each_delivery_is_heard(delivery, at_once, in_the_turn):
    grown = {"quantity": {"min": 20_001}}
    minds = herald(delivery, to="land") | {
        "prepare_for_siege": {"event": "production", "property": grown},
        "react_to_conquer": {"event": "end_of_turn", "property": grown | {"lawful": {"max": 0.5}}},
    }
    world = Trial(minds=only(population=minds))
    world.people("G5")["lawful"] = 0.5
    world.play()
    assert world.heads("G6") == approx(20_520)
    assert world.people("G6")["in_fortress"] == at_once
    assert (world.people("G5")["loyalty"] < 1) == in_the_turn


@pytest.mark.parametrize(
    ("announcement", "hearers"),
    [
        ({"to": "itself"}, 1),
        ({"to": "territory"}, 2),
        ({"to": "land"}, 8),
        ({"to": "all"}, 21),
        ({"to": "all", "kinds": ["unit"]}, 0),
    ],
)
def test_filters(announcement, hearers):
    minds = herald("asynchronous", **announcement)
    minds["resource_reproduction"]["property"]["race"] = {"equals": "human"}
    world = Trial(minds=only(population=minds))
    elves = {"territory": world.number("E5"), "race": "elf", "quantity": 100}
    world.position["populations"].append(elves)
    before = [people["quantity"] for people in world.position["populations"]]
    after = [people["quantity"] for people in world.play().position["populations"]]
    assert np.greater(after, before).sum() == hearers


def outcome_in_order(order, **minds):
    """Renumber a restless world's agents, and return what each territory has a turn later."""
    world = Trial()
    position = world.position | {"whiteboards": [], "personalities": []}
    for name in ("F5", "G5", "H6"):
        world.people(name).update(happiness=0.1, loyalty=0.1)
        world[name].update(stability=0.5, tax=0.5)
    territories = list(order.permutation(len(position["territories"])))
    position["territories"] = [position["territories"][old] for old in territories]
    for row in position["populations"] + position["units"]:
        row["territory"] = territories.index(row["territory"])
    for land in position["lands"]:
        land["capital"] = territories.index(land["capital"])
    for people, number in zip(position["populations"], order.permutation(40), strict=False):
        people["number"] = int(number)
    world = Trial(position=position | {"minds": minds}).play()
    keys = ("stability", "recruits", "emigrants", "rebels", "quelled")
    return {
        (row["name"], key): row[key] for row in world.position["territories"] for key in keys
    } | {row["name"]: world.heads(row["name"]) for row in world.position["territories"]}


def test_in_a_two_phase_event_the_order_of_agents_changes_nothing_that_they_sense():
    # Migration is to depend on what those before it have done to the territory.
    minds = {"population": {"migrate": {"sensor": {"stability": {"min": 0.45}}}}}
    first, *others = (outcome_in_order(np.random.default_rng(seed), **minds) for seed in range(6))
    assert first["G5", "emigrants"] > 0
    assert first["G5", "rebels"] > 0
    assert others == [approx(first)] * 5
    assert outcome_in_order(np.random.default_rng(0), two_phase=[], **minds)["G5", "emigrants"] == 0


@pytest.mark.parametrize(("two_phase", "claims"), [(["end_of_turn"], 6), ([], 2)])
def test_only_in_one_phase_does_an_agent_sense_what_those_before_it_did(two_phase, claims):
    upkeep = {"event": "end_of_turn", "sensor": {"treasury": {"min": 1450}}}
    world = Trial(minds=only(contingent={"upkeep": upkeep}, two_phase=two_phase))
    for contingent in world.contingents():
        contingent["loyalty"] = 0.5
    assert [each["loyalty"] for each in world.play().contingents()].count(0.6) == claims


@pytest.mark.parametrize("delivery", ["synchronous", "asynchronous", "delayed"])
@pytest.mark.parametrize("to", ["itself", "all"])
def test_a_loop_of_events_ends_in_an_error_that_names_it(delivery, to):
    announce = {"event": "market", "delivery": delivery, "to": to}
    env = realm_v0.gym_env(
        minds={"population": {"update_mood": {"event": "market", "announce": announce}}}
    )
    for _ in range(2):
        env.reset(seed=0)
        with pytest.raises(RuntimeError, match=r"loop of events.*: market "):
            env.step(0)
        with pytest.raises((RuntimeError, ValueError), match=r"reset it|no decision"):
            env.step(0)


def test_events_may_multiply_to_millions_of_behaviours():
    behaviours = ["reproduction", "pay_taxes", "update_mood", "leave_fortress"]
    events = ["production", "tribute", "upgrade", "downgrade", "tax_change"]
    chain = {
        name: {"event": heard, "announce": {"event": told, "delivery": "synchronous", "to": "all"}}
        for name, (heard, told) in zip(behaviours, pairwise(events), strict=True)
    }
    game = Trial(minds={"population": chain}).game()
    for seat in game.acting:
        game.apply(realm_v0.Action.END_TURN, seat)
    assert view(World, game.memory).behaviours_run > len(Trial().position["populations"]) ** 5


@Kernel.taking(BYTES, INT)
def raise_tribute_after(memory, behaviours):
    world = view(World, memory)
    world.behaviours_run = behaviours
    return send(world, Delivery.DELAYED, Topic.TRIBUTE, Reach.ALL, 0).topic


@pytest.mark.slow
def test_events_that_multiply_for_over_a_billion_behaviours_end_in_an_error():
    memory = realm_v0.game(0).memory.copy()
    assert raise_tribute_after.run(memory, 10**9) == Topic.TRIBUTE
    with pytest.raises(RuntimeError, match="A cascade of events: tribute is raised"):
        raise_tribute_after.run(memory, 10**9 + 10**7)


def test_without_room_an_effect_does_not_happen_in_part():
    world = Trial("population.migrate", "population.revolt")
    world.position["room"] = dict.fromkeys(world.position["room"], 0)
    world["G5"].update(tax=0.9, stability=0.1)
    world.people("G5").update(happiness=0, loyalty=0)
    wares = dict(world.land(SLICE)["wares"])
    world.play(G5="recruit knights")
    assert (world.heads("G5"), world["G5"]["recruits"], world.men()) == (20_000, 800, 1500)
    assert world.land(SLICE)["wares"] == wares


def test_a_note_outlasts_sight_and_is_its_lands_alone():
    world = Trial().put(SLICE, "G6", order="scout", hidden=True).play().put(DICE, "J7", 4000)
    world.put(SLICE, "G6", order="defend", hidden=False).play()
    assert world.note(SLICE, "I6").items() >= {"turn": 1, "men": 1500}.items()
    game = world.game()
    assert "I6: Dice's capital, 30,780 people when last seen, walls 4; 1,500 men" in game.render(
        SLICE
    )
    assert "4,000" not in game.render(SLICE)
    world.note(SLICE, "I6")["men"] = 7
    assert np.array_equal(world.game().observe(DICE), game.observe(DICE))
    assert Trial(position=game.resample_hidden(DICE, 0).position()).note(SLICE, "I6") is None


SECRETS = {
    "an army out of sight": lambda world: world.put(DICE, "J7", 4000),
    "scouts in its own land": lambda world: world.put(DICE, "G5", order="scout", hidden=True),
    "people out of sight": lambda world: world.people("I5").update(quantity=5),
    "walls out of sight": lambda world: world["I5"].update(facilities={"fortress": 3}),
    "moods in sight": lambda world: world.people("H6").update(loyalty=0.1),
    "a treasury": lambda world: world.land(DICE).update(wares={}),
    "a decree": lambda world: world["H6"].update(decree="build fortress"),
    "a whiteboard": lambda world: world.note(DICE, "G5").update(men=99),
    "a candidate's traits": lambda world: world.position["personalities"][0].update(tolerance=0),
}


@pytest.mark.parametrize("secret", SECRETS)
def test_what_fog_hides_is_neither_shown_nor_kept_by_resampling(secret):
    world = Trial()
    SECRETS[secret](world)
    games = Trial().game(), world.game()
    assert games[0].position() != games[1].position()
    for _ in range(4):
        assert np.array_equal(*(game.observe(SLICE) for game in games))
        assert np.array_equal(*(game.pixels(SLICE) for game in games))
        assert np.array_equal(*(game.resample_hidden(SLICE, 1).memory for game in games))
        for game in games:
            game.apply(realm_v0.Action.NEXT, SLICE)


def test_a_resampled_world_holds_no_more_in_its_memory_than_its_position_says():
    unread = (Kind.TERRITORY, Block.TEXT)  # a lost territory's old link, and the order of keys
    for game in moments(realm_v0, 0, every=10):
        guess = game.resample_hidden(SLICE, 2)
        games = guess, realm_v0.game(0, position=guess.position())
        worlds = [Realm(each.resample_hidden(SLICE, 1).memory) for each in games]
        for shelf in {*Kind, *Block}.difference(unread):
            assert np.array_equal(*(world.bytes_of(shelf) for world in worlds)), shelf


def test_without_fog_a_land_sees_all_armies():
    game = Trial().put(DICE, "J7", 4000).game(fog=False)
    assert "4,000 men of Dice" in game.render(SLICE)


RESUME = """
import json, pickle, sys
from catan_diplo_env import realm_v0
saved = pickle.load(open(sys.argv[1], "rb"))
for game in (saved["game"], realm_v0.game(5, position=json.loads(saved["text"]))):
    for seat, action in saved["moves"]:
        game.apply(action, seat)
    print(game.position() == saved["end"])
"""


@pytest.mark.slow
def test_a_saved_world_resumes_exactly_in_another_process(tmp_path):
    minds = {"minds": {"meek": {"lands": ["Barbar"], "population": {"revolt": False}}}}
    game, moves = realm_v0.game(5, scenario="OF6", minds=minds), []

    def play_to(turn):
        while game.position()["turn"] < turn:
            for seat in game.acting:
                while seat == game.seat:
                    moves.append((seat, game.expert_action("steward" if seat % 3 else "random")))
                    game.apply(moves[-1][1])

    play_to(8)
    saved = {"game": game.clone(), "text": json.dumps(game.position(), sort_keys=True)}
    moves.clear()
    play_to(16)
    assert sum(land["conquests"] for land in game.position()["lands"]) > 0
    (tmp_path / "saved").write_bytes(pickle.dumps(saved | {"moves": moves, "end": game.position()}))
    assert run_python("-c", RESUME, tmp_path / "saved").split() == ["True", "True"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[population", "minds.toml is not valid TOML"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a" + ".a" * 200_000 + " = 1", "nested too deeply"),
        ("a" + """.",". '..' """ * 50_000 + " = 1", "nested too deeply"),
        ("# " + ". " * 200 + "A remark. " * 200 + "\npeasant = 1", "'peasant' is unknown"),
        ("two_phase = " + ("{" + "a." * 90 + "a = ") * 50 + "1" + "}" * 50, "over 100 levels"),
        ("a = " + "9" * 5000, "minds.toml .* thousands of digits"),
        ("#" * 2**21, "has over 1,048,576 bytes"),
        ("peasant.revolt = false", "'peasant' is unknown"),
        ("population.rebel = false", r"population has no behaviour 'rebel' \(choose from: repro"),
        ("population.revolt = 3", "at population.revolt: write a table of event, property"),
        ("population.revolt.event = 'dawn'", "'dawn' is not one of start_of_turn"),
        ("population.revolt.property.joy.max = 1", "population.revolt: there is no property 'joy'"),
        ("population.revolt.property.joy = false", "no property 'joy'"),
        ("population.revolt.property.loyalty.most = 1", "'property.loyalty.most' is unknown"),
        (
            "population.revolt.property.loyalty.min = 0.5",
            "no loyalty is at least 0.5 and at most 0.2",
        ),
        ("population.revolt.property.loyalty.max = nan", "finite"),
        ("population.revolt.property.race.equals = 'ent'", "there is no race 'ent'"),
        ("population.revolt.property.land.equals = 'Rice'", "none of the lands is called 'Rice'"),
        ("game.process_market.sensor.tax.min = 0", r"no sensor 'tax' \(choose from: turn, day\)"),
        ("minds.odd.territories = ['Z9']", "minds.odd: none of the territories is called 'Z9'"),
        ("minds.odd.units = [2]", "none of the units has the number 2"),
        (
            "minds.odd.unit.eat.property.x.min = 1",
            "at minds.odd.unit.eat: there is no property 'x'",
        ),
        ("population.revolt.sensors = false", "'sensors' is unknown"),
        ("population.revolt.property.loyalty = 0.4", "write a table of equals, not_equals, min"),
        ("population.revolt.property.loyalty.mx = false", "'property.loyalty.mx' is unknown"),
        ("population.revolt.property.loyalty.max = 40", "runs from 0 to 1, so never to 40"),
        ("population.revolt.property.loyalty.max = true", "a valid number"),
        ("minds.odd.game.process_market = false", "'game' is unknown"),
        ("minds.usual = {}", "the usual mind is the one at the top"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_minds_are_named(tmp_path, text, message):
    (path := tmp_path / "minds.toml").write_text(text)
    with pytest.raises(ValueError, match=message):
        realm_v0.game(minds=path)


def test_minds_change_a_positions_own_and_take_numpys_numbers():
    meek = {"population": {"revolt": False}, "minds": {"odd": {"units": [np.int64(0)]}}}
    world = Trial(position=realm_v0.game(0, minds=meek).position()).put(SLICE, "F6", mind="usual")
    change = {"population": {"migrate": {"property": {"happiness": {"max": np.float32(0.5)}}}}}
    position = world.game(minds=change).position()
    assert "revolt" not in position["minds"]["population"]
    assert position["minds"]["population"]["migrate"]["property"]["happiness"] == {"max": 0.5}
    assert (list(position["minds"]["minds"]), position["units"][0]["mind"]) == (["odd"], "usual")
    own = realm_v0.game(position=Trial().position | {"minds": change}).position()["minds"]
    assert own["population"]["migrate"]["property"]["happiness"] == {"max": 0.5}
    whole = realm_v0.game(minds={"complete": True}).position()["minds"]
    assert whole["two_phase"] == ["start_of_turn", "end_of_turn"]


def test_an_announcement_that_nobody_hears_is_no_flood():
    announce = {"event": "tribute", "delivery": "delayed"}
    world = Trial(minds={"contingent": {"process_day": {"announce": announce}}})
    assert world.play().position["turn"] == 1
