"""Formats counts for messages."""


def counted(count: int, one: str, many: str = "") -> str:
    """Format a count with its noun: `counted(2, "job has", "jobs have")` is "2 jobs have".

    A regular plural need not be given.
    """
    plural = many or f"{one}s"
    return f"{count:,} {one if count == 1 else plural}"


def memories(count: int) -> str:
    return counted(count, "memory", "memories")
