"""Wrong: it prints nothing when there is no arrangement."""

n, r, c = map(int, input().split())


def extend(columns: list[int]) -> None:
    row = len(columns)
    if row == n:
        print(*columns)
        return
    for column in [c] if row == r - 1 else range(1, n + 1):
        if all(abs(column - other) not in (0, row - i) for i, other in enumerate(columns)):
            extend([*columns, column])


extend([])
