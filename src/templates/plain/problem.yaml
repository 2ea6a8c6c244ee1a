format: 1
title: Largest value
limits: {time: 2s, memory: 256MiB}

# The program that gives the answers. It may be in any language that `ojudge doctor` lists.
reference: solutions/reference.py

# tokens, lines, exact, unordered-lines, float, contains, numbers, regex, or a program of your own.
checker: tokens

# A line for each line of input. This validates the tests, draws the random ones, and lets
# `ojudge stress` find and shrink failures.
input_format: |
  n:1..1000
  a[n]:-1e9..1e9

tests:
  - name: sample
    sample: true
    input: |
      3
      4 9 2
    output: 9
  # With no output, the reference gives the answer. `ojudge generate` stores it.
  - {name: negative, input: "2\n-7 -3"}
  # The first two are the smallest input and the largest.
  - {name: random, random: 6}

# `ojudge verify` checks that each of these gets its verdict.
solutions:
  - {file: solutions/reference.py, expect: AC}
  - {file: solutions/starts_at_zero.py, expect: WA}
