"""A person's games against agents, as frames and choices of that person's seat alone."""

from functools import partial
from typing import Any, cast

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.display.presenter import Remark
from catan_diplo_env.core.engine.engine import names_of
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.interfaces.game import Game
from catan_diplo_env.interfaces.recorder import Recorder, Recording
from catan_diplo_env.interfaces.runners.assembly import make_single_agent_engine
from catan_diplo_env.interfaces.runners.single_runner import SingleRunner
from catan_diplo_env.viewer.frame_store import Album, Data, shape_data

PERSON = "you"


class Session:
    """One game after another. A copy of each follows its recording, so that every move can be told.

    Attributes:
        version: Raised by every change, so that a page can say what it was answering.
    """

    _follower: Game
    _followed: int  # the moves of the recording that it has played
    _steps_back: list[tuple[Bytes, Game, int]]  # the row, and those two, before each private step

    def __init__(self, rules: Rules[Any], seed: int | None, **options: Any) -> None:
        self._presenter, self.version = rules.presenting(), 0
        engine = make_single_agent_engine(rules, **options)
        if not engine.listener:
            engine = engine.changed(listener=partial(Recorder, lambda *_: None))
        self._runner, self._recorder = SingleRunner(engine), cast(Recorder, engine.listener)
        self._begin(seed)

    def as_data(self, first_frame: int | None = None) -> Data:
        """Return all that the page needs, or only what has come since it had so many frames."""
        data = self._album.as_data() if first_frame is None else {}
        frames = self._album.frames[first_frame:]
        return data | {"frames": frames, "version": self.version, "prompt": self._prompt()}

    def play(self, action: Any) -> None:
        """Play the person's action, and the agents' moves after it."""
        earlier = self._runner.row.copy(), self._follower.clone(), self._followed
        self._runner.step(action)
        told = self._follow()
        # So it was one step of a draft, after which nobody else has moved.
        private = not told and self._followed == earlier[2] + 1
        self._steps_back = [*self._steps_back, earlier] if private else []

    def take_back(self) -> None:
        """Undo a step that nobody could have noticed."""
        if not self._steps_back:
            raise ValueError("There is no step to take back")
        row, self._follower, self._followed = self._steps_back.pop()
        self._runner.row[:] = row
        del self._recording.moves[self._followed :]
        self._follow()

    def play_again(self) -> None:
        """Start the next game, once this one is over."""
        if self._runner.seat != NOBODY:
            raise ValueError("This game is not over")
        self._begin(None)

    def close(self) -> None:
        """Record a game that is under way, if games are recorded."""
        self._runner.engine.close()

    def _begin(self, seed: int | None) -> None:
        runner, rules, setup = self._runner, self._runner.engine.rules, self._runner.engine.setup
        runner.reset(seed)
        self._seat, self._recording = (
            runner.seat,
            cast(Recording, self._recorder.recording_of(runner.row)),
        )
        self._follower = self._recorder.replay_of(self._recording, "unfinished").start(rules)
        self._followed, self._steps_back = 0, []
        title = f"{rules.title}: you are {names_of(rules, setup)[self._seat]}"
        if setup.team_size > 1:
            title += f", of {rules.roles_in(setup)[self._seat // setup.team_size]}"
        agents = [spec or PERSON for spec in runner.specs()]
        self._album = Album(rules, setup, title, agents, [self._seat])
        self._album.add(self._follower.memory)
        self._follow()

    def _follow(self) -> bool:
        """Catch up with the recording. Return whether there was anything to tell, to any seat."""
        game, told = self._follower, False
        for step, (seat, action) in enumerate(
            self._recording.moves[self._followed :], self._followed
        ):
            before = game.memory.copy()
            game._follow(seat, action, self._recording.expressions.get(step + 1, ()))
            remarks: list[Remark] = list(self._presenter.narrate(before, game.memory, seat, action))
            if self._album.is_news(remarks):
                self._album.add(game.memory, remarks)
            told |= bool(remarks)
        self._album.add(game.memory)
        self._followed, self.version = len(self._recording.moves), self.version + 1
        return told

    def _prompt(self) -> Data | None:
        runner = self._runner
        if runner.seat == NOBODY:
            return None
        legal = runner.engine.mask(runner.row, self._seat).nonzero()[0].tolist()
        prompt = self._presenter.prompt(self._follower.memory, self._seat, legal)
        return {
            "text": prompt.text,
            "choices": [
                choice._asdict() | {"spot": choice.spot and shape_data(choice.spot)}
                for choice in prompt.choices
            ],
            "marks": list(map(shape_data, prompt.marks)),
            "weighty": prompt.weighty,
            "undoable": bool(self._steps_back),
        }
