rows, columns = map(int, input().split())
beds = {(r, c) for r in range(rows) for c, cell in enumerate(input()) if cell == "#"}
sides = [(0, 1), (1, 0), (0, -1), (-1, 0)]
print(sum((r + dr, c + dc) not in beds for r, c in beds for dr, dc in sides))
