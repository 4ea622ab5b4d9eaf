"""Taking down the decisions of one game while it is played, in compiled code."""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from catan_diplo_env.core.action_set import ActionSet, allows, nth, write_mask
from catan_diplo_env.core.compiler import Bytes, Kernel, Named, call, compiled, local, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.engine import game_loop
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.kernels import FLAGS, INTS, LABELS, MASKS, ROWS, Integers
from catan_diplo_env.core.engine.label_table import LabelTable, write_labels
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, agents_of, seats_of
from catan_diplo_env.core.state import NOBODY

PAGE = 256  # decisions, which one compiled call writes at most


class Page(NamedTuple):
    """Some decisions of one game, in order. `moves` has the columns of `Move`."""

    observations: Bytes
    masks: NDArray[np.int8]
    labels: NDArray[np.float32]
    moves: Integers


class Move(Named):
    """What a page says of a decision in numbers."""

    SEAT = 0
    ACTION = 1
    TURN = 2
    STEP = 3  # the actions before it, forced ones included


class Cursor(Named):
    """Where a kernel stands."""

    WRITTEN = 0  # on this page
    READ = 1  # of the script


STUCK = -1  # as the number read: the script does not fit the game
_PAGE = (ROWS, MASKS, LABELS, types.int64[:, ::1])


def transcribe(
    kernel: Kernel, engine: Engine, row: Bytes, table: LabelTable, *script: Any
) -> list[Page] | None:
    """Play a game on with one of the kernels below. Return None if the script does not fit."""
    pages, cursor = list[Page](), np.zeros(len(Cursor), np.int64)
    while not pages or cursor[Cursor.WRITTEN] == PAGE:
        page = Page(
            np.empty((PAGE, engine.observation_size), np.uint8),
            np.empty((PAGE, engine.action_count), np.int8),
            table.blank(PAGE),
            np.empty((PAGE, len(Move)), np.int64),
        )
        cursor[Cursor.WRITTEN] = 0
        kernel.run(engine.config, row, table.sources, cursor, *script, *page)
        if cursor[Cursor.READ] == STUCK:
            return None
        pages.append(Page._make(column[: cursor[Cursor.WRITTEN]] for column in page))
    return pages


@compiled
def _take_down(
    config: BatchConfig,
    header: GameHeader,
    seat: int,
    legal: ActionSet,
    table: Bytes,
    page: tuple[Any, ...],
    line: int,
) -> None:
    """Write all of a decision but its action."""
    observations, masks, labels, moves = page
    call(config.observe, (config, header, seat, observations[line]))
    write_mask(legal, masks[line])
    write_labels(config, header, seat, table, labels[line])
    move = moves[line]
    move[Move.SEAT], move[Move.TURN], move[Move.STEP] = seat, header.state.turn, header.steps


@Kernel.taking(BYTES, BYTES, BYTES, INTS, INTS, FLAGS, *_PAGE)
def play_on(
    memory: Bytes,
    row: Bytes,
    table: Bytes,
    cursor: Integers,
    script: Integers,
    wanted: NDArray[np.bool_],
    observations: Any,
    masks: Any,
    labels: Any,
    moves: Any,
) -> int:
    """Let the bots play, and the Python agents by the script. Take down the `wanted` agents."""
    config, header, page = (
        view(BatchConfig, memory),
        view(GameHeader, row),
        (observations, masks, labels, moves),
    )
    while cursor[Cursor.WRITTEN] < PAGE and game_loop.next_decision(config, header, 0) != NOBODY:
        seat, agent, line = header.seat, agents_of(config)[header.agent], cursor[Cursor.WRITTEN]
        if header.legal.count == 1:
            game_loop.apply_choice(config, header, seat, nth(header.legal, 0))
            continue
        noted = header.agent == seats_of(config, header)[seat].agent and wanted[header.agent]
        if noted:
            _take_down(config, header, seat, header.legal, table, page, line)
        if agent.part_count:
            action = game_loop.ask(config, header, agent)
        elif cursor[Cursor.READ] < len(script) and allows(
            header.legal, script[cursor[Cursor.READ]]
        ):
            action = script[cursor[Cursor.READ]]
            cursor[Cursor.READ] += 1
        else:
            cursor[Cursor.READ] = STUCK
            break
        moves[line, Move.ACTION] = action
        cursor[Cursor.WRITTEN] += noted
        game_loop.apply_choice(config, header, seat, action)
    return 0


@Kernel.taking(BYTES, BYTES, BYTES, INTS, INTS, INTS, *_PAGE)
def replay_on(
    memory: Bytes,
    row: Bytes,
    table: Bytes,
    cursor: Integers,
    seats: Integers,
    actions: Integers,
    observations: Any,
    masks: Any,
    labels: Any,
    moves: Any,
) -> int:
    """Play recorded moves, and take down those that were not forced."""
    config, header, page = (
        view(BatchConfig, memory),
        view(GameHeader, row),
        (observations, masks, labels, moves),
    )
    while cursor[Cursor.WRITTEN] < PAGE and cursor[Cursor.READ] < len(actions):
        seat, action = seats[cursor[Cursor.READ]], actions[cursor[Cursor.READ]]
        legal, line = local(ActionSet), cursor[Cursor.WRITTEN]
        game_loop.list_legal(config, header, seat, legal)
        if not allows(legal, action):
            cursor[Cursor.READ] = STUCK
            break
        if legal.count > 1:
            _take_down(config, header, seat, legal, table, page, line)
            moves[line, Move.ACTION] = action
            cursor[Cursor.WRITTEN] += 1
        game_loop.apply_action(config, header, seat, action)
        game_loop.next_decision(config, header, 0)
        cursor[Cursor.READ] += 1
    return 0
