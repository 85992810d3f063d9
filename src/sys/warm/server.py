"""The fork server for Python programs. Its arguments are the folder of `_callbluff` and a script.

It compiles the script once, and each child runs it as a new `__main__`. A child pays for every
page that it writes to, so whatever can be done before the fork is.
"""

import _thread
import atexit
import gc
import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType

# Importing these has no effect that a script could see, beyond what `main` renews in each child.
HARMLESS = {
    *("__future__", "array", "bisect", "cmath", "collections", "collections.abc", "copy"),
    *("dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "graphlib", "heapq"),
    *("itertools", "json", "math", "numbers", "operator", "pprint", "queue", "random", "re"),
    *("statistics", "string", "struct", "threading", "time", "types", "typing"),
}
# These take longer to import than most scripts take to run, and may not be installed.
HEAVY = {"atcoder", "more_itertools", "networkx", "numpy", "scipy", "sortedcontainers", "sympy"}
IS_PYPY = sys.implementation.name == "pypy"
# Enough for the interpreter to specialise the code that it runs.
WARM_UP_ROUNDS = 12


def set_up_site() -> None:
    """Does what `-S` left out, except for running `.pth` files.

    What those import can double the cost of a fork. A script that needs one falls back to cold.
    """
    vars(site)["addpackage"] = lambda *_: None
    site.main()


def preload(source: bytes, folder: str) -> None:
    """Imports what the script will, unless a file in its folder would take a module's place."""
    before = set(sys.modules)
    for line in source.decode().lstrip("\ufeff").splitlines():
        for statement in line.partition("#")[0].split(";"):
            words = statement.replace(",", " ").replace("(", " ").replace(")", " ").split()
            if words[:1] == ["import"]:
                for name in words[1:]:
                    load(name, [])
            elif words[:1] == ["from"] and words[2:3] == ["import"]:
                load(words[1], words[3:])
    # NumPy 2 loads this on first use.
    if "numpy" in sys.modules and b".random" in source:
        load("numpy.random", [])
    loaded = set(sys.modules) - before
    if any(name.partition(".")[0] in loaded for name in names_in(folder)):
        for name in loaded:
            del sys.modules[name]


def load(module: str, names: "list[str]") -> None:
    if module in HARMLESS or module.partition(".")[0] in HEAVY:
        try:
            __import__(module, fromlist=names)
        except ImportError:
            return


def names_in(folder: str) -> "list[str]":
    try:
        return os.listdir(folder)
    except OSError:
        return []


def warm_up() -> None:
    """Reads and prints on streams of its own, to fill the caches that a first use writes to."""
    reading, writing = os.pipe()
    with open(reading) as sys.stdin, open(writing, "w") as sys.stdout:
        for _ in range(WARM_UP_ROUNDS):
            print(*range(2), "\n1\n2", flush=True)
            sys.stdout.write(" ".join(map(str, map(int, input().strip().split()))))
            sys.stdin.readline()
            sys.stdin.readline()
            flush()
    sys.stdin, sys.stdout = sys.__stdin__, sys.__stdout__


def flush() -> None:
    for stream in sys.stdout, sys.__stdout__, sys.stderr:
        if stream is not None and not stream.closed:
            stream.flush()


def shut_down() -> None:
    """Does what the interpreter's shutdown does for the script, without unloading the rest."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    if _thread._count():
        # Only the real shutdown stops daemon threads.
        return
    atexit._run_exitfuncs()
    flush()
    # Files that the script opened are flushed when they are freed. The first collection puts
    # each buffer ahead of its descriptor, which would otherwise be closed before the flush.
    gc.collect()
    del sys.modules["__main__"]
    gc.collect()
    flush()
    sys.modules["_callbluff"].exit()


def load_script() -> "CodeType":
    """Leaves `sys.argv`, `sys.path` and the standard modules ready for it."""
    del sys.argv[:2]
    with open(sys.argv[0], "rb") as script:
        source = script.read()
    # Unlike the interpreter, `compile` overlooks other encodings in comments. Those start cold.
    source.decode()
    code = compile(source, sys.argv[0], "exec", dont_inherit=True)
    folder = os.path.dirname(os.path.realpath(sys.argv[0]))
    # Under PYTHONSAFEPATH, neither `-c` nor a script gets a first entry of its own.
    searches_beside_script = sys.path[0] == ""
    set_up_site()
    preload(source, folder)
    warm_up()
    if searches_beside_script:
        sys.path[0] = folder
    return code


def load_loop(folder: str) -> "Callable[[bool], bytes]":
    """Gives the function that serves. It returns in each child, with the arguments of its run."""
    if not IS_PYPY:
        sys.path.insert(0, folder)
        import _callbluff

        del sys.path[0]
        return _callbluff.serve
    backend = __import__("_cffi_backend")
    ffi, library = backend.FFI(), backend.load_library(f"{folder}/_callbluff.abi3.so")
    function = library.load_function(ffi.typeof("long(*)(char **)"), "callbluff_serve")
    request = ffi.new("char **")

    def serve(_may_share_memory: bool, _keep_loaded: object = library) -> bytes:
        length = function(request)
        return bytes(ffi.unpack(request[0], length)[1:])

    return serve


def main() -> None:
    may_share_memory = os.environ.pop("CALLBLUFF_IN_PLACE", None) is not None
    serve = load_loop(sys.argv[1])
    code = load_script()
    modules_before = len(sys.modules)
    threading = sys.modules.get("threading")
    generators = [sys.modules[name] for name in ("random", "numpy.random") if name in sys.modules]
    # Otherwise a child's first collection would touch, and so copy, every page.
    gc.collect()
    if not IS_PYPY:
        gc.freeze()
    # Made after the freeze, since `shut_down` needs the collector to free it.
    sys.modules["__main__"] = type(sys)("__main__")
    namespace = vars(sys.modules["__main__"])
    namespace.update(__file__=sys.argv[0], __builtins__=sys.modules["builtins"], __annotations__={})

    arguments = serve(may_share_memory)
    if arguments:
        sys.argv[1:] = map(os.fsdecode, arguments[:-1].split(b"\0"))
    for generator in generators:
        generator.seed()
    if threading:
        threading.main_thread()._native_id = os.getpid()
    try:
        exec(code, namespace)  # noqa: S102 (running the script is the point)
    except SystemExit as request:
        if not (request.code is None or (isinstance(request.code, int) and request.code == 0)):
            raise
    del namespace
    # A module that the script loaded may hold state that only the real shutdown knows of,
    # and without the collector that shutdown frees things in another order.
    # PyPy's shutdown frees nothing, and is quick.
    if len(sys.modules) == modules_before and gc.isenabled() and not IS_PYPY:
        shut_down()


main()
