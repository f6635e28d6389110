"""Numbers in messages."""


def counted(count: int, one: str, many: str = "") -> str:
    """`counted(2, "job has", "jobs have")` is "2 jobs have". A regular plural need not be given."""
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def memories(count: int) -> str:
    return counted(count, "memory", "memories")
