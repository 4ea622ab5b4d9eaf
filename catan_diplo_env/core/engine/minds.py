"""Seated bots' minds in one game: waking them, and telling them of events and of each new turn."""

import numpy as np

from catan_diplo_env.core import rng
from catan_diplo_env.core.bot import Mind
from catan_diplo_env.core.compiler import Bytes, call, clear, compiled, copy, local, members, view
from catan_diplo_env.core.engine.layout import (
    Agent,
    BatchConfig,
    GameHeader,
    agents_of,
    block,
    holder_at,
    mind_at,
    mind_of,
    pilot_at,
    seats_of,
)
from catan_diplo_env.core.outlook import Outlook, allied, put_in_numbers

HOLDER_BRANCH = -1  # of a seat's key, whose others are numbered from 0


@compiled
def seat_bots(config: BatchConfig, header: GameHeader, seat: int, key: np.uint64) -> None:
    """Let a seat's bots, if it has any, begin an episode. A pilot's stream is the seat's own."""
    _begin(config, header, seat, pilot_at(config, header, seat), key)
    holder = holder_at(config, header, seat)
    if holder.second_mind:
        _begin(config, header, seat, holder, rng.branch(key, HOLDER_BRANCH))


@compiled
def _begin(
    config: BatchConfig, header: GameHeader, seat: int, agent: Agent, key: np.uint64
) -> None:
    memory = mind_at(config, header, seat, agent)
    clear(memory)
    wake(agent, block(config, agent.fresh_mind), memory, key)
    for number in range(agent.part_count):
        part = agent.parts[number]
        if part.begin:
            call(part.begin, (config, header, seat, mind_of(part, memory)))


@compiled
def wake(agent: Agent, fresh: Bytes, memory: Bytes, key: np.uint64) -> None:
    """Give an agent a fresh mind. Each part has its own stream, which no other part disturbs."""
    copy(memory, fresh)
    for number in range(agent.part_count):
        rng.begin(view(Mind, mind_of(agent.parts[number], memory)).rng, key)
        key = rng.branch(key, number)


@compiled
def tell_events(config: BatchConfig, header: GameHeader) -> None:
    """Let every part that listens catch up with the log, and all that keeps track of events."""
    if config.count:
        call(config.count, (config, header))
    if config.note:
        call(config.note, (config, header))
    lag = header.state.events_written - header.events_archived
    if config.archive_events and lag > config.archive_lag:
        call(config.archive_events, (config, header))
    for seat in range(config.seat_count):
        _notice(config, header, seat, pilot_at(config, header, seat))
        holder = holder_at(config, header, seat)
        if holder.second_mind:
            _notice(config, header, seat, holder)


@compiled
def _notice(config: BatchConfig, header: GameHeader, seat: int, agent: Agent) -> None:
    memory = mind_at(config, header, seat, agent)
    for number in range(agent.part_count):
        part = agent.parts[number]
        if part.notice:
            call(part.notice, (config, header, seat, mind_of(part, memory)))


@compiled
def tell_turn(config: BatchConfig, header: GameHeader) -> None:
    """Let every part that ticks look round. All see the emotions shown before any has ticked."""
    for seat in range(config.seat_count):
        pilot, holder = pilot_at(config, header, seat), holder_at(config, header, seat)
        if pilot.ticks:
            _tick(config, header, seat, pilot)
        if holder.second_mind and holder.ticks:  # last, so that the seat shows what it feels
            _tick(config, header, seat, holder)
    for seat, seat_state in enumerate(seats_of(config, header)):
        seat_state.shown = seat_state.showing
        if config.express:
            call(config.express, (config, header, seat, seat_state.expression))


@compiled
def _tick(config: BatchConfig, header: GameHeader, seat: int, agent: Agent) -> None:
    memory, outlook = mind_at(config, header, seat, agent), local(Outlook)
    outlook.me = seat
    call(config.size_up, (config, header, seat, outlook))
    for other in members(outlook.others):
        figure = outlook.seats[other]
        theirs = seats_of(config, header)[figure.seat if outlook.is_circle else other]
        if allied(figure):
            figure.shown = theirs.shown
        if agent.informed:
            figure.characters = agents_of(config)[theirs.agent].characters
    for number in range(agent.part_count):
        part = agent.parts[number]
        if part.tick:
            call(part.tick, (config, header, seat, outlook, mind_of(part, memory)))
    seat_state = seats_of(config, header)[seat]
    if (
        config.piloted or agents_of(config)[seat_state.agent].pilot == seat_state.agent
    ):  # not an adviser
        seat_state.showing = outlook.own.shown
        put_in_numbers(outlook.own, seat_state.expression)
