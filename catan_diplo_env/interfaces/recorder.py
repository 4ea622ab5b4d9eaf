"""Taking games down as they are played."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np

from catan_diplo_env.core.bot import labels_of
from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.concurrency.signals import signals_deferred
from catan_diplo_env.core.engine.agent import CompiledAgent, PythonAgent
from catan_diplo_env.core.engine.engine import Engine
from catan_diplo_env.core.engine.inner_state import captions, inner_state
from catan_diplo_env.core.engine.kernels import Integers
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader
from catan_diplo_env.core.state import NOBODY, State, Status
from catan_diplo_env.interfaces.replay import (
    FORMAT,
    Change,
    Ending,
    Feelings,
    Player,
    Replay,
    ReplayFile,
    Thought,
)

CHOICES, DIGITS = 5, 3  # kept of a policy's actions, and of a number
WORDS = "words"  # as a label: the bot's captions


@dataclass
class Recording:
    """One game so far. Everything is noted by step, so a step that is undone is written over."""

    start: Bytes
    state: Bytes  # the latest
    decided: bool = False  # whether a learner has made a move
    closed: bool = False
    moves: list[tuple[int, int]] = field(default_factory=list)
    minds: list[tuple[int, list[Feelings]]] = field(default_factory=list)
    expressions: dict[int, list[Any]] = field(default_factory=dict)
    thoughts: list[Thought] = field(default_factory=list)
    heard: tuple[int, int] = (-1, -1)  # the events and the turn when the minds were last read


class Recorder:
    """An engine's listener, which hands on each game, packed, with the number of its row."""

    def __init__(self, keep: Callable[[int, bytes], object], engine: Engine) -> None:
        self._engine, self._keep = engine, keep
        self._recordings: dict[int, Recording] = {}
        # In a transaction: the recordings that were replaced, and the games yet to be handed on.
        self._replaced: dict[int, Recording] = {}
        self._outbox: deque[tuple[Recording, bytes]] | None = None
        bots = [agent for agent in engine.lineup.agents if isinstance(agent, CompiledAgent)]
        parts = [part for bot in bots for part in bot.parts]
        self._labels = {
            f"{part.name}.{name}": about.doc
            for part in parts
            for name, about in labels_of(part.code.mind).items()
        }
        self._expressive = bool(view(BatchConfig, engine.config).express)
        self._feeling = bool(self._labels) or any(part.code.caption for part in parts)

    def recording_of(self, row: Bytes) -> Recording | None:
        """Return a row's game. There is none in a copy of an environment, until its next."""
        recording = self._recordings.get(int(view(GameHeader, row).recording_id))
        same = (
            recording is not None and recording.start[_EPISODE].tobytes() == row[_EPISODE].tobytes()
        )
        return recording if same else None

    def begin(self, row: Bytes) -> None:
        """Start a recording, after handing on the row's last game if it was given up."""
        number = int(view(GameHeader, row).recording_id)
        if number in self._recordings:
            self._replaced.setdefault(number, self._recordings[number])
            self._give_up(self._recordings[number])
        self._recordings[number] = recording = Recording(row.copy(), row[self._engine.state].copy())
        self._read_minds(recording, row)

    def consult(
        self, agent: PythonAgent, rows: Bytes, games: Integers, actions: Integers, memories: Bytes
    ) -> None:
        """Note what a policy thinks, if it can `explain` itself."""
        recorded = self._engine.headers(rows)["recording_id"][games] != 0
        if not hasattr(agent.policy, "explain") or not recorded.any():
            return
        observations, masks, _ = self._engine.observe_decisions(rows, games[recorded], agent)
        chances, values = _explained(agent, observations, masks, memories[recorded])
        opinions = zip(games[recorded], actions[recorded], masks, chances, values, strict=True)
        for game, action, mask, own, value in opinions:
            if (recording := self.recording_of(rows[game])) and np.isfinite(
                [*own[mask > 0], value]
            ).all():
                thought = _thought(view(GameHeader, rows[game]), action, mask, own, value)
                while recording.thoughts and recording.thoughts[-1].step >= thought.step:
                    recording.thoughts.pop()
                recording.thoughts.append(thought)

    def move(self, row: Bytes, seat: int, action: int) -> None:
        """Note an action."""
        if recording := self.recording_of(row):
            header = view(GameHeader, row)
            recording.moves[header.steps - 1 :] = [(seat, action)]
            recording.expressions.pop(header.steps, None)
            if self._expressive and header.state.turn != view(State, recording.state).turn:
                by_seat = enumerate(self._engine.expressions(row).tolist())
                recording.expressions[int(header.steps)] = [
                    (seat, *numbers) for seat, numbers in by_seat
                ]
            recording.state[:], recording.decided = row[self._engine.state], bool(header.decisions)
            self._read_minds(recording, row)

    def end(self, row: Bytes) -> None:
        """Hand on a game."""
        if (recording := self.recording_of(row)) and not recording.closed:
            header = view(GameHeader, row)
            del recording.moves[header.steps :]
            recording.state[:] = row[self._engine.state]
            ending: Ending = "truncated" if header.state.status == Status.TRUNCATED else "finished"
            self._hand_on(recording, ending if header.offender == NOBODY else "forfeited")

    def close(self) -> None:
        """Hand on each game under way in which a learner has moved."""
        with signals_deferred():
            for recording in self._recordings.values():
                self._give_up(recording)

    def begin_transaction(self) -> None:
        """Hand on no game until `commit`."""
        self._replaced, self._outbox = {}, deque()

    def commit(self) -> None:
        """Hand on the games that have ended in the transaction."""
        while self._outbox:
            self._deliver(*self._outbox[0])
            self._outbox.popleft()
        self._replaced, self._outbox = {}, None

    def roll_back(self) -> None:
        """Go back to the games that were under way as the transaction began."""
        for recording, _ in self._outbox or ():
            recording.closed = False
        self._recordings |= self._replaced
        self._replaced, self._outbox = {}, None

    def replay_of(self, recording: Recording, ending: Ending) -> Replay:
        """Return a game as far as it has come."""
        engine, header, steps = (
            self._engine,
            view(GameHeader, recording.start),
            len(recording.moves),
        )
        agents = [
            engine.lineup.agents[holder] for holder in engine.holders(recording.start[None])[0]
        ]
        return Replay(
            format=FORMAT,
            game=engine.rules.title,
            seed=int(header.seed),
            slot=int(header.index),
            episode=int(header.episode),
            players=[Player(spec=a and a.spec, version=a and a.version) for a in agents],
            position=engine.rules.position(engine.setup, recording.start[engine.state]),
            chance=(int(header.state.rng.key), int(header.state.rng.offset)),
            seats=[seat for seat, _ in recording.moves],
            actions=[action for _, action in recording.moves],
            expressions={step: own for step, own in recording.expressions.items() if step <= steps},
            ending=ending,
            scores=engine.rules.statistics(engine.setup, recording.state[None])["score"][
                0
            ].tolist(),
            labels=self._labels,
            changes=_changes([each for each in recording.minds if each[0] <= steps]),
            thoughts=[thought for thought in recording.thoughts if thought.step < steps],
        )

    def _give_up(self, recording: Recording) -> None:
        if recording.decided and not recording.closed:
            self._hand_on(recording, "unfinished")

    def _hand_on(self, recording: Recording, ending: Ending) -> None:
        with signals_deferred():  # pydantic would turn Ctrl-C into an error of its own
            packed = self.replay_of(recording, ending).packed()
        if self._outbox is None:
            self._deliver(recording, packed)
        else:
            self._outbox.append((recording, packed))
        recording.closed = True

    def _deliver(self, recording: Recording, packed: bytes) -> None:
        self._keep(int(view(GameHeader, recording.start).recording_id) - 1, packed)

    def _read_minds(self, recording: Recording, row: Bytes) -> None:
        """They are read whenever bots have had something to notice."""
        if not self._feeling:
            return
        header = view(GameHeader, row)
        while recording.minds and recording.minds[-1][0] >= header.steps:
            recording.minds.pop()
            recording.heard = Recording.heard
        if recording.heard != (heard := (int(header.state.events_written), int(header.state.turn))):
            recording.heard = heard
            recording.minds.append((int(header.steps), _feelings(self._engine, row)))


