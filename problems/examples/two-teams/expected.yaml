# Written by `ojudge generate`. Answers of your own go in the problem file.
format: 1
inputs:
- test: few-1
  recipe: c43610d5c76a67d3e8b94f51df70a7d5
  file: generated/af8f8251a22e05bfbf0e771b5d915448.in
- test: few-2
  recipe: cea5281428fabd8d8250165b73c76014
  file: generated/1a2968073768d2ef92b471ca5d7dcb28.in
- test: many-1
  recipe: d5aa634994dc66955db776ccb7969d5b
  file: generated/5e670076dacb07629010271027570074.in
- test: many-2
  recipe: 6d07d10bad8253cd0b2b2ea729bcf86e
  file: generated/1bae48f1ca3704b337a3ef3b1fdecde6.in
answers:
- test: alone
  input: df44539dc49939386bd4951da932afdb
  output: |
    1
    B
- test: against-greedy
  input: 27f7f6d89a482d33172382c77df0af5e
  output: |
    0
    AABBB
- test: few-1
  input: af8f8251a22e05bfbf0e771b5d915448
  output: |
    0
    BBAAAAAAABBBBBB
- test: few-2
  input: 1a2968073768d2ef92b471ca5d7dcb28
  output: |
    0
    AAAABAABABBBBBB
- test: many-1
  input: 5e670076dacb07629010271027570074
  output: |
    0
    AAAAAAAABAAAABAAAAABAAAAAABAAAAAAABBBBBBBBBBBBBBBBBBBBBBBBBB
- test: many-2
  input: 1bae48f1ca3704b337a3ef3b1fdecde6
  output: |
    1
    AABAAAAAAAAAAAAAAAAABBAAAAAAABABAAABBBBBBBBBBBBBBBBBBBBBBBBB
- test: strongest
  input: 1d05f248acb0bf9cd2c8b11d14546724
  output: |
    100
    ABB
