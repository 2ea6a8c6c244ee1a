title: Counting primes
limits: {time: 1s, memory: 128MiB}
reference: solution.py
tests:
  - {name: sample, sample: true, input: 10, output: 4}
  - {name: none, input: 1, output: 0}
  - {name: itself-prime, input: 13, output: 6}
  - {name: thousand, input: 1000, output: 168}
  - {name: million, input: 1000000, output: 78498}
