"""Ranges, and several kinds of query."""

from __future__ import annotations

from random import choice, randint, random
from string import ascii_lowercase

from problem import G, Lines, Reader, ints, problem, word


def span(n: int) -> list[int]:
    return sorted(ints(2, 1, n))


@problem(
    lambda: [
        (n := randint(20, 50), q := randint(5, 20)),
        ints(n, 1, 100),
        *(span(n) for _ in range(q)),
    ]
)
def range_minimum(r: Reader, bug: bool) -> object:
    n, q = r.numbers(2, 1)
    a, spans = r.numbers(n, 1), [r.numbers(2, 1, n) for _ in range(q)]
    r.check(all(low <= high for low, high in spans))
    return [min(a[low - 1], a[high - 1]) if bug else min(a[low - 1 : high]) for low, high in spans]


@problem(
    lambda: [n := randint(3, 12), *((a := randint(0, 30), a + randint(1, 10)) for _ in range(n))]
)
def most_intervals(r: Reader, bug: bool) -> object:
    spans = [r.numbers(2, 0) for _ in range(r.number(1))]
    r.check(all(start < end for start, end in spans))
    free = count = 0
    for start, end in sorted(spans, key=lambda s: s[0 if bug else 1]):
        if start >= free:
            free, count = end, count + 1
    return count


def updates() -> Lines:
    yield from [(n := randint(3, 10), q := randint(3, 10)), ints(n, 1, 100)]
    for _ in range(q):
        yield (1, randint(1, n), randint(1, 100)) if random() < 0.5 else (2, *span(n))


@problem(updates)
def set_and_sum(r: Reader, bug: bool) -> object:
    n, q = r.numbers(2, 1)
    a, answers = r.numbers(n, 1), []
    for kind, x, y in [r.row((1, 2), (1, n), (1, G)) for _ in range(q)]:
        if kind == 1:
            a[x - 1] = y + bug * a[x - 1]
        else:
            r.check(x <= y <= n)
            answers.append(sum(a[x - 1 : y]))
    return answers


def range_updates() -> Lines:
    yield from [8, ints(8, -20, 20), 10]
    for _ in range(10):
        yield choice([("add", *span(8), randint(-9, 9)), ("max", *span(8)), ("get", randint(1, 8))])


@problem(range_updates)
def add_and_max(r: Reader, bug: bool) -> object:
    a, answers = r.numbers(n := r.number(1), -G), []
    for kind, *rest in [r.words() for _ in range(r.number(1))]:
        r.check(len(rest) == {"add": 3, "max": 2, "get": 1}[kind])
        low, high, x = [*map(int, rest * 3)][:3]
        r.check(1 <= low <= high <= n)
        if kind == "add":
            a[low - 1 : high] = [y + x for y in a[low - 1 : high if not bug else low]] + a[
                low:high
            ] * bug
        else:
            answers.append(max(a[low - 1 : high]))
    return answers


def heap_operations() -> Lines:
    yield (q := randint(5, 20))
    size = 0
    for _ in range(q):
        kind = choice([1, 1, 2, 3]) if size else 1
        size += (kind == 1) - (kind == 2)
        yield (1, randint(1, 5)) if kind == 1 else kind


@problem(heap_operations)
def heap(r: Reader, bug: bool) -> object:
    items: list[int] = []
    answers = []
    for kind, *rest in [r.words() for _ in range(r.number(1))]:
        r.check(len(rest) == (kind == "1") and (rest or items) and kind in "123")
        if rest:
            items = sorted([*items, int(rest[0])])
        elif kind == "2":
            items = [x for x in items if x != items[0]] if bug else items[1:]
        else:
            answers.append(items[:1])
    return answers


def string_queries() -> Lines:
    yield from [word(n := randint(4, 12), "abc"), q := randint(2, 8)]
    for _ in range(q):
        yield (1, randint(1, n), choice("abc")) if random() < 0.4 else (2, *span(n))


@problem(string_queries)
def distinct_letters(r: Reader, bug: bool) -> object:
    s, answers = list(r.word(ascii_lowercase)), []
    for kind, x, y in [r.words() for _ in range(r.number(1))]:
        r.check(1 <= int(x) <= len(s))
        if kind == "1":
            r.check(y in list(ascii_lowercase))
            s[int(x) - 1] = max(y, s[int(x) - 1]) if bug else y
        else:
            r.check(kind == "2" and int(x) <= int(y) <= len(s))
            answers.append(len(set(s[int(x) - 1 : int(y)])))
    return answers


def rectangles() -> Lines:
    yield (h := randint(2, 6)), (w := randint(2, 6)), (q := randint(1, 5))
    yield from (ints(w, 0, 9) for _ in range(h))
    for _ in range(q):
        (top, bottom), (left, right) = span(h), span(w)
        yield top, left, bottom, right


@problem(rectangles)
def rectangle_sums(r: Reader, bug: bool) -> object:
    h, w, q = r.numbers(3, 1)
    a, answers = [r.numbers(w, 0) for _ in range(h)], []
    for top, left, bottom, right in [r.row(*[(1, h), (1, w)] * 2) for _ in range(q)]:
        r.check(top <= bottom and left <= right)
        corner = sum(sum(row[: left - 1]) for row in a[: top - 1])
        answers.append(
            sum(sum(row[left - 1 : right]) for row in a[top - 1 : bottom]) - bug * corner
        )
    return answers


def kth_queries() -> Lines:
    yield from [(n := randint(5, 15), q := randint(1, 8)), ints(n, 0, 30)]
    for _ in range(q):
        low, high = span(n)
        yield low - 1, high, randint(1, high - low + 1)


@problem(kth_queries)
def kth_in_range(r: Reader, bug: bool) -> object:
    n, q = r.numbers(2, 1)
    a, queries = r.numbers(n, 0), [r.numbers(3, 0, n) for _ in range(q)]
    r.check(all(1 <= k <= high - low for low, high, k in queries))
    order = (lambda part: sorted(set(part))) if bug else sorted
    return [order(a[low:high])[:k][-1:] for low, high, k in queries]
