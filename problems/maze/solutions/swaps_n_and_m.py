"""Wrong: it takes N for the number of columns and M for the number of rows."""

columns, rows, t = map(int, input().split())
sx, sy, fx, fy = map(int, input().split())
free = {(x, y) for x in range(1, rows + 1) for y in range(1, columns + 1)}
free -= {(sx, sy), *(tuple(map(int, input().split())) for _ in range(t))}


def routes(x: int, y: int) -> int:
    total = 0
    for cell in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
        if cell in free:
            free.remove(cell)
            total += 1 if cell == (fx, fy) else routes(*cell)
            free.add(cell)
    return total


print(routes(sx, sy))
