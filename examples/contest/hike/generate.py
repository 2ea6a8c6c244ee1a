import random
import sys

n, limit, seed = map(int, sys.argv[1:])
random.seed(seed)
print(n, limit)
print(*(random.randint(1, 1000) for _ in range(n)))
