format: 1
title: Split a number
limits: {time: 2s, memory: 256MiB}

# The program that gives the answers. It may be in any language that `ojudge doctor` lists.
reference: solutions/reference.py

# Many outputs are right, so a program judges them. The protocols are testlib, icpc and cms.
checker: {program: check.py, protocol: icpc}

# A line for each line of input. This validates the tests, draws the random ones, and lets
# `ojudge stress` find and shrink failures.
input_format: |
  n:2..1e9

tests:
  - {name: sample, sample: true, input: 7, output: 3 4}
  # The first two are the smallest input and the largest.
  - {name: random, random: 2}
  - {name: odd, input: 999999999}

# `ojudge verify` checks that each of these gets its verdict.
solutions:
  - {file: solutions/reference.py, expect: AC}
  - {file: solutions/halves.py, expect: WA}
