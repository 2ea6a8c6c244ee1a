"""Prints an input: `players.py COUNT SEED`."""

import random
import sys

count, seed = map(int, sys.argv[1:])
random.seed(seed)
print(count)
# Only `random()` is promised to give the same numbers in every version of Python.
print(*(1 + int(random.random() * 100) for _ in range(count)))
