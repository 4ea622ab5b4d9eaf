"""Private messages before a movement phase: requests for support, answers and declarations.

In each round every power that has not yet passed sends one message, and those who were asked for
support then answer. Each stage is simultaneous, and what is said in it arrives when it ends.
"""

from catan_diplo_env.core.action_set import ActionSet, allow
from catan_diplo_env.core.compiler import bit, compiled, compiled_or_plain, members
from catan_diplo_env.core.events import Kind, report, tallied
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.actions import Action
from catan_diplo_env.diplomacy.map.tables import (
    FIRST_SEA,
    LAND_NEAR,
    NOWHERE,
    POWERS,
    PROVINCE,
    PROVINCES,
    SEAS_NEAR,
)
from catan_diplo_env.diplomacy.rules.orders import allow_places, reaches, supportable_moves
from catan_diplo_env.diplomacy.rules.permissions import Refusal, in_play, on_declaring
from catan_diplo_env.diplomacy.state import (
    Cause,
    Diplomacy,
    Message,
    Reply,
    Verb,
    aim_of,
    is_request,
    seat_after,
    steps_to,
)

_STANCES = len(Stance)


@compiled
def clear_message(message: Message) -> None:
    """Make a message blank."""
    message.addressee, message.subject, message.target = NOBODY, NOWHERE, NOWHERE
    message.stance, message.reply = Stance.NEUTRALITY, Reply.NONE


@compiled
def speakers(game: Diplomacy) -> int:
    """Return the powers that may send a message in this round."""
    seats = 0
    for seat in range(POWERS):
        seats |= (in_play(game, seat) and not game.powers[seat].silent) << seat
    return seats


@compiled
def allow_messages(game: Diplomacy, seat: int, actions: ActionSet) -> None:
    """Allow a declaration, or the next step of a request: its unit, its target, whom to ask."""
    power = game.powers[seat]
    message = power.messages[game.press_round]
    allow(actions, Action.PASS)
    if not is_request(message):
        _allow_declarations(game, seat, actions)
        province = power.at_hand
        while province != NOWHERE:
            if _helpers(game, province, NOWHERE):
                allow(actions, Action.SUPPORT + province)
            province = game.provinces[province].next
    elif message.target == NOWHERE:
        _allow_targets(game, message.subject, actions)
    else:
        for other in members(_helpers(game, message.subject, message.target)):
            allow(actions, Action.ASK + steps_to(game, seat, other) - 1)


@compiled
def _allow_declarations(game: Diplomacy, seat: int, actions: ActionSet) -> None:
    for steps in range(1, game.seats):
        other = seat_after(game, seat, steps)
        for stance in range(_STANCES):
            if on_declaring(game, seat, other, stance) == Refusal.NONE:
                allow(actions, Action.DECLARE + stance * (POWERS - 1) + steps - 1)


@compiled
def _is_foreign(game: Diplomacy, province: int, other: int) -> bool:
    return game.provinces[other].unit.power not in (NOBODY, game.provinces[province].unit.power)


@compiled
def _allow_targets(game: Diplomacy, province: int, actions: ActionSet) -> None:
    land = seas = 0
    for helper in range(PROVINCES):
        if _is_foreign(game, province, helper):
            more_land, more_seas = supportable_moves(game, helper, province)
            land, seas = land | more_land, seas | more_seas
    allow_places(actions, Action.TO, land, seas)
    if _helpers(game, province, province):
        allow(actions, Action.IN_PLACE)


@compiled
def _helpers(game: Diplomacy, province: int, target: int) -> int:
    """Return the other powers that could support a unit to a target, or to any if it is NOWHERE."""
    seats, by_sea = 0, game.open_land[province] != 0
    for helper in members(game.land_units if by_sea else game.land_units & LAND_NEAR[province]):
        seats |= _helper_at(game, helper, province, target)
    for sea in members(game.sea_units if by_sea else game.sea_units & SEAS_NEAR[province]):
        seats |= _helper_at(game, FIRST_SEA + sea, province, target)
    return seats


@compiled
def _helper_at(game: Diplomacy, helper: int, province: int, target: int) -> int:
    able = _is_foreign(game, province, helper) and could_support(game, helper, province, target)
    return bit(game.provinces[helper].unit.power) if able else 0


@compiled
def could_support(game: Diplomacy, helper: int, province: int, target: int) -> bool:
    """Say whether a unit can support another into a province: its own to hold, NOWHERE for any."""
    if target in (province, NOWHERE) and reaches(game, helper, province):
        return True
    land, seas = supportable_moves(game, helper, province)
    if target == NOWHERE:
        return (land | seas) != 0
    return (land >> target if target < FIRST_SEA else seas >> target - FIRST_SEA) & 1 == 1


