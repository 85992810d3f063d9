"""Blind Man's Bluff as DMOJ poses it: depth-first search, then a line A before the map."""

import sys

OFFSETS = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # north, east, south, west

rows, columns, start_row, start_column = (int(input()) for _ in range(4))
heading = "NESW".index(input())
board = [["?"] * columns for _ in range(rows)]


def step(direction: int) -> bool:
    global heading
    sys.stdout.write("R\n" * ((direction - heading) % 4) + "F\n")
    sys.stdout.flush()
    heading = direction
    return sys.stdin.readline().strip() == "1"


def explore(row: int, column: int) -> None:
    board[row][column] = "."
    for direction, (down, across) in enumerate(OFFSETS):
        r, c = row + down, column + across
        if 0 <= r < rows and 0 <= c < columns and board[r][c] == "?":
            if step(direction):
                explore(r, c)
                step((direction + 2) % 4)
            else:
                board[r][c] = "X"


sys.setrecursionlimit(20_000)
explore(start_row - 1, start_column - 1)
print("A")
for squares in board:
    print("".join(squares).replace("?", "X"))
