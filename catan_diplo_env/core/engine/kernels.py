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
from catan_diplo_env.core.engine.label_table import write_labels
from catan_diplo_env.core.engine.layout import (
    LEARNER,
    Agent,
    BatchConfig,
    GameHeader,
    block,
    mind_at,
    seats_of,
)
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
LABELS = types.float32[:, :, ::1]
ALL_PLAYABLE = -1
IDLE, LEFT_OUT = 0, -1  # as the action of a seat with nothing to decide
PREFETCHED, SEATS_PREFETCHED = 2048, 384  # bytes of the next game to load while one is stepped


@Kernel.taking(BYTES, BYTES, INT, INT)
def step_seat(memory: Bytes, row: Bytes, seat: int, action: int) -> int:
    """Play any acting seat's action and run on. Return the next seat or a Stop."""
    config, header, legal = view(BatchConfig, memory), view(GameHeader, row), local(ActionSet)
    game_loop.list_legal(config, header, seat, legal)
    return game_loop.step(config, header, seat, action, legal)


@Kernel.taking(BYTES, BYTES, INT)
def step_pending(memory: Bytes, row: Bytes, action: int) -> int:
    """Play the lowest acting seat's action and run on. Return the next seat or a Stop."""
    config, header = view(BatchConfig, memory), view(GameHeader, row)
    return game_loop.step(config, header, header.seat, action, header.legal)


@Kernel.taking(BYTES, BYTES, INTS, INTS)
def step_together(memory: Bytes, row: Bytes, seats: Integers, actions: Integers) -> int:
    """Play the learners' simultaneous actions. Return the place of a bad one, or ALL_PLAYABLE."""
    config, header = view(BatchConfig, memory), view(GameHeader, row)
    for place, seat in enumerate(seats):
        legal, action = local(ActionSet), actions[place]
        game_loop.list_legal(config, header, seat, legal)
        if not legal.count and (action <= IDLE or config.forfeit):
            actions[place] = LEFT_OUT
        elif not allows(legal, action):
            refused = game_loop.step(config, header, seat, action, legal) == game_loop.Stop.REFUSED
            return place if refused else ALL_PLAYABLE
    for place, seat in enumerate(seats):
        if actions[place] != LEFT_OUT:
            game_loop.apply_decision(config, header, seat, actions[place])
    game_loop.run_on(config, header)
    return ALL_PLAYABLE


@Kernel.taking(BYTES, BYTES, INTS, ROWS, MASKS, FLAGS)
def observe_together(
    memory: Bytes, row: Bytes, seats: Integers, observations: Out, masks: Out, deciding: Out
) -> int:
    """Write some seats' observations and masks. One that is idle may only do nothing."""
    config, header = view(BatchConfig, memory), view(GameHeader, row)
    for place, seat in enumerate(seats):
        legal = local(ActionSet)
        call(config.observe, (config, header, seat, observations[place]))
        game_loop.list_legal(config, header, seat, legal)
        deciding[place] = legal.count > 0
        if not legal.count:
            allow(legal, IDLE)
        write_mask(legal, masks[place])
    return 0


@Kernel.taking(BYTES, BYTES)
def resume(memory: Bytes, row: Bytes) -> int:
    """Run on after the caller has read the log."""
    header = view(GameHeader, row)
    header.events_read = header.state.events_written
    return game_loop.run_on(view(BatchConfig, memory), header)


@Kernel.taking(BYTES, BYTES, BYTES)
def take_over(memory: Bytes, row: Bytes, state: Bytes) -> int:
    """Go on from a later state of the same game, as it stands. Return the acting seat."""
    config, header = view(BatchConfig, memory), view(GameHeader, row)
    header.events_read = header.state.events_written
    header.decisions += 1
    copy(block(header, config.state), state)
    return game_loop.next_decision(config, header, 0)


@Kernel.taking(BYTES, BYTES, INT, INT, BYTES)
def express(memory: Bytes, row: Bytes, address: int, seat: int, expression: Bytes) -> int:
    """Give a game an expression that a bot once made."""
    return call(
        address,
        (view(BatchConfig, memory), view(GameHeader, row), seat, view(Expression, expression)),
    )


@Kernel.taking(BYTES, BYTES, INT, BYTES, MASK)
def observe_seat(memory: Bytes, row: Bytes, seat: int, observation: Bytes, mask: Out) -> int:
    """Write any seat's observation and mask, skipping either if it is empty."""
    config, header, legal = view(BatchConfig, memory), view(GameHeader, row), local(ActionSet)
    if len(observation):
        call(config.observe, (config, header, seat, observation))
    game_loop.list_legal(config, header, seat, legal)
    write_mask(legal, mask)
    return legal.count


@Kernel.taking(BYTES)
def seat_in(row: Bytes) -> int:
    """Return the lowest acting seat, several times quicker than Python can read it."""
    return view(GameHeader, row).seat


@Kernel.taking(BYTES)
def events_in(row: Bytes) -> int:
    """Return the number of the episode's events so far."""
    return view(GameHeader, row).state.events_written


