"""Defines why a file is refused. Each reason has its own code, and none leaves anything changed."""

from memory.core.errors import InvalidInput

AGAIN = "Copy it again, or ask for a new export."


class Refused(InvalidInput):
    def __init__(self, code: str, message: str, hint: str = AGAIN) -> None:
        super().__init__(f"{message} Nothing was changed.", hint)
        self.code = code


def truncated() -> Refused:
    return Refused("truncated", "The file is truncated: it ends too early.")


def damaged(part: str) -> Refused:
    return Refused("damaged", f"The file is damaged or was altered: {part}.")


def too_large(what: str, limit: str) -> Refused:
    return Refused("too_large", f"{what} is too large: the limit is {limit}.", "Export one scope at a time.")
