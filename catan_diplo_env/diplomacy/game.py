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
from catan_diplo_env.diplomacy.display.refusals import order_refusal
from catan_diplo_env.diplomacy.map.tables import POWERS
from catan_diplo_env.diplomacy.map.variants import Variant
from catan_diplo_env.diplomacy.orders_text import encoding, legal, submit, to_actions
from catan_diplo_env.diplomacy.orders_text.parse import orders_in, read_order, read_power
from catan_diplo_env.diplomacy.positions import loading
from catan_diplo_env.diplomacy.positions.saving import board_of
from catan_diplo_env.diplomacy.state import Diplomacy
from catan_diplo_env.interfaces.game import Game

Orders = Mapping[str, Iterable[str] | None]

_EVERYONE = 2**POWERS - 1


class DiplomacyGame(Game):
    """One game of Diplomacy, as `diplomacy_v0.game()` returns it.

    It has every method of `Game`, to play one action at a time. It can also play a whole phase
    from orders as text, in the notation of the `diplomacy` package.

    Example:
        ```python
        from catan_diplo_env import diplomacy_v0

        game = diplomacy_v0.game()
        game.play_orders({"FRANCE": ["A PAR - BUR", "A MAR S A PAR - BUR"]})
        assert "A BUR" in game.board()["units"]["FRANCE"]
        ```
    """

    @property
    def phase(self) -> str:
        """The phase, such as "S1901M", or "COMPLETED" once the game has been won or scored.

        The first letter is the season: spring, fall or winter. The last is the kind of phase:
        movement, retreats or adjustments.
        """
        return describe.phase_name(view(Diplomacy, self.memory))

    @property
    def powers(self) -> tuple[str, ...]:
        """The name of the power in each seat: all seven, or the two of a variant."""
        return self._engine.setup.roles

    def board(self) -> dict[str, Any]:
        """Return the part of the position that every power can see.

        Returns:
            JSON data that `position=` accepts. It has the `phase` and, by power, the `units`,
            the supply `centers`, the `retreats` open to each dislodged unit, and the `influence`:
            the provinces that the power was the last to stand in. A game for two has `options` as
            well, which name its variant.

        Example:
            ```python
            from catan_diplo_env import diplomacy_v0

            board = diplomacy_v0.game().board()
            assert board["units"]["FRANCE"] == ["A MAR", "A PAR", "F BRE"]
            ```
        """
        game = view(Diplomacy, self.memory)
        variant = Variant(game.variant)
        options = {} if variant == Variant.STANDARD else {"options": {"variant": variant.label}}
        return board_of(game) | options

    def legal_orders(self, power: str | None = None) -> dict[str, list[str]]:
        """Return this phase's legal orders.

        Args:
            power: A power's name, in any letter case. By default, all powers.

        Returns:
            The orders as text, by the province of the unit or of the build. `WAIVE` is not listed.
            Once the game is over there are none.

        Raises:
            ValueError: There is no such power.

        Example:
            ```python
            from catan_diplo_env import diplomacy_v0

            orders = diplomacy_v0.game().legal_orders("FRANCE")
            assert "A PAR - BUR" in orders["PAR"]
            ```
        """
        seats = _EVERYONE if power is None else 1 << read_power(power, self.powers)
        return {} if self.over else legal.legal_orders(self.memory, seats)

    def play_orders(
        self, orders: Orders, illegal: Literal["raise", "void"] = "raise"
    ) -> list[Outcome]:
        """Adjudicate this phase with these orders, and go on to the next.

        They replace any orders that are pending, and what is left of the press is skipped. A unit
        without an order holds, or is disbanded if it has to retreat. Builds that are not ordered
        are waived, and missing removals follow the rules of civil disorder.

        Args:
            orders: Each power's orders, as a list of texts or as one text that has them all.
                Letter case, full names of places and list markup are accepted.
            illegal: With "raise", an illegal order is an error and the game does not change.
                With "void", the order is left out and the others are played.

        Returns:
            The orders that were left out, each with its `reason`. `outcomes()` has the others.

        Raises:
            IllegalActionError: An order is illegal and `illegal` is "raise", or the game is over.
                This is a kind of `ValueError`.
            ValueError: There is no such power, or no such value of `illegal`.
            TypeError: The orders are not texts by power.

        Example:
            ```python
            from catan_diplo_env import diplomacy_v0

            game = diplomacy_v0.game()
            voided = game.play_orders({"FRANCE": "A PAR - MUN, F BRE - MAO"}, illegal="void")
            assert [each.reason for each in voided] == ["A PAR cannot reach MUN"]
            assert game.phase == "F1901M"
            ```
        """
        if illegal not in ("raise", "void"):
            raise ValueError(f"illegal must be 'raise' or 'void', not {brief(illegal)}")
        if self.over:
            raise IllegalActionError("The game is over, so there are no orders to give")
        given, encoded_orders, voided = _read(orders, self.powers)
        memory = self.memory.copy()
        if any(refusals := submit.submit_orders(memory, encoded_orders, finish=True)):
            voided += self._explain(given, encoded_orders, refusals)
        if voided and illegal == "raise":
            first = voided[0]
            raise IllegalActionError(
                f"{first.power} cannot order {brief(first.order)}: {first.reason}"
            )
        self._take_over(memory)
        return voided

    def decisions(self, orders: Orders) -> Iterator[Decision]:
        """Turn a phase's orders into the steps by which an agent would give them, for imitation.

        The game does not change. There are no steps for the press, in which every power passes.

        Args:
            orders: Orders by power, as for `play_orders`. Only the powers named here yield steps,
                also for their units that have no order and so hold.

        Yields:
            The observation, the action mask and the action of each step. A support or a convoy
            takes two steps.

        Raises:
            IllegalActionError: An order is illegal, or the game is over.

        Example:
            ```python
            from catan_diplo_env import diplomacy_v0

            steps = diplomacy_v0.game().decisions({"FRANCE": ["A PAR - BUR"]})
            names = [diplomacy_v0.ACTIONS[action] for observation, mask, action in steps]
            assert sorted(names) == ["hold", "hold", "move to BUR"]
            ```
        """
        played = self.clone()
        played.play_orders(orders)
        named = {read_power(power, self.powers) for power in orders}
        # As they were carried out, the orders leave no unit without one.
        spelled = [
            encoding.encoded(self.powers.index(each.power), each.order)
            for each in played.outcomes()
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
        """Return what came of each order of the last phase that was played.

        Returns:
            One `Outcome` for each order, with its `power`, `order`, `result`, `dislodged` and
            `reason`. Holds and removals for want of an order are among them. The list is empty
            until this game has played a phase.

        Example:
            ```python
            from catan_diplo_env import diplomacy_v0

            game = diplomacy_v0.game()
            game.play_orders({"FRANCE": ["A PAR - BUR"], "GERMANY": ["A MUN - BUR"]})
            failed = {each.order: each.reason for each in game.outcomes() if each.reason}
            assert failed["A PAR - BUR"] == "stopped by A MUN"
            ```
        """
        return describe.outcomes(view(Diplomacy, self.memory))

    def _add_trapped(self, units: Iterable[tuple[str, str]]) -> None:
        memory = self.memory.copy()
        loading.add_trapped(memory, units)
        self._take_over(memory)

    def _explain(
        self, given: list[tuple[int, str]], encoded_orders: list[bytes], refusals: list[int]
    ) -> list[Outcome]:
        memory = self.memory.copy()
        submit.submit_orders(memory, encoded_orders, finish=False)
        game = view(Diplomacy, memory)
        return [
            _voided(self.powers[seat], text, order_refusal(game, read_order(text), refusal))
            for (seat, text), refusal in zip(given, refusals, strict=True)
            if refusal
        ]


def _read(
    orders: Orders, powers: tuple[str, ...]
) -> tuple[list[tuple[int, str]], list[bytes], list[Outcome]]:
    """Return the orders that can be read, the same encoded, and those that cannot."""
    if not isinstance(orders, Mapping):
        raise TypeError('Orders come by power, as in {"FRANCE": ["A PAR - BUR"]}')
    given, encoded_orders, voided = [], [], []
    for power, texts in orders.items():
        seat = read_power(power, powers)
        for text in _listed(powers[seat], texts):
            if not isinstance(text, str):
                shown = brief(text)
                raise TypeError(f"An order is a text, such as 'A PAR - BUR', not {shown}")
            try:
                encoded_orders.append(encoding.encoded(seat, text))
                given.append((seat, text))
            except ValueError as error:
                voided.append(_voided(powers[seat], text, str(error)))
    return given, encoded_orders, voided


def _listed(name: str, texts: object) -> list[object]:
    if not isinstance(texts, list):
        texts = orders_in(texts) if isinstance(texts, str) else () if texts is None else texts
        if isinstance(texts, Mapping | bytes) or not isinstance(texts, Iterable):
            shown = brief(texts)
            raise TypeError(f"{name}'s orders are a list, such as ['A PAR - BUR'], not {shown}")
        texts = list(itertools.islice(texts, legal.MAX_LISTED + 1))
    if len(texts) > legal.MAX_LISTED:
        raise ValueError(f"{name} has over {legal.MAX_LISTED:,} orders in one phase")
    return texts


def _voided(power: str, text: str, reason: str) -> Outcome:
    return Outcome(power, text, "illegal", False, reason)
