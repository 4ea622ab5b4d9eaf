"""Each character does what its description says, in seeded games of both kinds."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_baselines.characters.common import CHARACTERS, FOR_GOOD, MAX_ROUNDS, Character
from catan_diplo_baselines.characters.conduct import Attack
from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.agents import Modifier, register
from catan_diplo_env.core.events import Kind

pytestmark = pytest.mark.slow

BOTS = {"catan": "planner", "diplomacy": "caeneus"}
FACES = {"catan": catan_v0, "diplomacy": diplomacy_v0}
OPTIONS = {"catan": {}, "diplomacy": {"last_year": 1906}}
GAMES = {"catan": 40, "diplomacy": 7}
HOSTILE = {"catan": "defect", "diplomacy": "attack"}
HONEST = ("keeper", "avenger", "enforcer", "partisan")


@pytest.fixture(params=BOTS)
def game(request):
    return request.param


def spec(game, modifiers):
    return f"{BOTS[game]}+{modifiers}" if modifiers else BOTS[game]


def play(game, first, others, *count, games=None, **options):
    agents, options = [spec(game, first), spec(game, others)], OPTIONS[game] | options
    return arena.play(game, agents, games or GAMES[game], 5, options, threads=1, count=count)


def done(match, event, by):
    return match.values(event, by).sum()


def test_a_pushover_never_hits_back(game):
    match = play(game, "", "pushover", HOSTILE[game])
    assert done(match, HOSTILE[game], 0) > 0 == done(match, HOSTILE[game], 1)


@pytest.mark.parametrize("character", HONEST)
def test_the_honest_never_strike_first(game, character):
    match = play(game, "conduct(never)", character, HOSTILE[game])
    assert done(match, HOSTILE[game], 1) == 0


@pytest.mark.parametrize("character", [*HONEST, "proud"])
def test_the_honest_fight_those_with_whom_they_have_no_pact(character):
    match = play("diplomacy", "conduct(never, never, pacts=false)", character, "attack")
    assert done(match, "attack", 1) > GAMES["diplomacy"]


def test_an_opportunist_breaks_pacts_and_a_keeper_does_not():
    for character, breaks in (("opportunist", True), ("keeper", False)):
        match = play("diplomacy", "conduct(never)", character, "pact_broken")
        assert (done(match, "pact_broken", 1) > 0) == breaks


@pytest.mark.parametrize("character", ["keeper", "opportunist", "avenger", "bully", "patron"])
def test_a_timer_that_would_overflow_or_never_run_out_is_refused(character):
    with pytest.raises(ValueError, match=f"at most {MAX_ROUNDS}"):
        play("catan", f"{character}({MAX_ROUNDS + 1})", "", games=1)


def test_a_keeper_with_the_longest_memory_still_minds_an_attack():
    match = play("catan", f"keeper({MAX_ROUNDS})", "", "defect", games=4)
    assert done(match, "defect", 0) > 0


@pytest.mark.parametrize("character", ["proud", "conduct(never, pay=never)"])
def test_one_that_never_pays_gives_no_support(character):
    match = play("diplomacy", character, "", "help")
    assert done(match, "help", 1) > 0 == done(match, "help", 0)


def test_declaring_alliance_does_not_excuse_attacks():
    liar, honest = (play("diplomacy", f"conduct({way})", "avenger") for way in ("freely", "never"))
    assert liar.agents[0].mean_score < honest.agents[0].mean_score - 1


def test_without_press_the_peace_needs_no_declaration():
    match = play("diplomacy", "conduct(never)", "avenger", "attack", press=False)
    assert done(match, "attack", 1) == 0


class Spy:
    """A modifier that keeps what each seat has seen, with None for each turn's beginning."""

    def __init__(self):
        self.seen, self.outlooks = defaultdict(list), defaultdict(list)
        hooks = {"notice": self._notice, "tick": self._tick, "begin": self._begin}
        register(Modifier("spy", 1, "", lambda game, seat, legal, candidates, mind: None, **hooks))

    def _begin(self, game, seat, mind):
        self.seen[seat].clear()

    def _notice(self, game, seat, event, mind):
        self.seen[seat].append(tuple(int(event[n]) for n in ("kind", "actor", "target", "amount")))

    def _tick(self, game, seat, outlook, mind):
        self.outlooks[seat].append(outlook)
        self.seen[seat].append((None, bool(outlook.own_turn), int(outlook.others), 0))


