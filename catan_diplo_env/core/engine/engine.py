"""The Python side of the kernels: it validates, allocates, and gives Python agents their turns."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catan_diplo_env.core.action_set import ActionSet
from catan_diplo_env.core.agent_state import on_host
from catan_diplo_env.core.bot import Lent
from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.compiler.callback import bytes_at
from catan_diplo_env.core.concurrency.threads import grain_size, in_parts
from catan_diplo_env.core.engine import kernels
from catan_diplo_env.core.engine.agent import AnyAgent, CompiledAgent, Lineup, PythonAgent
from catan_diplo_env.core.engine.batch_config import (
    Settings,
    agent_record,
    build_config,
    row_size,
    slice_of,
)
from catan_diplo_env.core.engine.event_counts import Count
from catan_diplo_env.core.engine.history import with_history
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.engine.label_table import LabelTable
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, Seat
from catan_diplo_env.core.engine.listener import Listener, number_of, tell
from catan_diplo_env.core.engine.rule_kernels import kernels_of
from catan_diplo_env.core.engine.seeds import seeds_of
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import IllegalActionError, action_number

MAX_EMPTY_EPISODES = 1000
EVENTS_FOR_SEARCHES = 16_384  # the most that a search can look back on
NOT_STARTED = "Call reset() first"
NO_DECISION = "it has no decision to make now"
NO_BYTES = np.zeros(0, np.uint8)
NO_MASK = np.zeros(0, np.int8)
ONLY_GAME = np.zeros(1, np.int64)
_LEGAL = slice(
    GameHeader.offset_of("legal"), GameHeader.offset_of("legal") + ActionSet.dtype.itemsize
)
_INT64 = np.dtype(np.int64)
_BY_CONFIG: "WeakValueDictionary[int, Engine]" = WeakValueDictionary()


def seat_name(seat: int) -> str:
    """Return a seat's name in PettingZoo and in messages."""
    return f"player_{seat}"


def names_of(rules: Rules[Any], setup: Setup) -> Sequence[str]:
    """Return what a person calls each seat."""
    roles = rules.roles_in(setup)
    return roles if len(roles) == setup.seats else list(map(seat_name, range(setup.seats)))


class Preview(NamedTuple):
    """For each action tried, how its seat would stand as the next turn begins.

    Attributes:
        summary: The position in brief, secrets included.
        reward: What the seat would have earned by then.
        terminated: Whether the game would be over.
        decisions: How many more the learners would have had to make.
    """

    summary: Bytes
    reward: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    decisions: Integers

    @classmethod
    def blank(cls, rules: Rules[Any], shape: tuple[int, ...]) -> "Preview":
        """Return arrays of zeros."""
        summary = np.zeros((*shape, rules.summary_record().dtype.itemsize), np.uint8)
        return cls(
            summary, np.zeros(shape, np.float32), np.zeros(shape, bool), np.zeros(shape, int)
        )


