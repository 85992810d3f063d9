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
elif act == "throws":
    raise ValueError("as asked")
print("..\nX.")
