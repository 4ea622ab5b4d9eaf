"""Seated bots' inner state: as numbers by name, and in words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.core.bot import CircleMind, labels_of
from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.engine.agent import CompiledAgent, Configured
from catan_diplo_env.core.engine.engine import Engine, names_of
from catan_diplo_env.core.outlook import CIRCLE

Labels = dict[str, NDArray[np.float32]]


def inner_state(engine: Engine, rows: Bytes) -> Labels:
    """Return each label of the lineup, as "part.name", by game and seat: NaN where it has none."""
    labels: Labels = {}
    for part, held, minds in _minds(engine, rows):
        records = minds.view(part.code.mind.dtype)[..., 0]
        for name, about in labels_of(part.code.mind).items():
            values = _by_seat(records, name, engine.seats) if about.shape else records[name]
            key = f"{part.name}.{name}"
            if key not in labels:
                labels[key] = np.full(values.shape, np.nan, np.float32)
            unset = np.isnan(labels[key])  # where a bot and its autopilot share a label, the bot's
            unset[~held] = False
            labels[key][unset] = values[unset]
    return labels


def _by_seat(minds: NDArray[np.void], name: str, seats: int) -> NDArray[Any]:
    """Those outside a mind's circle get 0."""
    if seats <= CIRCLE:
        return minds[name][..., :seats]
    values = np.zeros((*minds.shape, 1 + seats), minds.dtype[name].base)
    np.put_along_axis(values, minds["circle"].clip(0, seats), minds[name], axis=-1)
    return values[..., 1:]


def text_of(engine: Engine, row: Bytes, seat: int | None) -> str:
    """Draw a game as one seat sees it, or with every secret, the bots' feelings included."""
    names, said = (
        names_of(engine.rules, engine.setup),
        captions(engine, row) if seat is None else {},
    )
    lines = [f"{names[each]}: {words}" for each in sorted(said) for words in said[each] if words]
    return "\n".join([engine.rules.render(row[engine.state], seat), *lines])


def captions(engine: Engine, row: Bytes) -> dict[int, list[str]]:
    """Return, by seat, what each part of its bot has to say of its state, which may be nothing."""
    names, said = names_of(engine.rules, engine.setup), dict[int, list[str]]()
    for part, held, minds in _minds(engine, row[None]):
        for seat in np.flatnonzero(held).tolist():
            if part.code.caption:
                mind: Any = view(part.code.mind, minds[0, seat])
                circled = engine.seats > CIRCLE and issubclass(part.code.mind, CircleMind)
                known = [names[each - 1] for each in mind.circle] if circled else names
                said.setdefault(seat, []).append(part.code.caption(mind, known))
    return said


def _minds(engine: Engine, rows: Bytes) -> Iterator[tuple[Configured, NDArray[np.bool_], Bytes]]:
    """Yield each part with where it sits, and its share of every seat's memory. Pilots are last."""
    lineup, memories = engine.lineup, engine.memories(rows)
    pilots = np.array([lineup.pilot_of(number) for number in range(len(lineup.agents))])
    holders = engine.holders(rows)
    for number, agent in enumerate(lineup.agents):
        held, start = (holders == number) | (pilots[holders] == number), lineup.mind_offset(number)
        for part in agent.parts if isinstance(agent, CompiledAgent) else ():
            size = part.code.mind.dtype.itemsize
            yield part, held, memories[..., start : start + size]
            start += size
