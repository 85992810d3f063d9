"""Strings and grids."""

from __future__ import annotations

from random import choice, randint, sample
from string import ascii_lowercase, digits

from problem import G, Lines, Reader, ints, problem, shuffled, word


@problem(lambda: [word(randint(5, 30), "abc")])
def longest_run(r: Reader, bug: bool) -> object:
    s = r.word(ascii_lowercase)
    return max(k for c in s for k in range(len(s) + 1) if c * k in (s[:-1] if bug else s))


@problem(lambda: [word(n := randint(3, 15), "ab"), word(randint(1, n), "ab")])
def occurrences(r: Reader, bug: bool) -> object:
    s, t = r.word(ascii_lowercase), r.word(ascii_lowercase)
    r.check(len(t) <= len(s))
    return s.count(t) if bug else sum(s.startswith(t, i) for i in range(len(s)))


def bit_strings() -> Lines:
    yield (t := randint(1, 4))
    for _ in range(t):
        yield from [n := randint(1, 12), word(n, "01")]


@problem(bit_strings)
def blocks_of_ones(r: Reader, bug: bool) -> object:
    strings = [r.word("01", r.number(1)) for _ in range(r.number(1))]
    return [s.count("10") + (s[-1] == "1" and not (bug and "0" in s)) for s in strings]


def brackets() -> Lines:
    s = ""
    for _ in range(randint(2, 10)):
        at = randint(0, len(s))
        s = s[:at] + "()" + s[at:]
    return [len(s), s]


@problem(brackets)
def bracket_depth(r: Reader, bug: bool) -> object:
    s = r.word("()", r.number(2))
    depths = [2 * s[:i].count("(") - i for i in range(len(s) + 1)]
    r.check(min(depths) == depths[-1] == 0)
    return s.index(")") if bug else max(depths)


@problem(lambda: [n := randint(2, 8), *(word(randint(1, 5), "abc") for _ in range(n))])
def least_concatenation(r: Reader, bug: bool) -> object:
    words = [r.word(ascii_lowercase) for _ in range(r.number(1))]
    return "".join(sorted(words, key=lambda w: w if bug else w * 20))


@problem(lambda: [str(randint(1, 9)) + word(randint(20, 40), digits), randint(1, 10)])
def delete_digits(r: Reader, bug: bool) -> object:
    s, k = r.word(digits), r.number(1)
    r.check(s[0] != "0" and k < len(s))
    for _ in range(k):
        s = s.replace(min(s), "", 1) if bug else max(s[:i] + s[i + 1 :] for i in range(len(s)))
    return s


def maze() -> Lines:
    h, w = randint(3, 8), randint(3, 8)
    cells = list(word(h * w, "...#"))
    s, t = sample(range(h * w), 2)
    cells[s], cells[t] = "S", "T"
    return [(h, w), *("".join(cells[i * w : i * w + w]) for i in range(h))]


def read_grid(r: Reader, letters: str) -> tuple[dict[complex, str], int, int]:
    h, w = r.numbers(2, 1)
    return {i + j * 1j: c for i in range(h) for j, c in enumerate(r.word(letters, w))}, h, w


def flood(grid: dict[complex, str], start: complex, steps: list[complex]) -> dict[complex, int]:
    far, queue = {start: 0}, [start]
    for at in queue:
        for to in (at + step for step in steps):
            if grid.get(to, "#") != "#" and to not in far:
                far[to] = far[at] + 1
                queue.append(to)
    return far


@problem(maze)
def maze_path(r: Reader, bug: bool) -> object:
    grid, _, _ = read_grid(r, ".#ST")
    cells = list(grid.values())
    r.check(cells.count("S") == cells.count("T") == 1)
    far = flood(grid, next((at for at in grid if grid[at] == "S"), 0), [1, 1j, -1j, -1][: 4 - bug])
    return [far[at] for at in far if grid[at] == "T"]


def free_corners() -> Lines:
    h, w = randint(2, 6), randint(2, 6)
    cells = "." + word(h * w - 2, "..#") + "."
    return [(h, w), *(cells[i * w : i * w + w] for i in range(h))]


@problem(free_corners)
def corner_to_corner(r: Reader, bug: bool) -> object:
    grid, h, w = read_grid(r, ".#")
    goal = h - 1 + (w - 1) * 1j
    r.check(min(h, w) >= 2 and grid[0] == grid[goal] == ".")
    return goal in flood(grid, 0, [1, 1j, -1, -1j] + [1 + 1j] * bug)


@problem(lambda: [(5, 5), *(ints(5, -9, 9) for _ in range(5))])
def best_column(r: Reader, bug: bool) -> object:
    h, w = r.numbers(2, 1)
    rows = [r.numbers(w, -G) for _ in range(h)]
    return max(map(sum, rows if bug else zip(*rows)))


def robot() -> Lines:
    yield (h := randint(2, 6)), (w := randint(2, 6))
    yield randint(1, h), randint(1, w)
    yield word(randint(1, 15), "UDLR")


@problem(robot)
def clamped_walk(r: Reader, bug: bool) -> object:
    h, w = r.numbers(2, 1)
    y, x = r.row((1, h), (1, w))
    for move in r.word("UDLR"):
        y = min(max(y + (move == "D") - (move == "U"), 1), h)
        x = min(max(x + (move == "R") - (move == "L"), 1), h if bug else w)
    return y, x


def times() -> Lines:
    yield (n := randint(2, 6))
    yield from (f"{randint(0, 23):02}:{randint(0, 59):02}" for _ in range(n))


@problem(times)
def longest_gap(r: Reader, bug: bool) -> object:
    clocks = [r.word(digits + ":", 5).split(":") for _ in range(r.number(1))]
    r.check(all(len(h) == 2 and int(h) < 24 and int(m) < 60 for h, m in clocks))
    at = sorted(int(h) * 60 + int(m) for h, m in clocks)
    return max(b - a for a, b in zip(at, [*at[1:], at[0] + (0 if bug else 1440)]))


def results() -> Lines:
    names = shuffled(["ann", "bob", "cat", "dan", "eve", "fay"])[: randint(2, 6)]
    return [len(names), *((name, choice([0, 25, 50, 75, 100])) for name in names)]


@problem(results)
def ranking(r: Reader, bug: bool) -> object:
    rows = [r.words() for _ in range(r.number(1))]
    r.check(len(dict(rows)) == len(rows) and all(0 <= int(score) <= 100 for _, score in rows))
    return sorted(rows, key=lambda row: (-int(row[1]), "" if bug else row[0]))
