"""Building the `BatchConfig` that a batch's rows share."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from catan_diplo_env.core.action_set import MAX_ACTIONS
from catan_diplo_env.core.bot import AttitudeMind, CircleMind, Modifier, labels_of
from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.engine.agent import AnyAgent, CompiledAgent, Lineup
from catan_diplo_env.core.engine.bot_kernels import bot_kernels_of
from catan_diplo_env.core.engine.event_counts import Count, EventType
from catan_diplo_env.core.engine.history import MAX_HISTORY, DatedEvent
from catan_diplo_env.core.engine.layout import Agent, BatchConfig, GameHeader, Seat, Span
from catan_diplo_env.core.engine.rule_kernels import kernels_of
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.outlook import CIRCLE
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.validation import Model

ALIGNMENT = 8
STATE_OFFSET = GameHeader.offset_of("state")


class Settings(Model):
    """The options that every game has."""

    skip_forced: bool = Field(True, description="Play a seat's only legal action without asking")
    on_illegal: Literal["raise", "forfeit"] = Field(
        "raise", description="`forfeit` ends the game with -1 for the offender instead of raising"
    )
    shaping: float = Field(0.0, ge=0, description="The weight of potential-based reward shaping")
    shaping_gamma: float = Field(
        1.0, gt=0, le=1, description="The learner's discount, which shaping has to match"
    )
    keep_shaping: bool = Field(
        False, description="Do not take back the shaping at the end, which changes the objective"
    )
    max_episode_steps: int | None = Field(
        None, ge=1, lt=2**63, description="Truncate a game after this many decisions of learners"
    )
    history: int = Field(
        0,
        ge=0,
        le=MAX_HISTORY,
        description="End each observation with so many of the latest events",
    )


def build_config(
    rules: Rules[Any],
    setup: Setup,
    lineup: Lineup,
    settings: Settings,
    event_types: Sequence[tuple[int, int]],
    events_kept: int,
) -> Bytes:
    """Lay out a config, loading or compiling the kernels whose addresses it holds."""
    history = max(settings.history, lineup.history)
    archive = events_kept if events_kept > setup.log_size else 0
    if len(rules.actions) > MAX_ACTIONS:
        raise ValueError(f"A game has at most {MAX_ACTIONS} actions, not {len(rules.actions)}")
    for agent in lineup.agents:
        if isinstance(agent, CompiledAgent):
            _require_room(agent, setup.seats, rules.local)
    blocks, own = _Blocks(BatchConfig.dtype.itemsize), kernels_of(rules)
    agents = np.array([agent_record(rules, agent) for agent in lineup.agents], Agent.dtype)
    for number, agent in enumerate(lineup.agents):
        agents["pilot"][number] = lineup.pilot_of(number)
        agents["shown_all"][number] = number in lineup.shown_all
        agents["by_caller"][number] = number in lineup.by_caller
        if rules.welcome and number in lineup.learners:
            agents["welcome"][number] = own.welcome.address
        if isinstance(agent, CompiledAgent):
            agents["fresh_mind"][number] = blocks.add(agent.fresh_mind)
            agents["second_mind"][number] = number in lineup.holders
            agents["mind_offset"][number] = lineup.mind_offset(number)
    fields = {
        "reset": own.reset.address,
        "acting": own.acting.address,
        "legal": own.legal.address,
        "apply": own.apply.address,
        "observe": own.observe.address,
        "appraise": own.appraise.address,
        "size_up": own.size_up.address if agents["ticks"].any() else 0,
        "express": own.express.address if rules.express and agents["ticks"].any() else 0,
        "count": own.count.address if event_types else 0,
        "note": own.note.address if history else 0,
        "archive_events": own.archive_events.address if archive else 0,
        "tell": 0,
        "listener": 0,
        "seat_count": setup.seats,
        "team_size": setup.team_size,
        "action_count": len(rules.actions),
        "shaping": settings.shaping,
        "shaping_gamma": settings.shaping_gamma,
        "keep_shaping": settings.keep_shaping,
        "skip_forced": settings.skip_forced,
        "forfeit": settings.on_illegal == "forfeit",
        "dealt": setup.dealt,
        "starts_in_turn": False,
        "local": rules.local,
        "listening": agents["parts"]["notice"].any() or bool(event_types or history or archive),
        "piloted": lineup.piloted,
        "decision_limit": settings.max_episode_steps or 0,
        "all_at_once": False,
        "unread_limit": 0,
        "archive_lag": setup.log_size // 2,
        "talk": (len(setup.talk), _words(setup.talk)),
        "handover": setup.handover,
        "starts": blocks.add(np.stack([setup.start, *setup.other_starts])),
        "shared": blocks.add(setup.shared),
        "agents": blocks.add(agents),
        "odds": blocks.add(_cumulative(lineup.odds)),
        "event_types": blocks.add(np.array(list(event_types), EventType.dtype)),
        **_spans_of_a_row(setup, len(event_types), history, archive, lineup.memory_size),
    }
    head = np.array(tuple(fields[name] for name in BatchConfig.fields), BatchConfig.dtype)
    return np.frombuffer(head.tobytes() + blocks.data, np.uint8).copy()


def set_odds(config: Bytes, games: NDArray[np.int64], odds: NDArray[np.float64]) -> None:
    """Change some games' odds, by game, place and agent, in a config that has each game's own."""
    stored = config[slice_of(view(BatchConfig, config).odds)].view(np.float64)
    stored.reshape(-1, *odds.shape[1:])[games] = _cumulative(odds)


def _cumulative(odds: NDArray[np.float64]) -> NDArray[np.float64]:
    sums: NDArray[np.float64] = odds.cumsum(axis=-1)
    return sums / sums[..., -1:]


def _spans_of_a_row(
    setup: Setup, event_types: int, history: int, archive: int, mind_size: int
) -> dict[str, tuple[int, int]]:
    sizes = {
        "state": len(setup.start),
        "seats": setup.seats * Seat.dtype.itemsize,
        "counted": bool(event_types) * Count.dtype.itemsize,
        "counts": event_types * setup.teams * (setup.teams + 1) * Count.dtype.itemsize,
        "histories": setup.seats * history * DatedEvent.dtype.itemsize,
        "archive": archive * Event.dtype.itemsize,
        "first_mind": mind_size,
    }
    spans, offset = {}, STATE_OFFSET
    for name, size in sizes.items():
        spans[name], offset = (offset, size), _aligned(offset + size)
    return spans


def _require_room(agent: CompiledAgent, seats: int, circles: bool) -> None:
    for part in agent.parts:
        if circles and issubclass(part.code.mind, CircleMind):
            continue
        by_seat = any(about.shape for about in labels_of(part.code.mind).values())
        if seats > CIRCLE and (by_seat or (part.code.tick and not part.code.crowds)):
            raise ValueError(f"{part.name} tells at most {CIRCLE} seats apart, not {seats}")


def agent_record(rules: Rules[Any], agent: AnyAgent | None) -> NDArray[np.void]:
    """Return an `Agent` with its parts filled in, loading or compiling their kernels."""
    record, offset = np.zeros((), Agent.dtype), 0
    for number, part in enumerate(agent.parts if isinstance(agent, CompiledAgent) else ()):
        own, size = bot_kernels_of(rules, part.code), part.code.mind.dtype.itemsize
        kernels = own.act, own.begin, own.notice, own.tick, own.after_choice
        addresses = (kernel.address if kernel else 0 for kernel in kernels)
        has_attitude = issubclass(part.code.mind, AttitudeMind)
        record["parts"][number] = *addresses, has_attitude, (offset, size)
        record["part_count"], offset = number + 1, offset + size
        if isinstance(part.code, Modifier):
            record["informed"] |= part.code.informed
            record["characters"] |= 1 << part.code.character if part.code.character else 0
    record["ticks"] = record["parts"]["tick"].any()
    return record


def row_size(config: Bytes) -> int:
    """Return the bytes that one game takes."""
    head = view(BatchConfig, config)
    return int(head.first_mind.offset + head.seat_count * head.first_mind.length)


def slice_of(span: Span) -> slice:
    """Return a span as a slice of its config or row."""
    return slice(int(span.offset), int(span.offset + span.length))


class _Blocks:
    """The bytes behind a config, which begin at `offset`."""

    def __init__(self, offset: int) -> None:
        self.offset = offset
        self.data = b""

    def add(self, block: np.ndarray[Any, Any]) -> tuple[int, int]:
        span = (self.offset + len(self.data), block.nbytes)
        self.data += block.tobytes().ljust(_aligned(block.nbytes), b"\0")
        return span


def _words(actions: Sequence[int]) -> NDArray[np.int64]:
    members = np.zeros(MAX_ACTIONS, bool)
    members[list(actions)] = True
    return np.packbits(members, bitorder="little").view("<i8")


def _aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT
