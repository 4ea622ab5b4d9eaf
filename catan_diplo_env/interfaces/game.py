"""The forward model: one game, every seat, cheap to copy."""

from __future__ import annotations  # so that help() shows the names of types, not their expansions

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from catan_diplo_env.agents import AgentLike, Experts, lineup_of
from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.engine import game_loop, kernels
from catan_diplo_env.core.engine.agent import PythonAgent
from catan_diplo_env.core.engine.batch_config import Settings
from catan_diplo_env.core.engine.engine import NO_BYTES, NO_MASK, ONLY_GAME, Engine, RowOwner
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader
from catan_diplo_env.core.engine.rule_kernels import kernels_of
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.core.validation import action_number, seed_or_entropy, whole_number
from catan_diplo_env.interfaces.runners.advice import Advice
from catan_diplo_env.interfaces.runners.atomic import Guarded, atomic, reading
from catan_diplo_env.interfaces.runners.narration import (
    SocialEvent,
    described,
    numbered_events,
    seen_by,
    unread,
)
from catan_diplo_env.interfaces.runners.options import configure
from catan_diplo_env.rendering.render_modes import pixels


class _Backlog(NamedTuple):
    """The events up to one decision that the game's ring does not have, by their numbers."""

    decision: int
    events: Callable[[], Mapping[int, SocialEvent]]


_NO_BACKLOG = _Backlog(-1, dict)
_REFUSED = int(game_loop.Stop.REFUSED)  # which is quicker to look up


