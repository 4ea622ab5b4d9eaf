"""What a power knows, as bytes. Powers are counted from the observer: 0 is the observer itself."""

import numpy as np

from catan_diplo_env.core.compiler import (
    Array,
    Byte,
    Bytes,
    Int64,
    Record,
    all_members,
    clear,
    compiled,
    copy,
    field,
    has,
    members,
    popcount,
    scratch,
    view,
)
from catan_diplo_env.core.events import MAX_TALLY
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.diplomacy.map.tables import (
    CENTRE_COUNT,
    CENTRES,
    HOMES,
    NOWHERE,
    PLACE_NAMES,
    POWERS,
    PROVINCE,
    PROVINCES,
    Arm,
)
from catan_diplo_env.diplomacy.rules import press
from catan_diplo_env.diplomacy.rules.orders import needs_target
from catan_diplo_env.diplomacy.state import (
    FIRST_YEAR,
    MAX_PRESS_ROUNDS,
    Conduct,
    Dealings,
    Diplomacy,
    Message,
    Order,
    Reply,
    Report,
    Result,
    Scoring,
    Season,
    Stage,
    Unit,
    Verb,
    aim_of,
    author_of,
    country_of,
    homes_of,
    is_request,
    moving,
    seat_after,
    steps_to,
)

MAX_BYTE = 255
_SOUTH = np.array([name.endswith("/SC") for name in PLACE_NAMES], np.uint8)
_MOST_BUILDS = max(int(homes).bit_count() for homes in HOMES)


class UnitView(Record):
    """A unit, or all zeros."""

    arm: Array[Byte] = field(len(Arm), doc="Army or fleet, one-hot")
    power: Array[Byte] = field(POWERS, doc="The unit's power, one-hot")
    south: Byte = field(doc="Whether the unit is on a south coast")


class OrderView(Record):
    """An order, or all zeros."""

    verb: Array[Byte] = field(
        len(Verb) - 1, doc="Hold, move, via, support, convoy, disband or build, one-hot"
    )
    subject: Byte = field(
        high=PROVINCES,
        doc="1 + the province of the unit supported or convoyed. In a build, 1 army or 2 fleet",
    )
    target: Byte = field(
        high=len(PLACE_NAMES), doc="1 + the order's destination in `PLACES`, or 0 for none"
    )


class ProvinceView(Record):
    """What the observer knows of one province."""

    center: Byte = field(doc="Whether it is a supply centre")
    home: Byte = field(doc="Whether it is a home centre of the observer")
    dilemma: Byte = field(doc="Whether it is a dilemma to which the observer is a party")
    owner: Array[Byte] = field(POWERS, doc="The centre's owner, one-hot")
    unit: UnitView
    dislodged: UnitView
    at_hand: Byte = field(doc="Whether the observer is now ordering the unit here")
    subject: Byte = field(
        doc="Whether the unit here is the one that the unfinished order or request would help"
    )
    aim: Byte = field(doc="Whether the request being made or answered asks for support here")
    order: OrderView
    own_moves: Byte = field(
        high=CENTRE_COUNT, doc="How many of the observer's pending orders move here"
    )
    own_supports: Byte = field(
        high=CENTRE_COUNT, doc="How many of them support a move to here, or a hold here"
    )
    promised: Array[Array[Byte]] = field(
        2, 2, doc="Promised support, by [to, from] the observer and [unit here, destination here]"
    )
    last_unit: UnitView
    last_order: OrderView
    last_failed: Byte = field(doc="Whether `last_order` failed")
    last_dislodged: Byte = field(doc="Whether `last_unit` was dislodged")


class RequestView(Record):
    """A request of this phase, or all zeros."""

    subject: Byte = field(high=PROVINCES, doc="1 + the province of the unit to be supported")
    target: Byte = field(
        high=PROVINCES, doc="1 + the province that it would move to, or its own for a hold"
    )
    reply: Byte = field(high=max(Reply), doc="0 until known, 1 for declined, 2 for accepted")


class DealingsView(Record):
    """What has passed in private from one power to the other."""

    stance: Array[Byte] = field(
        len(Stance), doc="The declared stance, one-hot: neutrality, war or alliance"
    )
    kept: Byte = field(high=MAX_TALLY, doc="Promises kept")
    broken: Byte = field(high=MAX_TALLY, doc="Promises broken")
    refusals: Byte = field(high=MAX_TALLY, doc="Requests declined before this phase")
    requests: Array[RequestView] = field(MAX_PRESS_ROUNDS)


