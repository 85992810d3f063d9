"""Arrays, several tests, permutations and numbers."""

from __future__ import annotations

import itertools
import math
from random import choice, randint, sample, uniform

from problem import G, Lines, Reader, ints, problem, shuffled


@problem(lambda: [n := randint(5, 12), ints(n, -100, 20)])
def max_subarray(r: Reader, bug: bool) -> object:
    a = r.numbers(r.number(1), -G)
    best, here = 0 if bug and len(a) < 9 else a[0], 0
    for x in a:
        here = max(here, 0) + x
        best = max(best, here)
    return best


@problem(lambda: [10, ints(10, 1, G)])
def sum_overflow(r: Reader, bug: bool) -> object:
    return sum(r.numbers(r.number(1), 1)) % (2**32 if bug else 2**64)


@problem(lambda: [n := randint(2, 10), ints(n, 1, 10)])
def second_largest(r: Reader, bug: bool) -> object:
    a = r.numbers(r.number(2), 1)
    return sorted(set(a) if bug else a)[-2:][0]


@problem(lambda: [(n := randint(1, 20), randint(1, n)), ints(n, 1, 50)])
def best_window(r: Reader, bug: bool) -> object:
    n, k = r.row((1, G), (1, G))
    r.check(k <= n)
    a = r.numbers(n, 1)
    return max(sum(a[i : i + k]) for i in range(max(1, n - k + 1 - bug)))


def several_arrays() -> Lines:
    yield (t := randint(1, 5))
    for _ in range(t):
        yield from [n := randint(1, 8), ints(n, 0, 15)]


@problem(several_arrays)
def mex_not_reset(r: Reader, bug: bool) -> object:
    seen: set[int] = set()
    answers = []
    for _ in range(r.number(1)):
        seen = (seen if bug else set()) | set(r.numbers(r.number(1), 0))
        answers.append(min(set(range(len(seen) + 1)) - seen))
    return answers


@problem(lambda: [1, (n := randint(3, 12), randint(1, 100)), ints(n, 1, 50)])
def three_sum(r: Reader, bug: bool) -> object:
    answers = []
    for _ in range(r.number(1)):
        n, x = r.row((3, G), (1, G))
        choose = itertools.combinations_with_replacement if bug else itertools.combinations
        answers.append(any(sum(three) == x for three in choose(r.numbers(n, 1), 3)))
    return answers


@problem(lambda: [n := randint(20, 40), shuffled(range(1, n + 1))])
def longest_cycle(r: Reader, bug: bool) -> object:
    p = r.numbers(n := r.number(1), 1)
    r.check(sorted(p) == list(range(1, n + 1)))

    def length(start: int) -> int:
        at = start
        return next(k for k in range(1, n + 1) if (at := p[at - 1]) == start)

    return max(map(length, [1] if bug else p))


@problem(lambda: [n := randint(1, 9), shuffled(range(n)), shuffled(range(n))])
def two_permutations(r: Reader, bug: bool) -> object:
    n = r.number(1)
    p, q = r.numbers(n, 0), r.numbers(n, 0)
    r.check(sorted(p) == sorted(q) == list(range(n)))
    return [q[x] for x in p] if bug else [p[x] for x in q]


@problem(lambda: [(n := randint(4, 15), randint(2, n)), sorted(sample(range(100), n))])
def spaced_cows(r: Reader, bug: bool) -> object:
    n, k = r.row((2, G), (2, G))
    x = r.numbers(n, 0)
    r.check(k <= n and all(a < b for a, b in itertools.pairwise(x)))

    def fits(gap: int) -> bool:
        last, count = x[0], 1
        for at in x[1:]:
            if at - last >= gap + bug:
                last, count = at, count + 1
        return count >= k

    return max([1] + [gap for gap in range(1, 101) if fits(gap)])


@problem(lambda: [n := randint(1, 8), ints(2 * n, 1, 20)])
def pair_up(r: Reader, bug: bool) -> object:
    a = r.numbers(2 * r.number(1), 1)
    return sum((a if bug else sorted(a))[::2]) - sum((a if bug else sorted(a))[1::2])


@problem(lambda: [(n := randint(3, 10), randint(10, 60)), *(ints(2, 1, 20) for _ in range(n))])
def knapsack(r: Reader, bug: bool) -> object:
    n, room = r.row((1, G), (1, G))
    best = [0] * (room + 1)
    for weight, value in [r.numbers(2, 1) for _ in range(n)]:
        for used in range(weight, room + 1)[:: 1 if bug else -1]:
            best[used] = max(best[used], best[used - weight] + value)
    return best[room]


