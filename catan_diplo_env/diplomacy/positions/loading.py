"""Loading a position: from options and JSON data to a game's state."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
from numba import types

from catan_diplo_env.core.action_set import ActionSet, allows
from catan_diplo_env.core.compiler import Bytes, Kernel, bit, local, members, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.core.rules import OPENINGS_KEPT, Setup
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.core.validation import brief, validated
from catan_diplo_env.diplomacy.actions import TALK, Action
from catan_diplo_env.diplomacy.display.refusals import order_refusal
from catan_diplo_env.diplomacy.map.data import FIRST_UNITS
from catan_diplo_env.diplomacy.map.tables import (
    BORDERS,
    CENTRES,
    FIRST_COASTAL,
    FIRST_SEA,
    NOWHERE,
    PLACE,
    PLACE_NAMES,
    PROVINCE,
    Arm,
)
from catan_diplo_env.diplomacy.map.variants import POWERS_OF, SEAT_HOMES
from catan_diplo_env.diplomacy.options import Options, read_variant
from catan_diplo_env.diplomacy.orders_text import encoding, submit
from catan_diplo_env.diplomacy.orders_text.parse import (
    UNSAID,
    ParsedOrder,
    read_order,
    read_place,
    read_power,
    read_unit,
    unit_text,
)
from catan_diplo_env.diplomacy.positions.model import MessageData, Position, read_phase
from catan_diplo_env.diplomacy.rules import turn
from catan_diplo_env.diplomacy.state import (
    LOG_SIZE,
    MAX_UNITS,
    RETREATS,
    Conduct,
    Dealings,
    Dilemmas,
    Diplomacy,
    Scoring,
    Season,
    Stage,
    Verb,
    moving,
    power_names,
    steps_to,
)

T = TypeVar("T")


def setup(keywords: Mapping[str, Any], data: Any) -> Setup:
    """Return the starting state. Keyword options override a position's, but for its variant."""
    if data is None:
        return _opening(validated(Options, keywords, "options"))
    position = validated(Position, data, "position")
    options = validated(Options, {**position.options, **keywords}, "options")
    own = read_variant(position.options.get("variant", options.variant)).label
    _require(own == options.variant, f"The position has variant={own}, not {options.variant}")
    return _built(options, position)


@functools.lru_cache(OPENINGS_KEPT)
def _opening(options: Options) -> Setup:
    units = {power: FIRST_UNITS[power] for power in POWERS_OF[read_variant(options.variant)]}
    return _built(options, validated(Position, {"units": units}, "position"))


def _built(options: Options, position: Position) -> Setup:
    memory = _blank().copy()
    game: Any = view(Diplomacy, memory)
    game.variant = read_variant(options.variant)
    game.seats = len(powers := power_names(game))
    game.press_rounds, game.last_year = options.press_rounds * options.press, options.last_year
    game.earliest_last_year = options.earliest_last_year or options.last_year
    game.turn_limit = options.turn_limit or 0
    game.scoring = Scoring[options.scoring.upper()]
    game.dilemmas = Dilemmas[options.dilemmas.upper()]
    try:
        _load(memory, position)
    except ValueError as error:
        raise ValueError(f"Bad position: {error}") from error
    talk = TALK if options.press else ()
    return Setup(
        options, len(powers), memory, LOG_SIZE, True, talk=talk, handover=Action.PASS, roles=powers
    )


@functools.cache
def _blank() -> Bytes:
    memory = np.zeros(Diplomacy.dtype.itemsize, np.uint8)
    game: Any = view(Diplomacy, memory)
    provinces, messages = game.provinces, game.powers["messages"]
    provinces["holder"] = provinces["dislodged"]["power"] = messages["addressee"] = NOBODY
    for board in (provinces, game.last_moves, game.last_changes):
        board["unit"]["power"] = NOBODY
    messages["subject"] = messages["target"] = game.last_season = NOWHERE
    return memory


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _read(order: str) -> ParsedOrder:
    try:
        return read_order(order)
    except ValueError as error:
        raise ValueError(f"{brief(order)}: {error}") from error


def _seat_of(game: Diplomacy, name: str) -> int:
    return read_power(name, power_names(game))


def _by_seat(game: Diplomacy, by_name: Mapping[str, T]) -> Iterator[tuple[int, T]]:
    return ((_seat_of(game, name), value) for name, value in by_name.items())


