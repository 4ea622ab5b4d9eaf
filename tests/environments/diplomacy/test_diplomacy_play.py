"""Playing by actions: press, secrets, positions, and the bots."""

import json

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import diplomacy_v0
from catan_diplo_env.core.fields import upper_bounds
from catan_diplo_env.diplomacy_v0 import ACTIONS, FIELDS, PLACES, POWERS, Action
from support.playing import all_by_sight, moments

FRANCE, GERMANY, ITALY = map(POWERS.index, ("FRANCE", "GERMANY", "ITALY"))


def say(game, seat, *words):
    for word in words:
        (action,) = (a for a in game.legal_actions(seat) if game.describe(a, seat) == word)
        game.apply(action, seat)


def others_pass(game):
    for seat in game.acting:
        game.apply(Action.PASS, seat)


def asked():
    """France asks Germany for support into Burgundy."""
    game = diplomacy_v0.game(press_rounds=1, skip_forced=False)
    wish = "ask for support of A PAR"
    say(game, FRANCE, f"{wish} ...", f"{wish} - BUR", "... and ask that of GERMANY")
    others_pass(game)
    return game


def seen(game, seat, field):
    return game.observe(seat)[FIELDS[field].index]


@pytest.mark.parametrize("support", [True, False])
@pytest.mark.parametrize("move", [True, False])
def test_both_sides_of_a_promise_are_judged_in_private(support, move):
    game = asked()
    say(game, GERMANY, "accept the request: FRANCE asks GERMANY to support A PAR - BUR")
    assert seen(game, GERMANY, "provinces.promised")[PLACES.index("BUR"), 1, 1]
    game.play_orders(
        {"FRANCE": ["A PAR - BUR"] * move, "GERMANY": ["A MUN S A PAR - BUR"] * support}
    )
    verdicts = {(e.actor, e.kind) for e in game.events(FRANCE) if e.kind.startswith("promise")}
    kinds = {True: "promise_kept", False: "promise_broken"}
    assert verdicts == {(GERMANY, kinds[support]), (FRANCE, kinds[move])}
    assert seen(game, FRANCE, "powers.to_me.broken")[1] == (not support)
    assert not any(event.kind.startswith("promise") for event in game.events(ITALY))
    assert any(event.kind == "help" for event in game.events(ITALY)) == (support and move)


def test_a_third_power_hears_nothing():
    quiet, told = diplomacy_v0.game(press_rounds=1, skip_forced=False), asked()
    say(quiet, FRANCE, "declare war to GERMANY")
    others_pass(quiet)
    told.apply(Action.ACCEPT)
    assert np.array_equal(quiet.observe(ITALY), told.observe(ITALY))
    assert quiet.render(ITALY) == told.render(ITALY)
    assert seen(quiet, GERMANY, "powers.to_me.stance")[-1].tolist() == [0, 1, 0]


def in_press(stage, **press):
    units = {"FRANCE": ["A PAR"], "GERMANY": ["A MUN"], "ITALY": ["A PIE"], "AUSTRIA": ["A TYR"]}
    return diplomacy_v0.game(position={"units": units, "stage": stage, **press})


WEST = {"FRANCE": [{"to": "GERMANY", "support": "PAR", "into": "BUR"}]}
SOUTH = {"AUSTRIA": [{"to": "ITALY", "support": "TYR", "into": "VEN"}]}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"stage": "answer", "messages": WEST}, {"stage": "answer", "messages": SOUTH}),
        ({"stage": "speak", "silent": ["ENGLAND"]}, {"stage": "speak", "silent": ["FRANCE"]}),
    ],
)
def test_a_resampled_game_does_not_tell_who_was_asked_or_has_passed(one, other):
    first, second = (in_press(**press).resample_hidden(6, seed=1) for press in (one, other))
    assert (first.position(), first.acting) == (second.position(), second.acting)


def test_an_answer_that_has_not_arrived_promises_nothing():
    game = in_press("answer", messages=WEST | SOUTH)
    game.apply(Action.ACCEPT, GERMANY)
    game.play_orders({})
    assert not [event for event in game.events() if event.kind.startswith("promise")]
    assert not {"kept", "broken"} & {
        key for of in game.position()["relations"].values() for to in of.values() for key in to
    }


def test_a_written_declaration_that_has_arrived_stands():
    game = in_press("order", messages={"FRANCE": [{"to": "GERMANY", "declare": "war"}]})
    assert game.position()["relations"] == {"FRANCE": {"GERMANY": {"stance": "war"}}}


