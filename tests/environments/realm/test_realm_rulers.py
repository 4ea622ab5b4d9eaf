"""The rulers' seats, `steward`, and the study."""

import json
import os
from pathlib import Path

import pytest

from catan_diplo_baselines import arena
from catan_diplo_baselines.studies.almansur import scaling
from catan_diplo_env import realm_v0
from catan_diplo_env.realm_v0 import ACTIONS, FIELDS, Action
from support.playing import run_python
from support.realm.mutants import SCALE
from support.realm.worlds import DICE, SLICE, Trial, only


def act(game, *words, seat=SLICE):
    for each in words:
        game.apply(ACTIONS.index(each) if each else Action.NEXT, seat)
    return game


def seen(game, name, seat=SLICE):
    return game.observe(seat)[FIELDS[name].index].tolist()


@pytest.mark.slow
def test_random_worlds_stay_valid_and_resume_exactly_under_bounds_checks():
    games = 12 * SCALE
    checked, tests = os.environ | {"NUMBA_BOUNDSCHECK": "1"}, Path(__file__).parents[2]
    assert int(run_python("-m", "support.realm.soak", games, env=checked, cwd=tests)) > 100


def test_the_cursor_tours_court_rivals_armies_and_territories():
    game, tour = realm_v0.game(0), []
    while game.seat == SLICE:
        tour.append(game.describe(game.legal_actions()[2]).split(":")[0])
        game.apply(Action.NEXT)
    assert tour[:3] == ["everywhere", "Dice", "the army in F6"]
    assert tour[3:] == ["E5", "E6", "F5", "F6", "F7", "G5", "G6"]


def test_of_many_lands_only_neighbours_are_rivals_and_one_declaration_ends_that():
    game, rivals = act(realm_v0.game(0, scenario="QI"), "", seat=50), 0
    declared = act(game.clone(), "declare war", seat=50)
    while seen(game, "matter", 50)[1]:
        rivals += 1
        act(game, "", seat=50)
    assert 2 <= rivals <= 8
    assert seen(declared, "matter", 50) == [0, 0, 1, 0, 0]


def test_money_is_set_aside_for_a_turns_decrees():
    game = act(realm_v0.game(0), "", "", "", "build fortress", "build city")
    assert seen(game, "wares")[0] == int((1500 - 500 - 500 - 150 * 2) ** 0.5)
    with pytest.raises(ValueError, match=r"\(build city\): the treasury cannot pay"):
        act(game, "build city")
    world = Trial(minds=only(), position=game.position()).play()
    assert world.land(SLICE)["wares"] == {
        "gold": 200,
        "food": 300,
        "wood": 50,
        "iron": 50,
        "mounts": 25,
    }


def test_a_person_is_told_an_armys_status_and_what_the_next_level_costs():
    world = Trial()
    world.contingents()[0]["status"] = 0.4
    game, prompt = act(world.game(), "", ""), realm_v0.RULES.presenter.prompt
    assert "It is 90% fresh" in prompt(game.memory, SLICE, []).text
    farm = ACTIONS.index("build farm")
    assert prompt(act(game, "", "", "", "").memory, SLICE, [farm]).choices[0].label == "farm 750"


def test_recruits_come_from_the_people():
    world = Trial(minds=only()).play(F6="recruit knights", E5="recruit archers")
    assert (world.heads("F6"), world["F6"]["recruits"], world.men()) == (29_750, 950, 2000)
    assert [unit["territory"] for unit in world.armies(SLICE)] == [
        world.number(n) for n in ("F6", "E5")
    ]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("march north east", "neither at war nor allied"),
        ("conquer", "not in an enemy's territory"),
        ("scout", "over 500 men"),
        ("defend", "so already"),
        ("build farm", "the cursor is on the army in G6"),
    ],
)
def test_an_armys_refusals(words, reason):
    with pytest.raises(ValueError, match=reason):
        act(Trial().put(SLICE, "G6").game(), "", "", words)