def _load(memory: Bytes, position: Position) -> None:
    game: Any = view(Diplomacy, memory)
    year, game.season = read_phase(position.phase)
    game.year = year or position.year or game.last_year
    game.status = Status.RUNNING if year else Status.TERMINATED
    _load_centres(game, position)
    _load_units(game, position)
    _load_history(game, position)
    with_press = game.press_rounds and moving(game)
    begun = any(position.orders.values()) or position.drafts
    stage = position.stage if with_press else Stage.ORDER
    stage = (Stage.ORDER if begun else Stage.SPEAK) if stage is None else stage
    _require(stage == Stage.ORDER or not begun, "orders and drafts belong to the stage order")
    submit.submit_orders(memory, (), finish=False)  # which works out what can be ordered
    if with_press:
        _load_press(memory, position, stage)
    game.stage = stage
    if begun:
        _load_orders(memory, position)
    _await_decisions.run(memory)


def _load_centres(game: Any, position: Position) -> None:
    if position.centers is None:
        game.powers["centres"] = SEAT_HOMES[game.variant]
    for seat, names in _by_seat(game, position.centers or {}):
        for name in names:
            _require(CENTRES >> PLACE[name] & 1, f"{name} is not a supply centre")
            _require(
                not (game.powers["centres"] & bit(PLACE[name])).any(), f"{name} is owned twice"
            )
            game.powers[seat].centres |= bit(PLACE[name])
    for seat in range(game.seats):
        game.provinces["holder"][list(members(game.powers[seat].centres))] = seat
    for seat, names in _by_seat(game, position.influence):
        game.provinces["holder"][[PLACE[name] for name in names]] = seat


def _put(board: Any, seat: int, text: str) -> int:
    """Put a unit in an array of them by province, and return its province."""
    arm, place = read_unit(text)
    place = int(PROVINCE[place]) if arm == Arm.ARMY else place
    _require(BORDERS[arm, place].any(), f"{text} cannot stand there, or has to name its coast")
    province = int(PROVINCE[place])
    _require(board[province]["power"] == NOBODY, f"there are two units in {PLACE_NAMES[province]}")
    board[province] = seat, arm, place
    return province


def _load_units(game: Any, position: Position) -> None:
    provinces = game.provinces
    for seat, units in _by_seat(game, position.units):
        for text in units:
            _require(not text.lstrip().startswith("*"), f"{text} is dislodged: list it in retreats")
            provinces["holder"][_put(provinces["unit"], seat, text)] = seat
    for seat, dislodged in _by_seat(game, position.retreats):
        for text, names in dislodged.items():
            _require(game.season in RETREATS, f"{text} is dislodged outside a retreat phase")
            _load_retreats(game, _put(provinces["dislodged"], seat, text), names)
    _require_few_units(provinces)


def _require_few_units(provinces: Any) -> None:
    count = sum((provinces[kind]["power"] != NOBODY).sum() for kind in ("unit", "dislodged"))
    _require(count <= MAX_UNITS, f"there are {count} units, and only {MAX_UNITS} centres")


def add_trapped(memory: Bytes, units: Iterable[tuple[str, str]]) -> None:
    """Add to a retreat phase some dislodged units, each after its power, that can only disband.

    The rules remove such units at once, and so does a position, but other engines' records do not.
    """
    game: Any = view(Diplomacy, memory)
    for power, unit in units:
        province = _put(game.provinces["dislodged"], _seat_of(game, power), unit)
        game.open_land[province] = game.open_water[province] = 0
    _require_few_units(game.provinces)
    submit.submit_orders(memory, (), finish=False)
    _await_decisions.run(memory)


def _load_retreats(game: Any, province: int, names: list[str]) -> None:
    unit = game.provinces[province].dislodged
    for place in map(read_place, names):
        fault = f"the unit in {PLACE_NAMES[province]} does not border {PLACE_NAMES[place]}"
        _require(BORDERS[unit.arm, unit.place, place], fault)
        if game.provinces[PROVINCE[place]].unit.power != NOBODY:
            continue  # as the `diplomacy` package lists them after a convoy
        if place < FIRST_SEA:
            game.open_land[province] |= bit(place)
        else:
            game.open_water[province] |= bit(place - FIRST_SEA)
    if not game.open_land[province] | game.open_water[province]:
        unit.power = NOBODY


def _load_history(game: Any, position: Position) -> None:
    for seat, relations in _by_seat(game, position.relations):
        power = game.powers[seat]
        for other, data in _by_seat(game, relations):
            _require(other != seat, f"{power_names(game)[seat]} has relations with itself")
            power.toward[other] = tuple(getattr(data, name) for name in Conduct.fields)
            power.dealings[other] = tuple(getattr(data, name) for name in Dealings.fields)
    reports, subjects = game.last_moves, []
    for seat, moves in _by_seat(game, position.last_moves):
        for move in moves:
            parsed = _read(move.order)
            fits = Verb.HOLD <= parsed.verb <= Verb.CONVOY and parsed.arm != UNSAID
            _require(fits, f"{move.order} is not a whole order of a movement phase")
            unit = unit_text(parsed.arm, parsed.place)
            report = reports[_put(reports["unit"], seat, unit)]
            subject = NOWHERE if parsed.other_place == NOWHERE else PROVINCE[parsed.other_place]
            report.order, report.result = (parsed.verb, subject, parsed.target), move.result
            report.rival, report.dislodger = NOWHERE, PLACE.get(move.dislodged_from or "", NOWHERE)
            subjects += [(move.order, subject)] * bool(subject != NOWHERE)
    for order, subject in subjects:
        _require(reports[subject].unit.power != NOBODY, f"{order} names no unit of last_moves")


