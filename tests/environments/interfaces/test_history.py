"""The order of events: in observations, and from `events()`."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.core.events import Kind
from catan_diplo_env.viewer import read_replays
from support import commons

K = 12
COLUMNS = ("kind", "cause", "actor", "target", "amount", "negative", "private")


def history_in(face, observation, events=K):
    """Return an observation's events as tuples, without the empty ones."""
    fields = face.fields(events)
    rows = np.stack([observation[fields[f"history.{name}"].index] for name in COLUMNS], axis=1)
    assert sorted(rows[:, 0] > 0) == list(rows[:, 0] > 0)  # the empty ones come first
    return [tuple(row) for row in rows.tolist() if row[0]]


def as_seen(events, seat, seats, rules):
    def counted(other):
        return 0 if other is None else 1 + (other - seat) % seats

    return [
        (
            1 + Kind[e.kind.upper()],
            rules.causes[e.cause.upper()],
            *(counted(e.actor), counted(e.target)),
            *(abs(e.amount), e.amount < 0, e.private),
        )
        for e in events
        if not rules.local or seat in (e.actor, e.target)
    ]


def random_games(face, seed, steps=500, **options):
    game, chance = face.game(seed, history=K, **options), np.random.default_rng(seed)
    for _ in range(steps):
        if not game.over:
            game.apply(chance.choice(game.legal_actions()))
            yield game


def test_a_history_has_the_latest_events_that_the_seat_saw(face):
    seen, plain = {0: [], 1: []}, face.rules.observation.dtype.itemsize
    for game in random_games(face, 0):
        for seat, own in seen.items():
            own += as_seen(game.events(seat), seat, game.seats, face.rules)
            assert len(game.observe(seat)) == plain + 10 * K
            numbers = game.observe(seat)[face.fields(K)["history.number"].index]
            assert numbers.tolist() == [max(0, len(own) - age) % 256 for age in range(K)][::-1]
            assert history_in(face, game.observe(seat)) == own[-K:]
    assert face.rules.name in ("skirmish", "realm") or len(seen[0]) > K


def test_no_secret_changes_a_history_and_a_guess_keeps_none_of_the_others(face):
    for number, game in enumerate(random_games(face, 1)):
        if number % 25 == 0:
            seat = number % game.seats
            guess = game.resample_hidden(seat, number)
            assert np.array_equal(guess.observe(seat), game.observe(seat))
            other = (seat + 1) % game.seats
            me = game.seats  # as the next seat counts
            theirs = history_in(face, guess.observe(other))
            assert all(me in event[2:4] for event in theirs if event[-1] or face.rules.local)


def test_in_a_simultaneous_phase_a_history_tells_nothing_of_earlier_seats_choices(face):
    phases = 0
    for number, game in enumerate(random_games(face, 2, 900, skip_forced=False)):
        if number % 7 == 0 and len(seats := game.acting) > 1:
            trial, phases = game.clone(), phases + 1
            for seat in seats[:-1]:
                while seat in trial.acting:
                    trial.apply(trial.legal_actions(seat)[-1], seat)
            assert np.array_equal(trial.observe(seats[-1]), game.observe(seats[-1]))
    assert phases > 3


def test_an_events_age_is_counted_in_turns():
    batch = commons.FACE.batch(1, seed=0, players=2, history=4, skip_forced=False, only_work=True)
    batch.reset()
    for _ in range(6):
        step = batch.step([commons.Move.WORK])
    assert step.observation[0, commons.FACE.fields(4)["history.age"].index].tolist() == [0, 2, 1, 0]


def test_the_option_changes_no_game_and_fits_the_spaces():
    views = []
    for history in (0, K):
        batch = catan_v0.batch(8, seed=0, opponents="planner+proud", history=history)
        batch.reset()
        views.append([batch.step(batch.expert_actions("planner")) for _ in range(200)][-1])
    plain, longer = (each.observation for each in views)
    assert np.array_equal(longer[:, : plain.shape[1]], plain)
    assert batch.state().shape == (8, 4 * longer.shape[1])
    env = catan_v0.gym_env(opponents="planner", history=K, on_illegal="forfeit")
    assert env.observation_space["observation"].contains(longer[0])
    check_env(env, skip_render_check=True)