@Kernel.taking(BYTES)
def progress_in(row: Bytes) -> int:
    """Return a number that rises with each move from Python in an episode."""
    return game_loop.progress(view(GameHeader, row))


@Kernel.taking(BYTES, BYTES, types.float32[::1], INTS)
def write_rewards(memory: Bytes, row: Bytes, rewards: Out, paid_at: Out) -> int:
    """Write the rewards since the last payment, unless that was at this progress.

    Return the game's status.
    """
    header = view(GameHeader, row)
    if paid_at[0] != game_loop.progress(header):
        paid_at[0] = game_loop.progress(header)
        game_loop.write_rewards(view(BatchConfig, memory), header, rewards)
    return header.state.status


@Kernel.taking(BYTES, BYTES, INT, INT, types.uint64)
def resample(memory: Bytes, row: Bytes, address: int, seat: int, seed: np.uint64) -> int:
    """Draw anew what `seat` cannot know, the chance to come included. Return the acting seat."""
    config, header = view(BatchConfig, memory), view(GameHeader, row)
    header.steps = header.events_read = header.events_noted = header.state.events_written = 0
    header.history = np.uint64(0)
    for seat_state in seats_of(config, header):
        seat_state.answers = 0
    rng.begin(header.state.rng, rng.branch(seed, game_loop.Branch.CHANCE))
    header.advice = rng.branch(seed, game_loop.Branch.ADVICE)
    call(address, (config, header, seat))
    return game_loop.next_decision(config, header, 0)


@Kernel.taking(BYTES, ROWS, INTS, types.boolean)
def start_games(memory: Bytes, rows: Bytes, games: Integers, run_on: bool) -> int:
    """Deal each game's next episode. Return how many are over already."""
    config, over = view(BatchConfig, memory), 0
    for game in games:
        header = view(GameHeader, rows[game])
        game_loop.begin_episode(config, header)
        seat = (
            game_loop.run_on(config, header)
            if run_on
            else game_loop.next_decision(config, header, 0)
        )
        over += seat == NOBODY
    return over


@Kernel.taking(BYTES, ROWS)
def play_turns(memory: Bytes, rows: Bytes) -> int:
    """Play one turn of each game of compiled bots."""
    for game in range(len(rows)):
        header = view(GameHeader, rows[game])
        game_loop.finish_turn(view(BatchConfig, memory), header, header.state.turn)
    return 0


@Kernel.taking(BYTES, ROWS, INTS, types.boolean)
def check_games(memory: Bytes, legal: Bytes, actions: Integers, strict: bool) -> int:
    """Return the place of the first action outside its `legal` set, or ALL_PLAYABLE."""
    config = view(BatchConfig, memory)
    for place, action in enumerate(actions):
        if strict or not config.forfeit:
            playable = allows(view(ActionSet, legal[place]), action)
        else:
            playable = 0 <= action < config.action_count
        if not playable:
            return place
    return ALL_PLAYABLE


@Kernel.taking(ROWS, INTS, INTS)
def waiting_games(rows: Bytes, games: Integers, waiting: Out) -> int:
    """Write the games that wait for a Python agent, perhaps over `games`, and return how many."""
    count = 0
    for game in games:
        header = view(GameHeader, rows[game])
        if header.seat != NOBODY and header.agent != LEARNER:
            waiting[count] = game
            count += 1
    return count


@Kernel.taking(ROWS, INTS, INTS)
def are_legal(rows: Bytes, games: Integers, actions: Integers) -> int:
    """Say whether every action is legal in its game."""
    for place, game in enumerate(games):
        if not allows(view(GameHeader, rows[game]).legal, actions[place]):
            return 0
    return 1


@Kernel.taking(BYTES, ROWS, INTS, INTS)
def step_without_report(memory: Bytes, rows: Bytes, games: Integers, actions: Integers) -> int:
    """Play checked actions and run on."""
    config = view(BatchConfig, memory)
    for place, game in enumerate(games):
        header = view(GameHeader, rows[game])
        game_loop.step(config, header, header.seat, actions[place], header.legal)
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
    config, over = view(BatchConfig, memory), 0
    for place, game in enumerate(games):
        if place + 1 < len(games):
            prefetch(rows[games[place + 1], :PREFETCHED])
            prefetch(
                block(view(GameHeader, rows[games[place + 1]]), config.seats)[:SEATS_PREFETCHED]
            )
        header = view(GameHeader, rows[game])
        if len(actions):
            game_loop.step(config, header, header.seat, actions[place], header.legal)
        game_loop.write_rewards(config, header, rewards[game])
        terminated[game] = header.state.status == Status.TERMINATED
        truncated[game] = header.state.status == Status.TRUNCATED
        seats[game] = header.seat
        copy(legal[game], header.legal)
        if header.seat == NOBODY:
            over += 1
        else:
            game_loop.observe_decision(config, header, observations[game], masks[game])
    return over


