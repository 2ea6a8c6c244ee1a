"""Tries every permutation of the columns, and keeps those with no shared diagonal."""

from itertools import permutations

n = int(input())
lines = [
    " ".join(map(str, columns))
    for columns in permutations(range(1, n + 1))
    if len({column + row for row, column in enumerate(columns)}) == n
    and len({column - row for row, column in enumerate(columns)}) == n
]
print("\n".join(lines) or "none")
