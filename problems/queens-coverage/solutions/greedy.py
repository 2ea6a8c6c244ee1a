"""Wrong: each queen goes where she protects the most new cells, with no thought of the next."""

n, k = map(int, input().split())
cells = [(row, column) for row in range(1, n + 1) for column in range(1, n + 1)]
reach = {
    (r, c): {(x, y) for x, y in cells if x == r or y == c or abs(x - r) == abs(y - c)}
    for r, c in cells
}
protected: set[tuple[int, int]] = set()
queens = []
for _ in range(k):
    queen = max(reach, key=lambda cell: len(reach[cell] - protected))
    protected |= reach.pop(queen)
    queens.append(queen)

print(len(protected))
for queen in queens:
    print(*queen)