def watched_games(game, character, conduct, games):
    """Yield a spy and the labels, whenever seat 0 decides, with the character in seat 1."""
    spy = Spy()
    opponents = {f"player_{seat}": BOTS[game] for seat in range(2, FACES[game].game().seats)}
    opponents["player_1"] = f"{spec(game, character)}+spy"
    batch = FACES[game].batch(1, 2, opponents=opponents, adviser=conduct, **OPTIONS[game])
    batch.reset()
    while games:
        yield spy, {name: values[0, 1] for name, values in batch.inner_state().items()}
        games -= len(batch.step(batch.expert_actions(conduct)).ended)


def naive_sanctions(seen, offends, warning, amends):
    """Return the offences and the rounds of sanctions by seat, and how sanctions have ended."""
    offences, rounds, debt, balance, fresh, endings = *(Counter() for _ in range(4)), set(), set()
    for kind, actor, target, amount in seen:
        if kind is None:
            for other in (other for other in list(rounds) if rounds[other] and target >> other & 1):
                rounds[other] -= actor and rounds[other] < FOR_GOOD
                debt[other] -= balance[other] > 0 and other not in fresh
                endings |= {"lapsed"} if not rounds[other] else set()
                if not debt[other]:
                    rounds[other], endings = 0, endings | {"amends"}
            balance, fresh = Counter(), set()
        elif kind == Kind.HELP and 1 in (actor, target):
            balance[actor + target - 1] += amount if target == 1 else -amount
        elif offends(kind, amount) and target == 1 and actor not in fresh:
            fresh.add(actor)
            offences[actor] += 1
            debt[actor] = amends * offences[actor]
            rounds[actor] = warning + 1 if offences[actor] == 1 else FOR_GOOD
            endings |= {"escalated"} if offences[actor] > 1 else set()
    return offences, rounds, endings


@pytest.mark.parametrize(
    ("game", "character", "games", "offends"),
    [
        ("catan", "avenger", 6, lambda kind, amount: kind == Kind.DEFECT),
        ("catan", "proud", 3, lambda kind, amount: kind == Kind.OFFER and amount > 0),
        ("diplomacy", "avenger", 24, lambda kind, amount: kind == Kind.ATTACK),
    ],
)
def test_sanctions_warn_escalate_and_accept_amends(game, character, games, offends):
    seen, conduct = set(), spec(game, "conduct(pay=eagerly)")
    for spy, labels in watched_games(game, f"{character}(warning=1, amends=1)", conduct, games):
        offences, rounds, endings = naive_sanctions(spy.seen[1], offends, warning=1, amends=1)
        seats, seen = range(len(labels[f"{character}.sanction"])), seen | endings
        assert labels[f"{character}.offences"].tolist() == [offences[seat] for seat in seats]
        assert labels[f"{character}.sanction"].tolist() == [rounds[seat] for seat in seats]
    assert seen == {"lapsed", "escalated", "amends"}


def deals_of(seen):
    """Yield the partner and the profit of each offer or acceptance of seat 1."""
    for kind, actor, target, amount in seen:
        if actor == 1 and kind in (Kind.OFFER, Kind.ACCEPT):
            yield target, amount if kind == Kind.OFFER else -amount


def test_the_proud_never_pay_more_and_ask_more_only_of_offenders():
    asked = 0
    for spy, labels in watched_games("catan", "proud", "planner+conduct(ask=never)", 3):
        deals = set(deals_of(spy.seen[1]))
        assert all(profit >= 0 for _, profit in deals)
        demands = [e[2] for e in spy.seen[1] if e[:2] == (Kind.OFFER, 1) and e[3] > 0]
        assert labels["proud.offences"][demands].all()
        asked += len(demands)
    assert asked


