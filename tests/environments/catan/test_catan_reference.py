"""Random games, compared after every move with the slow reference."""

from collections import Counter

import pytest

from support.catan.comparison import follow
from support.catan.moves import MOVES
from support.catan.random_play import assorted_games, late_game, persuasive_games, scaled
from support.catan.reference_rules import Reference, without_counting

RARE_CASES = {
    *("no road left", "no settlement left", "no city left", "empty deck"),
    *("sole claimant on a short bank", "several claimants on a short bank"),
    *("Year of Plenty on a short bank", "Road Building cut short", "card before the roll"),
    *("several discard", "choice of victims", "road cut", "Longest Road cut"),
    *("longest_road changes hands", "longest_road set aside", "longest_road kept in a tie"),
    *("largest_army changes hands", "largest_army kept in a tie"),
    *("exchange at 2:1", "exchange at 3:1", "exchange at 4:1"),
    *("trade after accept", "trade after counter", "won", "truncated"),
}
PERSUASION = {"force_accept", "pass", "embargo", "block", "comply", "defy"}
CASES_OF_APPEALS = (
    *("several want the {}", "{} without listeners", "last {} of a budget", "unlimited {}"),
    *("permanent {}", "{} at its threshold", "all defy the {}", "some defy the {}", "{} ends"),
)
RARE_CASES_OF_PERSUASION = {
    *(case.format(move) for case in CASES_OF_APPEALS for move in ("embargo", "block")),
    *("embargo waits for another to end", "an embargo leaves no partner"),
    *("trade beside an embargo", "a bystander blocks", "a block ends the offer"),
    *("accept survives a block", "counter survives a block", "a longer block stays"),
    *("a block bars some addressees", "blocks leave no trade"),
    *("compelled to accept", "forced offer defied", "a forced counter-offer comes first"),
    *("force-accept wasted", "force-accept meets a block"),
    *("pledge kept", "pledge broken", "pledge by counter-offer"),
    *("a pledge is extended", "a later pledge stays"),
}


def cases_met(games, views):
    cases = Counter()
    total = sum(follow(game, moves, name, cases, views) for name, game, moves in games)
    print(f"{total} moves: {dict(+cases)}")
    return set(+cases)


@pytest.mark.slow
def test_every_move_of_random_games_agrees_with_the_reference():
    met = cases_met(assorted_games(whole=6, late=100, contested=90, moves=50), views=False)
    assert not (RARE_CASES | {kind for kind, _ in MOVES}) - PERSUASION - met


@pytest.mark.slow
def test_every_move_of_games_with_persuasion_agrees_with_the_reference():
    met = cases_met(persuasive_games(whole=3, late=40), views=True)
    assert not (RARE_CASES_OF_PERSUASION | PERSUASION) - met


@pytest.mark.slow
def test_tangled_roads_have_the_length_that_brute_force_finds():
    for seed in range(scaled(200)):
        position = late_game(10**6 + seed, players=4).position()
        assert without_counting(position) == Reference(position).position, seed
