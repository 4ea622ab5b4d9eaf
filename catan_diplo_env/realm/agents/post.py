"""Raising events. They wait in queues until the event manager delivers them."""

from collections.abc import Callable

from catan_diplo_env.core.compiler import Named, bit, compiled, compiled_apart, copy, menu, switch
from catan_diplo_env.core.validation import BrokenGameError
from catan_diplo_env.realm.agents.records import (
    EVERY_KIND,
    LONGEST_CHAIN,
    Delivery,
    Message,
    Queue,
    Reach,
    Topic,
)
from catan_diplo_env.realm.state.records import Agent
from catan_diplo_env.realm.state.world import Block, World, message_at

# The most behaviours in a turn, and so many more for each event for which the world has room.
MOST_WORK, WORK_PER_ROOM = 10**9, 10_000


class Trouble(Named):
    """Why a turn cannot go on."""

    LOOP, FLOOD, CASCADE = range(3)


def _alarm(topic: Topic) -> Callable[[int], int]:
    name, advice = topic.label, "Look at the behaviours that raise or announce it"
    loop = f"A loop of events: {name} follows {LONGEST_CHAIN} that caused each other. {advice}"
    flood = f"A flood of events, or a loop of events that spreads: {name} finds no room. {advice}"
    cascade = f"A cascade of events: {name} is raised in a turn that does not end. {advice}"

    @compiled
    def sound(trouble: int) -> int:
        if trouble == Trouble.LOOP:
            raise BrokenGameError(loop)
        if trouble == Trouble.FLOOD:
            raise BrokenGameError(flood)
        if trouble == Trouble.CASCADE:
            raise BrokenGameError(cascade)
        return 0

    return sound


_ALARMS = menu(map(_alarm, Topic))  # compiled code can raise only a constant text


@compiled_apart
def give_up(trouble: int, topic: int) -> None:
    """Raise the error that names an event."""
    switch(_ALARMS, topic, (trouble,))


@compiled
def _append(world: World, queue: Queue, number: int) -> None:
    if queue.length:
        message_at(world, queue.last).later = number
    else:
        queue.first = number
    queue.last, queue.length = number, queue.length + 1


@compiled
def _pop(world: World, queue: Queue) -> int:
    number = queue.first
    queue.first, queue.length = message_at(world, number).later, queue.length - 1
    return number


@compiled
def take(world: World, queue: Queue, message: Message) -> None:
    """Move the first message of a queue into `message`."""
    number = _pop(world, queue)
    copy(message, message_at(world, number))
    _append(world, world.post.spare, number)


@compiled_apart
def send(world: World, delivery: int, topic: int, reach: int, number: int) -> Message:
    """Raise an event, and return it so that the caller can set its amount or narrow its kinds."""
    post, room = world.post, world.shelves[Block.MESSAGES].room
    if world.behaviours_run + world.behaviours_blocked > MOST_WORK + WORK_PER_ROOM * room:
        give_up(Trouble.CASCADE, topic)
    if not post.spare.length and post.messages_used < room:
        _append(world, post.spare, post.messages_used)
        post.messages_used += 1
    if not post.spare.length or post.causes >= LONGEST_CHAIN:
        give_up(Trouble.LOOP if post.spare.length else Trouble.FLOOD, topic)
    place = _pop(world, post.spare)
    message = message_at(world, place)
    message.topic, message.reach, message.number, message.kinds = topic, reach, number, EVERY_KIND
    message.amount, message.births, message.causes = 0.0, world.births, post.causes
    _append(world, post.queues[delivery], place)
    return message


@compiled
def tell(world: World, delivery: int, topic: int, kind: int, number: int) -> None:
    """Raise an event for one agent."""
    send(world, delivery, topic, Reach.ITSELF, number).kinds = bit(kind)


@compiled
def tell_territory(world: World, delivery: int, topic: int, agent: Agent) -> Message:
    """Raise an event for all where an agent is."""
    return send(world, delivery, topic, Reach.TERRITORY, agent.territory)


@compiled
def on_day(day: int) -> int:
    """Return, in place of a delivery, the queue of a day of this turn, counted from 1."""
    return Delivery.DELAYED + day