def test_a_patron_deals_at_a_profit_until_it_has_been_paid():
    clients = set()
    for spy, labels in watched_games("catan", "patron", "planner", 1):
        clients |= set(np.flatnonzero(labels["patron.favour"]))
        paid = {e[1] for e in spy.seen[1] if e[0] == Kind.HELP and e[2:] == (1, 2)}
        rounds = [n for n, event in enumerate(spy.seen[1]) if event[:2] == (None, True)]
        after_trial = spy.seen[1][rounds[3] :] if len(rounds) > 3 else []
        assert all(profit > 0 or other in paid for other, profit in deals_of(after_trial))
    assert clients


def test_a_bully_backs_down_from_whoever_robs_it():
    robbed = [
        play("catan", f"conduct({way})", "bully", "defect").values("defect>0", 1).mean()
        for way in ("never", "freely")
    ]
    assert robbed[1] < 0.7 * robbed[0]


def test_an_enforcer_punishes_attacks_on_others_and_an_avenger_does_not():
    for character, punishes in (("enforcer", True), ("avenger", False)):
        agents = ["planner", f"planner+{character}", "planner+pushover", "planner+pushover"]
        batch = catan_v0.batch(32, 1, opponents=agents[1:], adviser="planner")
        batch.reset()
        for _ in range(60):
            batch.step(batch.expert_actions("planner"))
        unharmed = [
            not position["players"][0]["toward"][1].get("attacks")
            for position in map(batch.position, range(len(batch)))
        ]
        assert batch.inner_state()[f"{character}.offences"][unharmed, 1, 0].any() == punishes


def test_the_envious_turn_on_those_who_are_ahead(game):
    envied = 0
    for spy, labels in watched_games(game, "envious", BOTS[game], 1):
        scores = spy.outlooks[1][-1].seats["score"][: len(labels["envious.envy"])]
        expected = (scores > scores[1]) & (labels["envious.favour"] == 0)
        envied += expected.any()
        assert not spy.outlooks[1][-1].others or (labels["envious.envy"] == expected).all()
    assert envied


def test_a_partisan_sides_with_a_seat_that_has_done_it_a_favour():
    allies = set()
    for spy, labels in watched_games("catan", "partisan", "planner", 2):
        if (ally := int(labels["partisan.ally"])) >= 0:
            assert (Kind.HELP, ally, 1, 2) in spy.seen[1]
            assert labels["partisan.peace"][ally]
            allies.add(ally)
    assert allies


def test_the_manual_gives_every_value_of_a_conduct_and_each_characters_number():
    page = (Path(__file__).parents[3] / "docs/reference/characters.md").read_text("utf-8")
    [row] = [line for line in page.splitlines() if line.startswith("| `attack` |")]
    assert all(f"`{way.label}`" in row for way in Attack)
    for name in CHARACTERS:
        assert f"| `+{name}` | {Character[name.upper()].value} |" in page


def test_only_the_informed_conduct_is_told_the_characters(game):
    for conduct, told in (("informed", Character.AVENGER), ("prober", 0)):
        spy = Spy()
        play(game, f"{conduct}+spy", "avenger", games=1)
        ((seat, outlooks),) = spy.outlooks.items()
        assert outlooks[0].seats["characters"][seat - 1 if seat else 1] == (told and 1 << told)


@pytest.mark.parametrize(
    ("game", "games", "table", "fixed", "margin"),
    [
        ("catan", 400, "avenger+proud", "conduct(freely, eagerly, never)", 0.1),
        ("catan", 400, "enforcer", "conduct(freely, never)", 0.15),
        ("diplomacy", 14, "enforcer", "conduct(one)", 1),
        ("diplomacy", 14, "pushover", "conduct(back)", 1),
    ],
)
def test_reading_the_table_beats_a_conduct_that_does_not_fit_it(game, games, table, fixed, margin):
    def result(conduct):
        own = play(game, conduct, table, games=games).agents[0]
        return own.win_rate if game == "catan" else own.mean_score

    assert min(result("informed"), result("prober")) > result(fixed) + margin


def test_a_pledge_of_peace_buys_nothing_from_a_character_that_is_at_peace_already():
    def trades(other, rounds):
        peaceful = f"planner(pledge={rounds})+conduct(attack=never, ask=never, pay=never)"
        return arena.play("catan", [peaceful, other], 200).agents[0].stats["trades"]

    assert trades("planner", 2) > trades("planner", 0) + 1
    assert trades("planner+enforcer", 2) < trades("planner+enforcer", 0) + 0.5
