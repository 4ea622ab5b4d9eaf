"""Events, and minds as the tables that the event manager reads."""

from catan_diplo_env.core.compiler import (
    Array,
    Float64,
    Int8,
    Int16,
    Int32,
    Int64,
    Named,
    Record,
    field,
)
from catan_diplo_env.realm.catalogue import DAYS
from catan_diplo_env.realm.state.records import KINDS

LONGEST_CHAIN = 32  # of events that cause each other
EVERY_KIND = (1 << KINDS) - 1


class Topic(Named):
    """The events: those of the thesis's table 6.4, as its appendix spells them, and a census."""

    START_OF_TURN, START_OF_DAY, PRODUCTION, MARKET, REPRODUCTION, ECONOMY, END_OF_TURN = range(7)
    CENSUS, UPGRADE, DOWNGRADE, CONQUER, TRIBUTE, NEW_CAPITAL, ARRIVAL = range(7, 14)
    START_OF_SIEGE, UPDATE_SIEGE, SIEGE_CANCELED = range(14, 17)
    DIPLOMATIC_CHANGE, NEW_POPULATION, TAX_CHANGE = range(17, 20)


TOPICS = len(Topic)


class Delivery(Named):
    """When an event is heard. Each has its queue, and behind those comes one for each day."""

    SYNCHRONOUS = 0  # as the behaviour that raised it ends, before anybody acts again
    ASYNCHRONOUS = 1  # once the event under way has reached everyone
    DELAYED = 2  # once the turn has nothing else to do


class Reach(Named):
    """Who hears an event, of the kinds that it is for."""

    ALL, LAND, TERRITORY, ITSELF = range(4)


class Message(Record):
    """One event, with its filter."""

    amount: Float64
    births: Int64  # those born later do not hear it
    number: Int32  # of the land, territory or agent that it reaches
    later: Int32  # in its queue
    kinds: Int16
    topic: Int8
    reach: Int8
    causes: Int8  # how many events led to it


class Queue(Record):
    """Messages that wait."""

    length: Int32
    first: Int32
    last: Int32


class Task(Record):
    """A behaviour that an agent has yet to consider, or in a two-phase cycle to carry out."""

    percept: Float64
    number: Int32
    rule: Int16
    kind: Int8


class Post(Record):
    """The event manager's state. It is empty between turns."""

    causes: Int64  # of whatever is raised now
    messages_used: Int64  # ever, in this turn
    spare: Queue
    queues: Array[Queue] = field(len(Delivery) + DAYS)


class Cue(Record):
    """What a behaviour is given: its event's amount, and what it sensed."""

    amount: Float64
    percept: Float64


class Source(Named):
    """What a precondition tests."""

    SENSOR, REAL, WHOLE, FLAG = range(4)


class Precondition(Record):
    """A value has to be within bounds, and not one other."""

    source: Int32
    place: Int32  # the sensor's number, or the property's offset
    least: Float64
    most: Float64
    barred: Float64


class Stretch(Record):
    """Some rules or preconditions in a row."""

    first: Int16
    end: Int16


class Rule(Record):
    """One behaviour of one mind, and the event that it announces, if any."""

    behaviour: Int16  # among those of its kind
    sensor: Int16  # whose percept it needs, or NOTHING
    preconditions: Stretch
    topic: Int8
    delivery: Int8
    reach: Int8
    kinds: Int16


class Reflexes(Record):
    """One mind's rules, by kind of agent and event."""

    rules: Array[Stretch] = field(KINDS * TOPICS)
