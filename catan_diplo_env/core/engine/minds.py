"""Seated bots' minds in one game: waking them, and telling them of events and of each new turn."""

import numpy as np

from catan_diplo_env.core import rng
from catan_diplo_env.core.bot import Mind
from catan_diplo_env.core.compiler import Bytes, call, clear, compiled, copy, local, members, view
from catan_diplo_env.core.engine.layout import (
    Agent,
    Slot,
    Table,
    agents_of,
    block,
    mind_at,
    mind_of,
    pilot_at,
    seats_of,
)
from catan_diplo_env.core.outlook import Outlook, allied, put_in_numbers


@compiled
def seat_bot(table: Table, slot: Slot, seat: int, key: np.uint64) -> None:
    """Let a seat's bot, if it has one, begin an episode."""
    agent, memory = pilot_at(table, slot, seat), mind_at(table, slot, seat)
    clear(memory)
    wake(agent, block(table, agent.fresh_mind), memory, key)
    for number in range(agent.part_count):
        part = agent.parts[number]
        if part.begin:
            call(part.begin, (table, slot, seat, mind_of(part, memory)))


@compiled
def wake(agent: Agent, fresh: Bytes, memory: Bytes, key: np.uint64) -> None:
    """Give an agent a fresh mind. Each part has its own stream, which no other part disturbs."""
    copy(memory, fresh)
    for number in range(agent.part_count):
        rng.begin(view(Mind, mind_of(agent.parts[number], memory)).rng, key)
        key = rng.branch(key, number)


@compiled
def tell_events(table: Table, slot: Slot) -> None:
    """Let every part that listens catch up with the log, and any count of deeds."""
    if table.count:
        call(table.count, (table, slot))
    for seat in range(table.seat_count):
        agent, memory = pilot_at(table, slot, seat), mind_at(table, slot, seat)
        for number in range(agent.part_count):
            part = agent.parts[number]
            if part.notice:
                call(part.notice, (table, slot, seat, mind_of(part, memory)))


@compiled
def tell_turn(table: Table, slot: Slot) -> None:
    """Let every part that ticks look round. All see the emotions shown before any has ticked."""
    for seat in range(table.seat_count):
        if pilot_at(table, slot, seat).ticks:
            _tick(table, slot, seat)
    for seat, holder in enumerate(seats_of(table, slot)):
        holder.shown = holder.showing
        if table.express:
            call(table.express, (table, slot, seat, holder.expression))


@compiled
def _tick(table: Table, slot: Slot, seat: int) -> None:
    agent, memory, outlook = pilot_at(table, slot, seat), mind_at(table, slot, seat), local(Outlook)
    outlook.me = seat
    call(table.size_up, (table, slot, seat, outlook))
    for other in members(outlook.others):
        figure = outlook.seats[other]
        if allied(figure):
            figure.shown = seats_of(table, slot)[figure.seat if outlook.is_circle else other].shown
    for number in range(agent.part_count):
        part = agent.parts[number]
        if part.tick:
            call(part.tick, (table, slot, seat, outlook, mind_of(part, memory)))
    holder = seats_of(table, slot)[seat]
    if table.piloted or agents_of(table)[holder.agent].pilot == holder.agent:  # not an adviser
        holder.showing = outlook.own.shown
        put_in_numbers(outlook.own, holder.expression)
