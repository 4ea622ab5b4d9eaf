"""Parsing orders, units and places in the notation of the `diplomacy` package."""

import functools
import re
from typing import NamedTuple

from catan_diplo_env.core.validation import brief
from catan_diplo_env.diplomacy.map.tables import (
    NOWHERE,
    PLACE,
    PLACE_NAMES,
    POWER_NAMES,
    PROVINCE,
    TOUCHES,
    Arm,
)
from catan_diplo_env.diplomacy.orders_text.markup import entries_in, lines_in
from catan_diplo_env.diplomacy.orders_text.normalise import (
    MAX_LENGTH,
    PLACE_WORD,
    SEA_WORD,
    ambiguity_of,
    normalised,
    normalised_order,
)
from catan_diplo_env.diplomacy.state import Verb

MAX_MESSAGE_LINES = 1000  # a longer text is only split, so that too many orders are refused at once
UNSAID = -1  # as an arm
DISLODGED = "*"  # before a unit in a saved game

# Where one order may end and another begin: after a sentence, or before numbering or a bullet.
_BOUNDARY = re.compile(
    r"(?<=[.!]) (?!\()|(?<=\)) (?=[A-Z])"
    r"| (?=[*_(\[#]{0,4}(?:\d|[a-z][.)]|(?i:step|order|no\.?) ?\d|\N{BULLET}))"
)
_FENCE = re.compile(r"(?:```|~~~)\w*")
_ARM_OR_MARK = re.compile(r"(?:^|(?<=:))\W*[AFaf][.)]")
_ORDER = re.compile(
    rf"(?:(?P<first>[BD]) )?(?:(?P<arm>[AF]) )?(?P<place>{PLACE_WORD})"
    rf"(?: (?P<verb>[HBD])| (?P<way>-|R(?: -)?) (?P<target>{PLACE_WORD})"
    rf"(?:(?P<via> VIA(?: {SEA_WORD})*)|(?P<overland> OVERLAND))?"
    rf"| (?P<help>[SC]) (?:(?P<other_arm>[AF]) )?(?P<other>{PLACE_WORD})"
    rf"(?: H| - (?P<aim>{PLACE_WORD})(?: VIA)?)?)?"
)
_HELP_WITHOUT_UNIT = re.compile(rf"\b[SC] (?:[AF] )?- {PLACE_WORD}$")
_WORDS = frozenset([*"AFHSCRBD-", "VIA", "OVERLAND", "FROM", "WAIVE", *PLACE_NAMES])
_VERBS = {"H": Verb.HOLD, "B": Verb.BUILD, "D": Verb.DISBAND, "S": Verb.SUPPORT, "C": Verb.CONVOY}
_LETTERS = {verb: letter for letter, verb in _VERBS.items()}


class ParsedOrder(NamedTuple):
    """An order as it is written, before it is checked against a board. `WAIVE` has no verb."""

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


def _place(name: str | None) -> int:
    if name is not None and name not in PLACE:
        raise ValueError(ambiguity_of(name) or f"there is no place called {_shown(name)}")
    return NOWHERE if name is None else PLACE[name]


def _shown(word: str) -> str:
    return word if word.isprintable() else repr(word)


def _arm(letter: str | None) -> int:
    return UNSAID if letter is None else Arm.ARMY if letter == "A" else Arm.FLEET


@functools.lru_cache(2**16)
def read_order(text: str) -> ParsedOrder:
    """Return what an order says, or raise a ValueError that says what is wrong with its form."""
    if parsed := _parsed(text):
        return parsed
    raise ValueError(_fault_of(text))


def _parsed(text: str) -> ParsedOrder | None:
    """The "a." of a list looks like the A of an army, so it is dropped only on a second try."""
    return _matched(text) or _matched(_ARM_OR_MARK.sub("", text))


