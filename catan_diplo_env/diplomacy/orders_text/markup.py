"""The markup round written orders: list marks, emphasis, quotes, separators and strike-through."""

import html
import itertools
import re
import unicodedata

from catan_diplo_env.diplomacy.map.tables import POWER_NAMES

_SYMBOL_BLOCKS = (range(0x80, 0x370), range(0x2000, 0x3040), range(0x1F400, 0x1F700))
_SYMBOLS = {
    symbol: f"{category} {unicodedata.name(symbol, '')}"
    for symbol in map(chr, itertools.chain(*_SYMBOL_BLOCKS))
    if (category := unicodedata.category(symbol))[0] in "PS" or category in ("Mn", "Cf")
}


def _symbols(pattern: str) -> str:
    """Return the symbols whose Unicode category and name, as "So CROSS MARK", have a pattern."""
    search = re.compile(pattern).search
    return "".join(symbol for symbol, description in _SYMBOLS.items() if search(description))


_CROSSES = _symbols(
    r"(BALLOT|CANCELLATION).* X|MULTIPLICATION (X|SIGN$)|CROSS MARK|SALTIRE"
    r"|NO ENTRY|PROHIBITED|OCTAGONAL SIGN|THUMBS DOWN|(STROKE|SOLIDUS) OVERLAY"
)
_TICKS = _symbols("(?<!NOT )CHECK MARK|BOX WITH .*CHECK")
_BRACKETS_AND_QUOTES = _symbols("^P[seif]|QUOTATION|PRIME")
_INVISIBLE = _symbols("^Cf") + "\N{VARIATION SELECTOR-16}\N{ZERO WIDTH NO-BREAK SPACE}"

# Text that is struck through. Where the closing mark is missing, it runs to the end.
_STRUCK = (
    r"(?<!~)~~(?!~).*?(?:~~|\Z)|~[^~\n]++~~?|~(?=\S)[^~]++(?<=\S)~"
    r"|<(?P<tag>s|del|strike|\w++(?=[^<>]*line-through))\b[^<>]*+>.*?(?:</(?P=tag)>|\Z)"
    r"|\[s\](?:(?!\[s\]).)*?\[/s\]"  # which needs its end, since [S] may say support
    r"|\\(?:sout|st|xout|[bx]?cancel)\{(?:[^{}]|\{[^{}]*+\})*+(?:\}|.*)"
    r"|<!--.*?(?:-->|\Z)"
)
# A cross in front of an order strikes out the rest of its line, up to an entry with a tick.
_CROSSED = rf"[{_CROSSES}][^\w,;]{{0,9}}\w(?:(?![,;] *[{_TICKS}]).)*+"
_FLAGS = re.IGNORECASE | re.DOTALL
_STRUCK_OUT = re.compile(rf"{_STRUCK}|[{_CROSSES}]", _FLAGS)
_LINE = re.compile(rf"(?:{_STRUCK}|[^\n])+", _FLAGS)
_ENTRY = re.compile(rf"(?:{_STRUCK}|{_CROSSED}|[^,;])+", _FLAGS)
_LINE_BREAK = re.compile(r"</?(?:BR|LI|P|DIV|ORDER) ?/?>|\\ITEM\b", _FLAGS)

_MARKUP = re.compile(
    rf"{_LINE_BREAK.pattern}|</?(?:B|I|U|EM|STRONG|MARK|SPAN|CODE|PRE|OL|UL|ORDERS) ?/?>"
    r"|\[X\]|\[([BIU])\](?=.*\[/\1\])|\[/[BIU]\]"  # a ticked box, and the tags of forums
    r"|\\(?:TEXT\w*|MATH\w+|EMPH|UNDERLINE|BOXED)(?=\{)"
    r"|\b(?:STEP|NUMBER|NO\.?) ?#?(?=\d)|(?<=\d)(?:ST|ND|RD|TH)\b"  # which leaves the bare number
    r"|(?<=\w)['\N{RIGHT SINGLE QUOTATION MARK}]S\b"  # a possessive, which is no support
)
# Brackets whose characters would otherwise be read as arrows.
_ENCLOSED = re.compile(r"<+(?![-=])([^<]*)(?<![-=>])>+|==(?![=>])(.+?)==(?![=>])")
# Numbering such as "b." and "iv)". "A." and "(F)" stay, since they may say army and fleet.
_LETTER_MARK = re.compile(
    rf"^(?:[\W\d_]|ORDERS?|{'|'.join(POWER_NAMES)})*"
    r"(?:(?:[B-EG-Z]|[IVX]+)[*_]*[.)\]]|(?<!\()[AF]\))"
)
_PUNCTUATION = re.compile(
    rf"[\s()\[\]{{}}.,:;!_*`|$\\'\"{_BRACKETS_AND_QUOTES}{_TICKS}{_INVISIBLE}]+"
)


def without_markup(text: str) -> str:
    """Return a text in capitals, with spaces in place of its markup and punctuation.

    Raises:
        ValueError: Some of the text is struck out.
    """
    words = _decoded(text).upper()
    if _STRUCK_OUT.search(words):
        raise ValueError("it is struck out")
    words = _ENCLOSED.sub(r" \1\2 ", _MARKUP.sub(" ", words))
    return _PUNCTUATION.sub(" ", _LETTER_MARK.sub(" ", words))


def lines_in(text: str) -> list[str]:
    """Return the lines of plain text or HTML. A passage that is struck out stays in one piece."""
    return _pieces(_LINE, "\n".join(_LINE_BREAK.sub("\n", _decoded(text)).splitlines()))


def entries_in(text: str) -> list[str]:
    """Return the orders, units or places in a text, between commas, semicolons and line breaks."""
    return [entry for line in lines_in(text) for entry in _pieces(_ENTRY, line)]


def _pieces(piece: re.Pattern[str], text: str) -> list[str]:
    return [stripped for found in piece.finditer(text) if (stripped := found[0].strip())]


def _decoded(text: str) -> str:
    return unicodedata.normalize("NFKC", html.unescape(text))