def test_each_agent_gets_the_history_that_it_asks_for_and_others_the_learners():
    sizes = {}

    def asking_for(events):
        def agent(observations, masks):
            sizes[events] = (observations.shape[1] - 1791) // 10
            return masks.argmax(axis=1)

        agent.takes_history = events
        return agent

    batch = catan_v0.batch(2, 0, opponents=[*map(asking_for, (None, 0, 30))], seat=3, history=5)
    assert batch.reset().observation.shape[1] == 1791 + 10 * 5
    assert sizes == {None: 5, 0: 0, 30: 30}
    with pytest.raises(ValueError, match="agent needs the option history=31"):
        batch.expert_actions(asking_for(31))


def recorded_events(file, seat=None):
    return [e for game in next(read_replays(file)).games() for e in game.events(seat)]


@pytest.mark.parametrize("opponents", ["random", lambda _, masks: masks.argmax(axis=1)])
def test_the_steps_of_an_environment_have_every_event_of_its_game_once(opponents, tmp_path):
    file = tmp_path / "a.replay"
    env = catan_v0.gym_env(
        opponents=opponents, seat=2, record=file, turn_limit=150, offers_per_turn=9
    )
    seen, over = env.reset(seed=0)[0], False
    steps = [env.events()]
    while not over:
        seen, _, won, cut_off, _ = env.step(seen["action_mask"].argmax())
        over, steps = won or cut_off, [*steps, env.events()]
    assert [event for step in steps for event in step] == recorded_events(file, 2)


def test_a_step_may_have_more_events_than_the_games_own_ring():
    batch = catan_v0.batch(
        16, seed=0, opponents="planner", history=200, max_episode_steps=500, autopilot="planner"
    )
    step, longest = batch.reset(), 0
    for _ in range(150):
        step = batch.step(step.action_mask.argmax(axis=1))
        for game in set(range(16)) - set(step.ended):
            events = as_seen(batch.events(game, 0), 0, 4, catan_v0.RULES)[-200:]
            assert (
                not events
                or history_in(catan_v0, step.observation[game], 200)[-len(events) :] == events
            )
            longest = max(longest, len(events))
    assert longest > 32


def test_in_parallel_events_wait_for_the_end_of_a_secret_stage(tmp_path):
    env, chance = (
        diplomacy_v0.parallel_env(last_year=1901, record=tmp_path / "a.replay"),
        np.random.default_rng(0),
    )
    seen, steps = env.reset(seed=0)[0], []
    while env.agents:
        seen = env.step(
            {a: chance.choice(own["action_mask"].nonzero()[0]) for a, own in seen.items()}
        )[0]
        steps.append(env.events())
    assert [event for step in steps for event in step] == recorded_events(tmp_path / "a.replay")
    assert not any(steps[:17])
    assert steps[17]


def test_every_interface_describes_actions_and_gives_events_alike():
    options = {"opponents": "planner", "seat": 0}
    batch, aec, gym = (
        catan_v0.batch(1, 0, **options),
        catan_v0.env(**options),
        catan_v0.gym_env(**options),
    )
    vector, sb3 = catan_v0.vector_env(1, **options), catan_v0.sb3_vec_env(1, 0, **options)
    for env in (batch, aec, gym, vector):
        env.reset(seed=0)
    sb3.reset()
    happened = []
    for _ in range(25):
        [action] = actions = batch.expert_actions("planner")
        words = catan_v0.game(position=batch.position(0)).describe(action)
        assert {env.describe(0, action) for env in (batch, vector, sb3)} == {words}
        assert {env.describe(action) for env in (aec, gym)} == {words}
        for env in (batch, aec, gym, vector, sb3):
            env.step(action if env in (aec, gym) else actions)
        events = batch.events(0, seat=0)
        assert events == aec.events(0) == gym.events() == vector.events(0) == sb3.events(0)
        assert [events] == sb3.env_method("events")
        happened += events
    assert len(happened) > 25
    with pytest.raises(ValueError, match="game must be from 0 to 0"):
        batch.events(1)


def test_a_game_that_restarts_has_the_events_of_its_last_step():
    options = {"opponents": "dumbbot", "seat": "random", "last_year": 1901, "press": False}
    gym, batch = diplomacy_v0.gym_env(**options), diplomacy_v0.batch(1, **options)
    vector, over = diplomacy_v0.vector_env(1, **options), False
    (seen, _), *_ = [env.reset(seed=4) for env in (gym, batch, vector)]
    while not over:
        action = seen["action_mask"].argmax()
        (seen, _, over, *_), *_ = gym.step(action), batch.step([action]), vector.step([action])
        assert gym.events() == batch.events(0, gym.seat) == vector.events(0)
    assert gym.events()
    assert batch.reset().seat.size > len(batch.events(0))
