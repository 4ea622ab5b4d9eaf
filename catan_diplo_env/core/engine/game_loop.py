"""The compiled game loop, for any game: dealing, applying actions, playing bots and observing."""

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
    BatchConfig,
    GameHeader,
    Odds,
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
    START = -1


@compiled
def begin_episode(config: BatchConfig, header: GameHeader) -> None:
    """Deal the row's next episode, which follows from its seed, index and episode number."""
    header.episode += 1
    header.steps = header.decisions = 0
    header.events_read = header.events_noted = header.events_archived = 0
    header.history = np.uint64(0)
    header.offender, header.control = NOBODY, Control.UNDIVIDED
    key = rng.branch(rng.branch(header.seed, header.index), header.episode)
    _set_up(config, header, rng.branch(key, Branch.START))
    clear(block(header, config.counted))
    clear(block(header, config.counts))
    rng.begin(header.state.rng, rng.branch(key, Branch.CHANCE))
    header.advice = rng.branch(key, Branch.ADVICE)
    if not config.dealt:
        call(config.reset, (config, header))
    stream = local(rng.Stream)
    rng.begin(stream, rng.branch(key, Branch.SEATING))
    _fill_seats(config, header, stream)
    for seat, seat_state in enumerate(seats_of(config, header)):
        welcome = agents_of(config)[seat_state.agent].welcome
        if welcome:
            call(welcome, (config, header, seat))
        seat_state.answers = seat_state.events_seen = 0
        seat_state.shown = seat_state.showing = 0.0
        clear(seat_state.expression)
        minds.seat_bots(config, header, seat, rng.branch(key, Branch.FIRST_MIND + seat))
    if config.size_up:
        minds.tell_turn(config, header)
    call(config.appraise, (config, header))
    for seat_state in seats_of(config, header):
        seat_state.paid = (
            0.0 if header.state.status == Status.TERMINATED else seat_state.shaped_return
        )
    _tell(config, header, NOBODY, BEGUN)


@compiled
def _set_up(config: BatchConfig, header: GameHeader, key: np.uint64) -> None:
    """Copy in the state from which the episode begins."""
    starts, size, stream = block(config, config.starts), config.state.length, local(rng.Stream)
    rng.begin(stream, key)
    count = len(starts) // size
    number = header.index % count if config.starts_in_turn else rng.below(stream, count)
    copy(block(header, config.state), starts[number * size : (number + 1) * size])


@compiled
def _tell(config: BatchConfig, header: GameHeader, seat: int, action: int) -> None:
    if header.recording_id:
        call(config.tell, (config, header, seat, action))


@compiled
def _fill_seats(config: BatchConfig, header: GameHeader, stream: rng.Stream) -> None:
    odds = array(Odds, block(config, config.odds))
    agents = len(agents_of(config))
    drawn = rng.below(stream, config.seat_count)
    first = drawn if header.first_seat == RANDOM_SEAT else header.first_seat
    own = header.index * config.seat_count * agents % len(odds)
    for place in range(config.seat_count):
        ticket, agent = rng.uniform(stream), 0
        while ticket >= odds[own + place * agents + agent].cumulative:
            agent += 1
        seat = seat_at(first, place, config.seat_count, config.team_size)
        seat_state = seats_of(config, header)[seat]
        seat_state.drawn = agent
        seat_state.agent = LEARNER if agents_of(config)[agent].by_caller else agent


@compiled
def next_decision(config: BatchConfig, header: GameHeader, first: int) -> int:
    """Find the lowest acting seat from `first` up, who decides for it, and their legal actions."""
    header.seat = seat = call(config.acting, (config, header, first))
    clear(header.legal)
    if seat != NOBODY:
        call(config.legal, (config, header, seat, header.legal))
        header.agent = seats_of(config, header)[seat].agent
        if config.piloted:
            autopilot.divide(config, header)
    return seat


@compiled
def list_legal(config: BatchConfig, header: GameHeader, seat: int, actions: ActionSet) -> None:
    """Fill an empty set with any seat's legal actions. An idle seat has none."""
    if seat == header.seat:
        copy(actions, header.legal)
    elif call(config.acting, (config, header, seat)) == seat:
        call(config.legal, (config, header, seat, actions))
        seat_state = seats_of(config, header)[seat].agent
        if config.piloted and agents_of(config)[seat_state].pilot != seat_state:
            autopilot.keep_talk(config, actions)


@compiled
def apply_action(config: BatchConfig, header: GameHeader, seat: int, action: int) -> None:
    """Apply a legal action, and let the bots that listen read its events and see a new turn."""
    written, turn = header.state.events_written, header.state.turn
    call(config.apply, (config, header, seat, action))
    header.steps += 1
    header.history = rng.stir(header.history, seat * config.action_count + action)
    header.control = Control.UNDIVIDED
    if config.listening and header.state.events_written != written:
        minds.tell_events(config, header)
    if config.size_up and header.state.turn != turn:
        minds.tell_turn(config, header)
    _tell(config, header, seat, action)