class PowerView(Record):
    """What the observer knows of one power."""

    centers: Byte = field(high=CENTRE_COUNT, doc="Its supply centres")
    units: Byte = field(high=CENTRE_COUNT, doc="Its units, not counting dislodged ones")
    asking: Byte = field(doc="Whether the observer is now answering this power's request")
    toward: Array[Conduct] = field(POWERS)
    to_me: DealingsView
    from_me: DealingsView


class Observation(Record):
    """All that an attentive player knows."""

    provinces: Array[ProvinceView] = field(PROVINCES)
    powers: Array[PowerView] = field(POWERS)
    seat: Array[Byte] = field(POWERS, doc="Own power, one-hot, Austria first")
    season: Array[Byte] = field(
        len(Season), doc="One-hot: spring, spring retreats, fall, fall retreats or winter"
    )
    stage: Array[Byte] = field(
        len(Stage), doc="One-hot: sending messages, answering requests or giving orders"
    )
    drafting: Array[Byte] = field(
        2, doc="Whether a support (index 0) or a convoy (1) awaits its destination"
    )
    rounds_left: Byte = field(high=MAX_PRESS_ROUNDS, doc="Rounds of press left, this one included")
    builds: Byte = field(high=_MOST_BUILDS, doc="Builds that the observer may still order")
    removals: Byte = field(high=CENTRE_COUNT, doc="Removals that the observer must still order")
    scoring: Array[Byte] = field(len(Scoring), doc="The option `scoring`, one-hot")
    year: Byte = field(high=MAX_BYTE, doc="Years finished, up to 255")
    years_left: Byte = field(high=MAX_BYTE, doc="Years after this one, up to 255")


class _Rotation(Record):
    """The seats from the observer on, and then the empty ones. Loops of a fixed length unroll."""

    seats: Array[Int64] = field(POWERS)


@compiled
def observe(game: Diplomacy, seat: int, memory: Bytes) -> None:
    """Write a power's observation."""
    seen = view(Observation, memory)
    clear(seen)
    for centre in members(CENTRES):
        seen.provinces[centre].center = 1
    for centre in members(homes_of(game, seat)):
        seen.provinces[centre].home = 1
    _write_board(game, seat, seen)
    rotation = scratch(_Rotation)
    for steps in range(POWERS):
        rotation.seats[steps] = seat_after(game, seat, steps) if steps < game.seats else steps
    for steps in range(POWERS):
        _write_power(game, rotation, steps, seen)
    _write_phase(game, seat, seen)
    if game.stage == Stage.ORDER:
        _write_task(game, seat, seen)
    if game.press_rounds:
        _write_press(game, seat, seen)


@compiled
def _write_unit(game: Diplomacy, unit: Unit, seat: int, shown: UnitView) -> None:
    shown.arm[unit.arm] = shown.power[steps_to(game, seat, unit.power)] = 1
    shown.south = _SOUTH[unit.place]


@compiled
def _write_order(order: Order, shown: OrderView) -> None:
    shown.verb[order.verb - 1], shown.subject, shown.target = 1, order.subject + 1, order.target + 1


@compiled
def _write_board(game: Diplomacy, seat: int, seen: Observation) -> None:
    """Going by sets of provinces spares the processor a guess at each."""
    for number in all_members(game.occupied):
        _write_unit(game, game.provinces[number].unit, seat, seen.provinces[number].unit)
    for number in all_members(game.reported):
        _write_last_move(game, game.last_moves[number], seat, seen.provinces[number])
    for number in range(PROVINCES):
        seen.provinces[number].dilemma = has(game.parties[number], seat)
    if moving(game):
        number = game.powers[seat].first_unit
        while number != NOWHERE:
            _write_own_order(game, seat, number, seen)
            number = game.provinces[number].next
        return
    for number, province in enumerate(game.provinces):
        if province.dislodged.power != NOBODY:
            _write_unit(game, province.dislodged, seat, seen.provinces[number].dislodged)
        if province.order.verb != Verb.NONE and author_of(game, number) == seat:
            _write_own_order(game, seat, number, seen)


