format: 1
title: Checker challenge
limits: {time: 1s, memory: 256MiB}
reference: builtin:checker-challenge
checker: lines
input_format: n:6..13
solutions:
  - {file: solutions/three_arrays.c, expect: AC}
  - {file: solutions/all_permutations.cpp, expect: TLE}
tests:
  - name: n6
    sample: true
    input: 6
    output: |
      2 4 6 1 3 5
      3 6 2 5 1 4
      4 1 5 2 6 3
      4
  - {name: n7, input: 7}
  - {name: n8, input: 8}
  - {name: n9, input: 9}
  - {name: n10, input: 10}
  - {name: n11, input: 11}
  - {name: n12, input: 12}
  - {name: n13, input: 13}
