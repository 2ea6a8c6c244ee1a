format: 1
title: Fence
limits: {time: 2s}
reference: solution.py
tests:
  - sample: true
    input: |
      3 5
      ##..#
      .##..
      .#...
    output: 16
  - sample: true
    input: |
      3 3
      ###
      #.#
      ###
    output: 16
  - input: |
      1 1
      .
    output: 0
  - input: |
      1 1
      #
    output: 4
  - input: |
      1 7
      ###.###
    output: 16
  - input: |
      4 4
      #.#.
      .#.#
      #.#.
      .#.#
    output: 32
  - input: |
      4 6
      ######
      ######
      ######
      ######
    output: 20
