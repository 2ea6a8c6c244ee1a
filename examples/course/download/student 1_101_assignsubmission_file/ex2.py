numbers = [int(word) for word in input("Numbers? ").split()]
print("The average is", sum(numbers) / len(numbers))
