"""Plays the sample board of bluff, and misbehaves in the way that the variable ACT names."""

import os
import sys

act = os.environ["ACT"]
for _ in range(5):
    sys.stdin.readline()
if act == "never-flushes":
    print("F")
    sys.stdin.readline()
elif act == "spike":
    b"x" * (40 << 20)
elif act == "steady":
    kept = b"x" * (12 << 20)
elif act == "mentions-memory":
    print("no MemoryError so far", file=sys.stderr)
    sys.exit()
elif act == "thread-runs-out":
    import threading

    threading.Thread(target=bytes, args=[1 << 50]).start()
    sys.exit()
elif act == "throws":
    raise ValueError("as asked")
print("..\nX.")
