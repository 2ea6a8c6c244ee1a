# Written by `ojudge generate`. Answers of your own go in the problem file.
format: 1
answers:
- test: n1-k1
  input: da997110e02abb4d5d1f2e024d9f93cd
  output: |
    1
    1 1
- test: n2-k1
  input: deda86d80dd4d9e82420f1d2107ebe58
  output: |
    4
    1 1
- test: n3-k1
  input: 60bff77c64d794bfb54f155b2a665d94
  output: |
    9
    2 2
- test: n3-k2
  input: 84de016262c2783ae1716a409a6560ea
  output: |
    9
    1 1
    3 3
- test: n4-k1
  input: f3ec8cd8d346827245fff8dcbaa4512d
  output: |
    12
    2 2
- test: n4-k2
  input: 06f8d751b20bd4d1304c42dcb84245ea
  output: |
    16
    1 1
    3 3
- test: n5-k2
  input: 01df371f9be1022424cec2d2835a5bd4
  output: |
    23
    2 2
    4 4
- test: n5-k3
  input: 62bdc71f58ff5216305a0fd8cac7d700
  output: |
    25
    1 1
    3 4
    4 3
- test: n6-k1
  input: 35c1997f3783eacbe45e66c861144b65
  output: |
    20
    3 3
- test: n6-k2
  input: cfbeec1fda4ecc85eca29eb97b797696
  output: |
    30
    2 2
    5 4
- test: n6-k3
  input: b57762a97029f14e86a61f9b847bffcd
  output: |
    36
    1 1
    3 5
    5 3
- test: n7-k1
  input: bea69afe9c2ca500661d86386f8f44c5
  output: |
    25
    4 4
- test: n7-k2
  input: f6e4ea40a576bb887cfc410fdac24dbc
  output: |
    37
    2 3
    5 5
- test: n7-k3
  input: c5ed6c0531692aff8f031f310bc8ca21
  output: |
    45
    1 4
    5 5
    6 1
- test: n7-k4
  input: e9b587b6dc9402cf81666639205b00ed
  output: |
    49
    1 3
    2 2
    3 1
    6 5
- test: n8-k1
  input: 81f39435d6979b485e5703e82388a521
  output: |
    28
    4 4
- test: n8-k2
  input: 9e5d50587cac7aff46e3d9343778ce95
  output: |
    44
    2 2
    6 5
- test: n8-k3
  input: 7c76a62122594c9eae2326b33fdb4c13
  output: |
    55
    1 1
    4 6
    7 4
- test: n8-k4
  input: af7ad92440ada25fd1e85948ba41da28
  output: |
    62
    1 1
    4 5
    5 6
    6 4
- test: n9-k1
  input: 3940b12e1b31371b7567a86f2e1bb5d1
  output: |
    33
    5 5
- test: n9-k2
  input: adbe5b9f023c460737bef22d9e6fb15a
  output: |
    52
    3 3
    7 6
- test: n9-k3
  input: 21892ae7792aa3c97fb38990b1fa78d9
  output: |
    66
    1 1
    5 6
    7 5
- test: n9-k4
  input: 8e463fcc8230e2bab51df4f195ba5ec6
  output: |
    76
    2 2
    3 6
    6 7
    7 3
- test: n9-k5
  input: 43343706f686bd05c7e75f490bf15ebd
  output: |
    81
    1 2
    2 9
    5 5
    8 1
    9 8
- test: n10-k1
  input: 85a6ca2cbd5638a294e54f1e251a19f9
  output: |
    36
    5 5
- test: n10-k2
  input: 19eb082c1a9fb8f7e5cd53a5e5011cd8
  output: |
    60
    5 4
    6 6
- test: n10-k3
  input: be6f7ec48faabfb13795f3f575a69bb3
  output: |
    77
    1 1
    5 6
    7 5
- test: n10-k4
  input: defcaefceea2f007ac50d1d258c80e93
  output: |
    92
    3 4
    4 8
    7 3
    8 7
- test: n10-k5
  input: 191af4fd0ae0942dc3acad943c24e31b
  output: |
    100
    1 3
    3 9
    5 5
    7 1
    9 7
- test: n11-k1
  input: 044ea66e5a36cc9358da8ae854ecb465
  output: |
    41
    6 6
- test: n11-k2
  input: 6af02cdd19b7a9c6a35b8c6c9c39275b
  output: |
    68
    5 5
    7 6
- test: n11-k3
  input: 2da9339e8cb04bf0ec466f5a84fbeb83
  output: |
    88
    5 6
    6 4
    7 7
- test: n11-k4
  input: 716b9b6f7902e31b3c8673ddc05cf4e8
  output: |
    104
    3 4
    4 8
    7 3
    8 7
- test: n11-k5
  input: 91a4ba46e187f26603eaac56d85ef97a
  output: |
    121
    2 4
    4 10
    6 6
    8 2
    10 8
- test: n11-k6
  input: b58fba6d2d70e490dc3f1f80f3db0c9a
  output: |
    121
    1 1
    2 4
    4 10
    6 6
    8 2
    10 8
- test: n12-k1
  input: 14c58b7b94e5356e5f74e68e2c9675ac
  output: |
    44
    6 6
- test: n12-k2
  input: 87b9708c12a9232945186c887668ebaf
  output: |
    76
    6 5
    7 7
