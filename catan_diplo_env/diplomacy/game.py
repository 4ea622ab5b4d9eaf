"""`DiplomacyGame`: the forward model, which also takes whole orders as text."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import numpy as np

from catan_diplo_env.core.compiler import view
from catan_diplo_env.core.engine.agent import Decision
from catan_diplo_env.core.validation import IllegalActionError, brief
from catan_diplo_env.diplomacy.actions import Action
from catan_diplo_env.diplomacy.display import describe
from catan_diplo_env.diplomacy.display.describe import Outcome
from catan_diplo_env.diplomacy.map.tables import POWER_NAMES, POWERS
from catan_diplo_env.diplomacy.orders_text import encoding, legal, submit, to_actions
from catan_diplo_env.diplomacy.orders_text.parse import orders_in, read_order, read_power
from catan_diplo_env.diplomacy.positions import loading
from catan_diplo_env.diplomacy.positions.saving import board_of
from catan_diplo_env.diplomacy.rules.refusals import fault_text
from catan_diplo_env.diplomacy.state import Diplomacy
from catan_diplo_env.interfaces.game import Game

Orders = Mapping[str, Iterable[str] | None]

_EVERYONE = 2**POWERS - 1


class DiplomacyGame(Game):
    """One game of Diplomacy. It can be played action by action, or a phase at a time."""

    @property
    def phase(self) -> str:
        """The phase, such as "S1901M", or "COMPLETED"."""
        return describe.phase_name(view(Diplomacy, self.memory))

    def board(self) -> dict[str, Any]:
        """Return the public part of `position()`: phase, units, centers, retreats, influence."""
        return board_of(view(Diplomacy, self.memory))

    def legal_orders(self, power: str | None = None) -> dict[str, list[str]]:
        """Return this phase's legal orders by province, for one power or for all."""
        seats = _EVERYONE if power is None else 1 << read_power(power)
        return {} if self.over else legal.legal_orders(self.memory, seats)

    def play_orders(
        self, orders: Orders, illegal: Literal["raise", "void"] = "raise"
    ) -> list[Outcome]:
        """Adjudicate this phase with these orders, by power, in place of any pending ones.

        What is left of the press is passed over. A unit without an order holds, or is disbanded
        if it has to retreat; builds are waived, and removals follow the rules of civil disorder.
        An illegal order raises an error and changes nothing, or is voided and returned.
        """
        if illegal not in ("raise", "void"):
            raise ValueError(f"illegal must be 'raise' or 'void', not {brief(illegal)}")
        if self.over:
            raise IllegalActionError("The game is over, so there are no orders to give")
        given, encoded_orders, voided = _read(orders)
        memory = self.memory.copy()
        if any(faults := submit.submit_orders(memory, encoded_orders, finish=True)):
            voided += self._explain(given, encoded_orders, faults)
        if voided and illegal == "raise":
            first = voided[0]
            raise IllegalActionError(
                f"{first.power} cannot order {brief(first.order)}: {first.reason}"
            )
        self._take_over(memory)
        return voided

    def decisions(self, orders: Orders) -> Iterator[Decision]:
        """Yield the observation, mask and action of each step by which a phase's orders are given.

        Powers that are not named are left out, and so is any press. The game does not change.
        """
        played = self.clone()
        played.play_orders(orders)
        named = set(map(read_power, orders))
        # As they were carried out, the orders leave no unit without one.
        spelled = [
            encoding.encoded(read_power(each.power), each.order) for each in played.outcomes()
        ]
        game, encoded_orders = self.clone(), np.frombuffer(bytearray().join(spelled), np.uint8)
        while game.phase == self.phase and (seat := game.seat) is not None:
            mask, action = game.action_mask(), int(Action.PASS)
            if not mask[Action.PASS]:
                action = to_actions.next_step.run(game.memory, seat, encoded_orders, mask)
                if seat in named:
                    yield game.observe(seat), mask, action
            game.apply(action)

    def outcomes(self) -> list[Outcome]:
        """Return what came of each order of the last phase that this game played, and why."""
        return describe.outcomes(view(Diplomacy, self.memory))

    def _add_trapped(self, units: Iterable[tuple[str, str]]) -> None:
        memory = self.memory.copy()
        loading.add_trapped(memory, units)
        self._take_over(memory)

    def _explain(
        self, given: list[tuple[int, str]], encoded_orders: list[bytes], faults: list[int]
    ) -> list[Outcome]:
        memory = self.memory.copy()
        submit.submit_orders(memory, encoded_orders, finish=False)
        game = view(Diplomacy, memory)
        return [
            _voided(seat, text, fault_text(game, seat, read_order(text), fault))
            for (seat, text), fault in zip(given, faults, strict=True)
            if fault
        ]


def _read(orders: Orders) -> tuple[list[tuple[int, str]], list[bytes], list[Outcome]]:
    """Return the orders that can be read, the same encoded, and those that cannot."""
    if not isinstance(orders, Mapping):
        raise TypeError('Orders come by power, as in {"FRANCE": ["A PAR - BUR"]}')
    given, encoded_orders, voided = [], [], []
    for power, texts in orders.items():
        seat = read_power(power)
        for text in _listed(seat, texts):
            if not isinstance(text, str):
                shown = brief(text)
                raise TypeError(f"An order is a text, such as 'A PAR - BUR', not {shown}")
            try:
                encoded_orders.append(encoding.encoded(seat, text))
                given.append((seat, text))
            except ValueError as error:
                voided.append(_voided(seat, text, str(error)))
    return given, encoded_orders, voided


def _listed(seat: int, texts: object) -> list[object]:
    name = POWER_NAMES[seat]
    if not isinstance(texts, list):
        texts = orders_in(texts) if isinstance(texts, str) else () if texts is None else texts
        if isinstance(texts, Mapping | bytes) or not isinstance(texts, Iterable):
            shown = brief(texts)
            raise TypeError(f"{name}'s orders are a list, such as ['A PAR - BUR'], not {shown}")
        texts = list(itertools.islice(texts, legal.MAX_LISTED + 1))
    if len(texts) > legal.MAX_LISTED:
        raise ValueError(f"{name} has over {legal.MAX_LISTED:,} orders in one phase")
    return texts


def _voided(seat: int, text: str, reason: str) -> Outcome:
    return Outcome(POWER_NAMES[seat], text, "illegal", False, reason)
