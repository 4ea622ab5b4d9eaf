"""Kruijswijk's Diplomacy Adjudicator Test Cases, cases from bug reports, and recorded games."""

import pytest

from catan_diplo_env import diplomacy_v0
from support.diplomacy.outside import records, tidy

OURS = {
    "succeeds": {"succeeded"},
    "given": {"succeeded"},
    "available": {"succeeded", "disrupted"},
    "stands": {"succeeded"},
    "dislodged": {"succeeded"},
    "fails": {"bounced", "no_convoy"},
    "cut": {"cut"},
    "disrupted": {"disrupted"},
    "invalid": {"void", "no_convoy"},
}
CANNOT_BE_TRIED = ("F STP B", "F SPA/SC - LYO")  # the cases say that they fail, and we refuse them


def check_results(step, voided, outcomes):
    by_province = {outcome.order[2:5]: outcome for outcome in outcomes}
    refused = [(outcome.power, outcome.order) for outcome in voided]
    for power, orders in step["orders"].items():
        for order, result in zip(orders, step["results"][power], strict=True):
            if result == "illegal" or ((power, order) in refused and order in CANNOT_BE_TRIED):
                refused.remove((power, order))
                continue
            outcome = by_province[order[2:5]]
            assert outcome.result in OURS[result], order
            assert result != "available" or not outcome.dislodged
            assert result not in ("stands", "dislodged") or outcome.dislodged == (
                result != "stands"
            )
    assert not refused


@pytest.mark.slow
@pytest.mark.parametrize("case", [*records("datc.json"), *records("reported.json")])
def test_a_case_comes_out_as_its_author_says(case):
    position = {key: case[key] for key in ("phase", "units", "centers") if key in case}
    game = diplomacy_v0.game(position=position)
    for step in case["steps"]:
        if step["phase"].endswith("R") and game.phase != step["phase"]:
            assert all(result == "illegal" for each in step["results"].values() for result in each)
            continue
        assert game.phase == step["phase"]
        legal = {order for orders in game.legal_orders().values() for order in orders}
        assert legal >= set(step.get("legal", ()))
        assert not legal & set(step.get("not_legal", ()))
        voided = game.play_orders(step["orders"], illegal="void")
        check_results(step, voided, game.outcomes())
        after, expected = game.position(), step["expect"]
        assert tidy(after["units"]) == tidy(expected["units"])
        trapped = expected["no_retreat"]
        free = {p: set(us) - set(trapped.get(p, ())) for p, us in expected["dislodged"].items()}
        assert tidy(after["retreats"]) == tidy(free)


@pytest.mark.slow
@pytest.mark.parametrize("record", records("games.jsonl"))
def test_a_recorded_game_replays_identically(record):
    recorded, seen = {phase["name"]: phase["state"] for phase in record["phases"]}, []
    for game, _ in diplomacy_v0.replay(record):
        ours, theirs = game.board(), recorded[game.phase]
        standing = {p: [u for u in units if u[0] != "*"] for p, units in theirs["units"].items()}
        assert tidy(ours["units"]) == tidy(standing), game.phase
        assert tidy(ours["centers"]) == tidy(theirs["centers"]), game.phase
        seen.append(game.phase)
    assert seen[-1] == record["phases"][-1]["name"]
    assert all(name.endswith("R") for name in recorded.keys() - set(seen))
