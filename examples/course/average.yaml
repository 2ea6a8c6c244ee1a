checker: {kind: numbers, abs: 0.01}
reference: solutions/average.py
tests:
  - {input: 2 4 6, output: 4, sample: true}
  - {input: 1 2, output: 1.5}
