"""Orders as text, in the notation of the `diplomacy` package and as people type them."""

import functools
import re
from typing import NamedTuple

from catan_diplo_env.core.validation import brief
from catan_diplo_env.diplomacy.geography import (
    FIRST_SEA,
    FULL_NAMES,
    NOWHERE,
    PLACE,
    PLACE_NAMES,
    POWER_NAMES,
    PROVINCES,
    Arm,
)
from catan_diplo_env.diplomacy.state import Verb

MAX_LENGTH = 200
UNSAID = -1  # as an arm
DISLODGED = "*"  # before a unit in a saved game

_SEAS = PLACE_NAMES[FIRST_SEA:PROVINCES]
# What people write for each word of the notation, besides the provinces' full names. NOR and LIV
# are missing because each can mean two provinces.
_OTHER_WORDS = {
    "": "THE, IN, AT, AUSTRIAN, ENGLISH, FRENCH, GERMAN, ITALIAN, RUSSIAN, TURKISH",
    "A": "ARMY",
    "F": "FLEET",
    "H": "HOLD, HOLDS, TO HOLD, STAND, STANDS",
    "-": "TO, MOVE, MOVES",
    "VIA": "VIA CONVOY, BY CONVOY",
    "S": "SUPPORT, SUPPORTS",
    "C": "CONVOY, CONVOYS",
    "R": "RETREAT, RETREATS",
    "D": "DISBAND, DISBANDS, REMOVE, DESTROY",
    "B": "BUILD, BUILDS",
    "WAIVE": "WAIVE BUILD",
    "ADR": "ADRIATIC",
    "AEG": "AEGEAN",
    "BAL": "BALTIC",
    "BAR": "BARENTS",
    "BLA": "BLACK",
    "BOT": "GOB, BOTHNIA",
    "EAS": "EASTERN MED",
    "ENG": "ECH, CHANNEL",
    "HEL": "HELGOLAND, HELIGOLAND, HELIGOLAND BIGHT",
    "ION": "IONIAN",
    "IRI": "IRISH",
    "LVP": "LPL",
    "LYO": "GOL, GULF OF LYONS",
    "MAO": "MID, MID ATLANTIC, MID ATLANTIC OCEAN, MID - ATLANTIC, MID - ATLANTIC OCEAN",
    "MAR": "MARSEILLE",
    "NAO": "NAT, NORTH ATLANTIC",
    "NWG": "NRG, NORWEGIAN",
    "RUM": "ROMANIA",
    "SKA": "SKAGERRACK",
    "STP": "SAINT PETERSBURG",
    "TYR": "TYROL",
    "TYS": "TYN, TYRRHENIAN",
    "WES": "WESTERN MED",
}
_ALIASES = {
    **{name.upper(): PLACE_NAMES[number] for number, name in enumerate(FULL_NAMES)},
    **{f"{arm}{name}": f"{arm} {name}" for arm in "AF" for name in PLACE_NAMES[:PROVINCES]},
    **{other: word for word, others in _OTHER_WORDS.items() for other in others.split(", ")},
}
_ALIAS = re.compile(rf"\b({'|'.join(map(re.escape, sorted(_ALIASES, key=len, reverse=True)))})\b")
_PUNCTUATION = re.compile(r"[\s().,;_\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}]+")
_COAST = re.compile(r"(?: ?[/-] ?| )([NSEW])(?:C|ORTH COAST|OUTH COAST|AST COAST)\b")
_ARROW = re.compile(
    r"(?: *[-=>\N{HYPHEN}-\N{HORIZONTAL BAR}\N{MINUS SIGN}\N{RIGHTWARDS ARROW}"
    r"\N{RIGHTWARDS DOUBLE ARROW}\N{LONG RIGHTWARDS ARROW}])+ *"
)
_SEPARATOR = re.compile(r"[,;\n]")
_PLACE, _SEA = r"[A-Z]{3}(?:/.C)?", f"(?:{'|'.join(_SEAS)})"
_ORDER = re.compile(
    rf"(?:(?P<first>[BD]) )?(?:(?P<arm>[AF]) )?(?P<place>{_PLACE})"
    rf"(?: (?P<verb>[HBD])| (?P<way>-|R(?: -)?) (?P<target>{_PLACE})(?P<via> VIA(?: {_SEA})*)?"
    rf"| (?P<help>[SC]) (?:(?P<other_arm>[AF]) )?(?P<other>{_PLACE})"
    rf"(?: H| - (?P<aim>{_PLACE})(?: VIA)?)?)?"
)
_ROUTE = re.compile(rf"^((?:A )?{_PLACE})(?: - {_SEA})+ - ({_PLACE})$")  # a convoy, sea by sea
_VERBS = {"H": Verb.HOLD, "B": Verb.BUILD, "D": Verb.DISBAND, "S": Verb.SUPPORT, "C": Verb.CONVOY}
_SEATS = {name: seat for seat, name in enumerate(POWER_NAMES)}
_LETTERS = {verb: letter for letter, verb in _VERBS.items()}


