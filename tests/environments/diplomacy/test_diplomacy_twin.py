"""Random games, compared phase by phase with the `diplomacy` package; and what we save for it."""

import json
import random
from collections import Counter

import pytest

from catan_diplo_env import diplomacy_v0
from support.catan.random_play import scaled
from support.diplomacy import twin
from support.diplomacy.outside import FOLDER
from support.diplomacy.scenes import by_power, fought, scene

LANDING = "ENGLAND: A LON - BEL VIA, F NTH C A LON - BEL, F ENG S A LON - BEL"
INTO_BURGUNDY = "ENGLAND: A PIC - BUR, A BEL S A PIC - BUR"
OWN_DISLODGED = [
    "ENGLAND: A LON - BEL VIA, F NTH C A LON - BEL",
    "FRANCE: A BEL H, A PIC S A LON - BEL",
]
DEPARTURES = [
    (twin.FALLBACK, ["ITALY: A ROM - NAP VIA, F TYS H"]),
    (twin.ANY_RETREAT, [LANDING, "FRANCE: A BEL H", "GERMANY: A KIE - RUH, A MUN - RUH"]),
    (twin.OWN_SUPPORT, OWN_DISLODGED),
    (
        twin.OWN_SUPPORT,
        [
            "ENGLAND: F NTH C A DEN - EDI, F HOL S F NWG - NTH",
            "FRANCE: A DEN - EDI VIA",
            "RUSSIA: F NWG - NTH",
        ],
    ),
    (
        twin.OWN_DEFENCE,
        [
            "FRANCE: A RUM - SEV",
            "RUSSIA: A MOS S A RUM - SEV, A ARM S A RUM - SEV, F SEV - RUM",
            "ITALY: A UKR S F SEV - RUM",
        ],
    ),
    (
        twin.FALSE_PARADOX,
        [
            "ENGLAND: F DEN S F SKA - NTH, F NWY S F NAO - NWG, F IRI H",
            "GERMANY: F SKA - NTH",
            "ITALY: F LON S F NTH, A WAL - LON VIA, F NAO - NWG, F NTH C A HOL - NWY",
            "RUSSIA: A HOL - NWY VIA, F NWG C A WAL - LON",
        ],
    ),
    (
        twin.LATE_DISRUPTION,
        [
            "AUSTRIA: A LVP - GAS VIA, F MAO C A LVP - GAS, F NAO C A LVP - GAS",
            "GERMANY: A GAS S F ENG - BRE, F SPA/SC S F POR - MAO, F ENG - BRE",
            "RUSSIA: F IRI C A LVP - GAS",
            "ITALY: F BRE S F POR - MAO, F POR - MAO",
        ],
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize("choose", [twin.uniform_orders, twin.concerted_orders])
def test_legal_orders_and_results_agree_but_for_known_departures(choose):
    cases = Counter()
    for seed in range(scaled(10)):
        twin.play_beside(seed, choose, cases)
    print(dict(cases))
    assert cases["phases"] > 400
    assert min(cases[name] for name in ("bounced", "cut", "void", "no_convoy", "dislodged")) > 0
    assert choose is twin.uniform_orders or min(cases["convoyed"], cases["disrupted"]) > 0


@pytest.mark.slow
def test_crowded_seas_agree_but_for_known_departures():
    cases = Counter()
    for seed in range(scaled(100)):
        chance = random.Random(seed)
        game = twin.crowded_game(chance)
        twin.play_phase(
            game, twin.their_game(game.board()), twin.concerted_orders(game, chance), cases
        )
    print(dict(cases))
    assert min(cases[twin.FALLBACK], cases[twin.OWN_SUPPORT], cases[twin.ANY_RETREAT]) > 0


def beside(lines):
    """Return the package's play of a scene."""
    return twin.Trial(scene(*lines).board(), by_power(lines))


@pytest.mark.parametrize(("cause", "lines"), DEPARTURES)
def test_a_departure_is_known_by_its_cause_and_excuses_nothing_else(cause, lines):
    game = fought(*lines, "TURKEY: A SYR H")
    trial = beside([*lines, "TURKEY: A SYR H"])
    assert not twin.agree(game, trial.after)
    assert twin.departures(trial, game) == [cause]
    assert twin.departures(beside([*lines, "TURKEY: A SYR - SMY"]), game) is None


@pytest.mark.parametrize(
    ("lines", "left_out"),
    [
        (["ITALY: A ROM - NAP VIA, F TYS C A ROM - NAP"], "F TYS C A ROM - NAP"),
        ([LANDING, "FRANCE: A BEL H", "GERMANY: A KIE - RUH, A MUN - RUH"], "A MUN - RUH"),
        (
            ["FRANCE: A BUR H, A MAR S A MUN - BUR", "GERMANY: A MUN - BUR", INTO_BURGUNDY],
            "A MAR S A MUN - BUR",
        ),
    ],
)
def test_overlooking_an_order_near_a_departure_is_not_excused(lines, left_out):
    faulty = fought(*(line.replace(left_out, f"{left_out[:5]} H") for line in lines))
    assert twin.departures(beside(lines), faulty) is None


def test_what_we_save_loads_in_the_package_and_replays_here(tmp_path):
    game, chance, phases, boards = diplomacy_v0.game(last_year=1908), random.Random(1), [], []
    while not game.over:
        boards.append(game.board())
        phases.append(twin.concerted_orders(game, chance))
        game.play_orders(phases[-1])
    path = tmp_path / "game.json"
    path.write_text(json.dumps(diplomacy_v0.saved_game(phases, last_year=1908)), "utf-8-sig")
    theirs = twin.export.from_saved_game_format(json.loads(path.read_bytes()))
    history = [twin.board_of(phase.state) for phase in theirs.get_phase_history()]
    assert history == list(map(twin.board_of, boards))
    assert theirs.is_game_done
    replayed = [each.board() for each, _ in diplomacy_v0.replay(path, last_year=1908)]
    assert replayed == [*boards, game.board()]


@pytest.mark.parametrize("name", ["game_TUR.55.json", "test_game_russia_four_builds.json"])
def test_an_untouched_saved_game_replays(name):
    path = FOLDER / "diplomacy" / "saved_games" / name
    if not path.exists():
        pytest.skip(f"no outside data in {FOLDER}")
    *_, (game, _) = diplomacy_v0.replay(path)
    last = json.loads(path.read_bytes())["phases"][-1]["state"]
    assert twin.board_of(game.board()) == twin.board_of(last)


def test_a_record_that_the_rules_contradict_is_refused():
    saved = diplomacy_v0.saved_game([{"FRANCE": ["A PAR - BUR"]}])
    saved["phases"][0]["orders"]["FRANCE"] = ["A PAR - PIC"]
    with pytest.raises(ValueError, match=r"S1901M comes out otherwise .* FRANCE's A BUR, .*A PIC"):
        list(diplomacy_v0.replay(saved))
    with pytest.raises(ValueError, match=r"Bad saved game: map: .*'standard'"):
        list(diplomacy_v0.replay(saved | {"map": "ancmed"}))


def test_a_record_with_other_centres_is_refused_and_a_draw_is_scored():
    saved = diplomacy_v0.saved_game([{}, {}], last_year=1901)
    *_, (game, _) = diplomacy_v0.replay(saved)
    assert game.over
    assert game.returns.sum() == pytest.approx(1)
    saved["phases"][1]["state"]["centers"]["TURKEY"].append("BEL")
    with pytest.raises(ValueError, match="In F1901M the record differs on whether TURKEY owns BEL"):
        list(diplomacy_v0.replay(saved))


def recorded(theirs, *phases, draw=None):
    """Return the package's record of some phases, and perhaps of a draw with orders pending."""
    for orders in [*phases, draw] if draw else phases:
        for power, own in orders.items():
            theirs.set_orders(power, own)
        if orders is draw:
            theirs.draw()
            break
        theirs.process()
        if theirs.phase_type == "R" and not twin.board_of(theirs.get_state())[3]:
            theirs.process()
    return json.loads(json.dumps(twin.export.to_saved_game_format(theirs)))


def last_board(saved, **options):
    *_, (game, _) = diplomacy_v0.replay(saved, **options)
    return twin.board_of(game.board())


@pytest.mark.parametrize("rules", [[], ["DONT_SKIP_PHASES"]])
@pytest.mark.parametrize("played", range(4))
def test_a_draw_stands_though_orders_were_pending(played, rules):
    phases = [
        {"ITALY": ["A VEN - TYR"]},
        {"ITALY": ["A TYR - TRI"], "AUSTRIA": ["F TRI - ALB"]},
        {},
    ]
    saved = recorded(
        twin.diplomacy.Game(rules=rules), *phases[:played], draw={"FRANCE": ["A PAR - BUR"]}
    )
    *_, (game, _) = diplomacy_v0.replay(saved)
    assert twin.board_of(game.board()) == twin.board_of(saved["phases"][-1]["state"])
    assert game.position()["year"] == int(saved["phases"][-2]["name"][1:5])


@pytest.mark.parametrize("name", ["france_austria", "germany_italy", "fleet_rome"])
def test_a_record_with_another_opening_replays(name):
    saved = recorded(twin.diplomacy.Game(map_name=f"standard_{name}"), {}, {})
    assert last_board(saved) == twin.board_of(saved["phases"][-1]["state"])


def test_a_record_may_leave_out_a_winter_without_orders_or_outlast_the_last_year():
    saved = diplomacy_v0.saved_game([{"AUSTRIA": ["A BUD - SER"]}, {}, {}, {}])
    assert saved["phases"].pop(2)["name"] == "W1901A"
    assert last_board(saved)[0] == "F1902M"
    assert last_board(saved, last_year=1901)[0] == "COMPLETED"


def test_a_lenient_replay_follows_a_record_against_the_rules():
    theirs = twin.their_game(scene(*OWN_DISLODGED).board())
    saved = recorded(theirs, by_power(OWN_DISLODGED), {"FRANCE": ["A BEL R RUH"]})
    with pytest.raises(ValueError, match=r"S1901M comes out otherwise .* strict=False"):
        last_board(saved)
    boards = [game.board() for game, _ in diplomacy_v0.replay(saved, strict=False)]
    assert [board["phase"] for board in boards] == ["S1901M", "S1901R", "F1901M"]
    assert twin.board_of(boards[-1]) == twin.board_of(saved["phases"][-1]["state"])


def test_saving_names_the_phase_of_a_bad_order():
    with pytest.raises(ValueError, match="In F1901M: FRANCE cannot order 'A PAR - MUN'"):
        diplomacy_v0.saved_game([{}, {"FRANCE": ["A PAR - MUN"]}])
    with pytest.raises(TypeError, match="a list of orders by power"):
        diplomacy_v0.saved_game({"FRANCE": ["A PAR - BUR"]})
