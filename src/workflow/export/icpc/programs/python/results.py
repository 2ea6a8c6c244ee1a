"""The test that is being judged, and what can come of it."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

MAX_QUOTED_BYTES = 60


class JudgeError(Exception):
    """A fault of the jury's programs or data, which is never charged to the submission."""


class Test(NamedTuple):
    input: Path
    answer: Path
    feedback: Path
    # What a score from the problem's own programs means. `scores.py` reads it.
    scale: str
    # Further arguments for those programs.
    arguments: list[str]
    # Texts that the output must not contain.
    forbidden: list[str]


class Result(NamedTuple):
    is_accepted: bool
    message: str = ""
    # The part of the test's points that was earned.
    fraction: float = 1.0
    # The points themselves, if they have no upper bound.
    points: float | None = None

    def is_full(self) -> bool:
        return self.is_accepted and self.fraction == 1


ACCEPTED = Result(True)


def rejected(message: str) -> Result:
    return Result(False, message, 0.0)


def printable_lines(data: bytes) -> str:
    """Returns text in which tabs are spaces, and other invisible characters are escapes."""
    lines = []
    for line in data.split(b"\n"):
        text = line.rstrip(b" \t\f\r").decode(errors="backslashreplace").replace("\t", "    ")
        lines.append("".join(c if c.isprintable() else ascii(c)[1:-1] for c in text))
    return "\n".join(lines)


def quoted(text: bytes) -> str:
    ellipsis = "..." if len(text) > MAX_QUOTED_BYTES else ""
    return "`" + printable_lines(text[:MAX_QUOTED_BYTES]).replace("\n", "\\n") + ellipsis + "`"