class Phrase(NamedTuple):
    """An order as it is written, before it is held against a board. `WAIVE` has no verb."""

    verb: int = Verb.NONE
    arm: int = UNSAID
    place: int = NOWHERE
    other_arm: int = UNSAID
    other_place: int = NOWHERE
    target: int = NOWHERE
    retreat: int = False

    def __str__(self) -> str:
        if self.verb == Verb.NONE:
            return "WAIVE"
        words = [unit_text(self.arm, self.place)]
        if self.verb in _LETTERS:
            words.append(_LETTERS[Verb(self.verb)])
        if self.other_place != NOWHERE:
            words.append(unit_text(self.other_arm, self.other_place))
        if self.target != NOWHERE:
            words += ["R" if self.retreat else "-", PLACE_NAMES[self.target]]
        return " ".join(words + ["VIA"] * bool(self.verb == Verb.VIA))


def unit_text(arm: int, place: int) -> str:
    """Return a unit as, say, "F STP/SC"."""
    return PLACE_NAMES[place] if arm == UNSAID else f"{'AF'[arm]} {PLACE_NAMES[place]}"


def _tidied(text: object, what: str) -> str:
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise ValueError(f"{what} is a text of at most {MAX_LENGTH} characters")
    words = _ARROW.sub(" - ", _COAST.sub(r"/\1C ", _PUNCTUATION.sub(" ", text.upper())))
    words = _ALIAS.sub(lambda found: _ALIASES[found[0]], words)
    return " ".join(_ARROW.sub(" - ", words).split())  # which makes one arrow of "moves to"


def _place(name: str | None) -> int:
    if name is not None and name not in PLACE:
        raise ValueError(f"there is no place called {name if name.isprintable() else repr(name)}")
    return NOWHERE if name is None else PLACE[name]


def _arm(letter: str | None) -> int:
    return UNSAID if letter is None else Arm.ARMY if letter == "A" else Arm.FLEET


@functools.lru_cache(2**16)
def read_order(text: str) -> Phrase:
    """Return what an order says, or raise a ValueError that says what is wrong with its form."""
    tidied = _tidied(text, "an order")
    if tidied == "WAIVE":
        return Phrase()
    found = _ORDER.fullmatch(_ROUTE.sub(r"\1 - \2 VIA", tidied))
    if not found and (strange := re.search(r"[A-Z]{4,}", tidied)):
        raise ValueError(f"{strange[0]} is not a place or a word of an order")
    if not found or bool(found["first"]) == bool(found["verb"] or found["way"] or found["help"]):
        raise ValueError(
            "it is not written like A PAR H, A PAR - BUR, A LON - BEL VIA, A MAR S A PAR - BUR, "
            "F NTH C A LON - BEL, A BUR R PAR, A PAR D, A PAR B or WAIVE"
        )
    if found["way"]:
        verb = Verb.VIA if found["via"] else Verb.MOVE
    else:
        verb = _VERBS[found["first"] or found["verb"] or found["help"]]
    unit = _arm(found["arm"]), _place(found["place"])
    other = _arm(found["other_arm"]), _place(found["other"])
    retreat = found["way"] not in (None, "-")
    return Phrase(verb, *unit, *other, _place(found["target"] or found["aim"]), retreat)


def entries_in(text: str) -> list[str]:
    """Return the orders, units or places in a text, between commas, semicolons and line breaks."""
    return list(filter(None, map(str.strip, _SEPARATOR.split(text))))


def orders_in(text: str) -> list[str]:
    """Return a text that reads as one order, whatever its punctuation, or else its entries."""
    try:
        read_order(text)
    except ValueError:
        return entries_in(text)
    return [text]


def read_place(text: str) -> int:
    """Return the place that a short or a full name stands for."""
    return _place(_tidied(text, "a place"))


def read_unit(text: str) -> tuple[int, int]:
    """Return the arm and the place of a unit such as "F STP/SC"."""
    letter, _, name = _tidied(text, "a unit").partition(" ")
    if letter not in ("A", "F") or not name:
        raise ValueError(f"{brief(text)} is not written like A PAR or F STP/SC")
    return _arm(letter), _place(name)


def read_power(name: str) -> int:
    """Return the seat of a power."""
    seat = _SEATS.get(name.strip().upper()) if isinstance(name, str) else None
    if seat is None:
        choices = ", ".join(POWER_NAMES)
        raise ValueError(f"Unknown power {brief(name)} (choose from: {choices})")
    return seat
