"""The checks under which an output may have text of its own, such as prompts."""

from __future__ import annotations

from collections import deque

from results import ACCEPTED, JudgeError, Result, quoted, rejected
from scanner import Item, Kind, scan
from text_numbers import list_parts, number_key, plain_number
from tolerance import Tolerance

# These words may stand between those of a forbidden text, so `not prime` is in `not a prime`.
ARTICLES = ("a", "an", "the")


def read_terms(answer: bytes, kinds: tuple[Kind, ...]) -> tuple[list[Item], list[Item]]:
    """Returns the answer's items of these kinds, with `100,200` as one number and as a list."""
    items = list(scan(answer))
    if any(item.kind == Kind.TOO_LONG for item in items):
        raise JudgeError("the answer has a word or a number that is too long")
    as_written = [item for item in items if item.kind in kinds]
    if not as_written:
        raise JudgeError("the answer has nothing to look for, so any output would be accepted")
    as_lists = [
        Item(term.kind, part)
        for term in as_written
        for part in list_parts(term.text) or [term.text]
    ]
    return as_written, as_lists


def check_contains(output: bytes, answer: bytes, ignore_case: bool) -> Result:
    """Accepts an output that has the answer's words and numbers, whole and in order."""
    as_written, as_lists = read_terms(answer, (Kind.WORD, Kind.NUMBER))
    count = count_found(as_written, output, ignore_case)
    if count == len(as_written):
        return ACCEPTED
    if as_lists != as_written and count_found(as_lists, output, ignore_case) == len(as_lists):
        return ACCEPTED
    place = f"after {quoted(as_written[count - 1].encoded())}" if count else "in the output"
    return rejected(f"did not find {quoted(as_written[count].encoded())} {place}")


def count_found(terms: list[Item], output: bytes, ignore_case: bool) -> int:
    """Returns how many of the first terms the output has in their order."""
    keys = [term.key(ignore_case) for term in terms]
    count = 0
    for item in scan(output):
        if item.kind != terms[count].kind:
            continue
        with_item = count + (item.key(ignore_case) == keys[count])
        count = max(with_item, count_with_list(keys, count, item))
        if count == len(terms):
            break
    return count


def count_with_list(keys: list[str], count: int, item: Item) -> int:
    """Reads a number such as `100,200` as a list, which only counts if the answer has all of it."""
    parts = [number_key(part) for part in list_parts(item.text)]
    # The first numbers of the list may have been found once already, earlier in the output.
    for start in range(count, max(count - len(parts), -1), -1):
        if keys[start : start + len(parts)] == parts:
            return start + len(parts)
    return 0


def check_numbers(output: bytes, answer: bytes, tolerance: Tolerance) -> Result:
    """Accepts an output whose last numbers are those of the answer."""
    as_written, as_lists = read_terms(answer, (Kind.NUMBER,))
    last_numbers: deque[Item] = deque(maxlen=len(as_lists))
    for item in scan(output):
        is_too_long = item.kind == Kind.TOO_LONG and any(c in item.text for c in "0123456789")
        if item.kind == Kind.NUMBER or is_too_long:
            last_numbers.append(item)
    numbers = list(last_numbers)
    # The lists are never split on both sides, or `2,500` would be within 1 of `1,500`.
    if ends_with(numbers, as_written, tolerance, splits_lists=True):
        return ACCEPTED
    if as_lists != as_written and ends_with(numbers, as_lists, tolerance, splits_lists=False):
        return ACCEPTED
    expected = quoted(b" ".join(term.encoded() for term in as_written))
    found = quoted(b" ".join(number.encoded() for number in numbers[-len(as_written) :]))
    problem = f"they are {found}" if numbers else "the output has no number"
    return rejected(f"the last numbers should be {expected}, but {problem}")


def ends_with(
    numbers: list[Item], terms: list[Item], tolerance: Tolerance, splits_lists: bool
) -> bool:
    def is_close(number: str, term: Item) -> bool:
        found, expected = plain_number(number).encode(), plain_number(term.text).encode()
        return found == expected or tolerance.accepts(found, expected)

    left = len(terms)
    for number in reversed(numbers):
        if left == 0:
            break
        if number.kind == Kind.TOO_LONG:
            return False
        if is_close(number.text, terms[left - 1]):
            left -= 1
            continue
        parts = list_parts(number.text) if splits_lists else []
        start = left - len(parts)
        if not parts or start < 0 or not all(map(is_close, parts, terms[start:left])):
            return False
        left = start
    return left == 0


def check_forbidden(output: bytes, texts: list[str]) -> Result:
    """Rejects an output that has one of the texts, in any letter case and with any blanks."""
    for text in texts:
        if has_text(output, text.encode()):
            return rejected(f"the output must not contain {quoted(text.encode())}")
    return ACCEPTED


def has_text(output: bytes, text: bytes) -> bool:
    items = list(scan(text))
    is_too_long = any(item.kind == Kind.TOO_LONG for item in items)
    # A text without a word or a number, such as `-`, is found even inside a number.
    if is_too_long or not any(item.is_word_or_number() for item in items):
        return text in output
    keys = [item.key(True) for item in items]
    # For each match that has begun, how many of the keys it has had.
    counts: set[int] = set()
    for item in scan(output):
        key = item.key(True)
        if key in ARTICLES and key not in keys:
            continue
        counts = {count + 1 for count in counts | {0} if keys[count] == key}
        if len(keys) in counts:
            return True
    return False
