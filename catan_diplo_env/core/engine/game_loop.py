"""The course of one game, whichever game it is: starting it, moving it on, and looking at it."""

import numpy as np

from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allows, nth, write_mask
from catan_diplo_env.core.compiler import (
    Array,
    Bytes,
    Named,
    array,
    call,
    clear,
    compiled,
    compiled_or_plain,
    copy,
    local,
)
from catan_diplo_env.core.engine import autopilot, minds
from catan_diplo_env.core.engine.autopilot import Control
from catan_diplo_env.core.engine.layout import (
    BEGUN,
    ENDED,
    LEARNER,
    RANDOM_SEAT,
    Agent,
    Odds,
    Slot,
    Table,
    agents_of,
    block,
    mind_at,
    seat_at,
    seats_of,
)
from catan_diplo_env.core.state import NOBODY, Status


class Stop(Named):
    """Why play stopped, if not at a seat's decision."""

    OVER = NOBODY
    REFUSED = -2
    LOG_FULL = -3


class Branch(Named):
    """The independent random streams of one episode."""

    CHANCE = 0
    SEATING = 1
    ADVICE = 2
    FIRST_MIND = 3


@compiled
def begin_episode(table: Table, slot: Slot) -> None:
    """Deal the slot's next episode, which follows from its seed, index and episode number."""
    slot.episode += 1
    slot.steps = slot.decisions = slot.events_read = 0
    slot.history = np.uint64(0)
    slot.offender, slot.control = NOBODY, Control.UNDIVIDED
    copy(block(slot, table.state), block(table, table.start))
    clear(block(slot, table.counted))
    clear(block(slot, table.counts))
    key = rng.branch(rng.branch(slot.seed, slot.index), slot.episode)
    rng.begin(slot.state.rng, rng.branch(key, Branch.CHANCE))
    slot.advice = rng.branch(key, Branch.ADVICE)
    if not table.dealt:
        call(table.reset, (table, slot))
    stream = local(rng.Stream)
    rng.begin(stream, rng.branch(key, Branch.SEATING))
    _fill_seats(table, slot, stream)
    for seat, holder in enumerate(seats_of(table, slot)):
        welcome = agents_of(table)[holder.agent].welcome
        if welcome:
            call(welcome, (table, slot, seat))
        holder.answers = 0
        holder.shown = holder.showing = 0.0
        clear(holder.expression)
        minds.seat_bot(table, slot, seat, rng.branch(key, Branch.FIRST_MIND + seat))
    if table.size_up:
        minds.tell_turn(table, slot)
    call(table.appraise, (table, slot))
    for holder in seats_of(table, slot):
        holder.paid = 0.0 if slot.state.status == Status.TERMINATED else holder.standing
    _tell(table, slot, NOBODY, BEGUN)


@compiled
def _tell(table: Table, slot: Slot, seat: int, action: int) -> None:
    if slot.tape:
        call(table.tell, (table, slot, seat, action))


@compiled
def _fill_seats(table: Table, slot: Slot, stream: rng.Stream) -> None:
    odds = array(Odds, block(table, table.odds))
    agents = len(agents_of(table))
    drawn = rng.below(stream, table.seat_count)
    first = drawn if slot.first_seat == RANDOM_SEAT else slot.first_seat
    own = slot.index * table.seat_count * agents % len(odds)
    for place in range(table.seat_count):
        ticket, agent = rng.uniform(stream), 0
        while ticket >= odds[own + place * agents + agent].cumulative:
            agent += 1
        seat = seat_at(first, place, table.seat_count, table.team_size)
        seats_of(table, slot)[seat].agent = agent


@compiled
def prompt(table: Table, slot: Slot, first: int) -> int:
    """Find the lowest acting seat from `first` up, who decides for it, and their legal actions."""
    slot.seat = seat = call(table.acting, (table, slot, first))
    clear(slot.legal)
    if seat != NOBODY:
        call(table.legal, (table, slot, seat, slot.legal))
        slot.agent = seats_of(table, slot)[seat].agent
        if table.piloted:
            autopilot.divide(table, slot)
    return seat


@compiled
def list_legal(table: Table, slot: Slot, seat: int, actions: ActionSet) -> None:
    """Fill an empty set with any seat's legal actions. An idle seat has none."""
    if seat == slot.seat:
        copy(actions, slot.legal)
    elif call(table.acting, (table, slot, seat)) == seat:
        call(table.legal, (table, slot, seat, actions))
        holder = seats_of(table, slot)[seat].agent
        if table.piloted and agents_of(table)[holder].pilot != holder:
            autopilot.keep_talk(table, actions)


@compiled
def perform(table: Table, slot: Slot, seat: int, action: int) -> None:
    """Apply a legal action, and let the bots that listen read its events and see a new turn."""
    written, turn = slot.state.events_written, slot.state.turn
    call(table.apply, (table, slot, seat, action))
    slot.steps += 1
    slot.history = rng.stir(slot.history, seat * table.action_count + action)
    slot.control = Control.UNDIVIDED
    if table.listening and slot.state.events_written != written:
        minds.tell_events(table, slot)
    if table.size_up and slot.state.turn != turn:
        minds.tell_turn(table, slot)
    _tell(table, slot, seat, action)


