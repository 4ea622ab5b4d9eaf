"""Random games, compared phase by phase with the `diplomacy` package; and what we save for it."""

import json
import random
from collections import Counter

import pytest

from catan.random_play import scaled
from catan_diplo_env import diplomacy_v0
from dip import twin
from dip.outside import FOLDER


@pytest.mark.parametrize("choose", [twin.uniform_orders, twin.concerted_orders])
def test_legal_orders_and_results_agree_but_for_known_departures(choose):
    cases = Counter()
    for seed in range(scaled(10)):
        twin.play_beside(seed, choose, cases)
    print(dict(cases))
    assert cases["phases"] > 400
    assert min(cases[name] for name in ("bounced", "cut", "void", "no_convoy", "dislodged")) > 0
    assert choose is twin.uniform_orders or min(cases["convoyed"], cases["disrupted"]) > 0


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