class RowOwner:
    """A base for whatever holds rows. The kernels write to them, so they must be its own."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Pickle can lend out read-only or shared buffers.
        for name, value in state.items():
            setattr(self, name, value.copy() if isinstance(value, np.ndarray) else value)


class Engine:
    """A game with its options and its lineup. It never changes, and holds no game: rows do."""

    def __init__(
        self,
        rules: Rules[Any],
        setup: Setup,
        lineup: Lineup,
        settings: Settings,
        caller_reads_events: bool = False,
        all_at_once: bool = False,
        listener: "Callable[[Engine], Listener] | None" = None,
        event_types: Sequence[tuple[int, int]] = (),
        events_kept: int = 0,
        starts_in_turn: bool = False,
    ) -> None:
        self._game, self._arguments = (
            (rules, setup, lineup),
            dict[str, Any](
                settings=settings,
                caller_reads_events=caller_reads_events,
                all_at_once=all_at_once,
                listener=listener,
                event_types=event_types,
                events_kept=events_kept,
                starts_in_turn=starts_in_turn,
            ),
        )
        self.rules, self.setup, self.lineup, self.settings = rules, setup, lineup, settings
        self.seats = setup.seats
        for number, agent in enumerate(lineup.agents):
            if isinstance(agent, PythonAgent):
                agent.require_fit(setup, lineup.piloted and lineup.pilot_of(number) != number)
        self.action_count = len(rules.actions)
        self.observation = with_history(rules.observation, settings.history)
        self.observation_size = self.observation.dtype.itemsize
        bots = [agent for agent in lineup.agents if isinstance(agent, CompiledAgent)]
        searched = EVENTS_FOR_SEARCHES * any(bot.searches for bot in bots)
        self.events_kept = max(events_kept, searched, setup.log_size)
        self.config = build_config(rules, setup, lineup, settings, event_types, self.events_kept)
        _BY_CONFIG[self.config.ctypes.data] = self
        self.row_size = row_size(self.config)
        self.grain_size = grain_size(self.row_size, with_bots=bool(bots))
        head = view(BatchConfig, self.config)
        head.all_at_once, head.starts_in_turn = all_at_once, starts_in_turn
        if caller_reads_events:
            head.unread_limit = setup.log_size // 2
        self.state = slice_of(head.state)
        self._seats, self._first_mind = slice_of(head.seats), int(head.first_mind.offset)
        self._history = max(settings.history, lineup.history)
        self._specs = np.array([agent and agent.spec for agent in lineup.agents], object)
        self._advisers: dict[CompiledAgent, Bytes] = {}
        self.python_agents = {
            number: agent
            for number, agent in enumerate(lineup.agents)
            if isinstance(agent, PythonAgent) and number not in lineup.by_caller
        }
        self.listener = listener(self) if listener else None
        if self.listener:
            head.tell, head.listener = tell.address, number_of(self.listener, self.row_size)
        # Whether Python runs during a step, which must then be undone if it fails.
        self.fallible = bool(listener or self.python_agents) or any(bot.in_python for bot in bots)

    def changed(self, lineup: Lineup | None = None, **arguments: Any) -> "Engine":
        """Return an engine for the same game, with another lineup or some other arguments."""
        return Engine(self.rules, self.setup, lineup or self.lineup, **self._arguments | arguments)

    def close(self) -> None:
        """Tell any listener that the games under way are given up."""
        if self.listener:
            self.listener.close()

    def __getstate__(self) -> tuple[Any, ...]:
        # The config's addresses belong to this process, so it is built anew from the rest.
        return self._game, self._arguments, self._layout()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        game, arguments, layout = state
        Engine.__init__(self, *game, **arguments)
        if layout != self._layout():
            raise ValueError("This pickle comes from another release, whose memory layout differs")

    def _layout(self) -> list[np.dtype[np.void]]:
        bots = [agent for agent in self.lineup.agents if isinstance(agent, CompiledAgent)]
        minds = [part.code.mind.dtype for bot in bots for part in bot.parts]
        return [GameHeader.dtype, Seat.dtype, self.rules.state.dtype, *minds]

    def new_rows(self, count: int, seed: int) -> Bytes:
        """Return memory for `count` games, ready for `start`."""
        rows = np.zeros((count, self.row_size), np.uint8)
        headers = self.headers(rows)
        headers["seed"], headers["index"], headers["episode"] = seed, np.arange(count), -1
        headers["first_seat"] = self.lineup.first_seat
        if self.listener:
            headers["recording_id"] = headers["index"] + 1
        return rows

    def headers(self, rows: Bytes) -> NDArray[np.void]:
        """Return the heads of the rows, as a structured view."""
        return rows[:, : GameHeader.dtype.itemsize].view(GameHeader.dtype)[:, 0]

    def seat_states(self, rows: Bytes) -> NDArray[np.void]:
        """Return each `Seat` by game and seat, as a structured view."""
        return rows[:, self._seats].view(Seat.dtype)

    def holders(self, rows: Bytes) -> Integers:
        """Return, by game and seat, the number in the lineup of the agent that sits there."""
        return self.seat_states(rows)["agent"]

    def memories(self, rows: Bytes) -> Bytes:
        """Return a view of the agents' memories, by game and seat."""
        size = (self.row_size - self._first_mind) // self.seats
        return rows[:, self._first_mind :].reshape(len(rows), self.seats, size)

    def expressions(self, row: Bytes) -> NDArray[np.void]:
        """Return, by seat, what its bot last expressed."""
        return row[self._seats].view(Seat.dtype)["expression"]

    def idle_rewards(self, row: Bytes) -> NDArray[np.float64]:
        """Return, by seat, the shaping for a step in which the potential stays as last paid."""
        paid: NDArray[np.float64] = row[self._seats].view(Seat.dtype)["paid"]
        return (self.settings.shaping_gamma - 1) * paid

    def counts(self, rows: Bytes) -> Integers:
        """Return the events by game, type, actor's team and target's team, the last being none."""
        counts, teams = rows[:, slice_of(view(BatchConfig, self.config).counts)], self.setup.teams
        return counts.view(Count.dtype)["events"].reshape(len(rows), -1, teams, teams + 1)

    def specs(self, rows: Bytes) -> NDArray[np.object_]:
        """Return, by game and seat, the spec of the agent that sits there: None for a learner."""
        return self._specs[self.holders(rows)]

    def last_seating(self, rows: Bytes, games: Integers) -> tuple[Integers, NDArray[np.object_]]:
        """Return each game's last learner to decide, and its `specs`."""
        last, agents = np.empty(len(games), _INT64), np.empty((len(games), self.seats), _INT64)
        kernels.write_seating.run(self.config, rows, games, last, agents)
        return last, self._specs[agents]

    def start(self, rows: Bytes, games: Integers) -> None:
        """Move each game on to the first decision of the next episode that has one."""
        empty = 0  # episodes in a row
        while empty < MAX_EMPTY_EPISODES:
            if (
                not kernels.start_games.run(self.config, rows, games, True)
                and not self.python_agents
            ):
                return
            self.serve(rows, games)
            again = games[self.headers(rows)["seat"][games] == NOBODY]
            if not len(again):
                return
            games, empty = again, empty + len(again) if len(again) == len(games) else 0
        raise ValueError("These games end before a learner has any decision to make")

    def play_out(self, rows: Bytes, threads: int) -> NDArray[np.float64]:
        """Play each row's next episode to its end with no learner, and return the results."""
        games, run = np.arange(len(rows)), kernels.start_games.run
        in_parts(
            lambda part: run(self.config, rows, games[part], True),
            len(games),
            threads,
            self.grain_size,
        )
        self.serve(rows, games)
        return self.results(rows, games)

    def play_by_turns(self, rows: Bytes) -> Iterator[NDArray[np.bool_]]:
        """As `play_out`, for compiled bots. Before each turn, and last, yield which games run."""
        if not all(isinstance(agent, CompiledAgent) for agent in self.lineup.agents[1:]):
            raise ValueError("Only games of bots can be watched turn by turn")
        kernels.start_games.run(self.config, rows, np.arange(len(rows)), False)
        while (running := self.headers(rows)["seat"] != NOBODY).any():
            yield running
            kernels.play_turns.run(self.config, rows)
        yield running

    def results(self, rows: Bytes, games: Integers) -> NDArray[np.float64]:
        """Return, by finished game and seat, the share of the result, without any shaping."""
        results = np.empty((len(games), self.seats))
        kernels.write_results.run(self.config, rows, games, results)
        return results

    def serve(self, rows: Bytes, games: Integers, play: Callable[..., int] | None = None) -> None:
        """Let Python agents play until each game is over or waits for a learner.

        If given, `play` is called in place of `loops.play_games`. If all the agents ask for it,
        the games are taken a block at a time.
        """
        agents: list[Any] = [self.lineup.agents[number] for number in self.python_agents]
        block = max([1, *(agent.games_at_once or len(games) for agent in agents)])
        for first in range(0, len(games) if agents else 0, block):
            self._serve(rows, games[first : first + block], play)

    def _serve(self, rows: Bytes, games: Integers, play: Callable[..., int] | None) -> None:
        waiting = np.empty(len(games), np.int64)
        while count := kernels.waiting_games.run(rows, games, waiting):
            games = waiting[:count]
            for number, turns in self._by_agent(rows, games):
                actions = self.decide(number, rows, turns)
                (play or kernels.step_without_report.run)(self.config, rows, turns, actions)

    def _by_agent(self, rows: Bytes, games: Integers) -> list[tuple[int, Integers]]:
        if len(self.python_agents) == 1:
            return [(number, games) for number in self.python_agents]
        deciding = self.headers(rows)["agent"][games]
        shares = [(number, games[deciding == number]) for number in self.python_agents]
        return [(number, turns) for number, turns in shares if len(turns)]

    def decide(self, number: int, rows: Bytes, games: Integers) -> Integers:
        """Return the actions of the Python agent that is seated to act, and keep its new state."""
        agent = self.lineup.agents[number]
        assert isinstance(agent, PythonAgent)
        if agent.memory_size:
            start, seats = self.lineup.mind_offset(number), self.headers(rows)["seat"][games]
            memories = self.memories(rows)[..., start : start + agent.memory_size]
            before = agent.begun(memories[games, seats])
            actions, memories[games, seats] = self.ask(agent, rows, games, before)
        else:
            actions, before = self.ask(agent, rows, games)
        if self.listener:
            self.listener.consult(agent, rows, games, actions, before)
        return actions

    def advise(self, rows: Bytes, agent: AnyAgent, threads: int = 1) -> Integers:
        """Return what a bot, or an agent without memory, would do at each pending decision."""
        if isinstance(agent, PythonAgent):
            return self.ask(agent, rows, np.arange(len(rows)))[0]
        if (record := self._advisers.get(agent)) is None:
            record = self._advisers[agent] = agent_record(self.rules, agent)[None].view(np.uint8)
        fresh, actions = agent.fresh_mind, np.empty(len(rows), np.int64)
        resident = self.lineup.pilot is not None and agent == self.lineup.agents[self.lineup.pilot]
        start = NO_BYTES if resident else fresh
        run = kernels.advise_games.run
        if threads == 1 or agent.in_python:
            run(self.config, rows, record, start, fresh.copy(), actions)
            return actions
        in_parts(
            lambda part: run(self.config, rows[part], record, start, fresh.copy(), actions[part]),
            len(rows),
            threads,
            grain_size(self.row_size, with_bots=True),
        )
        return actions

    def preview(
        self, rows: Bytes, games: Integers, actions: Integers, threads: int, table: LabelTable
    ) -> tuple[Preview, NDArray[np.float32]]:
        """Return where checked actions would lead by the end of their turns, with the labels."""
        preview, labels = Preview.blank(self.rules, games.shape), table.blank(len(games))
        if self.lineup.pilot is None or self.python_agents:
            raise ValueError("A preview needs an adviser or an autopilot, and only bots as agents")
        readers = kernels_of(self.rules).summarise.address, table.sources

        def try_actions(part: slice) -> int:
            own = (array[part] for array in (games, actions, labels, *preview))
            return kernels.preview_games.run(self.config, rows, rows[0].copy(), *readers, *own)

        in_parts(try_actions, len(games), threads, self.grain_size)
        return preview, labels

    def mask(self, row: Bytes, seat: int) -> NDArray[np.int8]:
        """Return any seat's mask in one game."""
        mask = np.empty(self.action_count, np.int8)
        kernels.observe_seat.run(self.config, row, seat, NO_BYTES, mask)
        return mask

    def observe_decisions(
        self, rows: Bytes, games: Integers, agent: PythonAgent | None = None
    ) -> tuple[Bytes, NDArray[np.int8], Integers]:
        """Return the observations, masks and seats of the pending decisions of running games."""
        size = self.observation_size
        if agent and agent.history is not None:
            if agent.history > self._history:
                raise ValueError(f"{agent.spec} needs the option history={agent.history}")
            size = with_history(self.rules.observation, agent.history).dtype.itemsize
        observations = np.empty((len(games), size), np.uint8)
        masks = np.empty((len(games), self.action_count), np.int8)
        seats = np.empty(len(games), np.int64)
        kernels.observe_games.run(self.config, rows, games, observations, masks, seats)
        return observations, masks, seats

    def masks(self, rows: Bytes) -> NDArray[np.int8]:
        """Return the mask of each game's pending decision."""
        masks = np.empty((len(rows), self.action_count), np.int8)
        kernels.mask_games.run(rows, masks)
        return masks

    def observe_all_seats(self, rows: Bytes, games: Integers) -> Bytes:
        """Return every seat's observation, by game and seat."""
        observations = np.empty((len(games), self.seats, self.observation_size), np.uint8)
        kernels.observe_all_seats.run(self.config, rows, games, observations)
        return observations

    def legal_sets(self, rows: Bytes, games: Integers) -> Bytes:
        """Return a copy of each game's legal set, side by side."""
        return np.ascontiguousarray(rows[games, _LEGAL])

    def checked(
        self, rows: Bytes, games: Integers, legal: Bytes, actions: ArrayLike, strict: bool = False
    ) -> Integers:
        """Return one action per game as the kernels need them, or raise for the first bad one.

        `legal` is these games' `legal_sets`. `strict` refuses an illegal action even if the
        settings would have it forfeit the game.
        """
        numbers = whole_numbers(actions, len(games))
        place = kernels.check_games.run(self.config, legal, numbers, strict)
        if place != kernels.ALL_PLAYABLE:
            game = games[place]
            try:
                self.refuse(rows[game], view(GameHeader, rows[game]).seat, numbers[place])
            except IllegalActionError as error:
                raise IllegalActionError(f"In game {game}, {error}") from None
        return numbers

    def refuse(self, row: Bytes, seat: int, action: int) -> NoReturn:
        """Raise the error for an action that the kernels refused."""
        seat, action = int(seat), action_number(action, self.action_count)
        if seat == NOBODY or view(GameHeader, row).seat == NOBODY:
            raise self.refusal(None, action, "the game is over")
        deciding = kernels.observe_seat.run(self.config, row, seat, NO_BYTES, NO_MASK)
        raise self.refusal(
            seat, action, self._reason(row, seat, action) if deciding else NO_DECISION
        )

    def refusal(self, seat: int | None, action: int, reason: str) -> IllegalActionError:
        """Return the error for an action that a seat, or anybody, cannot take."""
        who = "nobody can" if seat is None else f"{seat_name(seat)} cannot"
        return IllegalActionError(
            f"{who} take action {action} ({self.rules.actions[action]}): {reason}"
        )

    def _reason(self, row: Bytes, seat: int, action: int) -> str:
        seat_state = self.holders(row[None])[0, seat]
        talking = view(GameHeader, row).agent == seat_state
        piloted = self.lineup.piloted and self.lineup.pilot_of(seat_state) != seat_state
        shown_all = talking and seat_state in self.lineup.shown_all
        if piloted and not shown_all and talking != (action in self.setup.talk):
            return "its autopilot makes the board moves, and only those"
        return self.rules.refusal(row[self.state], seat, action)

    def ask(
        self, agent: PythonAgent, rows: Bytes, games: Integers, memories: Bytes | None = None
    ) -> tuple[Integers, Bytes]:
        """Return a Python agent's checked actions, and its new memories. No game changes."""
        observations, masks, _ = self.observe_decisions(rows, games, agent)
        seeds = [seeds_of(self.config, rows, games)] if agent.seeded else []
        before = observations[:, :0] if memories is None else memories
        actions, after = agent.answer(observations, masks, before, *seeds)
        with agent.blamed():
            numbers = whole_numbers(on_host(actions), len(games))
            if not kernels.are_legal.run(rows, games, numbers):
                self.checked(rows, games, self.legal_sets(rows, games), numbers, strict=True)
        return numbers, after


def borrowed(game: Lent) -> tuple[Engine, Bytes]:
    """Return the engine and the row of a game that is lent to a bot."""
    engine = _BY_CONFIG[game.table]
    return engine, bytes_at(game.row, engine.row_size)


def whole_numbers(actions: ArrayLike | Sequence[int], count: int) -> Integers:
    """Return `actions` as a contiguous array of `count` 64-bit integers."""
    numbers = np.asarray(actions)
    if numbers.shape != (count,):
        raise ValueError(f"Expected one action per game, of shape ({count},), not {numbers.shape}")
    if numbers.dtype.kind not in "iu":
        raise TypeError(f"Actions must be whole numbers, not {numbers.dtype}")
    return numbers.astype(_INT64, "C", copy=False)
