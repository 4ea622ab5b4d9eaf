"""Social agents at the table: stacked, read by name, drawn from pools, and blind to secrets."""

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.agents import Bot, Mind, Modifier, modifiers_for, register
from catan_diplo_env.core.action_set import nth
from catan_diplo_env.core.compiler import Array, Int8, Kernel, compiled, field
from catan_diplo_env.core.events import Kind
from catan_diplo_env.core.outlook import allied
from support.commons import FACE as COMMONS
from support.playing import all_by_sight, moments

STACK = "tft+emotions+dett+stance(evil)"
BOTS = {catan_v0: "planner", diplomacy_v0: "caeneus"}


@pytest.fixture(params=BOTS, ids=["catan", "diplomacy"])
def board(request):
    return request.param


def steps(batch, count):
    step = batch.reset()
    for _ in range(count):
        yield step
        step = batch.step(all_by_sight(step.observation, step.action_mask))


def test_a_new_combination_needs_no_compilation(board, monkeypatch):
    name, options = board.RULES.name, {"turn_limit": 4}
    modifiers = list(modifiers_for(name))
    for each in modifiers:
        arena.play(name, [f"{BOTS[board]}+{each}", "random"], 1, options=options)
    monkeypatch.setattr(Kernel, "_result", property(lambda _: pytest.fail("a kernel was built")))
    chance = np.random.default_rng(0)
    for _ in range(5):
        stack = "+".join([BOTS[board], *chance.permutation(modifiers)[:11]])
        assert arena.play(name, [stack, "random"], 2, options=options).agents[0].spec == stack


