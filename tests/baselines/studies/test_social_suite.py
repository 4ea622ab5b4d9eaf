"""The social score, the tracks, and the built-in social suites."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from rich.console import Console

from catan_diplo_baselines import suite
from catan_diplo_baselines.suite import FrozenReferences, Scenario, Suite, Track
from catan_diplo_baselines.suite.catalogue import SOCIAL_FILES
from catan_diplo_baselines.suite.frozen import digest_of
from catan_diplo_baselines.suite.playing import Plan
from catan_diplo_baselines.suite.references import References
from catan_diplo_env.games import rules_of
from support.playing import all_by_sight
from support.policy_files import trained_with

EACH_GAME = pytest.mark.parametrize("game", SOCIAL_FILES)
CONDUCT = Track(name="conduct", autopilot="planner", games=8, options={"keep_robber": True})
FROZEN = {  # each fixed conduct is the better one somewhere
    "random": {"a": 0.3, "b": 0.0},
    "greedy": {"a": 0.2, "b": 0.2},
    "planner": {"a": 0.9, "b": 0.3},
}


def small(**changes):
    scenarios = [
        Scenario(name="a", skill="a phrase of some length, which has to wrap", opponents="greedy"),
        Scenario(name="b", opponents=["greedy", "planner"], copies=2, held_out=False),
    ]
    fields = {"name": "small", "game": "catan", "games": 4, "options": {"points_to_win": 5}}
    references = {"fixed": ["random", "greedy"], "informed": "planner"}
    return Suite(scenarios=scenarios, **fields | references | changes)


def frozen(folder, results=FROZEN, **changes):
    own = small(frozen=folder / "frozen.json", **changes)
    names = [track.name for track in own.tracks]
    by_track = {"games": dict.fromkeys(names, 1000), "results": dict.fromkeys(names, results)}
    FrozenReferences(suite=own.name, digest=digest_of(own), seed=0, **by_track).save(own.frozen)
    return own


def first_legal(observations, masks):
    return masks.argmax(axis=1)


@EACH_GAME
def test_a_built_in_suite_fixes_every_option_and_its_frozen_references_fit(game):
    own, rules = suite.suite_of(game, "social"), rules_of(game)
    assert own == suite.suite_of(game, f"{game}-social-1")
    assert own.measure == {"catan": "win_rate", "diplomacy": "score"}[game]
    unset = rules.options.model_fields.keys() - own.options.keys()
    assert all(rules.options.model_fields[name].default is None for name in unset)
    assert all(each.skill for each in own.scenarios)
    stored = FrozenReferences.read(own.frozen, own)
    for track in own.tracks:
        assert own.games_of(track) % rules.setup(own.options, None).seats == 0
        assert stored.games[track.name] > own.games_of(track)
        references = References.stored(own, track, stored)
        fixed, informed = references.ends([each.name for each in own.scenarios])
        assert fixed < informed


def test_the_score_is_the_share_of_the_way_from_the_best_fixed_to_the_informed_conduct(tmp_path):
    card = suite.run("catan", "planner", games=200, suite=frozen(tmp_path))
    score, data = card.social_score(0), card.as_dict()
    wins = {name: line.win_rate for name, line in card.lines(0).items()}
    assert data["references"]["best_fixed"] == "greedy"
    assert score.overall.mean == pytest.approx((wins["all"].mean - 0.2) / 0.4)
    assert score.overall.ci == pytest.approx((np.array(wins["all"].ci) - 0.2) / 0.4, abs=0.04)
    assert score.held_out.mean == pytest.approx((wins["a"].mean - 0.2) / 0.7)
    [agent] = json.loads(json.dumps(data))["agents"]
    assert (agent["social_score"], *agent["social_score_ci"]) == (
        score.overall.mean,
        *score.overall.ci,
    )
    assert agent["worst_scenario"] == "a"
    assert agent["worst_shortfall"] == pytest.approx(0.9 - wins["a"].mean)
    assert agent["held_out_social_score"] == score.held_out.mean
    row = card.sheets()[1].rows[0]
    assert (row[0], *row[3:5]) == ("a †", "20.0", "90.0")
    marks = {each.get_label(): each.get_segments() for each in card.figure().axes[0].collections}
    assert [bar[0, 0] for bar in marks["informed conduct"]] == pytest.approx([0.9, 0.3, 0.9, 0.6])


def test_references_that_are_not_frozen_play_the_same_deals_and_widen_the_interval(tmp_path):
    own, games = small(games=80, measure="score", fixed=["random"]), []
    agents = ["random", "planner", "greedy"]
    card = suite.run("catan", agents, suite=own, progress=games.append)
    assert [card.social_score(n).overall.mean for n in (0, 1)] == pytest.approx([0, 1])
    assert sum(games) == Plan(own, agents).total_games == 5 * 2 * 80
    low, high = card.social_score(2).overall.ci
    assert 0 < low < card.social_score(2).overall.mean < high < math.inf
    few = suite.run("catan", "greedy", games=4, suite=own).as_dict()["agents"][0]
    assert few["social_score_ci"] == [None, None]


def test_there_is_no_score_unless_the_informed_conduct_is_the_better(tmp_path):
    own = frozen(tmp_path, FROZEN | {"planner": FROZEN["greedy"]})
    card = suite.run("catan", "greedy", suite=own)
    assert card.as_dict()["agents"][0]["social_score"] is None
    assert "planner did no better than greedy" in card.sheets()[0].title


def test_training_seeds_are_averaged_and_their_spread_widens_the_interval(tmp_path):
    card = suite.run("catan", [first_legal, all_by_sight], games=16, suite=frozen(tmp_path))
    data = card.as_dict()
    across, scores = data["across_policies"], [agent["social_score"] for agent in data["agents"]]
    assert across["social_score"] == pytest.approx(np.mean(scores))
    assert np.ptp(across["social_score_ci"]) > 12 * np.ptp(scores)  # Student's t for two
    assert card.sheets()[0].rows[-1][0] == "Across 2 training seeds"


def test_the_conduct_track_gives_the_headline_and_board_skill_counts_only_on_the_other(tmp_path):
    own = frozen(tmp_path, tracks=[CONDUCT, Track(name="whole")], options={})
    card = suite.run("catan", "random", suite=own)
    data, match = card.as_dict(), card.matches[0]["a"]
    whole = data["other_tracks"]["whole"]
    assert (data["track"], data["games"], whole["games"]) == ("conduct", 8, 4)
    assert (match.options["keep_robber"], match.options["conduct_only"]) == (True, "planner")
    assert card.lines(0)["all"].score.mean > card.lines(0, "whole")["all"].score.mean + 1
    assert data["agents"][0]["social_score"] == card.social_score(0).overall.mean
    assert whole["agents"][0]["social_score"] == card.social_score(0, "whole").overall.mean
    alone = suite.run("catan", "random", suite=own, track="Whole", threads=2)
    assert alone.lines(0) == card.lines(0, "whole")
    assert "whole track only" in alone.title
    with (console := Console(width=80)).capture() as printed:
        console.print(card)
    assert all(row[2] in printed.get() for sheet in card.sheets() for row in sheet.rows)


def test_on_the_conduct_track_an_opponent_with_the_agents_spec_keeps_its_own_moves():
    scenarios = [Scenario(name="same", opponents="random", copies=2)]
    own = Suite(name="same", game="catan", scenarios=scenarios, tracks=[CONDUCT])
    line = suite.run("catan", "random", suite=own).lines(0)["same"]
    assert line.score.mean > line.opponent_score.mean + 2


@pytest.mark.slow
def test_a_policy_that_needs_an_autopilot_plays_the_whole_game_only_with_one(tmp_path):
    file = trained_with(tmp_path / "a.safetensors", {"autopilot": "planner", "keep_robber": True})
    own = frozen(tmp_path, tracks=[CONDUCT, Track(name="whole")], options={"turn_limit": 4})
    alone = suite.run("catan", file, games=1, suite=own)
    beside = suite.run("catan", [file, "greedy"], games=1, suite=own)
    assert all("did not play the whole track" in card.heading for card in (alone, beside))
    assert alone.as_dict()["other_tracks"] == {}
    assert beside.as_dict()["other_tracks"]["whole"]["agents"][0] is None
    assert len(beside.figure().axes) == 2
    with pytest.raises(ValueError, match="did not play that track"):
        beside.lines(0, "whole")
    with pytest.raises(ValueError, match="needs that option"):
        suite.run("catan", file, games=1, suite=own, track="whole")
    piloted = suite.run("catan", file, games=1, suite=own, autopilot="greedy")
    assert piloted.lines(0) == alone.lines(0)
    assert piloted.tracks[1].matches[0]["a"].options["autopilot"] == "greedy"
    assert "with autopilot=greedy on the whole track" in piloted.title


@pytest.mark.slow
@EACH_GAME
def test_the_command_gives_a_social_score(game, command):
    data = json.loads(command(f"benchmark {game} greedy --suite social --games 1 --out out --json"))
    [agent] = data["agents"]
    assert (data["suite"], data["standard"]) == (f"{game}-social-1", False)
    assert isinstance(agent["social_score"], float)
    assert agent["worst_scenario"] in [each["name"] for each in data["scenarios"]]
    assert data["references"]["frozen"]
    assert "## Social score" in Path("out/report.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("catan greedy --suite sociable", "choose from: strength, social"),
        ("catan greedy --suite diplomacy-social-1", "Unknown suite"),
        ("catan greedy --suite lost.toml", "lost.toml: No such file"),
        ("catan greedy --track conduct", r"no track 'conduct' \(choose from: whole\)"),
        ("catan greedy --suite social --track conduct --autopilot greedy", "whole game only"),
        ("skirmish random --suite social", "no suite for skirmish"),
    ],
)
def test_bad_flags_are_refused(arguments, message, command):
    with pytest.raises(SystemExit, match=message):
        command(f"benchmark {arguments}")
    assert not list(Path().iterdir())


def test_an_agent_that_is_told_the_characters_is_marked():
    card = suite.run("catan", ["planner", "planner+informed"], 1, suite="social", track="conduct")
    assert card.informed == [1]
    assert "planner+informed is told the characters" in card.heading


@pytest.mark.parametrize(("game", "lead"), [("catan", 0.08), ("diplomacy", 1.2)])
def test_the_frozen_informed_conduct_leads_every_fixed_one(game, lead):
    social = suite.suite_of(game, "social")
    frozen = json.loads(social.frozen.read_text(encoding="utf-8"))
    assert min(frozen["games"].values()) >= 2 * max(map(social.games_of, social.tracks))
    for results in frozen["results"].values():
        *fixed, informed = (np.mean([*results[spec].values()]) for spec in social.references)
        assert informed - max(fixed) >= lead


def test_the_order_of_the_games_does_not_tell_the_scenario():
    def order():
        views = []

        def spy(observations, masks):
            views.append(observations.tobytes())
            return masks.argmax(axis=1)

        card = suite.run("catan", spy, games=1, suite="social", track="conduct")
        return views, card.as_dict()

    (first, results), (second, again) = order(), order()
    assert first != second
    assert (sorted(first), results) == (sorted(second), again)
