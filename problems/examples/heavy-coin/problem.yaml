format: 1
title: Heavy coin
limits: {time: 1s, memory: 256MiB}
interactor: {program: balance.c, protocol: icpc}
input_format: n:1..1e9 heavy:1..n
solutions:
  - {file: solutions/thirds.c, expect: AC}
  - {file: solutions/halves.py, expect: WA}
tests:
  - {name: sample, sample: true, input: 9 5}
  - {name: power-of-three, input: 387420489 387420489}
  - {name: random, random: 8}
