celsius = int(input("Celsius: "))
print("Fahrenheit:", celsius * 9 // 5 + 32)
