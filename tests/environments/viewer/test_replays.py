"""Recording games, playing them again, and the file that holds them."""

import copy
import gzip
import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0
from catan_diplo_env.viewer import read_replays, replay_page
from support.pages import TABLES, data_of, log_of, recorded, saved_with_messages
from support.playing import all_by_sight, by_sight

SHORT = {"turn_limit": 12}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "games.replay"


def board(position):
    return {key: value for key, value in position.items() if key != "options"}


def last_of(replay):
    *_, last = replay.games()
    return last


def finish(env, observation):
    """Play a Gymnasium episode, and return each observation that the learner had."""
    seen, done = [], False
    while not done:
        seen.append(observation["observation"].tobytes())
        observation, _, *flags, _ = env.step(by_sight(*observation.values()))
        done = any(flags)
    return seen


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_replay_passes_through_all_that_the_learner_saw_to_the_same_end(shown, path, seed):
    agents, options = TABLES[shown.rules.name]
    options = options | ({"blocks": {"learner": 2}} if "compliance" in options else {})
    env = shown.gym_env(opponents=dict.fromkeys(agents, 1), seat="random", record=path, **options)
    for episode in range(2):
        seen = finish(env, env.reset(seed=None if episode else seed)[0])
        replay = list(read_replays(path))[episode]
        views = (game.observe(env.seat).tobytes() for game in replay.games())
        assert all(observation in views for observation in seen)  # in this order
        assert board(last_of(replay).position()) == board(env.position())
        assert [player.spec for player in replay.players] == env.seating
        assert (replay.seed, replay.episode) == (seed, episode)


def test_recording_changes_no_game_and_every_interface_records_the_same_one(shown, path):
    options = {"opponents": "random", "comrades": "random", "turn_limit": 4}
    plain = shown.gym_env(**options)
    seen = finish(plain, plain.reset(seed=4)[0])
    gym = shown.gym_env(record=path, **options)
    assert finish(gym, gym.reset(seed=4)[0]) == seen

    aec = shown.env(record=path, **options)
    aec.reset(seed=4)
    for _ in seen:
        aec.step(by_sight(*aec.last()[0].values()))
    batch, vector = (
        shown.batch(1, 4, record=path, **options),
        shown.vector_env(2, record=path, **options),
    )
    step, (observations, _) = batch.reset(), vector.reset(seed=[4, 4])
    for _ in seen:
        step = batch.step(all_by_sight(step.observation, step.action_mask))
        observations, *_ = vector.step(all_by_sight(*observations.values()))
    first, *others = read_replays(path)
    assert others == [first] * 4
    assert first.ending == "truncated"


@pytest.mark.slow
def test_a_parallel_game_and_threads_are_recorded(shown, path):
    env = shown.parallel_env(record=path, **SHORT)
    observations, _ = env.reset(seed=0)
    while env.agents:
        observations, *_ = env.step({a: by_sight(*o.values()) for a, o in observations.items()})
    assert last_of(next(read_replays(path))).position() == env.position()

    batch = shown.batch(512, 0, 2, record=path, max_episode_steps=3)
    step = batch.reset()
    for _ in range(3):
        step = batch.step(step.action_mask.argmax(axis=1))
    replays = list(read_replays(path))[1:]
    assert sorted(replay.slot for replay in replays) == list(range(512))


def test_previews_copies_and_failed_steps_leave_no_trace(path):
    batch = catan_v0.batch(1, 0, opponents="planner", adviser="planner", record=path, **SHORT)
    step = batch.reset()
    while not len(step.ended):
        legal = step.action_mask[0].nonzero()[0]
        batch.preview(np.zeros_like(legal), legal)
        copy.deepcopy(batch).step(legal[-1:])
        step = batch.step(batch.expert_actions("planner"))
    (replay,) = read_replays(path)
    assert np.array_equal(last_of(replay).observe(0), step.ended_observation[0, 0])

    calls = iter(range(10**6))

    def flaky(observations, masks):
        if next(calls) % 20 == 19:
            raise ZeroDivisionError
        return masks.argmax(axis=1)

    env, done, failures = catan_v0.gym_env(opponents=flaky, record=path, **SHORT), False, 0
    env.reset(seed=0)
    while not done:
        try:
            _observation, _, _, done, _ = env.step(
                env.np_random.choice(env.action_masks().nonzero()[0])
            )
        except ZeroDivisionError:
            failures += 1
    assert failures
    assert last_of(list(read_replays(path))[1]).position() == env.position()


