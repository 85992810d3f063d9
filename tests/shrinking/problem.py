"""What the problems of the survey share.

A problem is a generator and a solution. The solution reads its input with the statement's
constraints, so it is the validator too, and makes its planted mistake if `bug` is set.
"""

from __future__ import annotations

import random
import sys
from typing import Callable, Iterable, TypeVar

Item = TypeVar("Item")
# A list or a tuple is one line of tokens.
Lines = Iterable[object]
Solution = Callable[["Reader", bool], object]

PROBLEMS: dict[str, tuple[Callable[[], Lines], Solution]] = {}
G = 10**9


def problem(generator: Callable[[], Lines]) -> Callable[[Solution], Solution]:
    def register(solution: Solution) -> Solution:
        PROBLEMS[solution.__name__] = (generator, solution)
        return solution

    return register


class Reader:
    """Checks nothing unless it is strict, as a contestant's program would not."""

    def __init__(self, text: str, is_strict: bool) -> None:
        self.lines = text.splitlines()[::-1]
        self.is_strict = is_strict

    def check(self, condition: object) -> None:
        assert condition or not self.is_strict

    def words(self) -> list[str]:
        return self.lines.pop().split()

    def word(self, letters: str, length: int | None = None) -> str:
        (word,) = self.words()
        self.check(set(word) <= set(letters) and length in (None, len(word)))
        return word

    def row(self, *bounds: tuple[int, int]) -> list[int]:
        values = [int(word) for word in self.words()]
        self.check(len(values) == len(bounds))
        self.check(all(low <= value <= high for value, (low, high) in zip(values, bounds)))
        return values

    def number(self, low: int, high: int = G) -> int:
        return self.row((low, high))[0]

    def numbers(self, length: int, low: int, high: int = G) -> list[int]:
        return self.row(*[(low, high)] * length)


def ints(count: int, low: int, high: int) -> list[int]:
    return [random.randint(low, high) for _ in range(count)]


def word(length: int, letters: str) -> str:
    return "".join(random.choices(letters, k=length))


def shuffled(items: Iterable[Item]) -> list[Item]:
    result = list(items)
    random.shuffle(result)
    return result


def run(name: str, role: str) -> None:
    generator, solution = PROBLEMS[name]
    if role == "gen":
        random.seed(int(sys.argv[1]))
        for line in generator():
            print(*(line if isinstance(line, (list, tuple)) else [line]))
    else:
        reader = Reader(sys.stdin.read(), role == "validator")
        print(solution(reader, role == "mine"))
        reader.check(not reader.lines)
