numbers = input().split()
print(sum(numbers) / len(numbers))
