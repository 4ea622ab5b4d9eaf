"""A last year that is left to chance, and hidden."""

from collections import Counter

import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import diplomacy_v0
from catan_diplo_env.core.compiler import view
from catan_diplo_env.core.state import State
from catan_diplo_env.viewer import read_replays

YEARS = {"earliest_last_year": 1902, "last_year": 1905, "press": False}


def last_year_of(game):
    game = game.clone()
    while not game.over:
        game.play_orders({})
    return game.position()["year"]


def game_ending_in(year):
    games = (diplomacy_v0.game(seed, **YEARS) for seed in range(100))
    return next(game for game in games if last_year_of(game) == year)


def test_each_year_is_as_likely_and_a_deal_has_one():
    results = arena.play("diplomacy", ["random", "random"], 7 * 200, options=YEARS)
    years = results.values("years", 0).reshape(-1, 7)
    assert (years == years[:, :1]).all()
    counts = Counter(years[:, 0].tolist())
    assert sorted(counts) == [2, 3, 4, 5]
    assert all(35 <= count <= 65 for count in counts.values())
    assert results.truncated == 0


@pytest.mark.parametrize("earliest", [None, 1903])
def test_a_known_last_year_draws_nothing(earliest):
    game = diplomacy_v0.game(0, earliest_last_year=earliest, last_year=1903)
    while not game.over:
        game.play_orders({})
    assert (game.position()["year"], view(State, game.memory).rng.offset) == (1903, 0)


def test_nothing_tells_a_short_game_from_a_long_one():
    short, long = game_ending_in(1903), game_ending_in(1905)
    while not short.over:
        assert short.position() == long.position()
        assert short.render() == long.render()
        assert (short.observe(0) == long.observe(0)).all()
        years_left = short.observe(0)[diplomacy_v0.FIELDS["years_left"].index]
        assert years_left == 1905 - int(short.phase[1:5])
        guesses = [game.resample_hidden(0, seed=1) for game in (short, long)]
        assert (guesses[0].memory == guesses[1].memory).all()
        short.play_orders({})
        long.play_orders({})
    assert {last_year_of(long.resample_hidden(0, seed)) for seed in range(12)} == {1904, 1905}


def test_a_finished_position_keeps_its_year():
    game = game_ending_in(1903)
    while not game.over:
        game.play_orders({})
    loaded = diplomacy_v0.game(position=game.position())
    assert loaded.over
    assert loaded.position() == game.position()


def test_replays_end_as_their_games_did(tmp_path):
    path = tmp_path / "games.replay"
    batch = diplomacy_v0.batch(6, 0, opponents="random", record=path, **YEARS)
    batch.reset()
    ended = set()
    while len(ended) < len(batch):
        ended |= set(batch.step(batch.expert_actions("random")).ended)
    ends = [list(replay.games())[-1] for replay in read_replays(path)]
    assert all(game.over for game in ends)
    assert len({game.position()["year"] for game in ends}) > 1


@pytest.mark.parametrize("year", range(1902, 1906))
def test_a_saved_game_ends_where_its_phases_do(year):
    phases = [{}] * 2 * (year - 1900)
    saved = diplomacy_v0.saved_game(phases, **YEARS)
    assert saved == diplomacy_v0.saved_game(phases, last_year=year)
    *played, (last, _) = diplomacy_v0.replay(saved, **YEARS)
    assert (len(played), last.over, last.position()["year"]) == (len(phases), True, year)
    assert diplomacy_v0.saved_game(phases[1:], **YEARS)["phases"][-1]["name"] == f"F{year}M"


def test_it_cannot_be_after_the_last_year():
    with pytest.raises(ValueError, match="earliest_last_year=1911 is after last_year=1910"):
        diplomacy_v0.game(earliest_last_year=1911, last_year=1910)
