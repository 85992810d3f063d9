"""Maps a board of one square, in the unusual way that the variable ACT names."""

import atexit
import builtins
import math
import os
import sys


class Last:
    def __init__(self, text):
        self.text = text

    def __del__(self):
        os.write(1, self.text)


if __name__ == "__main__":
    act = os.environ["ACT"]
    # Each run must find the modules as new, and itself as the main one.
    assert not hasattr(builtins, "ran") and not hasattr(math, "ran")
    builtins.ran = math.ran = True
    assert sys.argv == [__file__] and sys.modules["__main__"].Last is Last
    with open(0, closefd=False) as header:
        assert header.readline() == "1\n"

    if act == "atexit":
        atexit.register(print, ".")
    elif act == "thread":
        import threading

        assert threading.main_thread().native_id == os.getpid()
        threading.Timer(0.02, print, ".").start()
    elif act == "daemon":
        import threading
        import time

        class Late:
            def __del__(self):
                os.write(writing, b".\n")
                time.sleep(0.2)

        # The thread would pass the answer on, but Python stops it before any destructor runs.
        late, (reading, writing) = Late(), os.pipe()
        relay = map(os.write, [1], map(os.read, [reading], [2]))
        threading.Thread(target=list, args=[relay], daemon=True).start()
    elif act == "own-file":
        out = os.fdopen(os.dup(1), "w")
        out.write(".\n")
    elif act == "destructor":
        last = Last(b".\n")
    else:
        print(".")

    if act == "late-garbage":
        last = Last(b"garbage\n")
    elif act == "quick-exit":
        os._exit(0)
    elif act.startswith("exit"):
        sys.exit({"exit": None, "exit-0": 0, "exit-text": "no", "exit-float": 0.0}[act])
