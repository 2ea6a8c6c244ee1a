aliases: [ex1, temp]
checker: {kind: numbers, abs: 0.01}
reference: solutions/temperature.py
tests:
  - {input: 100, output: 212, sample: true}
  - {input: 37, output: 98.6, hint: The result may have a fraction.}
