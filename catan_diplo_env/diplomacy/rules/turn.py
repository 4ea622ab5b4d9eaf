"""The order of play: who acts, which actions are legal, and which phase comes next."""

from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allow
from catan_diplo_env.core.compiler import (
    bit,
    clear,
    compiled,
    compiled_apart,
    lowest,
    members,
    popcount,
)
from catan_diplo_env.core.compiler.bits import WORD
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.diplomacy.actions import KIND, Action
from catan_diplo_env.diplomacy.map.tables import FIRST_SEA, NOWHERE, POWERS, PROVINCES, VICTORY, Arm
from catan_diplo_env.diplomacy.rules import adjustments, movement, orders, press, retreats
from catan_diplo_env.diplomacy.rules.convoys import overseas
from catan_diplo_env.diplomacy.rules.dilemmas import find_dilemmas
from catan_diplo_env.diplomacy.state import (
    FIRST_YEAR,
    PROVINCE_WORDS,
    Diplomacy,
    Power,
    Season,
    Stage,
    Verb,
    moving,
)


@compiled
def acting(game: Diplomacy, first: int) -> int:
    """Return the lowest power from `first` up that has a decision to make."""
    seats = game.waiting & -bit(first)
    return lowest(seats) if seats else NOBODY


@compiled
def legal(game: Diplomacy, seat: int, actions: ActionSet) -> None:
    """Add an acting power's legal actions to the set."""
    province = game.powers[seat].at_hand
    if game.stage == Stage.SPEAK:
        press.allow_messages(game, seat, actions)
    elif game.stage == Stage.ANSWER:
        press.allow_answers(game, seat, actions)
    elif game.season == Season.WINTER:
        adjustments.allow_adjustments(game, seat, actions)
    elif province == NOWHERE:  # in a hand-written position where nobody has anything to order
        allow(actions, Action.WAIVE)
    elif not moving(game):
        retreats.allow_retreats(game, province, actions)
    elif orders.needs_target(game.provinces[province].order):
        orders.allow_targets(game, province, game.provinces[province].order, actions)
    else:
        orders.allow_orders(game, province, actions)


@compiled
def record_action(game: Diplomacy, seat: int, action: int) -> bool:
    """Store a legal action, in secret. Return whether the power has then finished the stage."""
    kind, power = KIND[action], game.powers[seat]
    choice = action - kind
    if game.stage == Stage.SPEAK:
        return press.speak(game, seat, kind, choice)
    if game.stage == Stage.ANSWER:
        return press.answer(game, seat, kind)
    if game.season == Season.WINTER or kind == Action.WAIVE:
        adjustments.adjust(game, seat, kind, choice)
        return power.adjustments == 0
    if orders.take_step(game.provinces[power.at_hand].order, kind, choice):
        take_next_unit(game, power)
    return power.at_hand == NOWHERE


@compiled
def take_next_unit(game: Diplomacy, power: Power) -> None:
    """Turn to a power's first unit that has no order."""
    while power.at_hand != NOWHERE and game.provinces[power.at_hand].order.verb != Verb.NONE:
        power.at_hand = game.provinces[power.at_hand].next


@compiled
def apply(game: Diplomacy, seat: int, action: int) -> None:
    """Play a legal action."""
    if record_action(game, seat, action):
        game.waiting &= ~bit(seat)
        if not game.waiting:
            advance(game)


@compiled_apart
def advance(game: Diplomacy) -> None:
    """Finish this stage, and any after it in which nobody has anything to do."""
    game.waiting = 0
    if game.stage == Stage.ORDER:
        _play_orders(game)
    elif game.stage == Stage.ANSWER:
        press.deliver_answers(game)
    while game.status == Status.RUNNING:
        if game.stage == Stage.ORDER:
            _next_phase(game)
        elif game.stage == Stage.SPEAK:
            press.deliver(game)
            game.stage = Stage.ANSWER
        elif game.press_round + 1 < game.press_rounds:
            game.stage, game.press_round = Stage.SPEAK, game.press_round + 1
        else:
            game.stage = Stage.ORDER
        game.waiting = undecided(game) if game.status == Status.RUNNING else 0
        if game.waiting:
            return


