"""Accepts any placement of k queens on an n by n board that protects the most cells."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from results import ACCEPTED, JudgeError, Result, quoted, rejected

MAX_BOARD_SIZE = 16
# No valid number is this long, even with zeros in front.
MAX_TOKEN_LENGTH = 24


class Malformed(Exception):
    """A text does not have the numbers that it should have."""


def read(tokens: Iterator[bytes], name: str, low: int, high: int) -> int:
    token = next(tokens, None)
    if token is None:
        raise Malformed(f"{name} is missing")
    if not token.isdigit() or len(token) >= MAX_TOKEN_LENGTH or not low <= int(token) <= high:
        raise Malformed(f"{name} is {quoted(token)}, and not an integer in {low}..{high}")
    return int(token)


def expect_end(tokens: Iterator[bytes]) -> None:
    for token in tokens:
        raise Malformed(f"extra token {quoted(token)} after the last number")


def read_placement(output: bytes, size: int, count: int) -> tuple[int, list[tuple[int, int]]]:
    """Returns the number of cells that the output says are protected, and its queens."""
    tokens = iter(output.split())
    claimed = read(tokens, "the number of protected cells", 0, size * size)
    queens: list[tuple[int, int]] = []
    for number in range(1, count + 1):
        row = read(tokens, f"the row of queen {number}", 1, size)
        column = read(tokens, f"the column of queen {number}", 1, size)
        if (row, column) in queens:
            raise Malformed(f"two queens are on row {row}, column {column}")
        queens.append((row, column))
    expect_end(tokens)
    return claimed, queens


def protects(queen: tuple[int, int], row: int, column: int) -> bool:
    row_distance, column_distance = abs(queen[0] - row), abs(queen[1] - column)
    return row_distance == 0 or column_distance == 0 or row_distance == column_distance


def check_placement(test_input: bytes, output: bytes, answer: bytes) -> Result:
    try:
        tokens = iter(test_input.split())
        size = read(tokens, "n", 1, MAX_BOARD_SIZE)
        count = read(tokens, "k", 1, (size + 1) // 2)
        expect_end(tokens)
        optimum = read(iter(answer.split()), "the maximum", 1, size * size)
    except Malformed as reason:
        raise JudgeError(f"the test is invalid: {reason}") from None
    try:
        claimed, queens = read_placement(output, size, count)
    except Malformed as reason:
        return rejected(str(reason))

    cells = product(range(1, size + 1), repeat=2)
    protected = sum(any(protects(queen, row, column) for queen in queens) for row, column in cells)
    if protected > optimum:
        raise JudgeError(f"the queens protect {protected} cells, but the answer is {optimum}")
    if protected != claimed:
        return rejected(f"the output claims {claimed} cells, but its queens protect {protected}")
    if protected < optimum:
        return rejected(f"the queens protect {protected} cells, but {optimum} are possible")
    return ACCEPTED