- test: n12-k3
  input: 7ff1a8988cbd4372c86cfd91333c5afb
  output: |
    101
    5 5
    6 8
    7 6
- test: n12-k4
  input: 4cc4a84540bdea877e6ef1e665dfd096
  output: |
    120
    2 5
    5 11
    8 2
    11 8
- test: n12-k5
  input: 62d120049b7ae3e8a19c397366689b95
  output: |
    134
    4 4
    5 6
    6 8
    7 5
    8 7
- test: n12-k6
  input: d6b551a185555ebcf59a058a358ff738
  output: |
    144
    1 1
    3 5
    5 11
    7 7
    9 3
    11 9
- test: n13-k1
  input: cc20da3096ca68516411fd4a1991d6cf
  output: |
    49
    7 7
- test: n13-k2
  input: dbd421785af81e83a9aba20793312a85
  output: |
    84
    6 5
    7 7
- test: n13-k3
  input: b5bcc9e54942317c5c17da08fe8f86d4
  output: |
    112
    5 8
    6 5
    7 7
- test: n13-k4
  input: 1b5e313b74583fd73223c69ac49c62ec
  output: |
    136
    2 5
    5 11
    8 2
    11 8
- test: n13-k5
  input: cc4bd4bbd604e246a17537ecc026f856
  output: |
    153
    4 5
    5 10
    7 7
    9 4
    10 9
- test: n13-k6
  input: d97153222b8c3b578013dc9553478e01
  output: |
    165
    1 13
    2 1
    3 5
    6 11
    9 2
    12 8
- test: n13-k7
  input: d550bbcec5f2652e334e4abb350d2e11
  output: |
    169
    1 1
    3 5
    5 11
    7 7
    9 3
    11 9
    13 13
- test: n14-k1
  input: b0949e52994fffca99689543613df108
  output: |
    52
    7 7
- test: n14-k2
  input: 2b6e107d91048d2581f0d97fbe5a6e23
  output: |
    92
    6 6
    7 8
- test: n14-k3
  input: 2fe6315d8ddb58f3d5b5c1722fe641e7
  output: |
    125
    6 6
    7 9
    8 7
- test: n14-k4
  input: 5d84671b209621a429deb26d89993665
  output: |
    152
    3 6
    6 12
    9 3
    12 9
- test: n14-k5
  input: 2888620af10475ce92b2bcd9db3f0b04
  output: |
    172
    1 1
    6 7
    7 9
    8 6
    9 8
- test: n14-k6
  input: 2f519c13e4f703bb73c767995b1787f5
  output: |
    186
    1 1
    2 13
    3 6
    6 12
    9 3
    12 9
- test: n14-k7
  input: 526891383160cb7de0d579afc3e986da
  output: |
    194
    1 1
    3 5
    5 13
    7 11
    9 7
    11 3
    13 9
- test: n15-k1
  input: 41056502d283bfdf9cfabc34839460cc
  output: |
    57
    8 8
- test: n15-k2
  input: 86dffc8f3583a7cfb869bf836b5ffcd9
  output: |
    100
    7 7
    8 9
- test: n15-k3
  input: cc031c59a619d3120cb6f2b0fa1fcbbe
  output: |
    136
    6 7
    8 8
    9 6
- test: n15-k4
  input: e56392302d1980bcdaba2b6de2df6f38
  output: |
    168
    6 7
    7 9
    8 6
    9 8
- test: n15-k5
  input: de3d7520dacc8000010890bbe8bd923b
  output: |
    193
    6 6
    7 8
    8 10
    9 7
    10 9
- test: n15-k6
  input: 7c26b34a81317722b693bbe6c14c6a88
  output: |
    209
    1 2
    6 8
    7 10
    8 7
    9 9
    15 1
- test: n15-k7
  input: 4e75f69150b06e0a41a0aef9f1a81241
  output: |
    221
    2 2
    4 8
    6 14
    8 6
    10 12
    12 4
    14 10
- test: n15-k8
  input: 0506f41ec1752bf65ee5b87588393b21
  output: |
    224
    1 6
    6 11
    7 8
    8 10
    9 7
    10 9
    11 1
    12 12
- test: n16-k1
  input: 43e66b5525636175f48c910bb83f3610
  output: |
    60
    8 8
- test: n16-k2
  input: be06dbda03f2f371d927371528a9e322
  output: |
    108
    8 7
    9 9
- test: n16-k3
  input: 06945a64c21431835684cc834495fdc1
  output: |
    149
    7 7
    8 9
    10 8
- test: n16-k4
  input: 35f2f730a151dca8a6dc6356975ab63b
  output: |
    184
    7 8
    8 10
    9 7
    10 9
- test: n16-k5
  input: 45f85f1553ff7f975fe51ab018150698
  output: |
    212
    6 6
    7 8
    8 10
    9 7
    10 9
- test: n16-k6
  input: cd06e13714d3c0b7e6bab5bc25a36c51
  output: |
    231
    2 15
    3 1
    5 6
    8 12
    11 3
    14 9
- test: n16-k7
  input: 94a4adbb903da92ab9e5f5424b9a7ad9
  output: |
    242
    1 3
    2 1
    7 11
    8 8
    9 10
    10 7
    11 9
- test: n16-k8
  input: 7bfa43b41ad7fb1ae97050a662b5c96e
  output: |
    252
    1 1
    6 11
    7 8
    8 10
    9 7
    10 9
    11 16
    16 6
