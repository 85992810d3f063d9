def serve(may_share_memory: bool, /) -> bytes:
    """Returns in each child, with its streams in place, its arguments. Each ends in NUL."""

def exit() -> None:
    """Ends the process at once, with status 0."""
