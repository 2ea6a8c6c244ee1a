"""Compares an output with the answer by bytes, by tokens or by lines of tokens."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import zip_longest

from results import ACCEPTED, Result, quoted, rejected


def compare_bytes(output: bytes, answer: bytes) -> Result:
    return compare_in_order("line", output.splitlines(True), answer.splitlines(True))


def compare_tokens(
    output: bytes, answer: bytes, is_close: Callable[[bytes, bytes], bool] | None = None
) -> Result:
    return compare_in_order("token", output.split(), answer.split(), is_close)


def compare_lines(output: bytes, answer: bytes) -> Result:
    return compare_in_order("line", lines_of(output), lines_of(answer))


def compare_unordered_lines(output: bytes, answer: bytes) -> Result:
    found, expected = Counter(lines_of(output)), Counter(lines_of(answer))
    # A blank line counts like any other line, but reordering may have moved it to the end.
    found_blank, expected_blank = found.pop(b"", 0), expected.pop(b"", 0)
    for line in found - expected:
        return rejected(f"the output has {quoted(line)} more often than the answer")
    for line in expected - found:
        return rejected(f"the output lacks {quoted(line)}")
    if found_blank > count_blank_lines(answer) or expected_blank > count_blank_lines(output):
        return rejected(
            f"blank lines: the output has {found_blank}, and the answer has {expected_blank}"
        )
    return ACCEPTED


def lines_of(text: bytes) -> list[bytes]:
    """Returns the lines with single spaces between tokens, without any blank lines at the end."""
    text = text.rstrip()
    return [b" ".join(line.split()) for line in text.split(b"\n")] if text else []


def count_blank_lines(text: bytes) -> int:
    lines = text.split(b"\n")
    if not lines[-1]:
        lines.pop()
    return sum(not line.strip() for line in lines)


def compare_in_order(
    unit: str,
    output: list[bytes],
    answer: list[bytes],
    is_close: Callable[[bytes, bytes], bool] | None = None,
) -> Result:
    if output == answer:
        return ACCEPTED
    for number, (found, expected) in enumerate(zip_longest(output, answer), 1):
        if found is None:
            return rejected(f"the output ends before {unit} {number}, {quoted(expected)}")
        if expected is None:
            return rejected(f"{unit} {number}, {quoted(found)}, is after the end of the answer")
        if found != expected and not (is_close and is_close(found, expected)):
            return rejected(f"{unit} {number}: expected {quoted(expected)}, found {quoted(found)}")
    return ACCEPTED
