import random
import sys

if len(sys.argv) > 1:
    random.seed(int(sys.argv[1]))
n = random.randint(1, 8)
print(n)
print(*(random.randint(-1000, 1000) for _ in range(n)))
