"""Normalising synonyms, place names and other sites' wording to the standard notation."""

import re

from catan_diplo_env.diplomacy.map.tables import (
    FIRST_SEA,
    FULL_NAMES,
    PLACE_NAMES,
    POWER_NAMES,
    PROVINCES,
)
from catan_diplo_env.diplomacy.orders_text.markup import without_markup

MAX_LENGTH = 200
PLACE_WORD = r"[A-Z]{3}(?:/.C)?"
SEA_WORD = f"(?:{'|'.join(PLACE_NAMES[FIRST_SEA:PROVINCES])})"

# What people write for each word of the notation, besides the provinces' full names. NOR and LIV
# are missing because each can mean several provinces.
_OTHER_WORDS = {
    "": "THE, AN, IN, AT, OF, UNIT, AUSTRIAN, ENGLISH, FRENCH, GERMAN, ITALIAN, RUSSIAN, TURKISH",
    "A": "ARMY",
    "F": "FLEET, A FLEET",
    "H": "HOLD, HOLDS, TO HOLD, HOLDING, STAND, STANDS, HOLD POSITION, HOLDS POSITION, IN PLACE",
    "-": "TO, INTO, MOVE, MOVES, MOVING, ATTACK, ATTACKS, RIGHTARROW",
    "VIA": "VIA CONVOY, BY CONVOY, VIA C, BY SEA",
    "OVERLAND": "VIA LAND, BY LAND",
    "S": "SUPPORT, SUPPORTS, SUPPORTING",
    "C": "CONVOY, CONVOYS, CONVOYING",
    "R": "RETREAT, RETREATS",
    "D": "DISBAND, DISBANDS, REMOVE, DESTROY",
    "B": "BUILD, BUILDS",
    "WAIVE": "WAIVE BUILD, POSTPONE BUILD, WAIT/POSTPONE BUILD, DO NOT USE BUILD ORDER",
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
del _ALIASES["FROM"]  # which is the fleet in Rome only if no place follows
_ALIAS = re.compile(rf"\b({'|'.join(map(re.escape, sorted(_ALIASES, key=len, reverse=True)))})\b")
_COAST_FIRST = re.compile(r"\b((?:NORTH|SOUTH|EAST) COAST) OF ((?:ST |SAINT )?\w+)")
_COAST = re.compile(r"(?: ?[/-] ?| )([NSEW])(?:C|ORTH COAST|OUTH COAST|AST COAST)\b")
_ARROW = re.compile(
    r"(?: *[-=>\N{HYPHEN}-\N{HORIZONTAL BAR}\N{MINUS SIGN}\N{RIGHTWARDS ARROW}"
    r"\N{RIGHTWARDS DOUBLE ARROW}\N{LONG RIGHTWARDS ARROW}\N{LONG RIGHTWARDS DOUBLE ARROW}"
    r"\N{HEAVY WIDE-HEADED RIGHTWARDS ARROW}\N{HEAVY ROUND-TIPPED RIGHTWARDS ARROW}"
    r"-\N{BLACK RIGHTWARDS ARROW}])+ *"
)
_LIST_MARK = re.compile(r"^[\W\d]+")

_UNIT = rf"(?:[AF] )?{PLACE_WORD}"
_FLEET_IN_ROME = re.compile(rf"\bFROM\b(?! {_UNIT})")
_RESULT = "SUCCE(?:EDS|EDED|SS|SSFUL)|FAIL(?:S|ED|URE)?|BOUNCE[DS]?|CUT|VOID|DISRUPTED|DISLODGED"
# Each turns another phrasing of an order into the notation's, once its words are the notation's.
_REPHRASINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"\b(?:{'|'.join(POWER_NAMES)}|ORDERS?|^AND)\b ?", ""),  # France: A PAR H
        (_LIST_MARK.pattern, ""),  # Order 1: A PAR H
        (rf"(?: (?:{_RESULT}))* ?$", ""),  # A PAR - BUR (fail)
        (r"^([HSCRBD]) (?=.* \1\b)", ""),  # Support: A MAR S A PAR
        (rf"^({PLACE_WORD}) (?=[AF] \1)", ""),  # PAR: A PAR H
        (rf"\b({PLACE_WORD})(?: -)? FROM \1 -", r"\1 -"),  # A PAR moves from PAR to BUR
        (rf"(^|\b[SC] )([AF] )?- ({PLACE_WORD}) FROM ({_UNIT})", r"\1\2\4 - \3"),  # to BUR from PAR
        (rf"(^|\b[SC] )(?:- )?([AF] )?FROM (?={_UNIT} -)", r"\1\2"),  # move from PAR to BUR
        (r"\bH H\b", "H"),  # holds in place
        (rf"\bS - (?={_UNIT} -)", "S "),  # support move A PAR - BUR
        (rf"\bS H (?:- )?({_UNIT})$", r"S \1"),  # support hold PAR
        (rf"^([HR]) ({_UNIT})", r"\2 \1"),  # retreat A BUR to PAR
        (rf"^((?:A )?{PLACE_WORD})(?: - {SEA_WORD})+ - ({PLACE_WORD})$", r"\1 - \2 VIA"),  # by seas
    )
]


def normalised(text: object, what: str) -> str:
    """Return a text in the notation's words, without list marks, markup or punctuation."""
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise ValueError(f"{what} is a text of at most {MAX_LENGTH} characters")
    words = _LIST_MARK.sub("", without_markup(text))
    words = _COAST.sub(r"/\1C ", _COAST_FIRST.sub(r"\2 \1", words))
    words = _ALIAS.sub(lambda found: _ALIASES[found[0]], _ARROW.sub(" - ", words))
    words = " ".join(_ARROW.sub(" - ", words).split())  # which makes one arrow of "moves to"
    return _FLEET_IN_ROME.sub("F ROM", words)


def normalised_order(text: str) -> str:
    """As `normalised`, with the words in the notation's sequence."""
    words = normalised(text, "an order")
    for pattern, replacement in _REPHRASINGS:
        words = pattern.sub(replacement, words)
    return words


def ambiguity_of(word: str) -> str | None:
    """Say which provinces a word can mean, if it begins a word in the names of several."""
    begins = re.compile(rf"\b{re.escape(word)}", re.IGNORECASE)
    meanings = [
        f"{name} ({PLACE_NAMES[place]})"
        for place, name in enumerate(FULL_NAMES)
        if begins.search(name)
    ]
    if len(word) < len(PLACE_NAMES[0]) or len(meanings) <= 1:
        return None
    return f"{word} can mean {' or '.join(meanings)}"
