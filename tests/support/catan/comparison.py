"""Following a game move by move with the slow reference."""

from catan_diplo_env.catan_v0 import FIELDS
from support.catan.moves import MOVES
from support.catan.reference_rules import Reference, without_counting
from support.catan.reference_view import social_fields
from support.catan.scenes import told

MOST_EVENTS = 16


def compare(game, position, reference, where):
    assert without_counting(position) == reference.position, where
    assert game.acting == reference.acting(), where
    for seat in range(game.seats):
        assert game.legal_actions(seat) == reference.legal_actions(seat), where


def compare_views(game, position, where):
    for seat in range(game.seats):
        observation = game.observe(seat)
        for label, expected in social_fields(position, seat).items():
            shown = observation[FIELDS[label].index]
            shown = shown[: game.seats] if label.startswith("players.") else shown
            assert shown.tolist() == expected, f"{where}, seat {seat}, {label}"


def follow(game, moves, name, cases=None, views=True):
    """Compare positions, choices, events and perhaps views after each move. Count the moves."""
    reference, count = Reference(game.position(), cases), 0
    compare(game, game.position(), reference, name)
    for count, (seat, action) in enumerate(moves, 1):
        position, where = game.position(), f"{name}, move {count}: {seat} {MOVES[action]}"
        reference.apply(seat, MOVES[action], position)
        compare(game, position, reference, where)
        if views:
            compare_views(game, position, where)
        assert sorted(told(game)) == sorted(reference.log.events), where
        assert len(reference.log.events) <= MOST_EVENTS, where
    winners = [reference.won and player is reference.mover for player in reference.players]
    assert game.returns.tolist() == winners, name
    assert game.truncated == (reference.over and not reference.won), name
    reference.cases.update(won=reference.won, truncated=game.truncated)
    return count
