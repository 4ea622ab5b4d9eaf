"""Determinization: resampling the orders and the press that one power cannot know.

The others' finished orders become random ones, and their unfinished ones are taken back. Of the
press that has passed between others nothing is kept: they are taken never to have dealt.
"""

from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, pick
from catan_diplo_env.core.compiler import bit, clear, compiled, has, local, members
from catan_diplo_env.core.state import Status
from catan_diplo_env.diplomacy.map.tables import POWERS, PROVINCES
from catan_diplo_env.diplomacy.rules import press, turn
from catan_diplo_env.diplomacy.state import Diplomacy, Reply, Stage, author_of, is_request


@compiled
def resample_hidden(game: Diplomacy, observer: int) -> None:
    """Redraw the others' pending orders, and forget the press that the observer has not heard."""
    forget_press(game, observer)
    if game.status != Status.RUNNING:
        return
    if game.stage == Stage.ORDER:
        _redraw_orders(game, observer)
    elif game.stage == Stage.ANSWER:
        _redraw_reply(game, observer)
    else:
        _redraw_messages(game, observer)


@compiled
def _redraw_messages(game: Diplomacy, observer: int) -> None:
    """Who has passed is a secret. All speak again, but those before a seat to act have spoken."""
    to_act = turn.acting(game, 0) == observer
    game.waiting = press.speakers(game) & ~bit(observer) | game.waiting & bit(observer)
    if to_act:
        _finish_at_random(game, game.waiting & bit(observer) - 1)
        game.waiting &= -bit(observer)


@compiled
def forget_press(game: Diplomacy, observer: int) -> None:
    """Forget the messages and the dealings of which one power has not heard."""
    for seat in range(POWERS):
        if seat != observer:
            _forget_press_of(game, observer, seat)


@compiled
def _forget_press_of(game: Diplomacy, observer: int, seat: int) -> None:
    power = game.powers[seat]
    power.silent = False
    for other in range(POWERS):
        if other != observer:
            clear(power.dealings[other])
    for number, message in enumerate(power.messages):
        on_its_way = game.stage == Stage.SPEAK and number == game.press_round
        if message.addressee != observer or on_its_way:
            press.clear_message(message)


@compiled
def _redraw_reply(game: Diplomacy, observer: int) -> None:
    request = game.powers[observer].messages[game.press_round]
    if is_request(request):
        accepted = rng.below(game.rng, 2)
        request.reply = Reply.ACCEPTED if accepted else Reply.DECLINED
        if has(game.waiting, request.addressee):
            request.reply = Reply.NONE
    game.waiting = press.answerers(game) or bit(1 if observer == 0 else 0)  # anyone else


@compiled
def _redraw_orders(game: Diplomacy, observer: int) -> None:
    own = game.powers[observer]
    at_hand, adjustments = own.at_hand, own.adjustments
    for province in range(PROVINCES):
        if author_of(game, province) != observer:
            clear(game.provinces[province].order)
    turn.prepare_phase(game)
    own.at_hand, own.adjustments = at_hand, adjustments
    _finish_at_random(game, turn.undecided(game) & ~game.waiting & ~bit(observer))


@compiled
def _finish_at_random(game: Diplomacy, seats: int) -> None:
    for seat in members(seats):
        done = False
        while not done:
            actions = local(ActionSet)
            turn.legal(game, seat, actions)
            done = turn.record_action(game, seat, pick(actions, game.rng))