def spellable(game, seat):
    """Return every order that some actions give the unit at hand."""
    orders = set()
    for action in game.legal_actions(seat):
        if game.describe(action, seat).endswith("..."):
            trial = game.clone()
            trial.apply(action, seat)
            assert trial.legal_actions(seat)
            orders |= spellable(trial, seat)
        else:
            orders.add(game.describe(action, seat))
    return orders


@pytest.mark.slow
def test_the_actions_spell_exactly_the_legal_orders():
    convoys = 0
    for game in moments(diplomacy_v0, 0, every=5, press=False, skip_forced=False, last_year=1910):
        (at_hand,) = seen(game, game.seat, "provinces.at_hand").nonzero()
        if len(at_hand) and not seen(game, game.seat, "drafting").any():
            orders = spellable(game, game.seat)
            assert orders == set(game.legal_orders()[PLACES[at_hand[0]]])
            convoys += any(" C " in order for order in orders)
    assert convoys


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_a_position_loads_as_the_same_game_and_observations_keep_their_bounds(seed):
    high = upper_bounds(diplomacy_v0.RULES.observation)
    for game in moments(diplomacy_v0, seed, every=8, skip_forced=False, press_rounds=3):
        position = json.loads(json.dumps(game.position()))
        loaded = diplomacy_v0.game(position=position, skip_forced=False)
        assert (loaded.position(), loaded.acting) == (position, game.acting)
        for seat in game.acting:
            assert np.array_equal(loaded.observe(seat), game.observe(seat))
            assert (game.observe(seat) <= high).all()
            assert loaded.legal_actions(seat) == game.legal_actions(seat)
    assert diplomacy_v0.game(position=game.position()).returns.tolist() == game.returns.tolist()


@pytest.mark.slow
def test_every_action_has_words_and_every_refusal_a_reason():
    for game in moments(diplomacy_v0, 2, every=150, skip_forced=False):
        legal = game.legal_actions()
        for action in range(len(ACTIONS)):
            assert game.describe(action)
            if action not in legal:
                with pytest.raises(ValueError, match=r"cannot take action .*\): \w"):
                    game.apply(action)


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"units": {"FRANCE": ["F PAR"]}}, "F PAR cannot stand there"),
        ({"units": {"FRANCE": ["F SPA"]}}, "has to name its coast"),
        ({"units": {"FRANCE": ["A PAR"], "ITALY": ["A PAR"]}}, "two units in PAR"),
        ({"units": {"SPAIN": []}}, "Unknown power 'SPAIN'"),
        ({"units": {}, "centers": {"FRANCE": ["BUR"]}}, "BUR is not a supply centre"),
        ({"units": {}, "phase": "W1901M"}, "not written like S1901M"),
        ({"units": {}, "retreats": {"FRANCE": {"A PAR": ["BUR"]}}}, "outside a retreat phase"),
        ({"units": {}, "orders": {"FRANCE": ["A PAR H"]}}, "there is no army in PAR"),
    ],
)
def test_a_bad_position_gets_a_message(position, message):
    with pytest.raises(ValueError, match=f"Bad position: .*{message}"):
        diplomacy_v0.game(position=position)


def test_an_autopilot_leaves_the_learner_the_press():
    batch = diplomacy_v0.batch(4, 0, opponents="random", autopilot="dumbbot", last_year=1904)
    step, stages = batch.reset(), 0
    for _ in range(300):
        stages += step.observation[:, FIELDS["stage"].index].sum(axis=0)
        step = batch.step(all_by_sight(step.observation, step.action_mask))
    assert stages[0] > stages[1] > stages[2] == 0


def test_the_bots_rank_as_expected_and_the_arena_reports_each_power():
    assert arena.play("diplomacy", ["greedy", "random"], 70).agents[0].win_rate > 0.9
    assert arena.play("diplomacy", ["dumbbot", "random"], 70).agents[0].win_rate > 0.9
    one, six = arena.play("diplomacy", ["dumbbot", "greedy"], 140).agents
    assert one.mean_score > six.mean_score
    assert [(power, each.games) for power, each in one.roles.items()] == [(p, 20) for p in POWERS]
    assert np.mean([each.mean_score for each in six.roles.values()]) == pytest.approx(
        six.mean_score
    )


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["greedy", "dumbbot"])
def test_a_bot_can_advise_at_any_point_of_anothers_orders(bot):
    batch = diplomacy_v0.batch(32, seed=0, skip_forced=False)
    step = batch.reset()
    for _ in range(2500):
        assert step.action_mask[range(32), batch.expert_actions(bot)].all()
        step = batch.step(batch.expert_actions("random"))
