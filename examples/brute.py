"""Tries every way to split the weights into two piles, so it is right, and slow past n = 20."""

from itertools import product

n = int(input())
weights = [int(word) for word in input().split()]
print(min(abs(sum(choice)) for choice in product(*((weight, -weight) for weight in weights))))
