from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator

VALID = 42
INVALID = 43
MAX_MAGNITUDE = 10**37
NUMBER = re.compile(r"(-?(?:0|[1-9][0-9]{0,39}))(?:\.([0-9]+))?")
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,39}")


class Invalid(Exception):
    """Says what is wrong with the input."""


def require(holds: bool, condition: str, group: str = "") -> None:
    if not holds:
        reason = f", which the group {group} requires" if group else ""
        raise Invalid(f"`{condition}` does not hold{reason}")


def checked(value: int) -> int:
    if abs(value) > MAX_MAGNITUDE:
        raise Invalid("a bound or a condition passes 1e37")
    return value


def power(base: int, exponent: int) -> int:
    if not 0 <= exponent < (2**32 if abs(base) <= 1 else 128):
        raise Invalid("an exponent is negative or too large")
    return checked(base**exponent)


def shown(number: int, decimals: int) -> str:
    """Returns the text of a number that is held multiplied by 10**decimals."""
    if decimals == 0:
        return str(number)
    whole, fraction = divmod(abs(number), 10**decimals)
    return f"{'-' if number < 0 else ''}{whole}.{fraction:0{decimals}}"


def parse_number(token: str, decimals: int) -> int | None:
    """Returns the value of a well-formed token, multiplied by 10**decimals."""
    if decimals == 0:
        return int(token) if INTEGER.fullmatch(token) else None
    match = NUMBER.fullmatch(token)
    if not match or len(match.group(2) or "") > decimals:
        return None
    number = int(match.group(1) + (match.group(2) or "").ljust(decimals, "0"))
    return None if token == "-0" else number


def require_size(size: int, least: int) -> None:
    if size < least:
        raise Invalid(f"the size {size} is below {least}")


def count_joining_edges(edges: list[tuple[int, int]]) -> int:
    """Returns how many edges join two parts that the earlier edges do not connect."""
    parents: dict[int, int] = {}

    def root_of(vertex: int) -> int:
        while vertex in parents:
            parent = parents[vertex]
            parents[vertex] = grandparent = parents.get(parent, parent)
            vertex = grandparent
        return vertex

    for start, end in edges:
        start, end = root_of(start), root_of(end)
        if start != end:
            parents[start] = end
    return len(parents)


def has_directed_cycle(edges: list[tuple[int, int]]) -> bool:
    """Removes the vertices that no edge leads to. Only a cycle can stop that."""
    leaving: dict[int, list[int]] = {}
    entering: dict[int, int] = {}
    for start, end in edges:
        leaving.setdefault(start, []).append(end)
        entering[end] = entering.get(end, 0) + 1
    removable = [vertex for vertex in leaving if vertex not in entering]
    while removable:
        for end in leaving.get(removable.pop(), []):
            entering[end] -= 1
            if entering[end] == 0:
                removable.append(end)
    return any(entering.values())


