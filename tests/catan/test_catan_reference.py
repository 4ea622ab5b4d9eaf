"""Random games, compared after every move with the slow reference."""

from collections import Counter

from catan.moves import MOVES
from catan.random_play import assorted_games, late_game, scaled
from catan.reference_rules import Reference, without_counting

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


def compare(game, position, reference, where):
    assert without_counting(position) == reference.position, where
    assert game.acting == reference.acting(), where
    for seat in range(game.seats):
        assert game.legal_actions(seat) == reference.legal_actions(seat), where


def test_every_move_of_random_games_agrees_with_the_reference():
    cases, total = Counter(), 0
    for name, game, moves in assorted_games(whole=6, late=100, contested=90, moves=50):
        reference = Reference(game.position(), cases)
        compare(game, game.position(), reference, name)
        for number, (seat, action) in enumerate(moves):
            position = game.position()
            reference.apply(seat, MOVES[action], position)
            compare(game, position, reference, f"{name}, move {number}: {seat} {MOVES[action]}")
            total += 1
        winners = [reference.won and player is reference.mover for player in reference.players]
        assert game.returns.tolist() == winners, name
        assert game.truncated == (reference.over and not reference.won), name
        cases.update(won=reference.won, truncated=game.truncated)
    print(f"{total} moves: {dict(cases)}")
    never_met = (RARE_CASES | {kind for kind, _ in MOVES}) - set(+cases)
    assert not never_met


def test_tangled_roads_have_the_length_that_brute_force_finds():
    for seed in range(scaled(200)):
        position = late_game(10**6 + seed, players=4).position()
        assert without_counting(position) == Reference(position).position, seed
