n, limit = map(int, input().split())
minutes = list(map(int, input().split()))
best = first = total = 0
for last in range(n):
    total += minutes[last]
    while total > limit:
        total -= minutes[first]
        first += 1
    best = max(best, last - first + 1)
print(best)
