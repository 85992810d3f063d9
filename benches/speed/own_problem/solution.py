input()
first, *rest = map(int, input().split())
best = ending_here = first
for value in rest:
    ending_here = max(value, ending_here + value)
    best = max(best, ending_here)
print(best)
