format: 1
title: All queens
limits: {time: 1s, memory: 256MiB}
reference: builtin:all-queens
checker: lines
input_format: n:1..8
solutions:
  - {file: solutions/backtracking.c, expect: AC}
  - {file: solutions/permutations.py, expect: AC}
  - {file: solutions/one_diagonal.rs, expect: WA}
tests:
  - {name: n1, input: 1}
  - {name: n2, input: 2}
  - name: n3
    sample: true
    input: 3
    output: none
  - name: n4
    sample: true
    input: 4
    output: |
      2 4 1 3
      3 1 4 2
  - {name: n5, input: 5}
  - {name: n6, input: 6}
  - {name: n7, input: 7}
  - {name: n8, input: 8}
