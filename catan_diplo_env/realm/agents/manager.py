"""The event manager: who hears an event, whether its mind answers, and in what order."""

from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Float64,
    Int32,
    Int64,
    Record,
    behind,
    bit,
    clear,
    compiled,
    compiled_apart,
    copy,
    field,
    has,
    local,
    lowest,
    scratch,
    view,
)
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.agents.post import Trouble, give_up, send, take, tell
from catan_diplo_env.realm.agents.records import (
    LONGEST_CHAIN,
    TOPICS,
    Cue,
    Delivery,
    Message,
    Precondition,
    Queue,
    Reach,
    Rule,
    Source,
    Task,
)
from catan_diplo_env.realm.behaviours.repertoire import act, sense
from catan_diplo_env.realm.catalogue import NOTHING
from catan_diplo_env.realm.state.records import Agent, Kind, Territory, Unit
from catan_diplo_env.realm.state.world import (
    Block,
    World,
    agent_at,
    contingents_here,
    land_at,
    personality_at,
    populations_here,
    precondition_at,
    reflexes_at,
    rule_at,
    task_at,
    territories_in_land,
    territory_at,
    units_here,
    units_in_land,
)

AT_ONCE = 64  # agents, who are still in the cache when they come to act


class Round(Record):
    """One event on its way through its tasks."""

    message: Message
    kinds: Int64  # that it has yet to reach, of those that listen
    reached: Int64  # how many of the first of those it has reached
    two_phase: Bool
    first: Int64  # task
    at: Int64
    end: Int64
    urgent: Queue  # the synchronous events that its last task raised


class Rounds(Record):
    """An event, the synchronous one that interrupts it, and so on."""

    nested: Array[Round] = field(LONGEST_CHAIN)


class _Real(Record):
    value: Float64


class _Whole(Record):
    value: Int32


class _Flag(Record):
    value: Bool


@compiled
def proclaim(world: World, topic: int) -> None:
    """Raise one of the world's own events for all, and deliver it with all that it causes."""
    send(world, Delivery.ASYNCHRONOUS, topic, Reach.ALL, 0)
    empty(world, Delivery.ASYNCHRONOUS)


@compiled_apart
def empty(world: World, delivery: int) -> None:
    """Deliver a queue's events, each followed by the asynchronous ones that it leads to."""
    soon, waiting = world.post.queues[Delivery.ASYNCHRONOUS], world.post.queues[delivery]
    while soon.length or waiting.length:
        _deliver(world, soon if soon.length else waiting)
    world.post.causes = 0


@compiled
def _deliver(world: World, queue: Queue) -> None:
    """Deliver a queue's first event. What a task raises synchronously comes before the next."""
    rounds, top, raised = scratch(Rounds).nested, 0, world.post.queues[Delivery.SYNCHRONOUS]
    _begin(world, queue, rounds[0], 0)
    while top >= 0:
        now = rounds[top]
        if now.urgent.length:
            top += 1
            _begin(world, now.urgent, rounds[top], now.end)
        elif now.at == now.end and now.kinds:
            now.at = now.end = now.first
            _call_on_more(world, now)
        elif now.at == now.end:
            top -= 1
        else:
            world.post.causes = now.message.causes + 1
            while now.at < now.end and not raised.length:
                _run(world, now, task_at(world, now.at))
                now.at += 1
            copy(now.urgent, raised)
            clear(raised)


@compiled
def _begin(world: World, queue: Queue, now: Round, first_task: int) -> None:
    take(world, queue, now.message)
    now.kinds = now.message.kinds & world.listeners[now.message.topic]
    now.two_phase, now.reached = has(world.two_phase, now.message.topic), 0
    now.first = now.at = now.end = first_task
    clear(now.urgent)


@compiled_apart
def _call_on_more(world: World, now: Round) -> None:
    """List an event's next tasks. In a two-phase cycle, all sense now before any acts."""
    while now.kinds and (now.two_phase or now.end == now.first):
        kind = lowest(now.kinds)
        if now.message.reach == Reach.ALL and now.reached < world.shelves[kind].used:
            for number in range(now.reached, min(now.reached + AT_ONCE, world.shelves[kind].used)):
                _call_on(world, now, kind, number)
            now.reached += AT_ONCE
        else:
            _call_on_some(world, now, kind)
            now.kinds, now.reached = now.kinds ^ bit(kind), 0


