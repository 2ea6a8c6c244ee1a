"""Finds the least difference, but no teams that have it."""

input()
differences = {0}
for strength in map(int, input().split()):
    differences = {abs(old + sign * strength) for old in differences for sign in (1, -1)}
print(min(differences))