@Kernel.taking(BYTES, ROWS, INTS, ROWS, MASKS, INTS)
def observe_games(
    memory: Bytes, rows: Bytes, games: Integers, observations: Out, masks: Out, seats: Out
) -> int:
    """Write the pending decision of each running game, one after another."""
    config = view(BatchConfig, memory)
    for place, game in enumerate(games):
        header = view(GameHeader, rows[game])
        seats[place] = header.seat
        game_loop.observe_decision(config, header, observations[place], masks[place])
    return 0


@Kernel.taking(BYTES, ROWS, INTS, ROWS, ROWS, MASKS, INTS)
def report_decisions(
    memory: Bytes, rows: Bytes, games: Integers, legal: Out, views: Out, masks: Out, seats: Out
) -> int:
    """Write the pending decision of each running game at its own row of the outputs."""
    config = view(BatchConfig, memory)
    for game in games:
        header = view(GameHeader, rows[game])
        seats[game] = header.seat
        copy(legal[game], header.legal)
        game_loop.observe_decision(config, header, views[game], masks[game])
    return 0


@Kernel.taking(BYTES, ROWS, INTS, INTS, types.int64[:, ::1])
def write_seating(memory: Bytes, rows: Bytes, games: Integers, last: Out, agents: Out) -> int:
    """Write each game's last learner to decide, and the agent in each of its seats."""
    config = view(BatchConfig, memory)
    for place, game in enumerate(games):
        header = view(GameHeader, rows[game])
        last[place] = header.last_learner
        for seat, seat_state in enumerate(seats_of(config, header)):
            agents[place, seat] = seat_state.agent
    return 0


@Kernel.taking(ROWS, MASKS)
def mask_games(rows: Bytes, masks: Out) -> int:
    """Write the mask of each game's pending decision."""
    for game in range(len(rows)):
        write_mask(view(GameHeader, rows[game]).legal, masks[game])
    return 0


@Kernel.taking(BYTES, ROWS, INTS, types.uint8[:, :, ::1])
def observe_all_seats(memory: Bytes, rows: Bytes, games: Integers, observations: Out) -> int:
    """Write every seat's observation of each game, one game after another."""
    config = view(BatchConfig, memory)
    for place, game in enumerate(games):
        header = view(GameHeader, rows[game])
        for seat in range(config.seat_count):
            call(config.observe, (config, header, seat, observations[place, seat]))
    return 0


@Kernel.taking(BYTES, ROWS, INTS, types.float64[:, ::1])
def write_results(memory: Bytes, rows: Bytes, games: Integers, results: Out) -> int:
    """Write every seat's share of each game's result: 0 unless the game was terminated."""
    config = view(BatchConfig, memory)
    for place, game in enumerate(games):
        header = view(GameHeader, rows[game])
        call(config.appraise, (config, header))
        for seat, seat_state in enumerate(seats_of(config, header)):
            results[place, seat] = seat_state.result
    return 0


@Kernel.taking(BYTES, ROWS, BYTES, BYTES, BYTES, INTS)
def advise_games(
    memory: Bytes, rows: Bytes, record: Bytes, fresh: Bytes, mind: Bytes, actions: Out
) -> int:
    """Write what a bot with the `fresh` mind would do in each running game, and change nothing.

    If that is empty, it has the mind in the seat. Under an autopilot it weighs the board moves too,
    and hands over if it prefers one.
    """
    config, agent = view(BatchConfig, memory), view(Agent, record)
    for game in range(len(rows)):
        header, legal = view(GameHeader, rows[game]), local(ActionSet)
        if header.legal.count <= 1:
            actions[game] = nth(header.legal, 0)
            continue
        call(config.legal, (config, header, header.seat, legal))
        start = fresh if len(fresh) else mind_at(config, header, header.seat, agent)[: len(mind)]
        minds.wake(agent, start, mind, rng.branch(header.advice, header.decisions))
        action = game_loop.decide(config, header, legal, agent, mind)
        actions[game] = action if allows(header.legal, action) else config.handover
    return 0


@Kernel.taking(
    BYTES, ROWS, BYTES, INT, BYTES, INTS, INTS, LABELS, ROWS, types.float32[::1], FLAGS, INTS
)
def preview_games(
    memory: Bytes,
    rows: Bytes,
    spare: Bytes,
    summarise: int,
    label_table: Bytes,
    games: Integers,
    actions: Integers,
    labels: Out,
    summaries: Out,
    rewards: Out,
    terminated: Out,
    decisions: Out,
) -> int:
    """Play each checked action, and the rest of its turn, on a copy in the `spare` row."""
    config, header = view(BatchConfig, memory), view(GameHeader, spare)
    for place, game in enumerate(games):
        copy(spare, rows[game])
        seat, turn, header.recording_id = header.seat, header.state.turn, 0
        game_loop.apply_decision(config, header, seat, actions[place])
        decisions[place] = game_loop.finish_turn(config, header, turn)
        call(summarise, (config, header, seat, summaries[place]))
        write_labels(config, header, seat, label_table, labels[place])
        call(config.appraise, (config, header))
        seat_state = seats_of(config, header)[seat]
        rewards[place] = seat_state.shaped_return - seat_state.paid
        terminated[place] = header.state.status == Status.TERMINATED
    return 0
