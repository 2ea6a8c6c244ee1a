format: 1
title: Maze routes
limits: {time: 1s, memory: 256MiB}
reference: builtin:maze
checker: lines
input_format: |
  n:1..5 m:1..5 t:0..n*m-1
  sx:1..n sy:1..m fx:1..n fy:1..m
  repeat t: x:1..n y:1..m where x != sx or y != sy
solutions:
  - {file: solutions/bfs.rs, expect: AC}
  - {file: solutions/counts_blocked_finish.c, expect: WA}
  - {file: solutions/swaps_n_and_m.py, expect: WA}
tests:
  - name: one-route
    sample: true
    input: |
      2 2 1
      1 1 2 2
      1 2
    output: 1
  - name: open-3x3
    sample: true
    input: |
      3 3 0
      1 1 3 3
    output: 12
  - name: single-cell
    input: |
      1 1 0
      1 1 1 1
    output: 0
  - name: start-is-finish
    input: |
      3 3 0
      2 2 2 2
    output: 0
  - name: blocked-finish
    input: |
      3 3 1
      1 1 3 3
      3 3
    output: 0
  - name: one-row
    input: |
      1 5 0
      1 1 1 5
  - name: one-column
    input: |
      5 1 0
      5 1 2 1
  - name: wide
    input: |
      2 5 1
      1 1 2 5
      1 3
  - name: tall
    input: |
      5 3 2
      1 2 5 2
      2 2
      4 1
  - name: walled-off
    input: |
      3 4 3
      1 1 3 4
      1 3
      2 2
      3 1
  - name: repeated-obstacle
    input: |
      4 4 3
      1 1 4 4
      2 3
      2 3
      2 3
  - name: most-obstacles
    input: |
      2 2 3
      1 1 2 2
      1 2
      2 1
      2 2
  - name: neighbours
    input: |
      4 5 0
      2 2 2 3
  - name: from-the-centre
    input: |
      5 5 0
      3 3 1 5
  - name: pillars
    input: |
      5 5 4
      5 1 1 5
      2 2
      2 4
      4 2
      4 4
  - name: all-but-the-start
    input: |
      5 5 24
      5 5 1 1
      1 1
      1 2
      1 3
      1 4
      1 5
      2 1
      2 2
      2 3
      2 4
      2 5
      3 1
      3 2
      3 3
      3 4
      3 5
      4 1
      4 2
      4 3
      4 4
      4 5
      5 1
      5 2
      5 3
      5 4
  - name: open-5x5
    input: |
      5 5 0
      1 1 5 5
    output: 8512
