format: 1
title: Hike
limits: {time: 2s}
reference: solution.py
groups:
  - {name: short, points: 40}
  - {name: long, points: 60, needs: [short]}
tests:
  - {input: "7 10\n4 6 1 2 5 2 9", output: 4, sample: true}
  - {input: "2 3\n8 5", output: 0, sample: true}
  - {input: "1 5\n5", output: 1, group: short}
  - {input: "5 100\n1 2 3 4 5", output: 5, group: short}
  - {input: "6 6\n1 1 7 2 2 2", output: 3, group: short}
  - {generate: "generate.py 1000 5000 {seed}", count: 2, group: short}
  - {generate: "generate.py 200000 50000000 {seed}", count: 2, group: long}
solutions:
  - {file: slow.py, expect: TLE, score: 40}
