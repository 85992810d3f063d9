"""How many cases that are shrunk without a spec or a validator are valid, and how small.

python3 tests/shrinking/survey.py target/release/callbluff [--validator] [NAME...]
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import arrays
import graphs
import queries
import texts

from problem import PROBLEMS, Reader

# Importing a module registers its problems.
MODULES = [arrays, graphs, queries, texts]


def is_valid(name: str, text: str) -> bool:
    reader = Reader(text, is_strict=True)
    try:
        PROBLEMS[name][1](reader, False)
    except (AssertionError, LookupError, ValueError, StopIteration):
        return False
    return not reader.lines


def shrink(name: str, options: argparse.Namespace) -> Any:
    module = PROBLEMS[name][1].__module__
    with tempfile.TemporaryDirectory() as folder:
        for role in ["gen", "brute", "mine"] + ["validator"] * options.validator:
            Path(folder, f"{role}.py").write_text(
                f"import sys\nsys.path.insert(0, {str(Path(__file__).resolve().parent)!r})\n"
                f"import problem, {module}\nproblem.run({name!r}, {role!r})\n"
            )
        command = [options.callbluff.resolve(), "fuzz", "mine.py", "--json", "--jobs=1"]
        command += [f"--seed={options.seed}", "--cases=5000", f"--shrink-time={options.shrink_time}"]
        run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return json.loads(run.stdout)["failure"]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("callbluff", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shrink-time", default="10")
    parser.add_argument("--validator", action="store_true")
    options = parser.parse_intermixed_args()
    rows = []
    for name in options.names or PROBLEMS:
        failure = shrink(name, options)
        if not failure:
            raise SystemExit(f"{name}: no failure was found")
        shrunk, inferred = failure["input"], failure["inferred"] or {}
        sizes = [len(text.split()) for text in (failure["original"] or shrunk, shrunk)]
        rows.append((is_valid(name, shrunk), *sizes))
        print(name, "valid" if rows[-1][0] else "INVALID", sizes, repr(shrunk), flush=True)
        print("   ", *(inferred.get(key) for key in ["examples", "spec", "invariants", "doubt"]))
    valid, before, after = zip(*rows)
    print(f"{sum(valid)} of {len(rows)} valid; median tokens", end=" ")
    print(f"{statistics.median(before)} -> {statistics.median(after)}, at most {max(after)}")


if __name__ == "__main__":
    main()