def test_games_that_are_given_up_or_forfeited_are_kept(path):
    env = catan_v0.gym_env(record=path, on_illegal="forfeit")
    for actions in (
        [],
        [catan_v0.Action.SETTLEMENT],
        [catan_v0.Action.ROLL],
        [catan_v0.Action.SETTLEMENT],
    ):
        env.reset()
        for action in actions:
            env.step(action)
    env.close()
    env.close()
    replays = list(read_replays(path))
    assert [replay.ending for replay in replays] == ["unfinished", "forfeited", "unfinished"]
    assert "forfeited" in log_of(data_of(replay_page(replays[1])))[-1]
    assert "unfinished" in log_of(data_of(replay_page(replays[2])))[-1]


@pytest.mark.slow
def test_the_arena_records_its_games_in_order_whoever_plays_them(tmp_path):
    files = [tmp_path / name for name in "abc"]
    match = "catan", ["planner+tft", "greedy"], 10, 3
    results = arena.play(*match, threads=1, record=files[0])
    assert results == arena.play(*match)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        arena.play(*match, executor=executor, record=files[1])
    arena.play(*match, threads=2, record=files[2], record_games=3)
    replays = list(read_replays(files[0]))
    assert files[0].read_bytes() == files[1].read_bytes()
    assert list(read_replays(files[2])) == replays[:3]
    assert [len(replay.actions) for replay in replays] == results.records.steps.tolist()
    scores = [last_of(replay).scores[number % 4] for number, replay in enumerate(replays)]
    assert scores == results.values("score", 0).tolist()


def test_minds_are_recorded_as_the_environment_shows_them(path):
    env = catan_v0.gym_env(opponents="planner+emotions+tft", record=path)
    finish(env, env.reset(seed=0)[0])
    minds = [{} for _ in range(4)]
    for change in next(read_replays(path)).changes:
        minds[change.seat] |= change.values
    assert not minds[0]
    for label, values in env.inner_state().items():
        assert np.allclose([mind[label] for mind in minds[1:]], values[1:], atol=1e-3)


@pytest.mark.slow
def test_a_policys_thoughts_are_its_own_chances_and_values(path):
    from catan_diplo_env.agents import resolve

    arena.play("catan", ["learned", "greedy"], 1, record=path)
    (replay,), policy = read_replays(path), resolve("learned", catan_v0.RULES).policy
    games = list(replay.games())
    assert len(replay.thoughts) > 30
    for thought in replay.thoughts[::10]:
        game, (action, chance) = games[thought.step], thought.chances[0]
        chances, values = policy.explain(game.observe(0)[None], game.action_mask(0)[None])
        assert action == replay.actions[thought.step]
        assert (chance, thought.value) == pytest.approx((chances[0, action], values[0]), abs=2e-3)


@pytest.mark.slow
def test_each_seat_reads_only_what_it_may_know(path):
    data = data_of(replay_page(recorded("catan", path)[0]))
    truth = log_of(data)
    thefts = [line for line in truth if " steals " in line]
    cards = [line for line in truth if "development card: " in line]
    assert thefts
    assert cards
    assert any("calls on the others" in line for line in truth)
    for seat in range(4):
        own, name = log_of(data, 1 + seat), f"player_{seat}"
        assert len(own) == len(truth)
        assert [line for line in own if line in thefts + cards] == [
            line for line in truth if line in thefts + cards and name in line
        ]

    data = data_of(replay_page(recorded("diplomacy", path.with_name("other"))[0]))
    press = [line for line in log_of(data) if ":" not in line and " to " in line]
    assert any("breaks" in line for line in press)
    assert any("agrees" in line for line in press)
    for view, seat in enumerate(data["seats"], 1):
        heard = [line for line in log_of(data, view) if line in press]
        assert heard == [line for line in press if seat["name"] in line]


