"""Padding a turn with idle steps, so that their number tells no agent what the others did."""

from typing import NamedTuple

from catan_diplo_env.core.rules import Timetable


class Pace(NamedTuple):
    """Where a parallel environment stands in its turn. Steps count from the episode's start.

    Attributes:
        steps: The steps taken so far.
        turn: The turn that the agents have been shown. The game may already be in the next.
        began: The step at which that turn was first shown.
        padded: The first step that follows its secret stages, however long they really took.
        waiting: Whether the game is ahead of its timetable, so that every agent is idle.
    """

    steps: int = 0
    turn: int = 0
    began: int = 0
    padded: int = 0
    waiting: bool = False

    @classmethod
    def at_start(cls, timetable: Timetable) -> "Pace":
        """Return the pace of an episode, which may begin in the middle of a turn."""
        return cls(0, timetable.turn, -timetable.due, timetable.secret_steps - timetable.due)

    @property
    def public(self) -> bool:
        """Whether every agent may be shown how the game stands."""
        return self.steps in (0, self.began) or self.steps >= self.padded

    def after_step(self, timetable: Timetable, over: bool) -> "Pace":
        """Return the pace one step later, given where the game is then."""
        steps = self.steps + 1
        if timetable.turn == self.turn and not over:
            return self._replace(steps=steps, waiting=steps < self.began + timetable.due)
        if steps < self.padded:
            return self._replace(steps=steps, waiting=True)
        waiting = timetable.due > 0 and not over
        return Pace(steps, timetable.turn, steps, steps + timetable.secret_steps, waiting)