def _matched(text: str) -> ParsedOrder | None:
    if (words := normalised_order(text)) == "WAIVE":
        return ParsedOrder()
    found = _ORDER.fullmatch(words)
    if not found or bool(found["first"]) == bool(found["verb"] or found["way"] or found["help"]):
        return None
    if found["way"]:
        verb = Verb.VIA if found["via"] else Verb.MOVE
    else:
        verb = _VERBS[found["first"] or found["verb"] or found["help"]]
    arm, place = _arm(found["arm"]), _place(found["place"])
    other = _arm(found["other_arm"]), _place(found["other"])
    target = _place(found["target"] or found["aim"])
    if found["overland"] and not TOUCHES[PROVINCE[place], PROVINCE[target]]:
        raise ValueError(f"{found['place']} does not border {found['target']}")
    return ParsedOrder(verb, arm, place, *other, target, retreat=found["way"] not in (None, "-"))


def _fault_of(text: str) -> str:
    """Say why a text is not an order."""
    words = normalised_order(text)
    if "OR" in words.split():
        return "it gives a choice, and an order has to name one thing to do"
    if len(entries := orders_in(text)) > 1 and all(map(_is_order, entries)):
        return f"it is not written like one order, but like {len(entries)}: list each by itself"
    if strange := next((word for word in words.split() if word not in _WORDS), None):
        return ambiguity_of(strange) or f"{_shown(strange)} is not a place or a word of an order"
    if _HELP_WITHOUT_UNIT.search(words):
        return "it does not say which unit moves there, as in A MAR S A PAR - BUR"
    return (
        "it is not written like A PAR H, A PAR - BUR, A LON - BEL VIA, A MAR S A PAR - BUR, "
        "F NTH C A LON - BEL, A BUR R PAR, A PAR D, A PAR B or WAIVE"
    )


def _is_order(text: str) -> bool:
    try:
        return _parsed(text) is not None
    except ValueError:
        return False


def orders_in(text: str) -> list[str]:
    """Return the orders in a text, without headings. Punctuation within one does not split it."""
    if _is_order(text):
        return [text]
    if len(lines := lines_in(text)) > MAX_MESSAGE_LINES:
        return entries_in(text)
    orders = [order for line in lines if not _is_heading(line) for order in _orders_on(line)]
    return orders or entries_in(text)  # with no order below it, a heading is an illegal order


def _orders_on(line: str) -> list[str]:
    entries = [line] if _is_order(line) else entries_in(line)
    return [order for entry in entries for order in _run_on_orders(entry)]


def _run_on_orders(entry: str) -> list[str]:
    """Split sentences or numbered items, but only if every one of them is an order."""
    if _is_order(entry):
        return [entry]
    orders, rest = [], ""
    for fragment in _BOUNDARY.split(entry):
        if len(rest := f"{rest} {fragment}".strip()) > MAX_LENGTH:
            break
        if _is_order(rest):
            orders.append(rest)
            rest = ""
    return [entry] if rest else orders


def _is_heading(line: str) -> bool:
    """It frames or introduces the orders, as "```" and "**France:**" do, and names no place."""
    if _FENCE.fullmatch(line):
        return True
    try:
        words = normalised_order(line).split()
    except ValueError:
        return False
    introduces = line.startswith("#") or line.rstrip("*_ ").endswith(":")
    plain = not any(word in PLACE or word == "WAIVE" for word in words)
    return not words or (introduces and plain)


def read_place(text: str) -> int:
    """Return the place that a short or a full name stands for."""
    return _place(normalised(text, "a place"))


def read_unit(text: str) -> tuple[int, int]:
    """Return the arm and the place of a unit such as "F STP/SC"."""
    letter, _, name = normalised(text, "a unit").partition(" ")
    if letter not in ("A", "F") or not name:
        raise ValueError(f"{brief(text)} is not written like A PAR or F STP/SC")
    return _arm(letter), _place(name)


def read_power(name: str, powers: tuple[str, ...]) -> int:
    """Return the seat of a power among those that play."""
    power = name.strip().upper() if isinstance(name, str) else None
    if power is not None and power in powers:
        return powers.index(power)
    absent = f"{power} does not play in this variant"
    fault = absent if power in POWER_NAMES else f"Unknown power {brief(name)}"
    raise ValueError(f"{fault} (choose from: {', '.join(powers)})")
