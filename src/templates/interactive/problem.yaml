format: 1
title: Guess the number
limits: {time: 2s, memory: 256MiB}

# A submission talks to this program, which also gives the verdict. The protocols are icpc and
# testlib.
interactor: {program: interact.py, protocol: icpc}

# Only the interactor sees a test's input. Here it is the secret number.
input_format: |
  secret:1..1000

tests:
  - {name: sample, sample: true, input: 375}
  # The first two are the smallest input and the largest.
  - {name: random, random: 2}
  - {name: middle, input: 501}

# `ojudge verify` checks that each of these gets its verdict.
solutions:
  - {file: solutions/bisect.py, expect: AC}
  - {file: solutions/counts_up.py, expect: WA}
