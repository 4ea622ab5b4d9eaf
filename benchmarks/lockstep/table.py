"""One game, played move by move in both engines."""

from dataclasses import dataclass

from catan_diplo_env import catan_v0
from catan_diplo_env.catan.actions import KIND
from catan_diplo_env.catan.state import Phase
from catan_diplo_env.catan_v0 import ACTIONS, Action
from catan_diplo_env.interfaces.game import Game
from lockstep import rulings
from lockstep.agreement import DisagreementError, agrees_on, check, phase_of
from lockstep.edits import rekeyed
from lockstep.numbering import OUR_ACTION, PLAYERS, THEIR_ACTION
from lockstep.referee import Referee
from lockstep.rulings import Ruling
from lockstep.snapshot import POINTS_TO_WIN, TURN_LIMIT

ALPHABETA = "alphabeta"  # as the agent: a fourth bot, in our seat
OPTIONS = {
    "players": PLAYERS,
    "points_to_win": POINTS_TO_WIN,
    "turn_limit": TURN_LIMIT,
    "trading": False,
    "skip_forced": False,
}
# The field in which each chance move shows its outcome.
CHANCE = {Action.ROLL: "roll", Action.BUY_CARD: "cards", Action.STEAL: "hand"}
MAX_KEYS = 10_000  # the rarest outcome, one card of a full hand, needs about a hundred


@dataclass(frozen=True)
class Outcome:
    """How a game went for our seat. `fault` says why it was dropped, if it was."""

    won: bool
    points: int
    cut_off: bool
    rulings: frozenset[Ruling]
    fault: str | None


class Table:
    """Our agent in one seat and AlphaBeta in the rest, on a board that fastcatan deals."""

    def __init__(self, referee: Referee, agent: str, seat: int, depth: int, seed: int) -> None:
        self._referee, self._agent, self._seat, self._depth = referee, agent, seat, depth
        self._theirs = referee.reset(seed)
        self._game = catan_v0.game(seed=seed, board=self._theirs.board(), **OPTIONS)
        self._rulings: set[Ruling] = set()

    def play(self) -> Outcome:
        """Play to the end, or until the engines part."""
        fault = None
        try:
            while not self._theirs.over:
                self._move()
        except DisagreementError as error:
            fault = f"turn {self._game.position()['turn']}: {error}"
        winner, points = self._theirs.winner, self._theirs.points[self._seat]
        won, cut_off = (not fault and winner == seat for seat in (self._seat, None))
        return Outcome(won, points, cut_off, frozenset(self._rulings), fault)

    def _move(self) -> None:
        seat, before = self._theirs.seat, self._game
        ours_to_move = seat == self._seat and self._agent != ALPHABETA
        action, move = self._ask_agent() if ours_to_move else self._ask_bot()
        try:
            if not (before.action_mask(seat)[action] and self._theirs.allows(move)):
                raise DisagreementError("it is not legal in both engines")
            self._theirs = self._referee.step(move)
            self._follow(action, seat)
            self._rulings.update(rulings.after_move(before, self._game, self._theirs, action))
            check(self._game, self._theirs)
        except DisagreementError as error:
            raise DisagreementError(f'seat {seat} chose "{ACTIONS[action]}": {error}') from None

    def _ask_agent(self) -> tuple[int, int]:
        """Return our agent's choice, as our action and as fastcatan's."""
        game = _at_decision_of(self._game, self._seat)
        if not game.legal_actions():
            raise DisagreementError("our agent has no move that is legal in both engines")
        action = game.expert_action(self._agent)
        return action, THEIR_ACTION[self._theirs.player][action]

    def _ask_bot(self) -> tuple[int, int]:
        """Return AlphaBeta's choice, as our action and as fastcatan's."""
        player = self._theirs.player
        move = self._referee.decide(player, self._depth)
        if move not in OUR_ACTION[player]:
            raise DisagreementError(f"AlphaBeta returned {move}, which is no action of ours")
        action = OUR_ACTION[player][move]
        self._rulings.update(rulings.before_bot_move(self._game, self._theirs, action))
        return action, move

    def _follow(self, action: int, seat: int) -> None:
        """Play in our game what fastcatan has just played."""
        self._game = self._with_their_chance(action, seat)
        robbed_at_once = KIND[action] == Action.ROBBER and self._theirs.phase != Phase.STEAL
        if robbed_at_once and phase_of(self._game) == Phase.STEAL:  # there is only one victim
            self._game = self._with_their_chance(self._game.legal_actions()[0], seat)

    def _with_their_chance(self, action: int, seat: int) -> Game:
        shown_in = CHANCE.get(KIND[action])
        for key in range(MAX_KEYS):
            game = rekeyed(self._game, key) if shown_in else self._game.clone()
            game.apply(action, seat)
            if not shown_in or agrees_on(game, self._theirs, shown_in):
                return game
        raise DisagreementError(f"no chance of ours gives fastcatan's {shown_in}")


def _at_decision_of(game: Game, seat: int) -> Game:
    """Return a copy in which `seat` is the lowest to act, as `expert_action` needs.

    fastcatan takes discards clockwise from the roller. Lower seats that are still to discard do so
    anyhow in the copy, which `seat` cannot see.
    """
    game = game.clone()
    while game.seat != seat:
        game.apply(game.legal_actions()[0])
    return game
