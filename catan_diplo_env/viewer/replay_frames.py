"""A replay as frames: one for each action of which there is something to say."""

from collections import defaultdict
from typing import Any

from catan_diplo_env.core.display.presenter import Remark
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.interfaces.game import Game
from catan_diplo_env.interfaces.replay import Feelings, Replay, Thought
from catan_diplo_env.viewer.frame_store import Album, Data

LEARNER = "learner"
MOST_VIEWS = 40  # of seats, evenly spread
_BROKEN_OFF = {
    "truncated": "The game was cut off at a limit.",
    "forfeited": "The game was forfeited by an illegal action.",
    "unfinished": "The game was left unfinished.",
}


def story_of(replay: Replay, title: str, rules: Rules[Any] | None) -> Data:
    """Play a replay again, and return its page's data, with every seat's view."""
    games = replay.games(rules)
    before = next(games)
    title += f"{replay.game}, seed {replay.seed}, slot {replay.slot}, episode {replay.episode}"
    agents = [player.spec or LEARNER for player in replay.players]
    album = Album(
        before.rules,
        before._engine.setup,
        title,
        agents,
        [None, *range(0, before.seats, 1 + (before.seats - 1) // MOST_VIEWS)],
    )
    narrate, minds = before.rules.presenting().narrate, _Minds(replay)
    album.add(before.memory, **minds.news(0))
    for step, after in enumerate(games):
        minds.consider(step, before)
        move = replay.seats[step], replay.actions[step]
        if remarks := list(narrate(before.memory, after.memory, *move)):
            album.add(after.memory, remarks, **minds.news(step + 1))
        before = after
    if not before.over:
        album.add(before.memory, [Remark(_BROKEN_OFF[replay.ending])], **minds.news(step=None))
    return album.as_data() | {"labels": replay.labels}


class _Minds:
    """What the agents have felt and thought since the last frame."""

    def __init__(self, replay: Replay) -> None:
        self._changes = sorted(replay.changes, key=lambda change: -change.step)
        self._thoughts = {thought.step: thought for thought in replay.thoughts}
        self._considered: defaultdict[int, list[Data]] = defaultdict(list)

    def consider(self, step: int, game: Game) -> None:
        """Note any thought about the decision that a game stands at."""
        if thought := self._thoughts.get(step):
            self._considered[thought.seat].append(_in_words(thought, game))

    def news(self, step: int | None) -> Data:
        """Return what is new by a step or, given None, all that is left."""
        felt: defaultdict[int, Feelings] = defaultdict(dict)
        while self._changes and (step is None or self._changes[-1].step <= step):
            change = self._changes.pop()
            felt[change.seat] |= change.values
        thoughts, self._considered = self._considered, defaultdict(list)
        return {"minds": felt, "thoughts": thoughts}


def _in_words(thought: Thought, game: Game) -> Data:
    actions = [action for action, _ in thought.chances]
    prompt = game.rules.presenting().prompt(game.memory, thought.seat, actions)
    placed = {choice.action: choice.label for choice in prompt.choices if choice.spot}
    choices = [
        (placed.get(action) or game.describe(action, thought.seat), chance)
        for action, chance in thought.chances
    ]
    return {"value": thought.value, "choices": choices}