@compiled
def _call_on_some(world: World, now: Round, kind: int) -> None:
    reach, number = now.message.reach, now.message.number
    if reach == Reach.ITSELF:
        _call_on(world, now, kind, number)
    elif reach == Reach.TERRITORY:
        _call_on_residents(world, now, kind, territory_at(world, number))
        for unit in units_here(world, territory_at(world, number).units):
            _call_on_soldiers(world, now, kind, unit)
    elif reach == Reach.LAND:
        for territory in territories_in_land(world, land_at(world, number).territories):
            _call_on_residents(world, now, kind, territory)
        for unit in units_in_land(world, land_at(world, number).units):
            _call_on_soldiers(world, now, kind, unit)


@compiled_apart
def _call_on_residents(world: World, now: Round, kind: int, territory: Territory) -> None:
    if kind == Kind.TERRITORY:
        _call_on(world, now, kind, territory.number)
    elif kind == Kind.PERSONALITY and territory.commander != NOBODY:
        _call_on(world, now, kind, territory.commander)
    elif kind == Kind.POPULATION:
        for people in populations_here(world, territory.populations):
            _call_on(world, now, kind, people.number)


@compiled_apart
def _call_on_soldiers(world: World, now: Round, kind: int, unit: Unit) -> None:
    if kind == Kind.UNIT:
        _call_on(world, now, kind, unit.number)
    elif kind == Kind.PERSONALITY and unit.commander != NOBODY:
        _call_on(world, now, kind, unit.commander)
    elif kind == Kind.CONTINGENT:
        for contingent in contingents_here(world, unit.contingents):
            _call_on(world, now, kind, contingent.number)


@compiled
def _call_on(world: World, now: Round, kind: int, number: int) -> None:
    """Give an agent a task for each behaviour that its mind has for the event."""
    agent, topic = agent_at(world, kind, number), now.message.topic
    if not _hears(agent, now):
        return
    rules = reflexes_at(world, _mind_of(world, agent)).rules[kind * TOPICS + topic]
    if now.end + rules.end - rules.first > world.shelves[Block.TASKS].room:
        give_up(Trouble.FLOOD, topic)
    for rule in range(rules.first, rules.end):
        task = task_at(world, now.end)
        task.kind, task.number, task.rule = kind, number, rule
        now.end += not now.two_phase or _feels(world, agent, task)


@compiled
def _hears(agent: Agent, now: Round) -> bool:
    return agent.alive and agent.born <= now.message.births


@compiled
def _mind_of(world: World, agent: Agent) -> int:
    """A commander takes over the behaviours of its army or territory, with any mind of its own."""
    commanders = 0 if agent.commander == NOBODY else personality_at(world, agent.commander).mind
    return commanders or agent.mind


@compiled
def _feels(world: World, agent: Agent, task: Task) -> bool:
    """Say whether a task's preconditions hold. If so, take the percept that it needs."""
    rule = rule_at(world, task.rule)
    for number in range(rule.preconditions.first, rule.preconditions.end):
        condition = precondition_at(world, number)
        value = _tested(world, agent, condition)
        if not condition.least <= value <= condition.most or value == condition.barred:
            world.behaviours_blocked += 1
            return False
    task.percept = 0.0 if rule.sensor == NOTHING else sense(world, agent, rule.sensor)
    return True


@compiled
def _tested(world: World, agent: Agent, condition: Precondition) -> float:
    if condition.source == Source.SENSOR:
        return sense(world, agent, condition.place)
    memory = behind(agent, condition.place, world.shelves[agent.kind].stride - condition.place)
    if condition.source == Source.REAL:
        return view(_Real, memory).value
    if condition.source == Source.WHOLE:
        return float(view(_Whole, memory).value)
    return 1.0 if view(_Flag, memory).value else 0.0


@compiled
def _run(world: World, now: Round, task: Task) -> None:
    agent = agent_at(world, task.kind, task.number)
    if _hears(agent, now) and (now.two_phase or _feels(world, agent, task)):
        rule, cue = rule_at(world, task.rule), local(Cue)
        cue.amount, cue.percept = now.message.amount, task.percept
        world.behaviours_run += 1
        act(world, agent, rule.behaviour, cue)
        if rule.topic != NOTHING and world.listeners[rule.topic]:
            _announce(world, agent, rule)


@compiled
def _announce(world: World, agent: Agent, rule: Rule) -> None:
    if rule.reach == Reach.ITSELF:
        tell(world, rule.delivery, rule.topic, agent.kind, agent.number)
        return
    number = agent.land if rule.reach == Reach.LAND else agent.territory
    if number != NOBODY or rule.reach == Reach.ALL:
        send(world, rule.delivery, rule.topic, rule.reach, number).kinds = rule.kinds