_EPISODE = slice(GameHeader.offset_of("seed"), GameHeader.offset_of("steps"))


def into_file(file: ReplayFile, engine: Engine) -> Recorder:
    """Return the recorder that adds an engine's games to a file."""
    return Recorder(lambda _, packed: file.add(packed), engine)


def _feelings(engine: Engine, row: Bytes) -> list[Feelings]:
    minds: list[Feelings] = [{} for _ in range(engine.seats)]
    for label, (values,) in inner_state(engine, row[None]).items():
        known = np.isfinite(values).reshape(engine.seats, -1).all(axis=1)
        rounded = values.astype(float).round(DIGITS).tolist()
        for seat in np.flatnonzero(known).tolist():
            minds[seat][label] = rounded[seat]
    for seat, words in captions(engine, row).items():
        minds[seat][WORDS] = "; ".join(filter(None, words))
    return minds


def _changes(minds: list[tuple[int, list[Feelings]]]) -> list[Change]:
    changes, latest = [], dict[int, Feelings]()
    for step, by_seat in minds:
        for seat, now in enumerate(by_seat):
            before, latest[seat] = latest.get(seat, {}), now
            if new := {label: value for label, value in now.items() if before.get(label) != value}:
                changes.append(Change(step=step, seat=seat, values=new))
    return changes


def _explained(
    agent: PythonAgent, observations: Bytes, masks: Any, memories: Bytes
) -> tuple[Any, Any]:
    answer = cast(Any, agent.policy).explain(observations, masks, *agent.states_in(memories))
    try:
        chances, values = (np.asarray(part, float) for part in answer)
        return chances.reshape(masks.shape), values.reshape(len(masks))
    except (TypeError, ValueError) as error:
        wanted = f"chances of shape {masks.shape} and {len(masks)} values"
        raise ValueError(f"{agent.spec}'s explain() must return {wanted}: {error}") from None


def _thought(header: GameHeader, action: int, mask: Any, chances: Any, value: float) -> Thought:
    others = sorted(set(mask.nonzero()[0]) - {action}, key=lambda each: (-chances[each], each))
    likeliest = [action, *others[: CHOICES - 1]]
    return Thought(
        step=int(header.steps),
        seat=int(header.seat),
        value=round(float(value), DIGITS),
        chances=[(int(each), round(float(chances[each]), DIGITS)) for each in likeliest],
    )
