"""The fields with which every game's state begins."""

from catan_diplo_env.core.compiler import Int8, Int32, Int64, Named, Record
from catan_diplo_env.core.rng import Stream

NOBODY = -1


class Status(Named):
    """How a game stands. All seats end together."""

    RUNNING = 0
    TERMINATED = 1
    TRUNCATED = 2


class State(Record):
    """The base class of each game's state record."""

    rng: Stream
    events_written: Int64
    turn: Int32  # the turns finished; bots' per-turn updates run when it changes
    status: Int8