def _load_orders(memory: Bytes, position: Position) -> None:
    game = view(Diplomacy, memory)
    given = [(seat, text) for seat, texts in _by_seat(game, position.orders) for text in texts]
    for _, text in given:
        _read(text)
    refusals = submit.submit_orders(
        memory, (encoding.encoded(*order) for order in given), finish=False
    )
    for (_, text), refusal in zip(given, refusals, strict=True):
        if refusal:
            raise ValueError(f"{text}: {order_refusal(game, read_order(text), refusal)}")
    for seat, text in _by_seat(game, position.drafts):
        parsed = _read(text)
        begun = parsed.verb in (Verb.SUPPORT, Verb.CONVOY) and parsed.target == NOWHERE
        first = Action.SUPPORT if parsed.verb == Verb.SUPPORT else Action.CONVOY - FIRST_COASTAL
        subject = PROVINCE[parsed.other_place]
        begun &= parsed.verb == Verb.SUPPORT or FIRST_COASTAL <= subject < FIRST_SEA
        begun &= PROVINCE[parsed.place] == game.powers[seat].at_hand
        taken = begun and _take.run(memory, seat, first + subject)
        _require(taken, f"{text} is not the first step of an order for its power's next unit")


def _load_press(memory: Bytes, position: Position, stage: Stage) -> None:
    """Each request is spoken anew, step by step, to see that it is legal."""
    game: Any = view(Diplomacy, memory)
    last = game.press_rounds - 1 if stage == Stage.ORDER else position.press_round
    _require(last < game.press_rounds, f"there are only {game.press_rounds} rounds of press")
    game.stage = Stage.SPEAK
    for seat, messages in _by_seat(game, position.messages):
        _require(
            len(messages) <= last + 1, f"{power_names(game)[seat]} has more messages than rounds"
        )
        for game.press_round, data in enumerate(messages):
            _load_message(memory, seat, data, stage == Stage.SPEAK and game.press_round == last)
    game.press_round = last
    game.powers["silent"][[_seat_of(game, name) for name in position.silent]] = True


def _load_message(memory: Bytes, seat: int, data: MessageData, on_its_way: bool) -> None:
    game = view(Diplomacy, memory)
    message = game.powers[seat].messages[game.press_round]
    fault = f"{power_names(game)[seat]} cannot have sent its message of round {game.press_round}"
    other = NOBODY if data.to is None else _seat_of(game, data.to)
    _require(other != seat and not (data.reply and (on_its_way or not data.support)), fault)
    if data.support is None:
        _require((data.to is None) == (data.declare is None) and data.into is None, fault)
        message.addressee, message.stance = other, data.declare or Stance.NEUTRALITY
        if data.to and not on_its_way:
            game.powers[seat].dealings[other].stance = message.stance
        return
    _require(
        data.declare is None and ((data.into and data.to) or (on_its_way and not data.to)), fault
    )
    steps = [Action.SUPPORT + PLACE[data.support]]
    if data.into:
        steps.append(Action.IN_PLACE if data.into == data.support else Action.TO + PLACE[data.into])
    if data.to:
        steps.append(Action.ASK + steps_to(game, seat, other) - 1)
    _require(all(_take.run(memory, seat, step) for step in steps), fault)
    message.reply = data.reply


@Kernel.taking(BYTES, types.int64, types.int64)
def _take(memory: Bytes, seat: int, action: int) -> int:
    """Take down an action if it is legal, and return whether it was."""
    game, actions = view(Diplomacy, memory), local(ActionSet)
    turn.legal(game, seat, actions)
    if allows(actions, action):
        turn.record_action(game, seat, action)
    return allows(actions, action)


@Kernel.taking(BYTES)
def _await_decisions(memory: Bytes) -> int:
    """If nobody has anything to do, the first power is waited for, so that the phase is shown."""
    game = view(Diplomacy, memory)
    game.waiting = turn.undecided(game)
    for seat in range(game.seats if game.stage == Stage.SPEAK else 0):
        if game.powers[seat].messages[game.press_round].addressee != NOBODY:
            game.waiting &= ~bit(seat)
    game.waiting = game.waiting or 1
    turn.check_limit(game)
    if turn.has_solo(game):
        game.status, game.season = Status.TERMINATED, Season.WINTER
    return 0
