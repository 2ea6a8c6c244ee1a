"""Wrong when every value is negative."""

input()
print(max(0, *map(int, input().split())))
