"""The fork server for Python programs; wire.rs describes its messages.

It compiles the script once, and each child runs it as a new `__main__`.
"""

import _socket
import _struct
import atexit
import gc
import os
import resource
import site
import sys

ENDED, SERVING = 0, 2
REQUEST_BYTES = 16 << 10
STREAMS = _struct.Struct("3i")
REPLY = _struct.Struct("4q")
# Importing these has no effect that a script could see. `random` reseeds itself in each child.
HARMLESS = {
    *("array", "bisect", "collections", "copy", "dataclasses", "decimal", "enum", "fractions"),
    *("functools", "heapq", "itertools", "math", "operator", "random", "re", "string", "typing"),
}


def set_up_site() -> None:
    """Does what `-S` left out, except for running `.pth` files.

    What those import can double the cost of a fork. A script that needs one falls back to cold.
    """
    vars(site)["addpackage"] = lambda *_: None
    site.main()


def preload(names: "tuple[str, ...]") -> None:
    for name in HARMLESS.intersection(names):
        __import__(name)


def is_shadowed(folder: str) -> bool:
    """Whether a file beside the script could take the place of a standard module."""
    try:
        local = {name.partition(".")[0] for name in os.listdir(folder)}
    except OSError:
        return False
    return not local.isdisjoint(getattr(sys, "stdlib_module_names", local))


def serve() -> None:
    """Returns in each child, with its streams and arguments in place."""
    channel = _socket.socket(fileno=os.dup(0))
    space = _socket.CMSG_SPACE(STREAMS.size)

    def reply(kind: int, value: int, usage: resource.struct_rusage) -> None:
        cpu = int((usage.ru_utime + usage.ru_stime) * 1e6)
        channel.send(REPLY.pack(kind, value, cpu, usage.ru_maxrss))

    # Otherwise a child's first collection would touch, and so copy, every page.
    gc.collect()
    gc.freeze()
    reply(SERVING, os.getpid(), resource.getrusage(resource.RUSAGE_SELF))
    while True:
        request, attached, _, _ = channel.recvmsg(REQUEST_BYTES, space)
        if not attached:
            os._exit(0)
        streams = STREAMS.unpack(attached[0][2])
        child = os.fork()
        if child == 0:
            break
        os.closerange(min(streams), max(streams) + 1)
        _, status, usage = os.wait4(child, 0)
        try:
            os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            reply(ENDED, status, usage)
        else:
            # Leftover processes are the launcher's to kill, and the case is then run cold.
            os._exit(0)
    os.dup2(streams[0], 0)
    os.dup2(streams[1], 1)
    os.dup2(streams[2], 2)
    os.closerange(channel.detach(), max(streams) + 1)
    if len(request) > 1:
        sys.argv[1:] = map(os.fsdecode, request[1:-1].split(b"\0"))


def flush() -> None:
    for stream in sys.stdout, sys.__stdout__, sys.stderr:
        if stream is not None and not stream.closed:
            stream.flush()


def shut_down() -> None:
    """Does what the interpreter's shutdown does for the script, without unloading the rest."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush()
    # Files that the script opened are flushed when they are freed. The first collection puts
    # each buffer ahead of its descriptor, which would otherwise be closed before the flush.
    gc.collect()
    del sys.modules["__main__"]
    gc.collect()
    flush()
    os._exit(0)


def main() -> None:
    set_up_site()
    del sys.argv[0]
    path = sys.argv[0]
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    folder = os.path.dirname(os.path.realpath(path))
    if not is_shadowed(folder):
        preload(code.co_names)
    serve()
    modules_before = len(sys.modules)
    sys.path[0] = folder
    sys.modules["__main__"] = type(sys)("__main__")
    namespace = vars(sys.modules["__main__"])
    namespace.update(__file__=path, __builtins__=sys.modules["builtins"], __annotations__={})
    try:
        exec(code, namespace)  # noqa: S102 (running the script is the point)
    except SystemExit as request:
        if not (request.code is None or (isinstance(request.code, int) and request.code == 0)):
            raise
    del namespace
    # A module that the script loaded may hold state that only the real shutdown knows of,
    # and without the collector that shutdown frees things in another order.
    if len(sys.modules) == modules_before and gc.isenabled():
        shut_down()


main()
