n = int(input())
is_composite = [False] * (n + 1)
count = 0
for number in range(2, n + 1):
    if not is_composite[number]:
        count += 1
        for multiple in range(number * number, n + 1, number):
            is_composite[multiple] = True
print(count)
