# Written by `ojudge generate`. Answers of your own go in the problem file.
format: 1
answers:
- test: n7
  input: dedc9531a3ea216ed967a15ede743b4e
  output: |
    1 3 5 7 2 4 6
    1 4 7 3 6 2 5
    1 5 2 6 3 7 4
    40
- test: n8
  input: 85e469d8f8008411c14dc6f4a9c8d322
  output: |
    1 5 8 6 3 7 2 4
    1 6 8 3 7 4 2 5
    1 7 4 6 8 2 5 3
    92
- test: n9
  input: 75d22080fddd610177f94c54a9677fae
  output: |
    1 3 6 8 2 4 9 7 5
    1 3 7 2 8 5 9 4 6
    1 3 8 6 9 2 5 7 4
    352
- test: n10
  input: a8f966533b0b432ea13bbfb7e7ca13e5
  output: |
    1 3 6 8 10 5 9 2 4 7
    1 3 6 9 7 10 4 2 5 8
    1 3 6 9 7 10 4 2 8 5
    724
- test: n11
  input: 10b14bc1ff22fec437e11643fe81f162
  output: |
    1 3 5 7 9 11 2 4 6 8 10
    1 3 6 9 2 8 11 4 7 5 10
    1 3 7 9 4 2 10 6 11 5 8
    2680
- test: n12
  input: 0bd598b3fa27d6f751e66aba90c037b1
  output: |
    1 3 5 8 10 12 6 11 2 7 9 4
    1 3 5 10 8 11 2 12 6 9 7 4
    1 3 5 10 8 11 2 12 7 9 4 6
    14200
- test: n13
  input: 99ce950eeb839100e6d1c93df639bc20
  output: |
    1 3 5 2 9 12 10 13 4 6 8 11 7
    1 3 5 7 9 11 13 2 4 6 8 10 12
    1 3 5 7 12 10 13 6 4 2 8 11 9
    73712
