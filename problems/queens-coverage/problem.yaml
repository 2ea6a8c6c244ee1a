format: 1
title: Queens coverage
limits: {time: 1s, memory: 256MiB}
reference: builtin:queens-coverage
checker: builtin:queens-coverage
input_format: n:1..16 k:1..(n+1)/2
solutions:
  - {file: solutions/annealing.rs, expect: AC}
  - {file: solutions/greedy.py, expect: WA}
  - {file: solutions/weak_bound.cpp, expect: TLE}
tests:
  - {name: n1-k1, input: 1 1}
  - {name: n2-k1, input: 2 1}
  - {name: n3-k1, input: 3 1}
  - {name: n3-k2, input: 3 2}
  - {name: n4-k1, input: 4 1}
  - {name: n4-k2, input: 4 2}
  - name: n5-k1
    sample: true
    input: 5 1
    output: |
      17
      3 3
  - {name: n5-k2, input: 5 2}
  - {name: n5-k3, input: 5 3}
  - {name: n6-k1, input: 6 1}
  - {name: n6-k2, input: 6 2}
  - {name: n6-k3, input: 6 3}
  - {name: n7-k1, input: 7 1}
  - {name: n7-k2, input: 7 2}
  - {name: n7-k3, input: 7 3}
  - {name: n7-k4, input: 7 4}
  - {name: n8-k1, input: 8 1}
  - {name: n8-k2, input: 8 2}
  - {name: n8-k3, input: 8 3}
  - {name: n8-k4, input: 8 4}
  - {name: n9-k1, input: 9 1}
  - {name: n9-k2, input: 9 2}
  - {name: n9-k3, input: 9 3}
  - {name: n9-k4, input: 9 4}
  - {name: n9-k5, input: 9 5}
  - {name: n10-k1, input: 10 1}
  - {name: n10-k2, input: 10 2}
  - {name: n10-k3, input: 10 3}
  - {name: n10-k4, input: 10 4}
  - {name: n10-k5, input: 10 5}
  - {name: n11-k1, input: 11 1}
  - {name: n11-k2, input: 11 2}
  - {name: n11-k3, input: 11 3}
  - {name: n11-k4, input: 11 4}
  - {name: n11-k5, input: 11 5}
  - {name: n11-k6, input: 11 6}
  - {name: n12-k1, input: 12 1}
  - {name: n12-k2, input: 12 2}
  - {name: n12-k3, input: 12 3}
  - {name: n12-k4, input: 12 4}
  - {name: n12-k5, input: 12 5}
  - {name: n12-k6, input: 12 6}
  - {name: n13-k1, input: 13 1}
  - {name: n13-k2, input: 13 2}
  - {name: n13-k3, input: 13 3}
  - {name: n13-k4, input: 13 4}
  - {name: n13-k5, input: 13 5}
  - {name: n13-k6, input: 13 6}
  - {name: n13-k7, input: 13 7}
  - {name: n14-k1, input: 14 1}
  - {name: n14-k2, input: 14 2}
  - {name: n14-k3, input: 14 3}
  - {name: n14-k4, input: 14 4}
  - {name: n14-k5, input: 14 5}
  - {name: n14-k6, input: 14 6}
  - {name: n14-k7, input: 14 7}
  - {name: n15-k1, input: 15 1}
  - {name: n15-k2, input: 15 2}
  - {name: n15-k3, input: 15 3}
  - {name: n15-k4, input: 15 4}
  - {name: n15-k5, input: 15 5}
  - {name: n15-k6, input: 15 6}
  - {name: n15-k7, input: 15 7}
  - {name: n15-k8, input: 15 8}
  - {name: n16-k1, input: 16 1}
  - {name: n16-k2, input: 16 2}
  - {name: n16-k3, input: 16 3}
  - {name: n16-k4, input: 16 4}
  - {name: n16-k5, input: 16 5}
  - {name: n16-k6, input: 16 6}
  - {name: n16-k7, input: 16 7}
  - {name: n16-k8, input: 16 8}
