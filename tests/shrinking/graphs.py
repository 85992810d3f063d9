"""Trees and graphs."""

from __future__ import annotations

import itertools
from random import randint, sample

from problem import G, Lines, Reader, ints, problem, shuffled


def tree(n: int) -> list[list[int]]:
    label = shuffled(range(1, n + 1))
    return [shuffled([label[i], label[randint(0, i - 1)]]) for i in range(1, n)]


def pairs(n: int) -> list[tuple[int, int]]:
    return list(itertools.combinations(range(1, n + 1), 2))


def distances(edges: list[list[int]], start: int, is_directed: bool = False) -> dict[int, int]:
    far = {start: 0}
    arcs = [(*edge, 1)[:3] for edge in edges]
    arcs += [] if is_directed else [(v, u, w) for u, v, w in arcs]
    for _ in edges:
        for u, v, w in arcs:
            if u in far and far[u] + w < far.get(v, G * G):
                far[v] = far[u] + w
    return far


def read_tree(r: Reader, n: int, *weight: tuple[int, int], first: int = 1) -> list[list[int]]:
    vertex = (first, n - 1 + first)
    edges = [r.row(vertex, vertex, *weight) for _ in range(n - 1)]
    r.check(len(distances(edges, first)) == n)
    return edges


def read_simple(r: Reader, n: int, m: int, *weight: tuple[int, int]) -> list[list[int]]:
    edges = [r.row((1, n), (1, n), *weight) for _ in range(m)]
    r.check(len({frozenset(edge[:2]) for edge in edges if edge[0] != edge[1]}) == m)
    return edges


@problem(lambda: [n := randint(10, 30), *tree(n)])
def diameter(r: Reader, bug: bool) -> object:
    edges = read_tree(r, r.number(2))
    far = distances(edges, 1)
    return max((far if bug else distances(edges, max(far, key=lambda v: far[v]))).values())


@problem(lambda: [n := randint(2, 12), [randint(1, i) for i in range(1, n)]])
def leaves_by_parents(r: Reader, bug: bool) -> object:
    p = r.numbers((n := r.number(2)) - 1, 1)
    r.check(all(parent <= i for i, parent in enumerate(p, 1)))
    return p.count(1) if bug else n - len(set(p))


@problem(
    lambda: [n := randint(1, 10), ints(n, 0, 1), *((randint(1, i), i + 1) for i in range(1, n))]
)
def coloured_tree(r: Reader, bug: bool) -> object:
    colour = r.numbers(n := r.number(1), 0, 1)
    ends = {end for u, v in read_tree(r, n) if colour[u - 1] != colour[v - 1] for end in (u, v)}
    return len(ends) + (bug and len(ends) > 3)


@problem(lambda: [n := randint(5, 15), *((u - 1, v - 1, randint(1, 100)) for u, v in tree(n))])
def weighted_depth(r: Reader, bug: bool) -> object:
    edges = read_tree(r, r.number(1), (1, G), first=0)
    return max(distances(edges, 0, is_directed=bug).values())


def several_trees() -> Lines:
    yield (t := randint(1, 3))
    for _ in range(t):
        yield from [(n := randint(3, 10), randint(1, n)), *tree(n)]


@problem(several_trees)
def height_from_root(r: Reader, bug: bool) -> object:
    answers = []
    for _ in range(r.number(1)):
        n, root = r.row((2, G), (1, G))
        r.check(root <= n)
        answers.append(max(distances(read_tree(r, n), 1 if bug else root).values()))
    return answers


def tree_with_queries() -> Lines:
    yield from [(n := randint(4, 12), q := randint(1, 6)), *tree(n)]
    yield from (ints(2, 1, n) for _ in range(q))


@problem(tree_with_queries)
def tree_distances(r: Reader, bug: bool) -> object:
    n, q = r.numbers(2, 1)
    edges = read_tree(r, n)
    queries, depth = [r.numbers(2, 1, n) for _ in range(q)], distances(edges, 1)
    return [depth[u] + depth[v] if bug and u != v else distances(edges, u)[v] for u, v in queries]