@compiled
def take_the_middle(game, seat, legal, mind):
    return nth(legal, legal.count // 2)


def test_they_react_to_a_learner_exactly_as_to_a_bot(board):
    histories = []
    for second in (None, Bot("middle", 1, "", take_the_middle)):
        opponents = {"player_1": second, "player_2": f"{BOTS[board]}+{STACK}"}
        env = board.env(opponents=opponents, turn_limit=60 if board is catan_v0 else 8)
        env.reset(seed=3)
        histories.append(history := [])
        for agent in env.agent_iter():
            legal = env.last()[0]["action_mask"].nonzero()[0]
            if agent == "player_0":
                history.append(env.inner_state())
            env.step(legal[len(legal) // 2] if len(legal) else None)
    assert np.ptp([state["emotions.admiration"][2, 1] for state in histories[0]]) > 0
    np.testing.assert_equal(*histories)


def test_inner_state_is_by_game_and_seat_and_nan_where_there_is_none(board):
    bot = BOTS[board]
    batch = board.batch(8, 0, opponents={f"{bot}+tft": 1, f"{bot}+dett+tft": 1, "random": 1})
    *_, _ = steps(batch, 30)
    labels, seats = batch.inner_state(), batch.seats
    assert labels["tft.grudges"].shape == (8, seats, seats)
    assert (labels["dett.emotion"].shape, labels["dett.emotion"].dtype) == ((8, seats), np.float32)
    for name, part in (("tft.grudges", "tft"), ("dett.emotion", "dett")):
        known = ~np.isnan(labels[name].reshape(8, seats, -1)).any(axis=2)
        assert known.tolist() == [[part in (spec or "") for spec in row] for row in batch.seating]
    assert np.nanmin(labels["dett.emotion"]) == -1


def test_every_interface_shows_the_same_inner_state(board):
    options = {"opponents": f"{BOTS[board]}+{STACK}"}
    batch, sb3 = board.batch(2, 7, **options), board.sb3_vec_env(2, 7, **options)
    batch.reset(), sb3.reset()
    first = {name: values[0] for name, values in batch.inner_state().items()}
    np.testing.assert_equal(sb3.inner_state(), batch.inner_state())
    for env in (board.env(**options), board.gym_env(**options)):
        env.reset(seed=7)
        np.testing.assert_equal(env.inner_state(), first)
        assert env.seating == batch.seating[0].tolist()


def test_feelings_that_change_no_move_change_no_observation(board):
    numb = "dett(threshold=1000)+stance(contrast=1, upper_boundary=1e30, sway=1)"
    numb = numb if board is catan_v0 else numb.split("+")[0]  # a stance vetoes declarations
    batches = [board.batch(4, 1, opponents=BOTS[board] + each) for each in ("", f"+{numb}")]
    for plain, feeling in zip(*(steps(batch, 60) for batch in batches), strict=True):
        assert np.array_equal(plain.observation, feeling.observation)
    assert np.array_equal(*(batch.state() for batch in batches))
    assert np.nanmax(batches[1].inner_state()["dett.anxiety"]) > 0


def test_an_outlook_holds_nothing_that_its_seat_cannot_know(board):
    seen = []
    tick = lambda game, seat, outlook, mind: seen.append(outlook.tobytes())  # noqa: E731
    register(Modifier("spy", 1, "", lambda *_: None, tick=tick))

    def first_outlook(game):
        seen.clear()
        opponents = {"player_1": f"{BOTS[board]}+spy"}
        board.env(position=game.position(), opponents=opponents).reset(seed=0)
        return seen[0]

    outlooks = set()
    for number, game in enumerate(moments(board, 2, every=60, turn_limit=40)):
        if number == 8:
            break
        assert first_outlook(game) == first_outlook(game.resample_hidden(1, seed=number))
        outlooks.add(seen[0])
    assert len(outlooks) > 3


def test_each_ending_reports_the_draw_that_was_played(board):
    pool = {f"{BOTS[board]}+tft": 3, "random": 1}
    options = {"opponents": pool, "max_episode_steps": 2}
    batch, drawn = board.batch(50, 0, **options), []
    before = None
    for step in steps(batch, 9):
        if len(step.ended):
            assert np.array_equal(step.ended_seating, before[step.ended])
            drawn += step.ended_seating[:, 1:].ravel().tolist()
        before = batch.seating
    assert drawn.count("random") / len(drawn) == pytest.approx(0.25, abs=0.06)

    env, venv = board.gym_env(**options), board.sb3_vec_env(1, 0, **options)
    env.reset(seed=0), venv.reset()
    seating = env.seating
    for _ in range(2):
        info = env.step(env.action_masks().argmax())[-1]
        infos = venv.step(venv.action_masks().argmax(axis=1))[-1]
    assert info["seating"] == infos[0]["seating"] == seating


def test_a_power_can_be_seated_by_its_name():
    env = diplomacy_v0.env(opponents={"France": "greedy", " TURKEY": "random"})
    env.reset(seed=0)
    assert env.seating == [None, None, "greedy", None, None, None, "random"]
    assert diplomacy_v0.batch(1, opponents="random", seat="italy").reset().seat.tolist() == [4]
    with pytest.raises(ValueError, match="named twice"):
        diplomacy_v0.env(opponents={"FRANCE": "greedy", "player_2": "random"})
    with pytest.raises(ValueError, match=r"Unknown seat 'Spain' .*TURKEY"):
        diplomacy_v0.batch(1, opponents="random", seat="Spain")


def test_a_mind_with_too_little_room_for_the_seats_is_refused():
    class Narrow(Mind):
        marks: Array[Int8] = field(8, doc="By seat")

    with pytest.raises(ValueError, match="at most 8 seats apart, not 40"):
        COMMONS.batch(1, opponents=Bot("narrow", 1, "", take_the_middle, Narrow))
    with pytest.raises(ValueError, match="needs an outlook"):
        COMMONS.batch(1, opponents=Bot("ticker", 1, "", take_the_middle, tick=lambda *_: None))


def test_an_adviser_remembers_the_game_and_takes_no_part_in_it(board):
    spec, options = f"{BOTS[board]}+tft+dett", {"opponents": f"{BOTS[board]}+dett(irritable)"}
    advised, alone = board.batch(8, 2, adviser=spec, **options), board.batch(8, 2, **options)
    advised.reset(), alone.reset()
    for _ in range(200):
        actions = advised.expert_actions(spec)
        assert np.array_equal(*(batch.step(actions).observation for batch in (advised, alone)))
    assert np.nanmax(advised.inner_state()["tft.grudges"][:, 0]) > 0
    np.testing.assert_equal(*(b.inner_state()["dett.emotion"][:, 1:] for b in (advised, alone)))


def test_only_an_adviser_with_a_memory_retaliates(board):
    spec, defections = f"{BOTS[board]}+tft", []
    for adviser in (spec, None):
        batch = board.batch(8, 2, opponents=BOTS[board], adviser=adviser)
        batch.reset()
        for _ in range(60):
            batch.step(batch.expert_actions(spec))
        memories = batch._runner.rows[:, batch._engine.state]
        defections.append(board.RULES.statistics(batch._engine.setup, memories)["defections"][:, 0])
    assert defections[0].sum() > defections[1].sum() == 0
    with pytest.raises(ValueError, match="autopilot or an adviser"):
        board.batch(1, adviser=spec, autopilot=spec)


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["tft", "joss(sneak=0)"])
def test_following_an_adviser_never_repays_more_than_is_owed(board, strategy):
    spec, label = f"{BOTS[board]}+{strategy}", f"{strategy.split('(')[0]}.grudges"
    owed, repaid = {}, []

    def keep_books(game, seat, event, mind):
        if event.kind == Kind.DEFECT and 0 in (event.actor, event.target):
            books = owed.setdefault(int(mind.rng.key), np.zeros(8, int))
            books[event.actor] += event.amount * (event.target == 0)
            books[event.target] -= event.amount * (event.actor == 0)
            repaid.extend([books[event.target]] if event.actor == 0 else [])

    register(Modifier("books", 1, "", compiled(lambda *_: None), notice=keep_books))
    batch = board.batch(6, 4, opponents=BOTS[board], adviser=f"{spec}+books")
    batch.reset()
    for _ in range(250):
        batch.step(batch.expert_actions(f"{spec}+books"))
        assert batch.inner_state()[label][:, 0].min() >= 0
    assert len(repaid) > 10
    assert min(repaid) == 0


def test_anger_at_the_target_of_an_appeal_does_not_make_a_pacifist_comply():
    agents = ["planner+always_cooperate+emotions+stance(evil)", "planner+embargo(at_vp=2)+block"]
    pacifist = arena.play("catan", agents, 200, options={"compliance": "choice"}).agents[0]
    assert pacifist.stats["defections"] == 0


def test_only_allies_see_the_emotion_that_a_seat_shows(board):
    sightings = set()

    def look(game, seat, outlook, mind):
        sightings.update(
            (allied(each), each.shown != 0) for each in outlook.seats.view(np.recarray)
        )

    register(Modifier("spy", 1, "", compiled(lambda *_: None), tick=look))
    agents = [f"{BOTS[board]}+spy", f"{BOTS[board]}+dett"]
    arena.play(board.RULES.name, agents, 4, options={"turn_limit": 60 if board is catan_v0 else 12})
    assert ((True, True) in sightings, (False, True) in sightings) == (True, False)


def test_a_power_that_is_out_has_no_feelings_and_stirs_none():
    position = {"units": {"AUSTRIA": ["A VIE"], "FRANCE": ["A PAR"]}, "centers": {"ITALY": []}}
    env = diplomacy_v0.env(opponents=f"caeneus+{STACK}", position=position, render_mode="ansi")
    env.reset(seed=0)
    italy = diplomacy_v0.POWERS.index("ITALY")
    for name, values in env.inner_state().items():
        if name.startswith(("emotions", "stance", "dett.anxiety")):
            assert not values[italy].any()
            assert values.ndim == 1 or not values[1:, italy].any()
