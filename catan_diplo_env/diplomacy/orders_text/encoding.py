"""Encoding an order as eight bytes that compiled code can read, and decoding it to text."""

import struct

import numpy as np

from catan_diplo_env.core.compiler import Int8, Record
from catan_diplo_env.diplomacy.map.tables import POWERS
from catan_diplo_env.diplomacy.orders_text.parse import ParsedOrder, read_order

_LAYOUT = struct.Struct(f"{len(ParsedOrder._fields)}b")


class EncodedOrder(Record):
    """A `ParsedOrder`, and the power that gives it."""

    verb: Int8
    arm: Int8
    place: Int8
    other_arm: Int8
    other_place: Int8
    target: Int8
    retreat: Int8
    power: Int8


class Texts(dict[int, str]):
    """The text of each `EncodedOrder` that has been listed, by its eight bytes as a number."""

    def __missing__(self, code: int) -> str:
        packed = np.int64(code).tobytes()[: _LAYOUT.size]
        self[code] = text = str(ParsedOrder(*_LAYOUT.unpack(packed)))
        _LISTED[text] = packed
        return text


TEXTS = Texts()
_LISTED: dict[str, bytes] = {}  # the way back, which spares reading what we wrote
_SEAT_BYTES = [bytes([seat]) for seat in range(POWERS)]


def encoded(seat: int, text: str) -> bytes:
    """Return an order as an `EncodedOrder`."""
    return (_LISTED.get(text) or _LAYOUT.pack(*read_order(text))) + _SEAT_BYTES[seat]
