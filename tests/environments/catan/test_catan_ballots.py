"""Choices made at the same time, and drafts, stay secret until they are shown."""

from itertools import permutations

import pytest

from catan_diplo_env.catan_v0 import ACTIONS, Action
from support.catan.moves import ORE, cards, draft_give, leave_out, offer
from support.catan.scenes import each, holding, play, refusal, start, view, written

ACCEPT, REJECT, PASS, BLOCK = Action.ACCEPT, Action.REJECT, Action.PASS, Action.BLOCK
EMBARGO, COMPLY, DEFY = Action.EMBARGO, Action.COMPLY, Action.DEFY
PLEDGE, FORCE = Action.PLEDGE, Action.FORCE_ACCEPT
WOOD_FOR_ORE = offer(cards(wood=1), cards(ore=1))
ORE_FOR_WOOD = offer(cards(ore=1), cards(wood=1))
HANDS = [cards(wood=2, wheat=1), cards(ore=2), cards(ore=1, brick=1), cards(ore=1, sheep=1)]
# One action of each kind, and all of talk but most common offers.
PROBES = sorted({*Action, WOOD_FOR_ORE, ORE_FOR_WOOD, *range(Action.DRAFT_GIVE, len(ACTIONS))})

# What leads to a secret choice, whose it is, and the ways to make it.
ANSWERS = [ACCEPT], [REJECT], [BLOCK], [FORCE, ORE_FOR_WOOD], [PLEDGE, ORE_FOR_WOOD]
DRAFTS = [], [FORCE], [PLEDGE], [PLEDGE, draft_give(ORE)]
SECRETS = {
    "embargo": ([Action.END_TURN], 2, ([PASS], [EMBARGO])),
    "join_embargo": ([Action.END_TURN, EMBARGO, PASS, PASS], 2, ([COMPLY], [DEFY])),
    "answer": ([WOOD_FOR_ORE], 2, ANSWERS),
    "bystander": ([leave_out(2), WOOD_FOR_ORE], 2, ([PASS], [BLOCK])),
    "join_block": ([WOOD_FOR_ORE, BLOCK, ACCEPT, ACCEPT], 2, ([COMPLY], [DEFY])),
    "counter_draft": ([WOOD_FOR_ORE], 2, DRAFTS),
    "draft": ([], 0, ([], [FORCE], [PLEDGE], [PLEDGE, leave_out(1), FORCE])),
}


def table(*actions, compliance="choice"):
    budgets = {"embargoes": 1, "blocks": 1, "force_accepts": 1}
    return play(start(written(*holding(*HANDS)), compliance=compliance, **budgets), *actions)


def all_that_reaches(game, seat):
    legal = game.legal_actions(seat)
    words = [game.describe(action, seat) for action in PROBES]
    reasons = [refusal(game, action, seat) for action in PROBES if action not in legal]
    return view(game, seat), words, reasons


@pytest.mark.slow
@pytest.mark.parametrize(("before", "chooser", "ways"), SECRETS.values(), ids=SECRETS)
def test_a_secret_choice_shows_in_nothing_that_reaches_another_seat(before, chooser, ways):
    unchosen = table(*before)
    games = [play(unchosen.clone(), *way, seat=chooser) for way in ways]
    assert len({str(game.position()) for game in games}) == len(ways)
    assert all(not game.events() for game, way in zip(games, ways, strict=True) if way)
    for seat in {0, 1, 2, 3} - {chooser}:
        expected = all_that_reaches(unchosen, seat)
        assert all(all_that_reaches(game, seat) == expected for game in games), seat


@pytest.mark.parametrize(("before", "chooser", "ways"), SECRETS.values(), ids=SECRETS)
def test_resampling_leaves_no_trace_of_a_secret_choice(before, chooser, ways):
    games = [play(table(*before), *way, seat=chooser) for way in ways]
    for seat in {0, 1, 2, 3} - {chooser}:
        for seed in range(4):
            first, *others = (game.resample_hidden(seat, seed) for game in games)
            assert all(twin.position() == first.position() for twin in others), (seat, seed)
            assert all(twin.acting == first.acting for twin in others), (seat, seed)


@pytest.mark.parametrize("secret", ["embargo", "join_embargo", "bystander", "join_block"])
def test_resampling_draws_anothers_vote_both_ways_and_keeps_my_own(secret):
    before, chooser, ways = SECRETS[secret]
    game = play(table(*before), *ways[0], seat=chooser)

    def votes(observer):
        return {each(game.resample_hidden(observer, seed), "vote")[chooser] for seed in range(20)}

    assert (votes(0), votes(chooser)) == ({"yes", "no"}, {each(game, "vote")[chooser]})


def test_resampling_draws_no_appeal_from_a_seat_without_a_budget():
    game = start(written({}, {"vote": "no"}, phase="embargo"), embargoes={"player_2": 1})
    assert {each(game.resample_hidden(2, seed), "vote")[1] for seed in range(20)} == {"no"}


def test_resampling_draws_only_answers_that_the_rules_allow():
    game = table(FORCE, WOOD_FOR_ORE, ACCEPT, ACCEPT, compliance="always")
    drawn = set()
    for seed in range(100):
        player = game.resample_hidden(0, seed).position()["players"][2]
        drawn.add((player["hand"][ORE] > 0, player["answer"], player["vote"]))
    assert drawn == {(True, "accept", "none"), (False, "reject", "none"), (False, "reject", "yes")}


@pytest.mark.parametrize("compliance", ["always", "choice"])
@pytest.mark.parametrize(
    ("before", "choices"),
    [
        ([Action.END_TURN], {0: [EMBARGO], 2: [PASS], 3: [EMBARGO]}),
        ([leave_out(3), WOOD_FOR_ORE], {1: [FORCE, PLEDGE, ORE_FOR_WOOD], 2: [BLOCK], 3: [BLOCK]}),
        ([WOOD_FOR_ORE], {1: [FORCE, ORE_FOR_WOOD], 2: [ACCEPT], 3: [FORCE, ORE_FOR_WOOD]}),
    ],
)
def test_the_order_of_votes_and_answers_does_not_matter(before, choices, compliance):
    assert len(outcomes_of(table(*before, compliance=compliance), choices)) == 1


@pytest.mark.parametrize("appeal", ["join_embargo", "join_block"])
def test_the_order_of_the_listeners_does_not_matter(appeal):
    game = table(*SECRETS[appeal][0])
    assert len(outcomes_of(game, dict(zip(game.acting, ([COMPLY], [DEFY]), strict=True)))) == 1


def outcomes_of(first, choices):
    outcomes = set()
    for order in permutations(choices):
        game = first.clone()
        for seat in order:
            play(game, *choices[seat], seat=seat)
        assert game.events()
        outcomes.add(str((game.position(), game.events(), [view(game, s) for s in range(4)])))
    return outcomes
