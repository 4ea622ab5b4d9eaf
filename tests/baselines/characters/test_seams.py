"""What a modifier can read and do without a bot's internals: talk, deals, promises, the choice."""

import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.agents import AttitudeMind, Modifier, register
from catan_diplo_env.catan.actions import KIND, OFFERS
from catan_diplo_env.core.candidates import listed
from catan_diplo_env.core.events import Kind
from catan_diplo_env.core.state import NOBODY
from support.catan.scenes import play, scene, told

Action = catan_v0.Action


def leave_alone(game, seat, legal, candidates, mind):
    pass


def offer(words):
    return catan_v0.ACTIONS.index(f"offer {words}")


def test_offers_and_their_answers_are_events_with_the_proposers_profit():
    hands = [{"wood": 2}, {"ore": 2}, {"ore": 2}, {"ore": 2}]
    game = play(scene(*({"hand": hand} for hand in hands)), offer("1 wood for 2 ore"))
    assert told(game) == [("offer", "trade", 0, seat, 1) for seat in (1, 2, 3)]
    assert told(play(game, Action.REJECT, offer("1 ore for 1 wood"))) == [], "answers are secret"
    assert told(play(game, Action.ACCEPT)) == [
        ("refuse", "trade", 1, 0, 1),
        ("offer", "trade", 2, 0, 0),
        ("accept", "trade", 3, 0, 1),
    ]
    for choice, answer in ((Action.WITHDRAW, "refuse"), (Action.TRADE_WITH + 1, "accept")):
        assert told(play(game.clone(), choice))[0] == (answer, "trade", 0, 2, 0)
    assert told(play(game, Action.TRADE_WITH + 2))[0] == ("refuse", "trade", 0, 2, 0)


def test_requests_answers_and_broken_pacts_are_private_events_that_match_the_state():
    friends = ("AUSTRIA", "ITALY", "RUSSIA", "TURKEY")
    relations = {a: {b: {"stance": "alliance"} for b in friends if a != b} for a in friends}
    position = diplomacy_v0.game(last_year=1903).position() | {"relations": relations}
    game, counts = diplomacy_v0.game(seed=1, position=position), dict.fromkeys(Kind, 0)
    while not game.over:
        game.apply(game.expert_action("caeneus"))
        for event in game.events():
            counts[kind := Kind[event.kind.upper()]] += 1
            if kind >= Kind.REQUEST:
                knowing = {seat for seat in range(7) if event in game.events(seat)}
                assert knowing == {event.actor, event.target}
            if kind == Kind.PACT_BROKEN:
                relations = game.position()["relations"]
                pair = diplomacy_v0.POWERS[event.actor], diplomacy_v0.POWERS[event.target]
                assert {relations[a][b]["stance"] for a, b in (pair, pair[::-1])} == {"alliance"}
    assert counts[Kind.REQUEST] == counts[Kind.ACCEPT] + counts[Kind.REFUSE]
    assert 2 * counts[Kind.ACCEPT] == counts[Kind.PROMISE_KEPT] + counts[Kind.PROMISE_BROKEN] > 0
    assert counts[Kind.PACT_BROKEN]


def test_a_candidate_has_a_trades_terms_and_worth_and_the_hook_hears_the_choice():
    offers, chosen = [], []

    def after_choice(game, seat, action, candidates, mind):
        chosen.append(action)
        for each in listed(candidates):
            if KIND[each.action] == Action.OFFER and not each.settled:
                gives, gets = OFFERS[each.action - Action.OFFER].sum(axis=1)
                assert (each.gives, each.gets, each.proposes) == (gives, gets, True)
                offers.append((1 << int(each.partner) == each.helps, each.gain > 0))
            elif not each.helps:
                assert each.partner == NOBODY

    register(Modifier("watcher", 1, "", leave_alone, after_choice=after_choice))
    match = arena.play("catan", ["planner+watcher", "planner"], 1, options={"turn_limit": 30})
    assert set(offers) == {(True, True)}
    assert sum(KIND[action] == Action.OFFER for action in chosen) == match.values("offers", 0).sum()


@pytest.mark.parametrize(
    ("game", "bot", "games", "options"),
    [
        ("catan", "planner(pledge=3)", 4, {}),
        ("diplomacy", "caeneus", 3, {"last_year": 1904}),
    ],
)
def test_a_modifier_can_break_promises_by_their_mark(game, bot, games, options):
    def broken(weight):
        def reweigh(game, seat, legal, candidates, mind):
            for each in listed(candidates):
                each.weight *= weight if each.breaks else 1

        register(Modifier("liar", 1, "", reweigh))
        match = arena.play(game, [f"{bot}+liar", bot], games, 0, options, count="promise_broken")
        return match.values("promise_broken", 0).sum()

    assert broken(1e6) > 2 * broken(1e-6) + 1


def test_an_attitude_makes_the_planner_haggle_and_caeneus_change_its_friends():
    def begin(game, seat, mind):
        mind.attitude.given, mind.attitude.haggled = True, 0b1111
        mind.attitude.friends, mind.attitude.foes = 0b10, 0b100

    register(Modifier("biased", 1, "", leave_alone, AttitudeMind, begin=begin))
    plain, haggling = (
        arena.play("catan", [bot, "planner"], 4) for bot in ("planner", "planner+biased")
    )
    assert haggling.values("received", 0).sum() > 1.3 * plain.values("received", 0).sum()
    env = diplomacy_v0.gym_env(opponents="caeneus+biased", seat=6)
    env.reset(seed=0)
    assert env.inner_state()["caeneus.relation"][0, 1:4].tolist() == [2, 1, 0]
