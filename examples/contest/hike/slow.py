# It walks on from every start, which is fast enough only for the short trails.
n, limit = map(int, input().split())
minutes = list(map(int, input().split()))
best = 0
for first in range(n):
    last, total = first, 0
    while last < n and total + minutes[last] <= limit:
        total += minutes[last]
        last += 1
    best = max(best, last - first)
print(best)
