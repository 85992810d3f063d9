def serve() -> bytes:
    """Returns in each child, with its streams in place, its arguments. Each ends in NUL."""
