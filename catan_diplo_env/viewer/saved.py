"""A saved game of the `diplomacy` package as frames, with its messages."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from catan_diplo_env.core.compiler import Bytes, view
from catan_diplo_env.core.display.presenter import Remark
from catan_diplo_env.core.validation import validated
from catan_diplo_env.diplomacy.definition import RULES
from catan_diplo_env.diplomacy.display.narration import of_orders, of_phase
from catan_diplo_env.diplomacy.game import DiplomacyGame, Orders
from catan_diplo_env.diplomacy.positions.saving import board_of
from catan_diplo_env.diplomacy.saved_games.replaying import replay_in_full
from catan_diplo_env.diplomacy.state import Diplomacy
from catan_diplo_env.viewer.frame_store import Album, Data

_DRAW = Remark("The game ends in a draw.")
_DEPARTURE = Remark("The record goes on from another board than these orders lead to.")


class _Message(BaseModel, defer_build=True):
    sender: str
    recipient: str
    message: str

    def remark(self, powers: tuple[str, ...]) -> Remark:
        """One to anyone but a power, such as GLOBAL, is for all to read."""
        names = self.sender.upper(), self.recipient.upper()
        parties = tuple(seat for seat, power in enumerate(powers) if power in names)
        text = f"{self.sender} to {self.recipient}: {self.message}"
        return Remark(text, parties if names[1] in powers else None)


class _Phase(BaseModel, defer_build=True):
    name: str
    messages: list[_Message] | dict[str, _Message] | None = None  # dipcc has them by time


class _Talk(BaseModel, defer_build=True):
    id: object = None
    phases: list[_Phase]


def story_of_saved(saved: dict[str, Any]) -> Data:
    """Play a saved game again, and return its page's data, with every power's view."""
    phases = list(replay_in_full(saved, False, {}, keep_trapped=True))
    talk = validated(_Talk, saved, "saved game")
    title = "Saved game" if talk.id is None else f"Saved game {talk.id}"
    first = phases[0][0]
    album = Album(
        RULES, first._engine.setup, title, [""] * first.seats, [None, *range(first.seats)]
    )
    unread, shown = talk.phases, first.memory
    album.add(shown)
    for number, (game, orders, recorded) in enumerate(phases, 1):
        if _board(game.memory) != _board(shown):
            album.add(game.memory, [_DRAW if game.over else _DEPARTURE])
        names = [phase.name.strip().upper() for phase in unread]
        due = names.index(game.phase) + 1 if game.phase in names else 0
        due = len(unread) if number == len(phases) else due
        if press := list(_press(unread[:due], game.powers)):
            album.add(game.memory, press)
        unread, shown = unread[due:], game.memory
        if number < len(phases) and not _called_off(game, following := phases[number][0]):
            shown, remarks = _played(game, orders, following)
            album.add(shown, [*_voided(game, recorded.orders), *remarks])
    return album.as_data() | {"labels": {}}


def _voided(game: DiplomacyGame, given: Orders) -> Iterator[Remark]:
    for each in game.clone().play_orders(given, illegal="void"):
        yield Remark(f"{each.power} orders {each.order}, which is void: {each.reason}.")


def _played(
    game: DiplomacyGame, orders: Orders, following: DiplomacyGame
) -> tuple[Bytes, Iterator[Remark]]:
    """Return the state to show after some orders, with the record's retreats, and what to say."""
    later = game.clone()
    later.play_orders(orders, illegal="void")
    if not _offers_other_retreats(following, later):
        return later.memory, of_phase(game.memory, later.memory)
    memory = following.memory.copy()
    view(Diplomacy, memory).last_season = view(Diplomacy, game.memory).season  # for the arrows
    return memory, of_orders(later.memory)


def _offers_other_retreats(recorded: DiplomacyGame, ours: DiplomacyGame) -> bool:
    one, other = recorded.board(), ours.board()
    differs = one["units"] == other["units"] and one["retreats"] != other["retreats"]
    return differs and recorded.phase.endswith("R")


def _board(memory: Bytes) -> list[object]:
    board = board_of(view(Diplomacy, memory))
    return [board[key] for key in ("phase", "units", "centers")]


def _called_off(game: DiplomacyGame, after: DiplomacyGame) -> bool:
    return after.over and _board(game.memory)[1:] == _board(after.memory)[1:]


def _press(phases: list[_Phase], powers: tuple[str, ...]) -> Iterator[Remark]:
    for phase in phases:
        messages = phase.messages.values() if isinstance(phase.messages, dict) else phase.messages
        yield from (message.remark(powers) for message in messages or ())
