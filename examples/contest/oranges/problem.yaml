format: 1
title: Oranges
limits: {time: 2s}
reference: solution.py
tests:
  - {input: 3, output: 14, sample: true}
  - {input: 10, output: 385, sample: true}
  - {input: 1, output: 1}
  - {input: 24, output: 4900}
  - {input: 2000, output: 2668667000}
  - {input: 999999, output: 333332833333500000}
  - {input: 1000000, output: 333333833333500000}
