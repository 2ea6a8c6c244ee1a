format: 1
title: Two teams
limits: {time: 1s, memory: 256MiB}
reference: solutions/subset_sums.cpp
checker: {program: check.cpp, protocol: cms}
input_format: |
  n:1..60
  strength[n]:1..100
groups:
  - {name: few, points: 30, scoring: min}
  - {name: many, points: 70, scoring: min, needs: [few]}
solutions:
  - {file: solutions/subset_sums.cpp, expect: AC, score: 100}
  - {file: solutions/all_splits.c, expect: {few: AC, many: TLE}, score: 30}
  - {file: solutions/difference_only.py, expect: {few: PA, many: PA}, score: 15}
  - {file: solutions/greedy.py, expect: {few: WA, many: WA}, score: 0}
tests:
  - {name: sample, sample: true, input: "3\n2 7 4", output: "1\nABA"}
  - {name: alone, group: few, input: "1\n1"}
  - {name: against-greedy, group: [few, many], input: "5\n3 3 2 2 2"}
  - {name: few, group: few, generate: "players.py 15 {seed}", count: 2}
  - {name: many, group: many, generate: "players.py 60 {seed}", count: 2}
  - {name: strongest, group: few, input: "3\n100 100 100"}
