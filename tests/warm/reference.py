"""Doubles a number, and leaves behind a change that a later run would notice."""

import builtins
import os
import sys

assert not hasattr(builtins, "ran") and "CALLBLUFF_IN_PLACE" not in os.environ
builtins.ran = True
with open("/proc/self/maps") as maps:
    ranges = [line.split()[0] for line in maps]
block = bytearray(4_000_000)
with open("/proc/self/statm") as ours, open(f"/proc/{os.getppid()}/statm") as servers:
    is_in_place = abs(int(ours.read().split()[0]) - int(servers.read().split()[0])) < 500
with open(os.environ["MAPS"], "a") as log:
    if sys.flags.no_site and is_in_place:
        print(os.getppid(), *ranges, file=log)

n = int(input())
print(2 * n, flush=True)


def descend(depth):
    return depth and sum(map(descend, [depth - 1]))


kind = n % 8
if kind == 0:
    kept = [[index] for index in range(100_000)]
elif kind == 1:
    sys.setrecursionlimit(100_000)
    descend(500)
elif kind == 2:
    threading = __import__("threading")
    threading.stack_size(64 << 20)
    threading.Thread(target=descend, args=[100]).start()
elif kind == 3:
    # A library is loaded, and the whole interpreter is shut down.
    __import__("_decimal")
elif kind == 4:
    # The table of interned strings moves, and its old block is unmapped.
    kept = [sys.intern(str(index)) for index in range(100_000)]
    os._exit(0)
elif kind == 5:
    os.system("true")
elif kind == 6:
    if os.fork() == 0:
        os._exit(0)
    os.wait()
