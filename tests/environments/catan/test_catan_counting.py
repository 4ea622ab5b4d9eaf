"""Card counting: what each seat is told of the others' hands."""

import numpy as np
import pytest

from catan_diplo_env.catan_v0 import FIELDS, Action
from support.catan.moves import MOVES, ORE, WOOD, cards, monopoly, offer, robber, steal
from support.catan.random_play import BUILDER, TRADER, new_game, played, scaled
from support.catan.scenes import NOTHING, hand, play, scene, seen


def in_plain_sight(**counts):
    return {"hand": counts, "known_to_all": counts}


def after_a_theft(victim, **thief):
    victim = {"settlements": [0], **in_plain_sight(**victim)}
    return play(scene(thief, victim, phase="robber", roll=7), robber(0), steal(1))


def test_the_thief_and_the_victim_both_know_which_card_moved():
    game = after_a_theft({"wood": 2, "ore": 2})
    assert seen(game, 0, "players.known")[1] == hand(game, 1)
    assert seen(game, 1, "players.known")[3] == hand(game, 0)


def test_a_bystander_loses_track_of_one_card_of_each_kind():
    game = after_a_theft({"wood": 2, "ore": 2})
    assert seen(game, 2, "players.known")[2:] == [NOTHING, cards(wood=1, ore=1)]
    assert seen(game, 2, "players.unknown") == [0, 0, 1, 1]
    assert seen(game, 2, "unplaced") == cards(wood=1, ore=1)


def test_a_bystander_knows_what_was_taken_from_a_hand_of_one_kind():
    game = after_a_theft({"ore": 3})
    assert seen(game, 2, "players.known")[2:] == [cards(ore=1), cards(ore=2)]


def test_an_offer_shows_the_cards_that_it_gives():
    game = scene({"hand": {"wood": 2, "ore": 2}}, {"hand": {"wood": 2, "ore": 2}})
    assert seen(game, 2, "players.known")[2] == NOTHING
    game.apply(offer(cards(ore=1), cards(sheep=1)))
    assert seen(game, 2, "players.known")[2][ORE] == 1


def test_a_monopoly_shows_the_cards_that_it_takes():
    mixed = {"hand": {"wood": 2, "ore": 2}}
    game = play(scene({"cards": {"monopoly": 1}}, mixed, mixed), monopoly(WOOD))
    assert seen(game, 3, "players.known")[1] == cards(wood=4)


def test_an_acceptance_shows_its_cards_only_once_all_have_answered():
    mixed = {"hand": {"wood": 2, "ore": 2}}
    game = play(scene(mixed, mixed, mixed), offer(cards(wood=1), cards(ore=1)), Action.ACCEPT)
    assert seen(game, 3, "players.known")[2][ORE] == 0
    play(game, Action.REJECT, Action.REJECT)
    assert seen(game, 3, "players.known")[2][ORE] == 1


class Notebook:
    """A simple count: add and subtract what moves, and doubt every kind after an unseen theft."""

    def __init__(self, observer, seats):
        self.observer, self.least, self.missed_a_theft = observer, np.zeros((seats, 5), int), False

    def note(self, seat, move, change):
        kind, steps = move
        victim = (seat + steps) % len(change) if kind == "steal" else None
        if victim is not None and self.observer not in (seat, victim):
            self.least[victim] -= 1
            self.missed_a_theft = True
        else:
            self.least += change
        self.least = self.least.clip(0)


@pytest.mark.slow
def test_the_count_lies_between_a_simple_count_and_the_real_hands():
    doubts = insights = total = 0
    for seed in range(scaled(6)):
        seats = 2 + seed % 3
        game, hands = new_game(seed, seats), np.zeros((seats, 5), int)
        notebooks = [Notebook(observer, seats) for observer in range(seats)]
        for seat, action in played(game, seed, TRADER if seed % 2 else BUILDER, limit=500):
            before, hands = hands, np.array([p["hand"] for p in game.position()["players"]])
            total += 1
            for observer, notebook in enumerate(notebooks):
                notebook.note(seat, MOVES[action], hands - before)
                observation, places = game.observe(observer), np.arange(seats) - observer
                known = observation[FIELDS["players.known"].index][:seats][places]
                unknown = observation[FIELDS["players.unknown"].index][:seats][places]
                hidden = hands - known
                assert (hidden >= 0).all(), seed
                assert (known >= notebook.least).all(), seed
                assert not hidden[observer].any(), seed
                assert notebook.missed_a_theft or not hidden.any(), seed
                assert (unknown == hidden.sum(axis=1)).all(), seed
                assert (observation[FIELDS["unplaced"].index] == hidden.sum(axis=0)).all(), seed
                doubts += hidden.any()
                insights += (known > notebook.least).any()
    print(f"{total} moves")
    assert doubts
    assert insights