def test_an_alliance_takes_two_and_opens_borders_and_a_betrayal_is_counted():
    world = Trial("population.react_to_diplomatic_changes").put(SLICE, "G6")
    world.people("F6")["happiness"] = 0.5
    world.land(DICE).update(
        declaration="offer an alliance", addressee=SLICE, matter="army", cursor=1
    )
    assert world.play(rival="offer an alliance").people("F6")["happiness"] == 0.6
    assert ACTIONS.index("march north east") in act(world.game(), "", "").legal_actions()
    world.play(rival="declare war")
    assert ("promise_broken", "war", SLICE, DICE) in world.events
    assert [seen(world.game(), f"rival.{n}", DICE) for n in ("betrayals", "to_me")] == [
        1,
        [0, 1, 0],
    ]


def test_the_hexes_around_the_cursor():
    game = act(Trial().at_war().put(SLICE, "G6").put(DICE, "H6", 400).game(), "", "")
    assert seen(game, "hexes.mine")[:7] == [1, 1, 0, 0, 0, 1, 1]
    assert seen(game, "hexes.enemy_men")[:7] == [0, 0, 20, 0, 0, 0, 0]
    assert seen(game, "hexes.capital").index(1) == 6
    assert seen(game, "hexes.known")[7:] == [1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1]


def test_steward_beats_random():
    assert arena.play("realm", ["steward", "random"], 100).agents[0].win_rate > 0.9


def test_steward_takes_over_from_a_player_who_drops_out():
    world = Trial().play(court="set the tax to 50%")
    env = realm_v0.gym_env(position=world.position, opponents="steward", seat=DICE)
    env.reset(seed=0)
    for _ in range(12):
        env.step(Action.END_TURN)
    later = Trial(position=env.position())
    assert later["F6"]["tax"] <= 0.2
    assert sum(row["land"] == SLICE for row in env.position()["territories"]) > 9
    assert not later.men(None)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"lands": 5}, {"lands": 9}], ids=str)
def test_stances_are_declared_at_a_table_of_any_size(options):
    env = realm_v0.gym_env(opponents="steward+stance(evil, contrast=12)", **options)
    env.reset(seed=0)
    declared, changes, done = {}, 0, False
    while not done:
        felt = env.inner_state()["stance.stance"]
        done = env.step(Action.END_TURN)[2]
        for seat, land in enumerate(env.position()["lands"]):
            for other, stance in land["stances"].items() - declared.get(seat, {}).items():
                assert done or felt[seat, int(other)] == realm_v0.Stance[stance.upper()]
                changes += not done
            declared[seat] = land["stances"]
    assert changes >= 3


@pytest.mark.slow
def test_a_policy_trained_on_a_scenario_that_is_gone_plays_on_any_map(command, tmp_path):
    realm_v0.write_scenario("island")
    small = "--steps 2000 --games 16 --rollout 16 --minibatch 128 --evaluation-games 0"
    command(f"train realm --option scenario=island --out run {small}")
    (tmp_path / "island").rename(tmp_path / "elsewhere")
    line = "arena realm run/policy.safetensors steward --games 3 --option lands=3 --json"
    assert json.loads(command(line))["games"] == 3


@pytest.mark.slow
def test_the_study_writes_its_maps_and_tables(command, tmp_path, monkeypatch):
    worlds = {"2PL": {"scenario": "2PL"}, "QI": {"scenario": "QI"}, scaling.TENFOLD: {"lands": 9}}
    monkeypatch.setattr(scaling, "WORLDS", worlds)
    assert "Revolts begin in the second turn" in command("study almansur --quick --out here")
    data = json.loads((tmp_path / "here" / "results.json").read_text())
    assert data["worlds"]["QI"]["agents"] == 4726
    assert data["worlds"]["QI"]["behaviours"] > 29_395
    assert data["turns"][3]["G5"]["people"] < 2000
    assert (tmp_path / "here" / "plots.png").stat().st_size > 20_000


@pytest.mark.slow
def test_neither_of_the_two_lands_is_far_ahead_among_stewards():
    results = arena.play("realm", ["steward", "steward"], 400)
    assert 0.38 < results.records.columns["win"][::2, SLICE].mean() < 0.62


def test_the_command_reports_a_loop_of_events_in_a_message(command):
    Path("loop.toml").write_text("population.update_mood.announce = {event = 'economy'}")
    with pytest.raises(SystemExit, match=r"Error: A .*loop of events.*economy"):
        command("arena realm steward random --games 2 --option minds=loop.toml")