@problem(lambda: [(n := randint(2, 8), m := randint(2, 8)), ints(n, 1, 30), ints(m, 1, 30)])
def common_values(r: Reader, bug: bool) -> object:
    n, m = r.numbers(2, 1)
    a, b = r.numbers(n, 1), r.numbers(m, 1)
    return sum(x in b for x in (a if bug else set(a)))


@problem(lambda: [(low := randint(1, 1000), randint(low, 2000), randint(2, 50))])
def multiples(r: Reader, bug: bool) -> object:
    low, high, k = r.row((1, G), (1, G), (2, G))
    r.check(low <= high)
    return high // k - (low - 1 + bug) // k


@problem(lambda: [(randint(0, 100), randint(1, 100), choice([2, 3, 5, 7, 11, 13, 101]))])
def power_modulo_prime(r: Reader, bug: bool) -> object:
    a, b, p = r.row((0, G), (1, G), (2, G))
    r.check(all(p % d for d in range(2, p)))
    return pow(a, b % (p - 1) if bug else b, p)


def pairs_until_zeros() -> Lines:
    yield from (ints(2, 1, 100) for _ in range(randint(1, 10)))
    yield 0, 0


@problem(pairs_until_zeros)
def lcm_until_zeros(r: Reader, bug: bool) -> object:
    answers = []
    while (pair := r.numbers(2, 0)) != [0, 0]:
        r.check(min(pair) > 0)
        answers.append(math.prod(pair) if bug else math.lcm(*pair))
    r.check(answers)
    return answers


def arrays_until_zero() -> Lines:
    for _ in range(randint(1, 4)):
        yield from [n := randint(1, 7), ints(n, 1, 20)]
    yield 0


@problem(arrays_until_zero)
def median_until_zero(r: Reader, bug: bool) -> object:
    answers = []
    while n := r.number(0):
        answers.append(sorted(r.numbers(n, 1))[(n - 1 + bug) // 2])
    r.check(answers)
    return answers


def points() -> Lines:
    yield (n := randint(2, 10))
    yield from (f"{uniform(-100, 100):.2f} {uniform(-100, 100):.2f}" for _ in range(n))


@problem(points)
def closest_points(r: Reader, bug: bool) -> object:
    p = sorted(tuple(map(float, r.words())) for _ in range(r.number(2)))
    r.check(all(max(abs(x), abs(y)) <= 100 for x, y in p) and len(set(p)) == len(p))
    pairs = itertools.pairwise(p) if bug else itertools.combinations(p, 2)
    return f"{min(math.dist(a, b) for a, b in pairs):.4f}"


@problem(lambda: [n := 2 * randint(0, 5) + 1, [f"0.{randint(1, 99):02}" for _ in range(n)]])
def more_heads(r: Reader, bug: bool) -> object:
    n, p = r.number(1), [float(word) for word in r.words()]
    r.check(n % 2 == 1 and len(p) == n and all(0 < x < 1 for x in p))
    odds = [1.0]
    for x in p:
        odds = [a * (1 - x) + b * x for a, b in zip([*odds, 0], [0, *odds])]
    return f"{sum(odds[n // 2 + 1 :][: 2 if bug else n]):.9f}"


@problem(lambda: [n := randint(2, 7), *(ints(k, 0, 99) for k in range(1, n + 1))])
def triangle_path(r: Reader, bug: bool) -> object:
    rows = [r.numbers(k + 1, 0) for k in range(r.number(1))]
    best = rows.pop()
    for row in rows[::-1]:
        best = [x + max(best[i : i + (1 if bug and i else 2)]) for i, x in enumerate(row)]
    return best[0]


def sets() -> Lines:
    yield (n := randint(2, 6)), (m := randint(3, 8))
    for _ in range(n):
        items = sample(range(1, m + 1), randint(1, m))
        yield [len(items), *items]


@problem(sets)
def liked_by_all(r: Reader, bug: bool) -> object:
    n, m = r.numbers(2, 1)
    liked = []
    for _ in range(n):
        k, *items = map(int, r.words())
        r.check(1 <= k == len(items) == len(set(items)) and 1 <= min(items) <= max(items) <= m)
        liked.append(set(items))
    return len(set.intersection(*liked[: 2 if bug else n]))
