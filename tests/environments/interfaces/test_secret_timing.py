"""What a seat is shown, and when, does not depend on what the others do in secret."""

import itertools

import numpy as np
import pytest

from catan_diplo_env import diplomacy_v0, realm_v0
from catan_diplo_env.core.validation import IllegalActionError
from catan_diplo_env.diplomacy_v0 import Action
from support.playing import by_sight

WATCHER = "player_0"
STAGE = diplomacy_v0.FIELDS["stage"].index


def secret_press(agent, seen, chance):
    """Any message but one to the watcher, and orders that no message changes."""
    legal, (speaking, answering, _) = seen["action_mask"].nonzero()[0], seen["observation"][STAGE]
    if len(legal) == 1 or not (speaking or answering):
        return int(legal[0])
    steps = 6 - int(agent[-1])
    to_watcher = [Action.ASK + steps, *(Action.DECLARE + steps + 6 * n for n in range(3))]
    choices = np.setdiff1d(legal, to_watcher)
    requests = choices[(choices != Action.PASS) & (choices < Action.DECLARE)]
    return int(chance.choice(requests if len(requests) and chance.random() < 0.8 else choices))


def dawdling(agent, seen, chance):
    """No decree, in any number of steps."""
    goes_on = seen["action_mask"][realm_v0.Action.NEXT] and chance.random() < 0.8
    return realm_v0.Action.NEXT if goes_on else realm_v0.Action.END_TURN


def listening(seen):
    """The watcher never speaks, since the replies would be its to know."""
    legal = seen["action_mask"].nonzero()[0]
    return int(Action.PASS if Action.PASS in legal else legal[0])


def ruling(seen):
    return by_sight(*seen.values())


GAMES = pytest.mark.parametrize(
    ("face", "options", "watcher", "others"),
    [
        (diplomacy_v0, {"last_year": 1902}, listening, secret_press),
        (diplomacy_v0, {"last_year": 1901, "press_rounds": 4}, listening, secret_press),
        (realm_v0, {"lands": 4, "turns": 5}, ruling, dawdling),
    ],
    ids=["diplomacy", "long press", "realm"],
)


def frozen(seen):
    return seen["observation"].tobytes(), seen["action_mask"].tobytes()


@GAMES
@pytest.mark.parametrize(
    "settings", [{"history": 8}, {"skip_forced": False, "shaping": 1, "shaping_gamma": 0.9}]
)
def test_in_parallel_a_seat_gets_the_same_steps(face, options, watcher, others, settings):
    def watched(secrets):
        env, chance = face.parallel_env(**options, **settings), np.random.default_rng(secrets)
        seen, steps, played = env.reset(seed=0)[0], [], []
        while env.agents:
            played.append({agent: others(agent, seen[agent], chance) for agent in env.agents[1:]})
            seen, *rest, _ = env.step(played[-1] | {WATCHER: watcher(seen[WATCHER])})
            steps.append((frozen(seen[WATCHER]), env.events(0), *(each[WATCHER] for each in rest)))
        return steps, str(played)

    steps, secrets = zip(*map(watched, range(6)), strict=True)
    assert len(set(secrets)) == len(secrets)
    assert all(each == steps[0] for each in steps)


@GAMES
@pytest.mark.parametrize("skip_forced", [True, False])
def test_in_turns_a_seat_passes_through_the_same_views(face, options, watcher, others, skip_forced):
    def watched(secrets):
        env = face.env(**options, skip_forced=skip_forced, history=8, shaping=1, shaping_gamma=0.9)
        chance = np.random.default_rng(secrets)
        env.reset(seed=0)
        while not any((last := env.last())[2:4]):
            agent = env.agent_selection
            env.step(watcher(last[0]) if agent == WATCHER else others(agent, last[0], chance))
            yield frozen(env.observe(WATCHER))
            yield from filter(None, [env.rewards[WATCHER]])

    views = [[view for view, _ in itertools.groupby(watched(secrets))] for secrets in range(4)]
    assert len(views[0]) > 5
    assert all(each == views[0] for each in views)


def test_press_is_long_enough_for_six_requests_to_one_power():
    """Everybody has an army beside Munich, and asks Germany to support it there."""
    around = ["TYR", "KIE", "BUR", "MUN", "BOH", "SIL", "RUH"]
    units = {power: [f"A {at}"] for power, at in zip(diplomacy_v0.POWERS, around, strict=True)}

    def steps_to_orders(asking):
        env = diplomacy_v0.parallel_env(position={"units": units}, press_rounds=1)
        seen, step, answers = env.reset(seed=0)[0], 0, 0
        while not seen[WATCHER]["observation"][STAGE][2]:
            actions = {agent: listening(own) for agent, own in seen.items()}
            answers += seen["player_3"]["action_mask"][Action.ACCEPT]
            for seat in set(range(7)) - {3} if asking and step < 3 else ():
                legal = seen[f"player_{seat}"]["action_mask"].nonzero()[0]
                own = legal[(legal >= Action.SUPPORT) & (legal < Action.SUPPORT + 75)]
                wanted = [*own, Action.IN_PLACE, Action.ASK + (2 - seat) % 7]
                actions[f"player_{seat}"] = next((a for a in wanted if a in legal), 0)
            seen, step = env.step(actions)[0], step + 1
        return step, answers

    assert [steps_to_orders(asking) for asking in (False, True)] == [(9, 0), (9, 6)]


def test_a_padded_step_takes_only_the_idle_action():
    env = diplomacy_v0.parallel_env()
    env.reset(seed=0)
    seen = env.step(dict.fromkeys(env.agents, Action.PASS))[0]
    assert all(own["action_mask"].nonzero()[0].tolist() == [0] for own in seen.values())
    with pytest.raises(IllegalActionError, match=r"player_2 cannot .* no decision to make now"):
        env.step({"player_2": 5})
    np.testing.assert_equal(env.step({})[0], seen)


def test_one_learner_is_never_kept_waiting():
    env = diplomacy_v0.parallel_env(opponents="dumbbot", last_year=1902)
    seen = env.reset(seed=0)[0]
    while env.agents:
        assert seen[WATCHER]["action_mask"].sum() > 1
        seen = env.step({WATCHER: ruling(seen[WATCHER])})[0]


def test_a_forfeit_ends_the_game_at_once():
    env = diplomacy_v0.parallel_env(on_illegal="forfeit")
    env.reset(seed=0)
    actions = dict.fromkeys(env.agents, Action.PASS) | {"player_1": Action.ACCEPT}
    _, rewards, terminated, *_ = env.step(actions)
    assert (rewards["player_1"], all(terminated.values()), env.agents) == (-1, True, [])