class Game(Guarded, RowOwner):
    """One game in which you play every seat, as returned by `catan_v0.game`.

    It is a forward model: `clone` and `resample_hidden` make cheap copies to search in.

    Example:
        ```python
        from catan_diplo_env import catan_v0

        game = catan_v0.game(seed=0)
        action = game.legal_actions()[0]
        print(game.describe(action))
        game.apply(action)
        ```
    """

    def __init__(self, rules: Rules[Any], seed: int | None = None, **options: Any) -> None:
        self._deal(rules, *configure(rules, **options), seed)

    @classmethod
    def _of(cls, rules: Rules[Any], setup: Setup) -> Self:
        """Return some game with an environment's own options."""
        game = object.__new__(cls)
        game._deal(rules, setup, Settings(), 0)
        return game

    def _deal(self, rules: Rules[Any], setup: Setup, settings: Settings, seed: int | None) -> None:
        lineup = lineup_of([None] * setup.seats, rules)
        self._engine = engine = Engine(rules, setup, lineup, settings, caller_reads_events=True)
        self._experts = Experts(rules)
        self._advice: Advice | None = None  # which clones share, so it is never changed in place
        rows = engine.new_rows(1, seed_or_entropy(seed))
        # A position is shown as it was given, even if its next move is forced.
        kernels.start_games.run(engine.config, rows, ONLY_GAME, not setup.dealt)
        self._row: Bytes = rows[0]
        self._backlog = _NO_BACKLOG
        self._seat = _seat_or_none(view(GameHeader, self._row).seat)

    @property
    def seat(self) -> int | None:
        """The lowest seat that has a decision to make, or None once the game is over."""
        return self._seat

    @property
    def rules(self) -> Rules[Any]:
        """The game that is played."""
        return self._engine.rules

    @property
    def seats(self) -> int:
        """The number of seats."""
        return self._engine.seats

    @property
    def over(self) -> bool:
        """Whether the game has ended, by its rules or at a limit."""
        return self._seat is None

    @property
    def truncated(self) -> bool:
        """Whether a limit cut the game off."""
        return bool(view(GameHeader, self._row).state.status == Status.TRUNCATED)

    @property
    def acting(self) -> list[int]:
        """Every seat that has a decision to make. Several do in a simultaneous phase."""
        look = functools.partial(kernels.observe_seat.run, self._engine.config, self._row)
        return [seat for seat in range(self.seats) if look(seat, NO_BYTES, NO_MASK)]

    @property
    def returns(self) -> NDArray[np.float32]:
        """Each seat's result: zeros until the end or, with shaping, its gain in potential."""
        returns = np.empty(self.seats, np.float32)
        kernels.write_rewards.run(self._engine.config, self._row.copy(), returns, np.array([-1]))
        return returns

    @property
    def scores(self) -> NDArray[Any]:
        """Each seat's score now, such as its points or its centres, secrets included."""
        return self.rules.statistics(self._engine.setup, self.memory[None])["score"][0].copy()  # type: ignore[no-any-return]

    def action_mask(self, seat: int | None = None) -> NDArray[np.int8]:
        """Return 1 for each legal action of `seat`, by default the one to act."""
        seat = (self._seat or 0) if seat is None else self._checked(seat)
        return self._engine.mask(self._row, seat)

    def legal_actions(self, seat: int | None = None) -> list[int]:
        """Return the legal actions of `seat`, by default the one to act, in ascending order."""
        actions: list[int] = self.action_mask(seat).view(np.bool_).nonzero()[0].tolist()
        return actions

    @atomic
    def apply(self, action: int, seat: int | None = None) -> None:
        """Play an action, and any forced moves after it.

        Args:
            action: One of `legal_actions(seat)`.
            seat: Any seat in `acting`. By default the lowest.

        Raises:
            IllegalActionError: With the reason, if the action is illegal. Then nothing changes.
        """
        engine = self._engine
        action = action_number(action, engine.action_count)
        seat = (self._seat or 0) if seat is None else self._checked(seat)
        stop = kernels.step_seat.run(engine.config, self._row, seat, action)
        if stop == _REFUSED:
            engine.refuse(self._row, seat, action)
        self._seat, self._backlog = stop, _NO_BACKLOG
        if stop < 0:
            self._catch_up()

    def _catch_up(self) -> None:
        """Play any forced moves that wait until the events before them are read."""
        config, header = view(BatchConfig, self._engine.config), view(GameHeader, self._row)
        if self._backlog.decision != header.decisions:
            self._backlog = _NO_BACKLOG
        while (
            config.skip_forced and header.legal.count == 1 and game_loop.log_is_full(config, header)
        ):
            self._backlog = _Backlog(int(header.decisions), self._numbered_events().copy)
            kernels.resume.run(self._engine.config, self._row)
        self._seat = _seat_or_none(header.seat)

    def describe(self, action: int, seat: int | None = None) -> str:
        """Say in words what an action means for `seat`, by default the one to act."""
        return described(self._engine, self._row, action, seat)

    def observe(self, seat: int) -> Bytes:
        """Return what `seat` knows, as its observation array."""
        engine = self._engine
        observation = np.empty(engine.observation_size, np.uint8)
        kernels.observe_seat.run(
            engine.config, self._row, self._checked(seat), observation, NO_MASK
        )
        return observation

    def events(self, seat: int | None = None) -> list[SocialEvent]:
        """Return the social events of the last `apply`, such as thefts, trades and broken promises.

        Args:
            seat: Return only those that this seat saw. By default private ones are included.
        """
        return seen_by(seat, self._numbered_events().values(), self._engine)

    def _numbered_events(self) -> dict[int, SocialEvent]:
        recent = numbered_events(self._engine, self._row, unread(self._row))
        return {**self._backlog.events(), **recent}

    @reading
    def expert_action(self, agent: AgentLike, seed: int | None = None) -> int:
        """Return what an agent would do for the seat to act. The game does not change.

        Args:
            agent: Any agent. A bot such as "planner+tft" has no memory of the game so far. An
                agent with memory remembers each seat's decisions that it was asked about.
            seed: Seeds a bot's own random choices, which by default follow from the game's seed.
        """
        if self._seat is None:
            raise ValueError("The game is over, so there is no action to choose")
        row = self._row
        if seed is not None:
            row = row.copy()
            view(GameHeader, row).advice = np.uint64(seed_or_entropy(seed))
        expert = self._experts[agent]
        if not isinstance(expert, PythonAgent) or not expert.memory_size:
            return int(self._engine.advise(row[None], expert)[0])
        advice = self._advice.branch() if self._advice else Advice()
        action, self._advice = int(advice.ask(self._engine, row[None], expert)[0]), advice
        return action

    def clone(self) -> Self:
        """Return an independent copy.

        It has the true secrets and the same dice to come, so a search on it cheats. A fair search
        uses `resample_hidden`.
        """
        twin = object.__new__(type(self))
        twin._engine = self._engine
        twin._experts = self._experts
        twin._advice = self._advice
        twin._row = self._row.copy()
        twin._backlog = self._backlog
        twin._seat = self._seat
        return twin

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Self:
        return self.clone()

    def resample_hidden(self, seat: int, seed: int | None = None) -> Self:
        """Return a determinization: a copy in which all that a seat cannot know is drawn anew.

        Args:
            seat: The seat whose observation and legal actions stay as they are.
            seed: Seeds the new secrets and the dice to come. By default it is random.

        Example:
            ```python
            from catan_diplo_env import catan_v0

            game = catan_v0.game(seed=0)
            guess = game.resample_hidden(game.seat, seed=1)
            assert (guess.observe(game.seat) == game.observe(game.seat)).all()
            ```
        """
        engine, twin = self._engine, self.clone()
        address = kernels_of(engine.rules).resample.address
        acting = kernels.resample.run(
            engine.config, twin._row, address, self._checked(seat), seed_or_entropy(seed)
        )
        twin._seat, twin._backlog = _seat_or_none(acting), _NO_BACKLOG
        if self._advice:
            answers = engine.seat_states(self._row[None])["answers"][0, seat]
            twin._advice = self._advice.known_to(seat, answers)
        return twin

    def position(self) -> dict[str, Any]:
        """Return the whole state but for the chance to come, as data for `game(position=...)`."""
        engine = self._engine
        return engine.rules.position(engine.setup, self._row[engine.state])

    def render(self, seat: int | None = None) -> str:
        """Draw the game as text, as `seat` sees it or, by default, with every secret."""
        seat = None if seat is None else self._checked(seat)
        return self._engine.rules.render(self._row[self._engine.state], seat)

    def pixels(self, seat: int | None = None) -> Bytes:
        """Draw what `render` shows as a picture: a uint8 array of (height, width, RGB)."""
        return pixels(self._engine, self._row, None if seat is None else self._checked(seat))

    def __str__(self) -> str:
        return self.render()

    @property
    def memory(self) -> Bytes:
        """The game's own state, as the functions of its `rules` take it. Never write to it."""
        return self._row[self._engine.state]

    def _set_chance(self, key: int, offset: int) -> None:
        stream = view(GameHeader, self._row).state.rng
        stream.key, stream.offset = np.uint64(key), np.uint64(offset)

    def _follow(self, seat: int, action: int, expressions: Iterable[Sequence[int]]) -> None:
        """Play a recorded action, and then what bots expressed."""
        self.apply(action, seat)
        self._express(expressions)

    def _express(self, expressions: Iterable[Sequence[int]]) -> None:
        """Each is a seat and its numbers."""
        for bot, *numbers in expressions:
            address, expression = (
                kernels_of(self.rules).express.address,
                np.array(numbers, np.int16),
            )
            kernels.express.run(
                self._engine.config, self._row, address, bot, expression.view(np.uint8)
            )

    def _recall(self, events: Callable[[], Mapping[int, SocialEvent]]) -> None:
        """Let `events()` give these, until the next move."""
        header = view(GameHeader, self._row)
        header.events_read = header.state.events_written
        self._backlog = _Backlog(int(header.decisions), events)

    @atomic
    def _take_over(self, memory: Bytes) -> None:
        """Go on from a copy of `memory` that has been played further."""
        acting = kernels.take_over.run(self._engine.config, self._row, memory)
        self._seat, self._backlog = _seat_or_none(acting), _NO_BACKLOG

    def _checked(self, seat: int) -> int:
        if type(seat) is int and 0 <= seat < self._engine.seats:
            return seat
        return whole_number(seat, "seat", 0, self._engine.seats - 1)


def _seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else int(seat)
