"""The kernels that Python calls: one call a step, for one game or for many.

`games` are the numbers of the rows to work on, and `actions[k]` is for row `games[k]`.
"""

from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from catan_diplo_env.core import rng
from catan_diplo_env.core.action_set import ActionSet, allow, allows, nth, write_mask
from catan_diplo_env.core.compiler import Bytes, Kernel, call, copy, local, view
from catan_diplo_env.core.compiler.memory import BYTES, prefetch
from catan_diplo_env.core.engine import game_loop, minds
from catan_diplo_env.core.engine.layout import LEARNER, Agent, Slot, Table, block, mind_at, seats_of
from catan_diplo_env.core.outlook import Expression
from catan_diplo_env.core.state import NOBODY, Status

Integers = NDArray[np.int64]
Out = Any  # an array to fill, of the type that the kernel's signature gives

INT = types.int64
INTS = types.int64[::1]
FLAGS = types.boolean[::1]
ROWS = types.uint8[:, ::1]
MASK = types.int8[::1]
MASKS = types.int8[:, ::1]
ALL_PLAYABLE = -1
IDLE, LEFT_OUT = 0, -1  # as the action of a seat with nothing to decide
PREFETCHED, SEATS_PREFETCHED = 2048, 384  # bytes of the next game to load while one is stepped


@Kernel.taking(BYTES, BYTES, INT, INT)
def play(memory: Bytes, row: Bytes, seat: int, action: int) -> int:
    """Play any acting seat's action and run on. Return the next seat or a Stop."""
    table, slot, legal = view(Table, memory), view(Slot, row), local(ActionSet)
    game_loop.list_legal(table, slot, seat, legal)
    return game_loop.answer(table, slot, seat, action, legal)


@Kernel.taking(BYTES, BYTES, INTS, INTS)
def play_together(memory: Bytes, row: Bytes, seats: Integers, actions: Integers) -> int:
    """Play the learners' simultaneous actions. Return the place of a bad one, or ALL_PLAYABLE."""
    table, slot = view(Table, memory), view(Slot, row)
    for place, seat in enumerate(seats):
        legal, action = local(ActionSet), actions[place]
        game_loop.list_legal(table, slot, seat, legal)
        if not legal.count and (action <= IDLE or table.forfeit):
            actions[place] = LEFT_OUT
        elif not allows(legal, action):
            refused = game_loop.answer(table, slot, seat, action, legal) == game_loop.Stop.REFUSED
            return place if refused else ALL_PLAYABLE
    for place, seat in enumerate(seats):
        if actions[place] != LEFT_OUT:
            game_loop.take(table, slot, seat, actions[place])
    game_loop.run_on(table, slot)
    return ALL_PLAYABLE


@Kernel.taking(BYTES, BYTES, INTS, ROWS, MASKS, FLAGS)
def look_together(
    memory: Bytes, row: Bytes, seats: Integers, observations: Out, masks: Out, deciding: Out
) -> int:
    """Write some seats' observations and masks. One that is idle may only do nothing."""
    table, slot = view(Table, memory), view(Slot, row)
    for place, seat in enumerate(seats):
        legal = local(ActionSet)
        call(table.observe, (table, slot, seat, observations[place]))
        game_loop.list_legal(table, slot, seat, legal)
        deciding[place] = legal.count > 0
        if not legal.count:
            allow(legal, IDLE)
        write_mask(legal, masks[place])
    return 0


@Kernel.taking(BYTES, BYTES)
def resume(memory: Bytes, row: Bytes) -> int:
    """Run on after the caller has read the log."""
    slot = view(Slot, row)
    slot.events_read = slot.state.events_written
    return game_loop.run_on(view(Table, memory), slot)


@Kernel.taking(BYTES, BYTES, BYTES)
def take_over(memory: Bytes, row: Bytes, state: Bytes) -> int:
    """Go on from a later state of the same game, as it stands. Return the acting seat."""
    table, slot = view(Table, memory), view(Slot, row)
    slot.events_read = slot.state.events_written
    slot.decisions += 1
    copy(block(slot, table.state), state)
    return game_loop.prompt(table, slot, 0)


@Kernel.taking(BYTES, BYTES, INT, INT, BYTES)
def express(memory: Bytes, row: Bytes, routine: int, seat: int, expression: Bytes) -> int:
    """Give a game an expression that a bot once made."""
    return call(routine, (view(Table, memory), view(Slot, row), seat, view(Expression, expression)))


@Kernel.taking(BYTES, BYTES, INT, BYTES, MASK)
def look(memory: Bytes, row: Bytes, seat: int, observation: Bytes, mask: Out) -> int:
    """Write any seat's observation and mask, skipping either if it is empty."""
    table, slot, legal = view(Table, memory), view(Slot, row), local(ActionSet)
    if len(observation):
        call(table.observe, (table, slot, seat, observation))
    game_loop.list_legal(table, slot, seat, legal)
    write_mask(legal, mask)
    return legal.count


