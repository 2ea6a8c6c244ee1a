numbers = list(map(float, input().split()))
print(f"Average: {sum(numbers) / len(numbers):.2f}")
