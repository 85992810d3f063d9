"""On PYTHONPATH, this logs whether each run of a script started warm or cold."""

import os
import sys


def log_start(event, arguments):
    if event == "exec" and arguments[0].co_filename == sys.argv[0] != "-c":
        start = "warm" if sys.flags.no_site else "cold"
        with open(os.environ["LOG"], "a") as log:
            log.write(f"{start} {os.getppid()}\n")


sys.addaudithook(log_start)