@Kernel.taking(BYTES)
def seat_in(row: Bytes) -> int:
    """Return the lowest acting seat, several times quicker than Python can read it."""
    return view(Slot, row).seat


@Kernel.taking(BYTES)
def progress_in(row: Bytes) -> int:
    """Return a number that rises with each move from Python in an episode."""
    return game_loop.progress(view(Slot, row))


@Kernel.taking(BYTES, BYTES, types.float32[::1], INTS)
def pay(memory: Bytes, row: Bytes, rewards: Out, paid_at: Out) -> int:
    """Write the rewards since the last payment, unless that was at this progress.

    Return the game's status.
    """
    slot = view(Slot, row)
    if paid_at[0] != game_loop.progress(slot):
        paid_at[0] = game_loop.progress(slot)
        game_loop.pay(view(Table, memory), slot, rewards)
    return slot.state.status


@Kernel.taking(BYTES, BYTES, INT, INT, types.uint64)
def resample(memory: Bytes, row: Bytes, routine: int, seat: int, seed: np.uint64) -> int:
    """Draw anew what `seat` cannot know, the chance to come included. Return the acting seat."""
    table, slot = view(Table, memory), view(Slot, row)
    slot.steps = slot.events_read = slot.state.events_written = 0
    slot.history = np.uint64(0)
    for holder in seats_of(table, slot):
        holder.answers = 0
    rng.begin(slot.state.rng, rng.branch(seed, game_loop.Branch.CHANCE))
    slot.advice = rng.branch(seed, game_loop.Branch.ADVICE)
    call(routine, (table, slot, seat))
    return game_loop.prompt(table, slot, 0)


@Kernel.taking(BYTES, ROWS, INTS, types.boolean)
def start_games(memory: Bytes, rows: Bytes, games: Integers, run_on: bool) -> int:
    """Deal each game's next episode. Return how many are over already."""
    table, over = view(Table, memory), 0
    for game in games:
        slot = view(Slot, rows[game])
        game_loop.begin_episode(table, slot)
        seat = game_loop.run_on(table, slot) if run_on else game_loop.prompt(table, slot, 0)
        over += seat == NOBODY
    return over


@Kernel.taking(BYTES, ROWS)
def play_turns(memory: Bytes, rows: Bytes) -> int:
    """Play one turn of each game of compiled bots."""
    for game in range(len(rows)):
        slot = view(Slot, rows[game])
        game_loop.finish_turn(view(Table, memory), slot, slot.state.turn)
    return 0


@Kernel.taking(BYTES, ROWS, INTS, types.boolean)
def check_games(memory: Bytes, legal: Bytes, actions: Integers, strict: bool) -> int:
    """Return the place of the first action outside its `legal` set, or ALL_PLAYABLE."""
    table = view(Table, memory)
    for place, action in enumerate(actions):
        if strict or not table.forfeit:
            playable = allows(view(ActionSet, legal[place]), action)
        else:
            playable = 0 <= action < table.action_count
        if not playable:
            return place
    return ALL_PLAYABLE


@Kernel.taking(ROWS, INTS, INTS)
def waiting_games(rows: Bytes, games: Integers, waiting: Out) -> int:
    """Write the games that wait for a Python agent, perhaps over `games`, and return how many."""
    count = 0
    for game in games:
        slot = view(Slot, rows[game])
        if slot.seat != NOBODY and slot.agent != LEARNER:
            waiting[count] = game
            count += 1
    return count


@Kernel.taking(ROWS, INTS, INTS)
def are_legal(rows: Bytes, games: Integers, actions: Integers) -> int:
    """Say whether every action is legal in its game."""
    for place, game in enumerate(games):
        if not allows(view(Slot, rows[game]).legal, actions[place]):
            return 0
    return 1


@Kernel.taking(BYTES, ROWS, INTS, INTS)
def play_games(memory: Bytes, rows: Bytes, games: Integers, actions: Integers) -> int:
    """Play checked actions and run on."""
    table = view(Table, memory)
    for place, game in enumerate(games):
        slot = view(Slot, rows[game])
        game_loop.answer(table, slot, slot.seat, actions[place], slot.legal)
    return 0


