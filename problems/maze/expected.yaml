# Written by `ojudge generate`. Answers of your own go in the problem file.
format: 1
answers:
- test: one-row
  input: f0132de253646d07443447d4d6b55ae4
  output: |
    1
- test: one-column
  input: 84685016dccbca6646bebb27008d0d0e
  output: |
    1
- test: wide
  input: 1975fd74ecd09eaf4c5da795d380a1de
  output: |
    4
- test: tall
  input: 3f2e5e506573573c6d977dcdaa639022
  output: |
    8
- test: walled-off
  input: 74285b3ea0b33e8d7962e81267d6b5dd
  output: |
    0
- test: repeated-obstacle
  input: 17541a482e9ecb1357a94664ea2363cb
  output: |
    42
- test: most-obstacles
  input: a49167632e76fa9632b1fa8325539432
  output: |
    0
- test: neighbours
  input: 6991cfa8ef5ff343a99d6c98e48559ce
  output: |
    440
- test: from-the-centre
  input: 19cd2203e478dd5209efd36b36ca6e9d
  output: |
    6762
- test: pillars
  input: 0dbffd45e2347090bd8114575bc2aa9f
  output: |
    12
- test: all-but-the-start
  input: 2ee50b756bcab9580f3f02e9a9db5a38
  output: |
    0