@pytest.mark.slow
def test_a_page_of_a_whole_game_is_small(shown, path):
    assert len(replay_page(recorded(shown.rules.name, path)[0])) < 1e6


@pytest.mark.slow
def test_a_file_that_is_cut_anywhere_says_so_and_keeps_its_whole_games(path):
    first, _ = recorded("catan", path, 2)
    content, split = path.read_bytes(), len(first.packed())
    for length in (1, 2, 9, 500, split - 1, split + 1, split + 500, len(content) - 1):
        path.write_bytes(content[:length])
        with pytest.raises(ValueError, match="cut off"):
            replay_page(path)
        with pytest.raises(ValueError, match="no game can be added"):
            catan_v0.env(record=path)
        assert path.read_bytes() == content[:length]
    assert log_of(data_of(replay_page(path, 0))) == log_of(data_of(replay_page(first)))


def rewritten(replay, **changes):
    data = json.loads(replay.model_dump_json()) | changes
    return gzip.compress(json.dumps(data, separators=(",", ":")).encode())


@pytest.mark.slow
def test_other_files_get_a_message_that_names_the_cause(path):
    (replay,) = recorded("catan", path)
    good, saved = path.read_bytes(), json.dumps(saved_with_messages()).encode()
    files = {
        b"": "empty",
        b"\x89PNG\r\n": "neither a replay file nor a saved game",
        b'{"games": 3}': "neither a replay file nor a saved game",
        saved[:-40]: "cut off",
        b'{"a":' * 100_000: "not JSON",
        b'{"phases": []}': "phases",
        gzip.compress(b"hello"): "neither a replay file nor a saved game",
        b"[1, 2]": "neither a replay file nor a saved game",
        good[:-6] + b"\0" + good[-5:]: "damaged",
        rewritten(replay, format="catan-diplo-replay-2"): "later release",
        rewritten(replay, game="chess_v0"): "Unknown game 'chess'",
        rewritten(replay, game="catan_v9"): "catan_v9",
        rewritten(replay, chance=[1, 2]): "breaks the rules at step",
        rewritten(replay, scores=[1, 2, 3, 4]): "ends with",
        rewritten(replay, seats=[9]): "seats do not fit",
        rewritten(replay, seats=replay.seats[:9], actions=replay.actions[:9]): "stop before",
    }
    for content, cause in files.items():
        path.write_bytes(content)
        with pytest.raises(ValueError, match=cause):
            replay_page(path)


def test_recording_never_spoils_another_file(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match="not a replay file"):
        catan_v0.env(record=notes)
    with pytest.raises(ValueError, match="not a replay file"):
        arena.play("catan", ["greedy", "random"], 4, record=notes)
    assert notes.read_text() == "mine"
    with pytest.raises(ValueError, match="for the environments"):
        catan_v0.game(record=notes)
    with pytest.raises(TypeError, match="path of a file"):
        catan_v0.env(record=True)


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saved_games_open_as_people_keep_them(tmp_path, encoding):
    saved, path = saved_with_messages(), tmp_path / "saved.json"
    path.write_text(json.dumps(saved))
    page = replay_page(path)
    assert "FRANCE: A PAR - BUR (bounced)" in " ".join(log_of(data_of(page)))
    assert [len(log_of(data_of(page), view)) - 14 for view in range(8)] == [2, 1, 1, 2, 2, 1, 1, 1]
    path.write_text(json.dumps(saved, indent=2, ensure_ascii=False), encoding, newline="\r\n")
    assert replay_page(path) == page
    path.write_text(f"{json.dumps(saved | {'id': 1})}\n{json.dumps(saved)}\n", encoding)
    assert replay_page(path, 1) == page
    path.write_text(f"\n{json.dumps(saved | {'id': '{'})}\n\ufeff{json.dumps(saved)}", encoding)
    assert replay_page(path, 1) == page
    path.write_text(json.dumps(saved).replace("}, ", "}\n, "), encoding)
    assert replay_page(path) == page
    path.write_bytes(gzip.compress(json.dumps([saved], indent=1).encode(encoding)))
    assert replay_page(path) == page


