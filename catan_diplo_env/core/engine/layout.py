"""The two blocks of memory on which the kernels work.

A *row* is all of one game, so copying it clones the game. It holds a `GameHeader`, whose last field
is the start of the game's own state, then a `Seat` for each seat, any counts, histories and archive
of events, and each seat's memory. That is its bot's mind, or the state of an agent in Python,
behind that of any autopilot or adviser. The `BatchConfig` holds what the rows of a batch share:
settings, the addresses of the rules and bots, and the blocks behind it.
"""

from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.compiler import (
    Array,
    Bool,
    Bytes,
    Float32,
    Float64,
    Int16,
    Int32,
    Int64,
    Record,
    UInt64,
    array,
    behind,
    compiled,
    compiled_or_plain,
    compiled_view,
    field,
)
from catan_diplo_env.core.outlook import Expression
from catan_diplo_env.core.state import State

LEARNER = 0  # the agent whose decisions go to the caller
RANDOM_SEAT = -1
MAX_PARTS = 12
BEGUN, ENDED = -1, -2  # told to a listener in place of an action


class Span(Record):
    """Where a block lies, in bytes from the start of its config or row."""

    offset: Int64
    length: Int64


class Part(Record):
    """A bot or a modifier: the addresses of its kernels, or 0, and where its mind lies."""

    act: Int64  # a bot decides, and a modifier reweighs
    begin: Int64
    notice: Int64
    tick: Int64
    after_choice: Int64
    has_attitude: Bool  # whether its mind is an `AttitudeMind`
    mind: Span  # within its agent's mind


class Agent(Record):
    """Who can hold a seat. Only a compiled agent has parts: its bot, then any modifiers."""

    welcome: Int64  # the address of the rules' kernel for a learner, or 0
    pilot: Int64  # the number of its autopilot or its adviser, or else its own
    fresh_mind: Span
    mind_offset: Int64  # where its mind begins in its seat's memory
    shown_all: Bool  # whether it is shown the board moves, though its autopilot makes them
    second_mind: Bool  # whether it is a bot with a pilot, so that its seat has two minds
    by_caller: Bool  # whether its seats count as learners', and the caller asks it
    ticks: Bool  # whether any part does
    informed: Bool  # whether any part is
    characters: Int64  # those of its parts, as a set
    part_count: Int64
    parts: Array[Part] = field(MAX_PARTS)


class Odds(Record):
    """The chance that a place at the table goes to this agent or an earlier one."""

    cumulative: Float64


class BatchConfig(Record):
    """What all games of a batch share."""

    reset: Int64
    acting: Int64
    legal: Int64
    apply: Int64
    observe: Int64
    appraise: Int64
    size_up: Int64  # 0 if no bot ticks
    express: Int64  # 0 then too, and if the game takes no expressions
    count: Int64  # 0 if no events are counted
    note: Int64  # 0 if no histories are kept
    archive_events: Int64  # 0 if there is no archive
    tell: Int64  # 0 if Python does not follow the games
    listener: Int64  # the number of the function that does

    seat_count: Int64
    team_size: Int64
    action_count: Int64
    shaping: Float64
    shaping_gamma: Float64
    keep_shaping: Bool
    skip_forced: Bool
    forfeit: Bool
    dealt: Bool
    starts_in_turn: Bool  # whether games take the starts by their index, and do not draw one
    local: Bool  # as in `Rules`
    listening: Bool
    piloted: Bool
    all_at_once: Bool  # whether the caller is asked for every learner's decision together
    decision_limit: Int64  # 0 for none
    unread_limit: Int64  # pause when the caller has more events to read; 0 if it reads none
    archive_lag: Int64  # the most events by which the archive may fall behind
    talk: ActionSet  # what an autopilot leaves to the seat's holder
    handover: Int64

    # Behind the config.
    starts: Span  # one state, or one for each position
    shared: Span
    agents: Span
    odds: Span  # by place, then agent. If several games' follow each other, games take them in turn
    event_types: Span
    # In each row.
    state: Span
    seats: Span
    counted: Span  # the events that `counts` has seen; both are empty if none are counted
    counts: Span
    histories: Span
    archive: Span
    first_mind: Span


class Seat(Record):
    """One seat of one game."""

    agent: Int32
    drawn: Int32  # the same, unless that one is `by_caller`
    events_seen: Int64  # if histories are kept
    answers: Int64  # its actions that came from Python: its place in its seeded stream
    result: Float64  # 0 until the game is terminated
    shaped_return: Float64  # the same, with any shaping
    paid: Float64  # how much of the shaped return has been given out as reward
    shown: Float32  # the emotion that its bot expresses
    showing: Float32  # the same, until all have ticked
    expression: Expression  # for a game that takes it


class GameHeader(Record):
    """The head of a row."""

    seed: UInt64
    index: Int64
    episode: Int64
    steps: Int64  # actions applied, forced ones included
    decisions: Int64  # actions of learners
    history: UInt64  # a hash of all the actions applied, with their seats
    advice: UInt64  # the key of the streams of bots that only advise, and of agents in Python
    events_read: Int64  # those before a learner's last action
    events_noted: Int64  # in the histories
    events_archived: Int64
    recording_id: Int64  # its number with the listener, or 0 if it is not followed
    last_learner: Int64  # the seat of the learner that made the latest decision
    first_seat: Int16  # the seat of the lineup's first place, or RANDOM_SEAT
    offender: Int16
    seat: Int16  # the lowest acting seat
    control: Int16
    agent: Int64  # who decides for that seat
    legal: ActionSet  # for that agent
    state: State


@compiled_or_plain
def seat_at(first: int, place: int, seats: int, team_size: int) -> int:
    """Return the seat of a lineup's place, given that of the first. Teams stay together."""
    team = (first // team_size + place // team_size) % (seats // team_size)
    return team * team_size + (first + place) % team_size


@compiled_view
def block(head: Record, span: Span) -> Bytes:
    """Return a block of a config or a row."""
    return behind(head, span.offset, span.length)


@compiled_view
def seats_of(config: BatchConfig, header: GameHeader) -> Array[Seat]:
    """Return a game's seats."""
    return array(Seat, block(header, config.seats))


@compiled_view
def agents_of(config: BatchConfig) -> Array[Agent]:
    """Return everyone who can be seated."""
    return array(Agent, block(config, config.agents))


@compiled
def holder_at(config: BatchConfig, header: GameHeader, seat: int) -> Agent:
    """Return the agent that holds a seat."""
    return agents_of(config)[seats_of(config, header)[seat].agent]


@compiled
def pilot_at(config: BatchConfig, header: GameHeader, seat: int) -> Agent:
    """Return the agent whose mind comes first in a seat's memory."""
    return agents_of(config)[holder_at(config, header, seat).pilot]


@compiled_view
def mind_at(config: BatchConfig, header: GameHeader, seat: int, agent: Agent) -> Bytes:
    """Return a seat's memory, from where the mind of one of its bots begins."""
    first, skipped = config.first_mind, agent.mind_offset
    return behind(header, first.offset + seat * first.length + skipped, first.length - skipped)


@compiled_view
def mind_of(part: Part, memory: Bytes) -> Bytes:
    """Return one part's share of its agent's mind."""
    return memory[part.mind.offset : part.mind.offset + part.mind.length]