@Kernel.taking(
    BYTES, ROWS, INTS, INTS, ROWS, ROWS, MASKS, INTS, types.float32[:, ::1], FLAGS, FLAGS
)
def step_games(
    memory: Bytes,
    rows: Bytes,
    games: Integers,
    actions: Integers,
    legal: Out,
    observations: Out,
    masks: Out,
    seats: Out,
    rewards: Out,
    terminated: Out,
    truncated: Out,
) -> int:
    """Play checked actions, if any are left to play, and report at each game's row of the outputs.

    Return the number of games that are over. They get rewards and flags, but no decision.
    """
    table, over = view(Table, memory), 0
    for place, game in enumerate(games):
        if place + 1 < len(games):
            prefetch(rows[games[place + 1], :PREFETCHED])
            prefetch(block(view(Slot, rows[games[place + 1]]), table.seats)[:SEATS_PREFETCHED])
        slot = view(Slot, rows[game])
        if len(actions):
            game_loop.answer(table, slot, slot.seat, actions[place], slot.legal)
        game_loop.pay(table, slot, rewards[game])
        terminated[game] = slot.state.status == Status.TERMINATED
        truncated[game] = slot.state.status == Status.TRUNCATED
        seats[game] = slot.seat
        copy(legal[game], slot.legal)
        if slot.seat == NOBODY:
            over += 1
        else:
            game_loop.show(table, slot, observations[game], masks[game])
    return over


@Kernel.taking(BYTES, ROWS, INTS, ROWS, MASKS, INTS)
def show_games(
    memory: Bytes, rows: Bytes, games: Integers, observations: Out, masks: Out, seats: Out
) -> int:
    """Write the pending decision of each running game, one after another."""
    table = view(Table, memory)
    for place, game in enumerate(games):
        slot = view(Slot, rows[game])
        seats[place] = slot.seat
        game_loop.show(table, slot, observations[place], masks[place])
    return 0


@Kernel.taking(ROWS, MASKS)
def mask_games(rows: Bytes, masks: Out) -> int:
    """Write the mask of each game's pending decision."""
    for game in range(len(rows)):
        write_mask(view(Slot, rows[game]).legal, masks[game])
    return 0


@Kernel.taking(BYTES, ROWS, INTS, types.uint8[:, :, ::1])
def survey_games(memory: Bytes, rows: Bytes, games: Integers, observations: Out) -> int:
    """Write every seat's observation of each game, one game after another."""
    table = view(Table, memory)
    for place, game in enumerate(games):
        slot = view(Slot, rows[game])
        for seat in range(table.seat_count):
            call(table.observe, (table, slot, seat, observations[place, seat]))
    return 0


@Kernel.taking(BYTES, ROWS, INTS, types.float64[:, ::1])
def judge_games(memory: Bytes, rows: Bytes, games: Integers, results: Out) -> int:
    """Write every seat's share of each game's result: 0 unless the game was terminated."""
    table = view(Table, memory)
    for place, game in enumerate(games):
        slot = view(Slot, rows[game])
        call(table.appraise, (table, slot))
        for seat, holder in enumerate(seats_of(table, slot)):
            results[place, seat] = holder.result
    return 0


@Kernel.taking(BYTES, ROWS, BYTES, BYTES, BYTES, INTS)
def advise_games(
    memory: Bytes, rows: Bytes, record: Bytes, fresh: Bytes, mind: Bytes, actions: Out
) -> int:
    """Write what a bot with the `fresh` mind would do in each running game, and change nothing.

    If that is empty, it has the mind in the seat. Under an autopilot it weighs the board moves too,
    and hands over if it prefers one.
    """
    table, agent = view(Table, memory), view(Agent, record)
    for game in range(len(rows)):
        slot, legal = view(Slot, rows[game]), local(ActionSet)
        if slot.legal.count <= 1:
            actions[game] = nth(slot.legal, 0)
            continue
        call(table.legal, (table, slot, slot.seat, legal))
        start = fresh if len(fresh) else mind_at(table, slot, slot.seat)[: len(mind)]
        minds.wake(agent, start, mind, rng.branch(slot.advice, slot.decisions))
        action = game_loop.decide(table, slot, legal, agent, mind)
        actions[game] = action if allows(slot.legal, action) else table.handover
    return 0


@Kernel.taking(BYTES, ROWS, BYTES, INT, INTS, INTS, ROWS, types.float32[::1], FLAGS, INTS)
def preview_games(
    memory: Bytes,
    rows: Bytes,
    spare: Bytes,
    summarise: int,
    games: Integers,
    actions: Integers,
    summaries: Out,
    rewards: Out,
    terminated: Out,
    decisions: Out,
) -> int:
    """Play each checked action, and the rest of its turn, on a copy in the `spare` row."""
    table, slot = view(Table, memory), view(Slot, spare)
    for place, game in enumerate(games):
        copy(spare, rows[game])
        seat, turn, slot.tape = slot.seat, slot.state.turn, 0
        game_loop.take(table, slot, seat, actions[place])
        decisions[place] = game_loop.finish_turn(table, slot, turn)
        call(summarise, (table, slot, seat, summaries[place]))
        call(table.appraise, (table, slot))
        holder = seats_of(table, slot)[seat]
        rewards[place] = holder.standing - holder.paid
        terminated[place] = slot.state.status == Status.TERMINATED
    return 0
