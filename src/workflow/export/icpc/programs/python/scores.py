"""Reads the scores that a checker or an interactor gives.

A scale says what such a score means. It is one of these texts:

    fraction     a part of the test's points, from 0 to 1
    percent      the same, from 0 to 100
    up-to,N      points, from 0 to N
    open         points with no upper bound. After `,required` every accepted output must get a
                 score. After `,strict` it must not be negative, or come with a rejection.
    unscored     the test carries no points, so the number does not matter
    forbidden    there must be no score
"""

from __future__ import annotations

import math
import re
from pathlib import Path

from results import JudgeError, Result, printable_lines

SCORE_FILE = "score.txt"
MULTIPLIER_FILE = "score_multiplier.txt"
NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
MAX_TEXT_BYTES = 1 << 16
# Scores are printed with few digits, so a full score such as 100/3 may come out slightly off.
ROUNDING = 1e-6


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        return printable_lines(file.read(MAX_TEXT_BYTES).strip(b" \t\n\f\r"))


def read_score_files(feedback: Path) -> dict[str, str]:
    paths = [feedback / SCORE_FILE, feedback / MULTIPLIER_FILE]
    return {path.name: read_text(path) for path in paths if path.is_file()}


def take_score_files(feedback: Path) -> dict[str, str]:
    """Removes the scores that a program wrote, which the judging system must not see."""
    files = {}
    for name in read_score_files(feedback):
        files[name] = (feedback / name).read_bytes().decode(errors="surrogateescape")
        (feedback / name).unlink()
    return files


def parse_score(text: str, scale: str) -> Result:
    """Reads the first word of `text` as the score of an accepted output."""
    word = (text.split() or [""])[0]
    kind, *details = scale.split(",")
    if NUMBER.fullmatch(word) and math.isfinite(float(word)):
        number = float(word)
        if kind == "fraction" and 0 <= number <= 1:
            return Result(True, fraction=number)
        if kind == "percent" and 0 <= number <= 100:
            return Result(True, fraction=number / 100)
        if kind == "up-to":
            maximum = float(details[0])
            if abs(number - maximum) <= ROUNDING * max(maximum, 1):
                return Result(True)
            if 0 <= number <= maximum:
                return Result(True, fraction=number / maximum)
        if kind == "open" and (number >= 0 or "strict" not in details):
            return Result(True, points=number)
        if kind == "unscored":
            return Result(True, fraction=float(number > 0))
    raise JudgeError(f"gave the score `{word[:40]}`, which the scale `{scale}` does not allow")
