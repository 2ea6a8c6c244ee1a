# Written by `ojudge generate`. Answers of your own go in the problem file.
format: 1
inputs:
- test: random-1
  recipe: f07b5214fdf48873ee3933c8f60f5741
  file: generated/da997110e02abb4d5d1f2e024d9f93cd.in
- test: random-2
  recipe: 228bbaabb120b06033f6071b62331211
  file: generated/38046788749548d5443282b1c1fbb04a.in
- test: random-3
  recipe: 1ccd4b529f4b477fa756022ed78dda3b
  file: generated/84de016262c2783ae1716a409a6560ea.in
- test: random-4
  recipe: 9ea73f306904626b56f0e654da66e2f1
  file: generated/294b3cb41ecec9a972736c3dc845146d.in
- test: random-5
  recipe: 4ced13108e19ef965aa83381c6ba7ef7
  file: generated/3bd1ffea6a33d1d274903c84f06e2b89.in
- test: random-6
  recipe: f65711f73c067c2f4145615835bc56fb
  file: generated/51b867d35c5f2e8614006d2709cbe5b0.in
- test: random-7
  recipe: 2a3db1219f0d2ecdd1c059923e53dc26
  file: generated/a78a66bb5433395baf87003756d9bea1.in
- test: random-8
  recipe: 4dbdb693c2caee4aae6f5f655cd3733a
  file: generated/7ab3954535c88647c8b89f41a681a6c8.in
answers: []
