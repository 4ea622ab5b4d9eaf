"""Searches written on the forward model, as agents."""

import copy
import pickle

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.agents import register
from catan_diplo_env.core.validation import IllegalActionError
from support.playing import by_sight, moments

SHORT = {"trading": False, "points_to_win": 4}
SEEN, ANSWERS = [], []


def look(game, rng):
    """Notes what it is given."""
    SEEN.append((game.clone(), rng.random()))
    if ANSWERS:
        return ANSWERS.pop()
    action = by_sight(game.observe(game.seat), game.action_mask())
    game.apply(action)  # its own copy
    return action


LOOK = catan_v0.searcher(look)


@pytest.fixture(autouse=True)
def _nothing_seen():
    SEEN.clear()


@pytest.mark.slow
def test_it_gets_its_own_view_and_nothing_of_the_secrets(face):
    bot = LOOK if face.rules is catan_v0.RULES else face.searcher(look)
    for game in list(map(copy.copy, moments(face, 0, every=10, turn_limit=30)))[:12]:
        seat = game.seat
        if len(game.legal_actions()) > 1:
            for world in (game, game.resample_hidden(seat, 1)):
                assert world.expert_action(bot, 0) == by_sight(
                    game.observe(seat), game.action_mask()
                )
            (one, first_draw), (other, second_draw) = SEEN[-2:]
            assert (one.seat, first_draw) == (seat, second_draw)
            assert one.position() == other.position()
            ends = [[each.expert_action("random") for each in (one, other)] for _ in range(2)]
            assert np.unique(ends).size == 1
    assert SEEN


def test_it_plays_in_the_arena_under_its_name_with_the_tables_options():
    results = arena.play("catan", [LOOK, "greedy"], 8, options=SHORT)
    assert (results.agents[0].spec, results.agents[0].version) == ("look", "1")
    assert LOOK.summary == "Notes what it is given."
    assert {game.seat for game, _ in SEEN} == {0, 1, 2, 3}
    assert all(game.position()["options"]["points_to_win"] == 4 for game, _ in SEEN[::20])
    draws = [draw for _, draw in SEEN]
    assert len(set(draws)) == len(draws)
    register(LOOK)
    assert arena.play("catan", ["look", "greedy"], 8, options=SHORT) == results
    assert sorted(draw for _, draw in SEEN) == sorted(2 * draws)


def test_it_is_to_act_even_while_the_learners_of_a_parallel_environment_wait():
    bot = diplomacy_v0.searcher(look, "last", 2)
    env = diplomacy_v0.parallel_env(opponents={"TURKEY": bot}, last_year=1901)
    seen, _ = env.reset(seed=0)
    while env.agents:
        seen, *_ = env.step({a: by_sight(**_named(seen[a])) for a in env.agents})
    assert {game.seat for game, _ in SEEN} == {6}
    assert SEEN[0][0].phase == "S1901M"


def _named(seen):
    return {"observation": seen["observation"], "mask": seen["action_mask"]}


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (None, TypeError, "one whole number, not None"),
        (10**30, IllegalActionError, "does not exist"),
        (int(catan_v0.Action.ACCEPT), IllegalActionError, r"player_1 cannot take action \d+"),
    ],
)
def test_a_bad_answer_is_named_and_undoes_the_step(answer, error, words):
    env = catan_v0.gym_env(opponents=LOOK)
    seen, _ = env.reset(seed=0)
    seen, *_ = env.step(seen["action_mask"].argmax())
    before = env.position()
    ANSWERS.append(answer)
    with pytest.raises(error, match=f"The agent look failed.*{words}"):
        env.step(seen["action_mask"].argmax())
    assert env.position() == before


@catan_v0.searcher
def decorated(game, rng):
    return rng.choice(game.legal_actions())


@pytest.mark.parametrize("bot", [LOOK, decorated], ids=["named", "decorated"])
def test_a_copy_of_its_environment_plays_on_alike(bot):
    env = catan_v0.gym_env(opponents=bot)
    seen, _ = env.reset(seed=0)
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(5):
        action = seen["action_mask"].argmax()
        seen, *_ = env.step(action)
        twin.step(action)
    assert twin.position() == env.position()


def test_what_cannot_work_is_refused_at_once():
    with pytest.raises(TypeError, match=r"function of \(game, rng\)"):
        catan_v0.searcher(lambda game: 0)
    with pytest.raises(TypeError, match="name is text"):
        catan_v0.searcher(look, 3)
    with pytest.raises(TypeError, match="version"):
        catan_v0.searcher(look, version="x")
    with pytest.raises(ValueError, match="cannot be an autopilot"):
        catan_v0.gym_env(autopilot=LOOK)
    with pytest.raises(ValueError, match="plays catan, not diplomacy"):
        diplomacy_v0.gym_env(opponents=LOOK)
