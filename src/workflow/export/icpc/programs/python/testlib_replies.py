"""Finds out what a program in the testlib protocol said.

The exit code is not enough: `_pc(N)` exits with N, and `quitp` prints its points. On stderr, those
words are mixed with the program's log and with its quotations of the contestant. So a program that
is built with `testlib.h` is asked for a report file. Only for other programs is stderr searched.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from results import JudgeError, Result, printable_lines
from scores import parse_score

# What testlib prints on stderr in place of its message when it has written a report.
REPORT_NOTICE = "See file to check exit message"
PARTIAL_WORDS = "partially correct"
POINTS_WORD = "points "
REJECTION_WORDS = ("wrong answer", "wrong output format", "unexpected eof")
OUTCOME_WORDS = {"accepted": "ok", "presentation-error": "wrong output format", "fail": "FAIL"}
ENTITIES = (("&lt;", "<"), ("&gt;", ">"), ("&quot;", '"'), ("&amp;", "&"))


class Reply(NamedTuple):
    # The N of `_pc(N)`, if the program ended with that.
    partial_number: int | None
    # Texts that start with a number that may be the points. There are several only if the
    # contestant could have written some of them, and then the lowest counts.
    points: list[str]
    message: str


def read_report(report: str, stderr: bytes) -> Reply | None:
    """Reads a report such as `<result outcome = "points" points = "0.5">0.5 half</result>`."""
    element = re.search("<result ([^>]*)>([^<]*)", report)
    attributes = dict(re.findall(r'(\w+) = "([^"]*)', element.group(1))) if element else {}
    if not element or "outcome" not in attributes:
        return None
    partial_number = int(attributes["pctype"]) if "pctype" in attributes else None
    points = [attributes["points"]] if "points" in attributes else []
    outcome = OUTCOME_WORDS.get(attributes["outcome"], attributes["outcome"].replace("-", " "))
    if partial_number is not None:
        outcome = f"{PARTIAL_WORDS} ({partial_number})"
    message = element.group(2)
    for entity, text in ENTITIES:
        message = message.replace(entity, text)
    log = printable_lines(stderr).replace(REPORT_NOTICE, "").strip()
    return Reply(partial_number, points, f"{outcome} {message}\n{log}".strip())


def read_stderr(code: int, stderr: bytes, output: bytes | None) -> Reply:
    """Text that could be quoted from `output` never raises the score or causes a judge error."""

    def output_has(word: str) -> bool:
        return output is not None and word.encode() in output

    text = printable_lines(stderr)
    message = text.strip()
    if f"{PARTIAL_WORDS} ({code})" in text:
        has_rejection = any(words in text for words in REJECTION_WORDS)
        is_certain = output is not None and not has_rejection and not output_has("partially")
        if code == 0 or is_certain:
            return Reply(code, [], message)
    if code != 7:
        return Reply(None, [], message)
    may_be_quoted = output_has("points")
    points = text.split(POINTS_WORD)[1:] if may_be_quoted else last_stated_points(text)
    # A program may leave out the word, and start with the bare number. If more lines follow, that
    # number must not be one that it has copied from the output.
    first_word = (message.split() or [""])[0]
    is_own_number = "\n" not in message or (output is not None and not output_has(first_word))
    if (may_be_quoted or not points) and is_own_number:
        points.append(message)
    return Reply(None, points, message)


def last_stated_points(text: str) -> list[str]:
    lines = [line for line in text.split("\n") if POINTS_WORD in line]
    lines = [line for line in lines if line.startswith(POINTS_WORD)] or lines
    return [line.partition(POINTS_WORD)[2] for line in lines[-1:]]


def interpret(code: int, reply: Reply, has_crashed: bool, scale: str) -> Result:
    if reply.partial_number == 0:
        fraction = 0.0
    elif reply.partial_number is not None:
        raise JudgeError("used `_pc`, whose number is not a fraction")
    elif code == 0:
        fraction = 1.0
    elif code in (1, 2) and has_crashed:
        raise JudgeError("crashed")
    elif code in (1, 2, 4, 8):
        fraction = 0.0
    elif code == 3:
        raise JudgeError("reported a fault of its own or of the jury's data")
    elif code == 7:
        fraction = lowest_fraction(reply.points, scale)
    else:
        raise JudgeError(f"exited with code {code}")
    return Result(fraction > 0, reply.message, fraction)


def lowest_fraction(points: list[str], scale: str) -> float:
    fractions = []
    errors = []
    for text in points or [""]:
        try:
            fractions.append(parse_score(text, scale).fraction)
        except JudgeError as error:
            errors.append(error)
    if not fractions:
        raise errors[0]
    return min(fractions)
