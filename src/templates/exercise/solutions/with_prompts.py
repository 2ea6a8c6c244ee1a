celsius = int(input("Enter a temperature in Celsius: "))
fahrenheit = celsius * 9 / 5 + 32
print(f"{celsius} C is {fahrenheit:.1f} F.")
