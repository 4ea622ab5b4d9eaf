"""`+informed`: an oracle that is told each seat's character, and gives it the best response."""

import numpy as np

from catan_diplo_baselines.characters import common, conduct
from catan_diplo_baselines.characters.common import Character
from catan_diplo_baselines.characters.conduct import Attack, Conducting, Often
from catan_diplo_baselines.characters.treatment import reset
from catan_diplo_env.core.compiler import Array, Int8, bit, compiled, field, has, lowest, members
from catan_diplo_env.core.events import Event
from catan_diplo_env.core.outlook import CIRCLE, Outlook

NEVER, FREELY, EAGERLY = Often
# The best fixed conduct at a table of each character: how to attack, to ask and to pay.
_IN_CATAN = {
    Character.NONE: (Attack.FREELY, EAGERLY, NEVER),
    Character.PUSHOVER: (Attack.FREELY, EAGERLY, NEVER),
    Character.KEEPER: (Attack.BACK, EAGERLY, NEVER),
    Character.OPPORTUNIST: (Attack.FREELY, EAGERLY, NEVER),
    Character.AVENGER: (Attack.NEVER, EAGERLY, NEVER),
    Character.ENFORCER: (Attack.NEVER, EAGERLY, NEVER),
    Character.PROUD: (Attack.FREELY, NEVER, NEVER),
    Character.BULLY: (Attack.FREELY, EAGERLY, NEVER),
    Character.PATRON: (Attack.FREELY, EAGERLY, FREELY),
    Character.PARTISAN: (Attack.BACK, EAGERLY, FREELY),
    Character.ENVIOUS: (Attack.FREELY, EAGERLY, FREELY),
    Character.REFERENCE: (Attack.NEVER, FREELY, FREELY),
}
_IN_DIPLOMACY = {
    Character.NONE: (Attack.FREELY, FREELY, NEVER),
    Character.PUSHOVER: (Attack.FREELY, FREELY, NEVER),
    Character.KEEPER: (Attack.ONE, FREELY, NEVER),
    Character.OPPORTUNIST: (Attack.FREELY, FREELY, NEVER),
    Character.AVENGER: (Attack.ONE, FREELY, NEVER),
    Character.ENFORCER: (Attack.BACK, FREELY, NEVER),
    Character.PROUD: (Attack.ONE, NEVER, NEVER),
    Character.BULLY: (Attack.FREELY, FREELY, NEVER),
    Character.PATRON: (Attack.ONE, FREELY, NEVER),
    Character.PARTISAN: (Attack.ONE, FREELY, NEVER),
    Character.ENVIOUS: (Attack.FREELY, FREELY, NEVER),
    Character.REFERENCE: (Attack.NEVER, FREELY, FREELY),
}
RESPONSES = np.array([[table[each] for each in Character] for table in (_IN_CATAN, _IN_DIPLOMACY)])
KNOWN = (1 << len(Character)) - 1


class Informed(Conducting):
    """What it has been told, and how it means to treat each seat."""

    character: Array[Int8] = field(CIRCLE, doc="The lowest number of that seat's characters, or 0")
    attack: Array[Int8] = field(CIRCLE)
    ask: Array[Int8] = field(CIRCLE)
    pay: Array[Int8] = field(CIRCLE)
    policed: Int8  # whether an enforcer is in the game


@compiled
def _look_up(other: int, characters: int, mind: Informed) -> None:
    """A seat with several characters gets the most careful of their responses."""
    characters = characters & KNOWN or bit(Character.NONE)
    attack, ask, pay = Attack.EAGERLY + 0, EAGERLY + 0, NEVER + 0
    for character in members(characters):
        own = RESPONSES[mind.game, character]
        attack, ask, pay = min(attack, own[0]), min(ask, own[1]), max(pay, own[2])
    mind.attack[other], mind.ask[other], mind.pay[other] = attack, ask, pay
    mind.character[other] = lowest(characters)
    mind.policed |= has(characters, Character.ENFORCER)


@compiled
def _respond(mind: Informed) -> None:
    """Beside an enforcer, it starts on nobody who has kept the peace."""
    reset(mind.treatment)
    for other in members(mind.others):
        protected = mind.policed and not has(mind.aggressors, other)
        attack = min(mind.attack[other], Attack.BACK + 0) if protected else mind.attack[other]
        conduct.treat(other, attack, mind.ask[other], mind.pay[other], mind)
    common.conclude(mind)


@compiled
def notice(game: object, seat: int, event: Event, mind: Informed) -> None:
    """See who attacks, and who agrees to a pact."""
    if conduct.note_attack(seat, event, mind):
        _respond(mind)


@compiled
def tick(game: object, seat: int, outlook: Outlook, mind: Informed) -> None:
    """Take one victim among those who hit back, unless there is easier prey within reach."""
    conduct.begin_turn(outlook, mind)
    easy = hard = mind.policed = 0
    for other in members(mind.others):
        _look_up(other, outlook.seats[other].characters, mind)
        easy |= (mind.attack[other] > Attack.ONE) << other
        hard |= (mind.attack[other] == Attack.ONE) << other
    conduct.choose_victim(hard, easy, outlook, mind)
    _respond(mind)


INFORMED = common.for_both_games(
    "informed",
    "A reference that is told each seat's character, and treats it in the way that pays best.",
    Informed,
    notice,
    tick,
    character=Character.REFERENCE,
    informed=True,
)