@pytest.mark.slow
def test_a_replay_opens_unzipped_or_written_again(path):
    (replay,) = recorded("catan", path)
    page, data = replay_page(path), json.loads(replay.model_dump_json())
    again = f"{json.dumps(data, sort_keys=True)}\n\n".encode()
    for content in (gzip.decompress(path.read_bytes()), gzip.compress(again)):
        path.write_bytes(content)
        assert list(read_replays(path)) == [replay]
        assert data_of(replay_page(path)) == data_of(page)


def test_a_saved_draw_plays_no_further_phase_and_void_orders_are_told(tmp_path):
    saved = saved_with_messages()
    saved["phases"][0]["orders"]["ITALY"] = ["A ROM - MUN"]
    saved["phases"][1:] = [saved["phases"][1], saved["phases"][1] | {"name": "COMPLETED"}]
    (path := tmp_path / "saved.json").write_text(json.dumps(saved))
    log = log_of(data_of(replay_page(path)))
    assert log[-1] == "The game ends in a draw."
    assert sum(line.startswith("TURKEY:") for line in log) == 1
    assert any(line.startswith("ITALY orders A ROM - MUN, which is void") for line in log)


@pytest.mark.slow
def test_the_log_tells_every_pledge_and_a_cut_off(shown, path):
    limit = {"turn_limit": 300 if shown.rules.name == "catan" else 3}
    arena.play(shown.rules, ["random"] * 2, 1, 5, limit, record=path)
    (replay,) = read_replays(path)
    log = log_of(data_of(replay_page(replay)))
    kinds = [event.kind for game in replay.games() for event in game.events()]
    assert sum(" keeps its " in line for line in log) == kinds.count("promise_kept")
    assert sum(" breaks its " in line for line in log) == kinds.count("promise_broken")
    assert ("cut off" in log[-1]) == (replay.ending == "truncated")


def test_a_faulty_explain_is_named_and_a_lost_value_is_passed_over(path):
    def agent(observations, masks):
        return masks.argmax(axis=1)

    for value, kept in ((0.5, True), (np.nan, False)):
        agent.explain = lambda _, masks, v=value: (masks, np.full((len(masks), 1), v))
        arena.play("catan", [agent, "greedy"], 1, options=SHORT, record=path)
        assert bool(list(read_replays(path))[-1].thoughts) == kept
    agent.explain = lambda _, masks: (masks[:, :3], None)
    with pytest.raises(ValueError, match=r"agent's explain\(\) must return"):
        arena.play("catan", [agent, "greedy"], 1, record=path)


@pytest.mark.slow
def test_the_commands_record_and_make_pages(command, tmp_path):
    command("arena catan greedy random --games 3 --record a.replay")
    assert "a.replay-2.html" in command("replay a.replay --game 2")
    assert data_of((tmp_path / "a.replay-2.html").read_text())["seats"][2]["agent"] == "greedy"
    assert "game 0 of 3" in command("replay a.replay")
    assert command("replay a.replay --list").splitlines()[1].startswith("1: catan_v0, finished: r")
    faults = {"--game 3": "0 to 2", "--out a.replay": ".html", "--game -1": "from 0"}
    for flags, cause in faults.items():
        with pytest.raises(SystemExit, match=cause):
            command(f"replay a.replay {flags}")
