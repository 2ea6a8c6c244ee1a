"""Decides whether a number in the output is close enough to the number in the answer."""

from __future__ import annotations

import math
import re
import sys
from fractions import Fraction

NUMBER = re.compile(rb"[+-]?(?:[0-9]+(?:\.([0-9]*))?|\.([0-9]+))(?:[eE]([+-]?[0-9]+))?")
# A token of this many bytes or more is never treated as a number.
MAX_NUMBER_LENGTH = 1 << 16
# Exact arithmetic is not used if the last digit is further than this from the decimal point.
MAX_DECIMAL_SCALE = 2 * MAX_NUMBER_LENGTH

if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


def exact_value(number: re.Match[bytes]) -> Fraction | None:
    decimals = number.group(1) or number.group(2) or b""
    if abs(len(decimals) - int(number.group(3) or b"0")) > MAX_DECIMAL_SCALE:
        return None
    return Fraction(number.group().decode())


class Tolerance:
    """It is enough to meet either bound. A difference that equals the bound is accepted."""

    def __init__(self, absolute: float, relative: float) -> None:
        self.absolute = float(absolute)
        self.relative = float(relative)
        # A float prints as the shortest decimal that rounds to it, which is what the setter typed.
        self.exact_absolute = Fraction(repr(self.absolute))
        self.exact_relative = Fraction(repr(self.relative))

    def accepts(self, output: bytes, answer: bytes) -> bool:
        """Returns whether both tokens are numbers, and `output` is close enough to `answer`."""
        if max(len(output), len(answer)) >= MAX_NUMBER_LENGTH:
            return False
        output_number = NUMBER.fullmatch(output)
        answer_number = NUMBER.fullmatch(answer)
        if not output_number or not answer_number:
            return False
        found, expected = float(output), float(answer)
        allowed = max(self.absolute, self.relative * abs(expected))
        margin = allowed - abs(found - expected)
        # Floats are fast, and are trusted unless their rounding errors could change the result.
        magnitude = abs(found) + abs(expected) + allowed
        if abs(margin) > 8 * sys.float_info.epsilon * magnitude + sys.float_info.min:
            return margin > 0
        exact_found = exact_value(output_number)
        exact_expected = exact_value(answer_number)
        if exact_found is None or exact_expected is None:
            return margin >= 0 and math.isfinite(margin)
        exact_allowed = max(self.exact_absolute, self.exact_relative * abs(exact_expected))
        return abs(exact_found - exact_expected) <= exact_allowed
