format: 1
title: Temperature

# Other names that students give their file. The name of this folder always counts.
aliases: [ex1, temp, fahrenheit]

# `numbers` looks only at the last numbers of the output, so any prompts and sentences are fine.
# For words, use `{kind: contains, ignore_case: true}`, and give the tests `forbidden` texts.
checker: {kind: numbers, abs: 0.05}

# What students see of a failed test that is not a sample: verdict, summary or full.
feedback: summary

tests:
  - name: boiling
    sample: true
    input: 100
    output: 212
  - name: freezing
    input: 0
    output: 32
  - name: fraction
    input: 37
    output: 98.6
    # The tests share 100 points by these weights. The default is 1.
    points: 2
    # A student who fails the test sees its hint.
    hint: The result may have a fraction. Does your program divide whole numbers?
  - name: below-zero
    input: -25
    output: -13
    hint: Try a negative temperature.

# `ojudge verify` checks that each of these gets its verdict and its score.
solutions:
  - {file: solutions/with_prompts.py, expect: AC}
  - {file: solutions/whole_numbers.py, expect: WA, score: 60}
