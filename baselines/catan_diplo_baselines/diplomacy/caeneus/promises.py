"""The requests of this phase that a seat knows to have been accepted."""

from catan_diplo_env.core.compiler import compiled
from catan_diplo_env.diplomacy.state import Diplomacy, Message, Reply, Stage


@compiled
def rounds_heard(game: Diplomacy) -> int:
    """Return the number of rounds whose answers have arrived."""
    return game.press_rounds if game.stage == Stage.ORDER else game.press_round


@compiled
def is_promise_of(seat: int, message: Message) -> bool:
    """Say whether a message is a request that a seat has accepted."""
    return message.addressee == seat and message.reply == Reply.ACCEPTED


@compiled
def supports_promised(game: Diplomacy, seat: int, origin: int, end: int) -> int:
    """Return how many supports a seat was promised for a unit that is to end in a province."""
    count = 0
    for number in range(rounds_heard(game)):
        message = game.powers[seat].messages[number]
        if message.reply == Reply.ACCEPTED:
            count += message.subject == origin and message.target == end
    return count