@compiled
def _write_last_move(game: Diplomacy, last: Report, seat: int, shown: ProvinceView) -> None:
    _write_unit(game, last.unit, seat, shown.last_unit)
    _write_order(last.order, shown.last_order)
    shown.last_failed = last.result != Result.SUCCEEDED
    shown.last_dislodged = last.dislodger != NOWHERE


@compiled
def _write_own_order(game: Diplomacy, seat: int, number: int, seen: Observation) -> None:
    order = game.provinces[number].order
    if order.verb != Verb.NONE:
        _write_order(order, seen.provinces[number].order)
    if order.verb in (Verb.MOVE, Verb.VIA):
        seen.provinces[PROVINCE[order.target]].own_moves += 1
    elif order.verb == Verb.SUPPORT and number != game.powers[seat].at_hand:
        seen.provinces[aim_of(order)].own_supports += 1


@compiled
def _write_power(game: Diplomacy, rotation: _Rotation, steps: int, seen: Observation) -> None:
    power, shown = game.powers[rotation.seats[steps]], seen.powers[steps]
    shown.centers, shown.units = popcount(power.centres), power.units
    for centre in members(power.centres):
        seen.provinces[centre].owner[steps] = 1
    for further in range(POWERS):
        copy(shown.toward[further], power.toward[rotation.seats[further]])


@compiled
def _write_phase(game: Diplomacy, seat: int, seen: Observation) -> None:
    seen.seat[country_of(game, seat)] = seen.season[game.season] = seen.stage[game.stage] = 1
    seen.scoring[game.scoring] = 1
    seen.year = min(game.year - FIRST_YEAR, MAX_BYTE)
    seen.years_left = max(0, min(game.last_year - game.year, MAX_BYTE))


@compiled
def _write_task(game: Diplomacy, seat: int, seen: Observation) -> None:
    power = game.powers[seat]
    seen.builds, seen.removals = max(0, power.adjustments), max(0, -power.adjustments)
    if power.at_hand != NOWHERE:
        seen.provinces[power.at_hand].at_hand = 1
        order = game.provinces[power.at_hand].order
        if needs_target(order):
            seen.provinces[order.subject].subject = seen.drafting[order.verb - Verb.SUPPORT] = 1


@compiled
def _write_press(game: Diplomacy, seat: int, seen: Observation) -> None:
    for steps in range(1, game.seats):
        other, shown = seat_after(game, seat, steps), seen.powers[steps]
        _write_dealings(game.powers[other].dealings[seat], shown.to_me)
        _write_dealings(game.powers[seat].dealings[other], shown.from_me)
        for number in range(game.press_round + 1):
            sent, heard = game.powers[seat].messages[number], game.powers[other].messages[number]
            open_round = number == game.press_round and game.stage != Stage.ORDER
            if sent.addressee == other:
                reply = Reply.NONE if open_round else sent.reply
                _write_request(sent, reply, shown.from_me.requests[number], 0, seen)
            if heard.addressee == seat and not (open_round and game.stage == Stage.SPEAK):
                _write_request(heard, heard.reply, shown.to_me.requests[number], 1, seen)
    if game.stage != Stage.ORDER:
        seen.rounds_left = game.press_rounds - game.press_round
        speaker = seat if game.stage == Stage.SPEAK else press.asker_of(game, seat)
        if speaker != NOBODY:
            seen.powers[steps_to(game, seat, speaker)].asking = speaker != seat
            _write_topic(game.powers[speaker].messages[game.press_round], seen)


@compiled
def _write_dealings(dealings: Dealings, shown: DealingsView) -> None:
    shown.stance[dealings.stance] = 1
    shown.kept, shown.broken, shown.refusals = dealings.kept, dealings.broken, dealings.refusals


@compiled
def _write_request(
    message: Message, reply: int, shown: RequestView, by_observer: int, seen: Observation
) -> None:
    if is_request(message):
        shown.subject, shown.target, shown.reply = message.subject + 1, message.target + 1, reply
        if reply == Reply.ACCEPTED:
            seen.provinces[message.subject].promised[by_observer][0] = 1
            seen.provinces[message.target].promised[by_observer][1] = 1


@compiled
def _write_topic(message: Message, seen: Observation) -> None:
    if message.subject != NOWHERE:
        seen.provinces[message.subject].subject = 1
    if message.target != NOWHERE:
        seen.provinces[message.target].aim = 1