@compiled
def run_on(config: BatchConfig, header: GameHeader) -> int:
    """Play bots' moves and forced moves. Return the seat that Python must answer for, or a Stop."""
    first, steps = 0, -1
    while True:
        seat = _run_from(config, header, first)
        if first and seat == Stop.OVER:
            first = 0  # no later seat acts: see whether their moves have changed the earlier ones
        elif (
            config.all_at_once
            and seat >= 0
            and header.agent == LEARNER
            and (first or steps != header.steps)
        ):
            # The seats after a waiting learner go on too, so that all that wait are learners.
            first, steps = seat + 1, steps if first else header.steps
        else:
            if seat == Stop.OVER:
                _tell(config, header, NOBODY, ENDED)
            return seat


@compiled
def _run_from(config: BatchConfig, header: GameHeader, first: int) -> int:
    while True:
        seat = next_decision(config, header, first)
        if seat == NOBODY:
            return Stop.OVER
        scripted = header.agent != LEARNER
        if header.legal.count == 1 and (scripted or config.skip_forced):
            if log_is_full(config, header):
                return Stop.LOG_FULL
            action = nth(header.legal, 0)
        elif not scripted and 0 < config.decision_limit <= header.decisions:
            header.state.status = Status.TRUNCATED
            continue
        else:
            agent = agents_of(config)[header.agent]
            if not agent.part_count:
                return seat
            action = ask(config, header, agent)
        apply_choice(config, header, seat, action)


@compiled
def apply_choice(config: BatchConfig, header: GameHeader, seat: int, action: int) -> None:
    """Play the legal action that an agent chose, unless it hands over to an autopilot."""
    if config.piloted and autopilot.hands_over(config, header, action):
        header.control = Control.HANDED_OVER
    else:
        apply_action(config, header, seat, action)


@compiled_or_plain
def log_is_full(config: BatchConfig, header: GameHeader) -> bool:
    """Say whether the caller has to read the events before another forced move is played."""
    return 0 < config.unread_limit < header.state.events_written - header.events_read


@compiled
def finish_turn(config: BatchConfig, header: GameHeader, turn: int) -> int:
    """Let compiled bots play until a turn is over. Return how many choices they made for learners.

    A learner's autopilot or adviser stands in for it. It answers talk, but starts none.
    """
    choices = 0
    while next_decision(config, header, 0) != NOBODY and header.state.turn == turn:
        if header.agent == LEARNER:
            header.agent, header.control = agents_of(config)[LEARNER].pilot, Control.UNDIVIDED
            clear(header.legal)
            call(config.legal, (config, header, header.seat, header.legal))
            autopilot.hush(config, header.legal)
            choices += header.legal.count > 1
        agent, forced = agents_of(config)[header.agent], header.legal.count == 1
        action = nth(header.legal, 0) if forced else ask(config, header, agent)
        apply_choice(config, header, header.seat, action)
    return choices


@compiled
def ask(config: BatchConfig, header: GameHeader, agent: Agent) -> int:
    """Return the action of the seated bot that has the pending decision."""
    return decide(config, header, header.legal, agent, mind_at(config, header, header.seat, agent))


@compiled
def decide(
    config: BatchConfig, header: GameHeader, legal: ActionSet, agent: Agent, memory: Bytes
) -> int:
    """Return a compiled agent's action for the lowest acting seat. It is legal."""
    return call(agent.parts[0].act, (config, header, legal, agent, memory))


@compiled
def apply_decision(config: BatchConfig, header: GameHeader, seat: int, action: int) -> None:
    """Play a legal action that came from Python, which may be a handover to an autopilot."""
    seats_of(config, header)[seat].answers += 1
    if header.agent == LEARNER:
        header.events_read = header.state.events_written
        header.decisions, header.last_learner = header.decisions + 1, seat
    apply_choice(config, header, seat, action)


@compiled
def step(config: BatchConfig, header: GameHeader, seat: int, action: int, legal: ActionSet) -> int:
    """Play an action that came from Python, then run on. A refused one changes nothing."""
    if allows(legal, action):
        apply_decision(config, header, seat, action)
    elif config.forfeit and legal.count and 0 <= action < config.action_count:
        header.events_read = header.state.events_written
        header.offender = header.last_learner = seat
        header.state.status = Status.TERMINATED
    else:
        return Stop.REFUSED
    return run_on(config, header)


@compiled
def progress(header: GameHeader) -> int:
    """Return a number that rises with each action from Python, a handover and a forfeit too."""
    return header.steps + header.decisions + (header.seat == NOBODY)


@compiled
def observe_decision(
    config: BatchConfig, header: GameHeader, observation: Bytes, mask: Array[int]
) -> None:
    """Write the observation and the mask of the lowest acting seat."""
    call(config.observe, (config, header, header.seat, observation))
    write_mask(header.legal, mask)


@compiled
def write_rewards(config: BatchConfig, header: GameHeader, rewards: Array[float]) -> None:
    """Write each seat's reward since the last payment.

    Where learners take turns, each is discounted once for each of its own decisions. Otherwise
    its rewards would count the others' secret ones.
    """
    if header.state.status == Status.RUNNING and config.shaping == 0:
        clear(rewards)
        return
    call(config.appraise, (config, header))
    discount = 1.0 if header.state.status == Status.TERMINATED else config.shaping_gamma
    for seat, seat_state in enumerate(seats_of(config, header)):
        waits = (
            seat_state.agent == LEARNER
            and header.seat not in (seat, NOBODY)
            and not config.all_at_once
        )
        rewards[seat] = (1.0 if waits else discount) * seat_state.shaped_return - seat_state.paid
        seat_state.paid = seat_state.shaped_return