def connected_graph() -> Lines:
    n = randint(4, 12)
    edges = {tuple(sorted(edge)) for edge in tree(n)} | set(sample(pairs(n), randint(0, n)))
    yield n, len(edges)
    yield from ([*shuffled(edge), randint(1, 20)] for edge in shuffled(edges))


@problem(connected_graph)
def shortest_path(r: Reader, bug: bool) -> object:
    n, m = r.row((2, G), (1, G))
    edges = read_simple(r, n, m, (1, G))
    r.check(len(distances(edges, 1)) == n)
    direct = [w for u, v, w in edges if {u, v} == {1, n} and bug]
    return direct[0] if direct else distances(edges, 1)[n]


@problem(lambda: [(n := randint(3, 9), m := randint(0, n)), *sample(pairs(n), m)])
def components(r: Reader, bug: bool) -> object:
    n, m = r.row((1, G), (0, G))
    edges = read_simple(r, n, m)
    r.check(all(u < v for u, v in edges))
    return n - m if bug else len({min(distances(edges, v)) for v in range(1, n + 1)})


def dag() -> Lines:
    label = shuffled(range(1, (n := randint(5, 10)) + 1))
    yield n, (m := randint(1, 2 * n))
    yield from ((label[u - 1], label[v - 1]) for u, v in sample(pairs(n), m))


@problem(dag)
def longest_path(r: Reader, bug: bool) -> object:
    n, m = r.row((2, G), (1, G))
    edges, length = read_simple(r, n, m), [0] * (n + 1)
    for _ in range(2 if bug else n + 1):
        for u, v in edges:
            length[v] = max(length[v], length[u] + 1)
    r.check(max(length) < n)
    return max(length)


def directed_graph() -> Lines:
    yield (n := randint(2, 8)), (m := randint(1, 12))
    yield from (sample(range(1, n + 1), 2) for _ in range(m))
    yield sample(range(1, n + 1), 2)


@problem(directed_graph)
def reachable(r: Reader, bug: bool) -> object:
    n, m = r.row((2, G), (1, G))
    *edges, (s, t) = [r.numbers(2, 1, n) for _ in range(m + 1)]
    r.check(s != t and all(u != v for u, v in edges))
    return distances(edges, s, is_directed=not bug).get(t, -1)


def distance_matrix() -> Lines:
    yield (n := randint(3, 7))
    weight = {pair: randint(1, 30) for pair in pairs(n)}
    for u in range(1, n + 1):
        yield [weight.get((min(u, v), max(u, v)), 0) for v in range(1, n + 1)]


@problem(distance_matrix)
def floyd(r: Reader, bug: bool) -> object:
    n = r.number(2)
    d = [r.numbers(n, 0) for _ in range(n)]
    r.check(
        all(d[i][j] == d[j][i] and (i == j) == (d[i][j] == 0) for i in range(n) for j in range(n))
    )
    for k, i, j in itertools.product(range(n - bug), range(n), range(n)):
        d[i][j] = min(d[i][j], d[i][k] + d[k][j])
    return d


def parents_with_root() -> Lines:
    label = shuffled(range(1, (n := randint(3, 10)) + 1))
    parent = {label[i]: label[randint(0, i - 1)] for i in range(1, n)}
    return [n, [parent.get(v, -1) for v in range(1, n + 1)]]


@problem(parents_with_root)
def depth_by_any_parents(r: Reader, bug: bool) -> object:
    p = r.numbers(n := r.number(1), -1, n)
    r.check(p.count(-1) == 1 and 0 not in p)
    depth = dict.fromkeys(range(-1, n + 1), 0)
    for _ in range(1 if bug else n + 1):
        for v, parent in enumerate(p, 1):
            depth[v] = depth[parent] + 1
    r.check(max(depth.values()) <= n)
    return max(depth.values())
