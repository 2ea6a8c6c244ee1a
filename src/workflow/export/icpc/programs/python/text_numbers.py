"""Says what a number is in a text that also has words, and when two numbers are equal."""

from __future__ import annotations

import re
from enum import Enum, auto

# The hyphen, the minus sign of Unicode, and the en dash that word processors put in its place.
MINUS_SIGNS = ("-", "\u2212", "\u2013")
# A currency sign may stand between a minus sign and its digits, as in `-$5`.
SIGN = re.compile("[-\u2212\u2013][$\u20ac\u00a3\u00a5\u20b9]?")
DIGITS = re.compile("[0-9]*")
# More groups of three digits than this are a list, and not one number.
DIGIT_GROUPS = re.compile("(?:,[0-9]{3}(?![0-9])){1,199}(?!,[0-9])")
FRACTION = re.compile(r"\.[0-9]")
FRACTION_AND_EXPONENT = re.compile(r"(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
# A 64-bit float is accurate to this many significant digits. Programs print up to two more.
RELIABLE_DIGITS = 15


class Preceding(Enum):
    """What comes just before a place, as far as it matters for a number that starts there."""

    # A hyphen after a number is not a minus sign, as in `3-5`, and a point starts no fraction.
    NUMBER = auto()
    # The commas of a list such as `1,2,300,400` do not group digits.
    NUMBER_AND_COMMA = auto()
    # A point after a word, a point or a closing bracket starts no fraction, as in `Wait...5`.
    TEXT = auto()
    # A hyphen after another is not a minus sign, as in `-----212-----`, except in `3--5`.
    HYPHEN = auto()
    OTHER = auto()


def skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    """Returns where the match of `pattern` at `start` ends, or `start` if there is none."""
    found = pattern.match(text, start)
    return found.end() if found else start


def number_end(text: str, start: int, preceding: Preceding) -> int | None:
    """Returns the end of the number at `start`, if one starts there."""
    digits_start = start
    if preceding not in (Preceding.NUMBER, Preceding.HYPHEN):
        digits_start = skip(SIGN, text, start)
    end = skip(DIGITS, text, digits_start)
    if end == digits_start:
        is_signed = digits_start > start
        may_start_with_point = is_signed or preceding not in (Preceding.NUMBER, Preceding.TEXT)
        if not may_start_with_point or not FRACTION.match(text, end):
            return None
    elif (
        end - digits_start <= 3
        and text[digits_start] != "0"
        and preceding != Preceding.NUMBER_AND_COMMA
    ):
        end = skip(DIGIT_GROUPS, text, end)
    return skip(FRACTION_AND_EXPONENT, text, end)


def list_parts(number: str) -> list[str]:
    """Returns the numbers of the list that a number such as `100,200` could also be, if any."""
    return number.split(",") if "," in number and ",0" not in number else []


def plain_number(number: str) -> str:
    """Returns a number such as `-1000.5` for `-$1,000.5`."""
    digits_start = skip(SIGN, number, 0)
    return ("-" if digits_start else "") + number[digits_start:].replace(",", "")


def number_key(number: str) -> str:
    """Returns a text that is the same for all numbers of the same value, such as `-125e-1`."""
    mantissa, _, exponent_text = plain_number(number).lower().partition("e")
    whole, _, decimals = mantissa.lstrip("-").partition(".")
    exponent = parse_exponent(exponent_text) - len(decimals)
    digits, exponent = without_trailing_zeros((whole + decimals).lstrip("0"), exponent)
    # The 16th and 17th digits of a number such as `98.60000000000001` depend on the order in which
    # a program did its arithmetic. Whole numbers and cents are never rounded.
    extra_digits = len(digits) - RELIABLE_DIGITS
    if extra_digits in (1, 2) and -exponent - extra_digits >= 2:
        rounded = int(digits[:RELIABLE_DIGITS]) + (digits[RELIABLE_DIGITS] >= "5")
        digits, exponent = without_trailing_zeros(str(rounded), exponent + extra_digits)
    if not digits:
        return "0"
    sign = "-" if mantissa.startswith("-") else ""
    return f"{sign}{digits}e{exponent}" if exponent else sign + digits


def parse_exponent(text: str) -> int:
    """All the exponents that do not fit in 64 bits count as the same, apart from their sign."""
    size = int(text.lstrip("+-0")[:20] or "0")
    return max(-size, -(2**63)) if text.startswith("-") else min(size, 2**63 - 1)


def without_trailing_zeros(digits: str, exponent: int) -> tuple[str, int]:
    kept = digits.rstrip("0")
    return kept, exponent + len(digits) - len(kept)