@compiled
def run_on(table: Table, slot: Slot) -> int:
    """Play bots' moves and forced moves. Return the seat that Python must answer for, or a Stop."""
    first, steps = 0, -1
    while True:
        seat = _run_from(table, slot, first)
        if first and seat == Stop.OVER:
            first = 0  # no later seat acts: see whether their moves have changed the earlier ones
        elif (
            table.all_at_once
            and seat >= 0
            and slot.agent == LEARNER
            and (first or steps != slot.steps)
        ):
            # The seats after a waiting learner go on too, so that all that wait are learners.
            first, steps = seat + 1, steps if first else slot.steps
        else:
            if seat == Stop.OVER:
                _tell(table, slot, NOBODY, ENDED)
            return seat


@compiled
def _run_from(table: Table, slot: Slot, first: int) -> int:
    while True:
        seat = prompt(table, slot, first)
        if seat == NOBODY:
            return Stop.OVER
        scripted = slot.agent != LEARNER
        if slot.legal.count == 1 and (scripted or table.skip_forced):
            if log_is_full(table, slot):
                return Stop.LOG_FULL
            action = nth(slot.legal, 0)
        elif not scripted and 0 < table.decision_limit <= slot.decisions:
            slot.state.status = Status.TRUNCATED
            continue
        else:
            agent = agents_of(table)[slot.agent]
            if not agent.part_count:
                return seat
            action = decide(table, slot, slot.legal, agent, mind_at(table, slot, seat))
        perform(table, slot, seat, action)


@compiled_or_plain
def log_is_full(table: Table, slot: Slot) -> bool:
    """Say whether the caller has to read the events before another forced move is played."""
    return 0 < table.unread_limit < slot.state.events_written - slot.events_read


@compiled
def finish_turn(table: Table, slot: Slot, turn: int) -> int:
    """Let compiled bots play until a turn is over. Return how many choices they made for learners.

    A learner's autopilot or adviser stands in for it. It answers talk, but starts none.
    """
    choices = 0
    while prompt(table, slot, 0) != NOBODY and slot.state.turn == turn:
        if slot.agent == LEARNER:
            slot.agent = agents_of(table)[LEARNER].pilot
            clear(slot.legal)
            call(table.legal, (table, slot, slot.seat, slot.legal))
            autopilot.hush(table, slot.legal)
            choices += slot.legal.count > 1
        agent, memory = agents_of(table)[slot.agent], mind_at(table, slot, slot.seat)
        forced = slot.legal.count == 1
        action = nth(slot.legal, 0) if forced else decide(table, slot, slot.legal, agent, memory)
        perform(table, slot, slot.seat, action)
    return choices


@compiled
def decide(table: Table, slot: Slot, legal: ActionSet, agent: Agent, memory: Bytes) -> int:
    """Return a compiled agent's action for the lowest acting seat. It is legal."""
    return call(agent.parts[0].act, (table, slot, legal, agent, memory))


@compiled
def take(table: Table, slot: Slot, seat: int, action: int) -> None:
    """Play a legal action that came from Python, which may be a handover to an autopilot."""
    slot.events_read = slot.state.events_written
    seats_of(table, slot)[seat].answers += 1
    if slot.agent == LEARNER:
        slot.decisions, slot.last_learner = slot.decisions + 1, seat
    if slot.control == Control.SHARED and action == table.handover:
        slot.control = Control.HANDED_OVER
    else:
        perform(table, slot, seat, action)


@compiled
def answer(table: Table, slot: Slot, seat: int, action: int, legal: ActionSet) -> int:
    """Play an action that came from Python, then run on. A refused one changes nothing."""
    if allows(legal, action):
        take(table, slot, seat, action)
    elif table.forfeit and legal.count and 0 <= action < table.action_count:
        slot.events_read = slot.state.events_written
        slot.offender = slot.last_learner = seat
        slot.state.status = Status.TERMINATED
    else:
        return Stop.REFUSED
    return run_on(table, slot)


@compiled
def progress(slot: Slot) -> int:
    """Return a number that rises with each action from Python, a handover and a forfeit too."""
    return slot.steps + slot.decisions + (slot.seat == NOBODY)


@compiled
def show(table: Table, slot: Slot, observation: Bytes, mask: Array[int]) -> None:
    """Write the observation and the mask of the lowest acting seat."""
    call(table.observe, (table, slot, slot.seat, observation))
    write_mask(slot.legal, mask)


@compiled
def pay(table: Table, slot: Slot, rewards: Array[float]) -> None:
    """Write each seat's reward since the last payment.

    Where learners take turns, each is discounted once for each of its own decisions. Otherwise
    its rewards would count the others' secret ones.
    """
    if slot.state.status == Status.RUNNING and table.shaping == 0:
        clear(rewards)
        return
    call(table.appraise, (table, slot))
    discount = 1.0 if slot.state.status == Status.TERMINATED else table.shaping_gamma
    for seat, holder in enumerate(seats_of(table, slot)):
        waits = (
            holder.agent == LEARNER and slot.seat not in (seat, NOBODY) and not table.all_at_once
        )
        rewards[seat] = (1.0 if waits else discount) * holder.standing - holder.paid
        holder.paid = holder.standing
