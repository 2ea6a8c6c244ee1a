title: Sum of a list
limits: {time: 1s, memory: 128MiB}
reference: solution.py
tests:
  - {name: sample, sample: true, input: "3\n1 2 3", output: 6}
  - {name: one-number, input: "1\n7", output: 7}
  - {name: negative, input: "2\n-5 3", output: -2}
  - {name: large-values, input: "3\n2000000000 2000000000 2000000000", output: 6000000000}
