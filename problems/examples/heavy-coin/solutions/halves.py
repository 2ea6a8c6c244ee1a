"""Wrong: weighing halves takes too many weighings."""

first, count = 1, int(input())
while count > 1:
    half = count // 2
    print("?", first, first + half, half, flush=True)
    first, count = {"left": (first, half), "right": (first + half, half), "equal": (first + 2 * half, 1)}[input()]
print("!", first)
