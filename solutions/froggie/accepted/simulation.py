"""Froggie: at each hop, look back along her lane for a car that reaches her during the step."""

HOPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def crosses() -> bool:
    count, width = map(int, input().split())
    lanes = [tuple(map(int, input().split())) for _ in range(count)]
    start, moves = input().split()

    row, column = count, int(start)
    for time, move in enumerate(moves):
        row, column = row + HOPS[move][0], column + HOPS[move][1]
        if 0 <= row < count:
            offset, interval, speed = lanes[row]
            # Cells count from where the cars enter, and are negative off the grid.
            cell = column if row % 2 == 0 else width - 1 - column
            for origin in range(cell - speed, cell) if speed else [cell]:
                if (origin - offset - speed * time) % interval == 0:
                    return False
    return row < 0


print("safe" if crosses() else "squish")