@compiled
def _play_orders(game: Diplomacy) -> None:
    game.last_season, game.phases = game.season, game.phases + 1
    if moving(game):
        press.judge_promises(game)
        movement.play_moves(game)
    else:
        for report in game.last_changes:
            report.unit.power = NOBODY
        if game.season == Season.WINTER:
            adjustments.play_adjustments(game)
        else:
            retreats.play_retreats(game)
    for province in game.provinces:
        province.order.verb = Verb.NONE


@compiled
def _next_phase(game: Diplomacy) -> None:
    if game.season == Season.WINTER:
        game.year, game.season = game.year + 1, Season.SPRING
    else:
        game.season += 1
    if game.season == Season.WINTER:
        adjustments.capture_centres(game)
        if has_solo(game) or _is_last_year(game):
            game.status = Status.TERMINATED
    check_limit(game)
    game.stage = Stage.SPEAK if moving(game) and game.press_rounds else Stage.ORDER
    game.press_round, game.turn = 0, game.turn + moving(game)
    prepare_phase(game)


@compiled
def _is_last_year(game: Diplomacy) -> bool:
    """Draw whether the game ends now. Each year that is left is as likely to be its last.

    Nothing is drawn before the year's end, so the state holds no secret that could leak.
    """
    if game.year >= game.last_year:
        return True
    years = game.last_year - game.year + 1
    return game.year >= game.earliest_last_year and rng.below(game.rng, years) == 0


@compiled
def check_limit(game: Diplomacy) -> None:
    """Cut the game off before a movement phase that is past the limit."""
    turns = 2 * (game.year - FIRST_YEAR) + (game.season == Season.FALL)
    if moving(game) and 0 < game.turn_limit <= turns:
        game.status = Status.TRUNCATED


@compiled
def has_solo(game: Diplomacy) -> bool:
    """Say whether one power owns enough centres to win alone."""
    for power in game.powers:
        if popcount(power.centres) >= VICTORY:
            return True
    return False


@compiled_apart
def prepare_phase(game: Diplomacy) -> None:
    """Work out, for a phase without orders yet, who has what to order and where it can go."""
    game.land_units = game.sea_units = game.sailing = 0
    for power in game.powers:
        power.units, power.at_hand = 0, NOWHERE
    for number in range(PROVINCES - 1, -1, -1):
        province = game.provinces[number]
        if province.unit.power != NOBODY:
            game.powers[province.unit.power].units += 1
            if number < FIRST_SEA:
                game.land_units |= bit(number)
            else:
                game.sea_units |= bit(number - FIRST_SEA)
        seat = province.unit.power if moving(game) else province.dislodged.power
        if seat != NOBODY:
            province.next, game.powers[seat].at_hand = game.powers[seat].at_hand, number
    for seat in range(POWERS):
        due = adjustments.adjustments_of(game, seat) if game.season == Season.WINTER else 0
        game.powers[seat].adjustments, game.powers[seat].first_unit = due, game.powers[seat].at_hand
    _index_provinces(game)
    clear(game.parties)
    if moving(game):
        _find_convoy_routes(game)
        find_dilemmas(game)


@compiled
def _index_provinces(game: Diplomacy) -> None:
    for word in range(PROVINCE_WORDS):
        occupied = reported = 0
        for offset in range(min(WORD, PROVINCES - word * WORD)):
            number = word * WORD + offset
            occupied |= (game.provinces[number].unit.power != NOBODY) << offset
            reported |= (game.last_moves[number].unit.power != NOBODY) << offset
        game.occupied[word], game.reported[word] = occupied, reported


@compiled
def _find_convoy_routes(game: Diplomacy) -> None:
    for province in range(PROVINCES):
        game.open_land[province] = 0
    for province in members(game.land_units):
        if game.provinces[province].unit.arm == Arm.ARMY:
            game.open_land[province] = overseas(province, game.sea_units)
            game.sailing |= (game.open_land[province] != 0) << province


@compiled
def undecided(game: Diplomacy) -> int:
    """Return the powers that have something to do, as a stage begins."""
    if game.stage != Stage.ORDER:
        return press.speakers(game) if game.stage == Stage.SPEAK else press.answerers(game)
    seats = 0
    for seat, power in enumerate(game.powers):
        seats |= (power.at_hand != NOWHERE or power.adjustments != 0) << seat
    return seats