@compiled
def speak(game: Diplomacy, seat: int, kind: int, choice: int) -> bool:
    """Add an action to a power's message. Return whether it has then finished for this round."""
    message = game.powers[seat].messages[game.press_round]
    if kind == Action.PASS:
        clear_message(message)
        game.powers[seat].silent = True
    elif kind == Action.SUPPORT:
        message.subject = choice
    elif kind in (Action.TO, Action.IN_PLACE):
        message.target = choice if kind == Action.TO else message.subject
    else:
        message.stance, message.addressee = choice // (POWERS - 1), addressee_of(game, seat, choice)
    return kind in (Action.PASS, Action.ASK, Action.DECLARE)


@compiled_or_plain
def addressee_of(game: Diplomacy, seat: int, choice: int) -> int:
    """Return the power that an ASK or a DECLARE names, or NOBODY if there are not so many."""
    steps = choice % (POWERS - 1) + 1
    return seat_after(game, seat, steps) if steps < game.seats else NOBODY


@compiled
def deliver(game: Diplomacy) -> None:
    """Make this round's declarations and requests known to their addressees."""
    for seat in range(POWERS):
        message = game.powers[seat].messages[game.press_round]
        if message.addressee == NOBODY:
            continue
        if is_request(message):
            report(game, Kind.REQUEST, Cause.SUPPORT, seat, message.addressee, 1).private = True
        else:
            game.powers[seat].dealings[message.addressee].stance = message.stance
            cause = Cause.NEUTRALITY + message.stance
            report(game, Kind.DECLARE, cause, seat, message.addressee, 1).private = True


@compiled
def deliver_answers(game: Diplomacy) -> None:
    """Make this round's answers known to those who asked."""
    for seat in range(POWERS):
        message = game.powers[seat].messages[game.press_round]
        if message.reply != Reply.NONE:
            kind = Kind.ACCEPT if message.reply == Reply.ACCEPTED else Kind.REFUSE
            report(game, kind, Cause.SUPPORT, message.addressee, seat, 1).private = True


@compiled_or_plain
def asker_of(game: Diplomacy, seat: int) -> int:
    """Return the next power whose request this one has yet to answer, or NOBODY."""
    for steps in range(1, game.seats):
        message = game.powers[seat_after(game, seat, steps)].messages[game.press_round]
        if message.addressee == seat and is_request(message) and message.reply == Reply.NONE:
            return seat_after(game, seat, steps)
    return NOBODY


@compiled
def answerers(game: Diplomacy) -> int:
    """Return the powers that have a request to answer."""
    seats = 0
    for seat in range(POWERS):
        seats |= (asker_of(game, seat) != NOBODY) << seat
    return seats


@compiled
def allow_answers(game: Diplomacy, seat: int, actions: ActionSet) -> None:
    """Allow either answer. In a resampled game a power may be waited for with nothing to answer."""
    allow(actions, Action.DECLINE)
    if asker_of(game, seat) != NOBODY:
        allow(actions, Action.ACCEPT)


@compiled
def answer(game: Diplomacy, seat: int, kind: int) -> bool:
    """Answer the next request. Return whether that was this power's last."""
    asker = asker_of(game, seat)
    if asker != NOBODY:
        message = game.powers[asker].messages[game.press_round]
        message.reply = Reply.ACCEPTED if kind == Action.ACCEPT else Reply.DECLINED
    return asker_of(game, seat) == NOBODY


@compiled
def judge_promises(game: Diplomacy) -> None:
    """An accepted request promises the support, and in return the move. See who keeps to it."""
    for seat in range(POWERS):
        for number in range(game.press_rounds):
            message = game.powers[seat].messages[number]
            if message.reply == Reply.ACCEPTED:
                _judge(game, Cause.SUPPORT, message.addressee, seat, _supports(game, message))
                _judge(game, Cause.MOVE, seat, message.addressee, _moves(game, message))
            elif message.reply == Reply.DECLINED:
                dealings = game.powers[message.addressee].dealings[seat]
                dealings.refusals = tallied(dealings.refusals)
            clear_message(message)
        game.powers[seat].silent = False


@compiled
def _supports(game: Diplomacy, request: Message) -> bool:
    for province in game.provinces:
        order = province.order
        supports = province.unit.power == request.addressee and order.verb == Verb.SUPPORT
        if supports and (order.subject, aim_of(order)) == (request.subject, request.target):
            return True
    return False


@compiled
def _moves(game: Diplomacy, request: Message) -> bool:
    order = game.provinces[request.subject].order
    leaves = order.verb in (Verb.MOVE, Verb.VIA)
    return bool(request.target == (PROVINCE[order.target] if leaves else request.subject))


@compiled
def _judge(game: Diplomacy, cause: int, seat: int, other: int, kept: bool) -> None:
    dealings = game.powers[seat].dealings[other]
    if kept:
        dealings.kept = tallied(dealings.kept)
    else:
        dealings.broken = tallied(dealings.broken)
    kind = Kind.PROMISE_KEPT if kept else Kind.PROMISE_BROKEN
    report(game, kind, cause, seat, other, 1).private = True