class Reader:
    """Reads the tokens of an input, which have single spaces between them."""

    def __init__(self, data: bytes) -> None:
        self.lines = data.decode("utf-8", "replace").split("\n")
        # The last line need not end with a line feed.
        if self.lines[-1] == "":
            self.lines.pop()
        self.line_number = 0
        # The tokens that are left on the current line, in reverse order.
        self.tokens: list[str] = []

    def start_line(self) -> None:
        self.line_number += 1
        if self.line_number > len(self.lines):
            raise Invalid("the input has ended")
        line = self.lines[self.line_number - 1]
        self.tokens = line.split(" ")[::-1] if line else []
        if "" in self.tokens:
            raise Invalid("the line has extra blanks")

    def end_line(self) -> None:
        if self.tokens:
            raise Invalid(f"expected the end of the line, found {self.tokens[-1][:40]!a}")

    def end_input(self) -> None:
        if self.line_number < len(self.lines):
            self.line_number += 1
            raise Invalid("expected the end of the input")

    def token(self, name: str) -> str:
        if not self.tokens:
            raise Invalid(f"expected {name}, but the line has ended")
        return self.tokens.pop()

    def number(self, name: str, low: int, high: int, decimals: int = 0) -> int:
        token = self.token(name)
        number = parse_number(token, decimals)
        if number is None:
            kind = f"a number with at most {decimals} decimals" if decimals else "an integer"
            raise Invalid(f"{name} is {token[:40]!a}, which is not {kind} in its plain form")
        if not low <= number <= high:
            bounds = f"{shown(low, decimals)}..{shown(high, decimals)}"
            raise Invalid(f"{name} is {token}, outside {bounds}")
        return number

    def array(
        self,
        name: str,
        length: int,
        low: int,
        high: int,
        decimals: int = 0,
        distinct: bool = False,
        ascending: bool = False,
    ) -> list[int]:
        require_size(length, 0)
        element = f"an element of {name}"
        numbers = [self.number(element, low, high, decimals) for _ in range(length)]
        if distinct and len(set(numbers)) < length:
            raise Invalid(f"{name} has a value twice")
        if ascending and numbers != sorted(numbers):
            raise Invalid(f"{name} is not sorted")
        return numbers

    def word(self, name: str, shortest: int, longest: int, characters: str) -> str:
        """Reads a word. `characters` is a class of a regular expression, such as [a-z]."""
        is_empty = longest == 0 or (shortest <= 0 and not self.tokens)
        word = "" if is_empty else self.token(name)
        if not re.fullmatch(characters + "*", word):
            raise Invalid(f"{name} has a character that is not in {characters}")
        if not shortest <= len(word) <= longest:
            raise Invalid(f"the length of {name} is {len(word)}, outside {shortest}..{longest}")
        return word

    def repeat(self, times: int) -> Iterator[None]:
        require_size(times, 0)
        for _ in range(times):
            line_before = self.line_number
            yield
            # A block that reads no lines would do the same every time.
            if self.line_number == line_before:
                break

    def tree(self, vertices: int, first: int = 1) -> Iterator[None]:
        require_size(vertices, 1)
        return self.graph(vertices, vertices - 1, first, acyclic=True)

    def graph(
        self,
        vertices: int,
        edge_count: int,
        first: int = 1,
        simple: bool = False,
        connected: bool = False,
        directed: bool = False,
        acyclic: bool = False,
    ) -> Iterator[None]:
        """Reads the vertices of each edge, and leaves the rest of its line to the caller."""
        require_size(vertices, 0)
        require_size(edge_count, 0)
        last = first + vertices - 1
        edges: list[tuple[int, int]] = []
        seen: set[tuple[int, int]] = set()
        for _ in range(edge_count):
            self.start_line()
            start = self.number("a vertex", first, last)
            end = self.number("a vertex", first, last)
            edge = (start, end) if directed or start < end else (end, start)
            if simple:
                if start == end or edge in seen:
                    raise Invalid(f"the edge {start} {end} is a loop or is repeated")
                seen.add(edge)
            edges.append(edge)
            yield
        is_forest = acyclic and not directed
        joining = count_joining_edges(edges) if connected or is_forest else 0
        if connected and joining < vertices - 1:
            raise Invalid("the graph is not connected")
        if acyclic and (has_directed_cycle(edges) if directed else joining < edge_count):
            raise Invalid("the edges have a cycle")


def find_fault(
    read_input: Callable[[Reader, list[str]], None], data: bytes, groups: list[str]
) -> str | None:
    """Returns what is wrong with the input `data`, or None if it is valid."""
    reader = Reader(data)
    try:
        read_input(reader, groups)
        reader.end_input()
    except Invalid as fault:
        return f"line {max(reader.line_number, 1)}: {fault}"
    except ZeroDivisionError:
        return f"line {max(reader.line_number, 1)}: a bound or a condition divides by zero"
    return None


def main(read_input: Callable[[Reader, list[str]], None]) -> None:
    fault = find_fault(read_input, sys.stdin.buffer.read(), sys.argv[1:])
    if fault is not None:
        print(fault, file=sys.stderr)
    sys.exit(VALID if fault is None else INVALID)
