"""Splits a text into words, numbers, signs and line ends."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from text_numbers import MINUS_SIGNS, Preceding, number_end, number_key, skip
from text_words import word_end, word_key

MAX_ITEM_BYTES = 1 << 16
# White space other than line ends, and terminal codes such as `ESC[32m` for green.
BLANKS = re.compile(
    "[\t\v\f \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+"
    r"|\x1b\[[0-9;?]{0,40}[A-Za-z]"
)
# The power of one of these units, as in `12.5 cm^2` or `22.9 kg/m2`, is not a number.
UNITS = {
    "mm",
    "cm",
    "dm",
    "m",
    "km",
    "in",
    "ft",
    "s",
    "units",
    "meters",
    "metres",
    "inches",
    "feet",
}
UNIT_POWER = re.compile(r"\^?[23]")


class Kind(Enum):
    WORD = auto()
    NUMBER = auto()
    SYMBOL = auto()
    LINE_END = auto()
    # A word or a number that is too long to compare. It equals nothing.
    TOO_LONG = auto()


class Item(NamedTuple):
    kind: Kind
    text: str

    def key(self, ignore_case: bool) -> str:
        """Returns a text that is the same for all equal items."""
        if self.kind == Kind.NUMBER:
            return number_key(self.text)
        if self.kind == Kind.LINE_END:
            return "\n"
        return "" if self.kind == Kind.TOO_LONG else word_key(self.text, ignore_case)

    def is_word_or_number(self) -> bool:
        return self.kind in (Kind.WORD, Kind.NUMBER)

    def encoded(self) -> bytes:
        return self.text.encode(errors="surrogateescape")


def scan(data: bytes) -> Iterator[Item]:
    text = data.decode(errors="surrogateescape")
    position = 0
    preceding = Preceding.OTHER
    expects_unit = follows_word = is_in_long_item = False
    while position < len(text):
        start = skip(BLANKS, text, position)
        if start > position:
            position = start
            preceding = Preceding.OTHER
            follows_word = is_in_long_item = False
            continue

        # An exponent counts as a word, so that `x^2` differs from `x^3`.
        exponent_end = None
        if follows_word and text[start] == "^":
            exponent_end = number_end(text, start + 1, Preceding.NUMBER_AND_COMMA)
        if exponent_end:
            kind, position = Kind.WORD, exponent_end
        else:
            kind, position = first_item(text, start, preceding)
        item = Item(kind, text[start:position])
        if kind == Kind.WORD and expects_unit and item.text in UNITS:
            position = skip_unit_power(text, position)

        preceding = Preceding.NUMBER if exponent_end else preceding_after(item, preceding)
        follows_word = kind == Kind.WORD and not exponent_end
        expects_unit = kind == Kind.NUMBER or item.text == "/"
        is_in_long_item = item.is_word_or_number() and (
            is_in_long_item or len(item.encoded()) >= MAX_ITEM_BYTES
        )
        yield Item(Kind.TOO_LONG, item.text) if is_in_long_item else item


def first_item(text: str, start: int, preceding: Preceding) -> tuple[Kind, int]:
    """Returns the kind and the end of the item at `start`."""
    if text[start] in "\r\n":
        return Kind.LINE_END, start + (2 if text.startswith("\r\n", start) else 1)
    end = word_end(text, start)
    if end:
        return Kind.WORD, end
    end = number_end(text, start, preceding)
    return (Kind.NUMBER, end) if end else (Kind.SYMBOL, start + 1)


def preceding_after(item: Item, before: Preceding) -> Preceding:
    if item.kind == Kind.NUMBER:
        return Preceding.NUMBER
    if item.text == "," and before == Preceding.NUMBER:
        return Preceding.NUMBER_AND_COMMA
    if item.kind == Kind.WORD or item.text in (".", ")", "]"):
        return Preceding.TEXT
    if item.text in MINUS_SIGNS and before != Preceding.NUMBER:
        return Preceding.HYPHEN
    return Preceding.OTHER


def skip_unit_power(text: str, start: int) -> int:
    end = skip(UNIT_POWER, text, start)
    return end if end > start and number_end(text, end - 1, Preceding.TEXT) == end else start
