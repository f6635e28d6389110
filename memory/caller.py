from dataclasses import dataclass

OWNER = "user"


@dataclass(frozen=True)
class Caller:
    """Who is asking, and from where."""

    agent: str
    folder: str = ""
    default_scope: str = ""
    is_owner: bool = False


def owner(folder: str = "") -> Caller:
    return Caller(agent=OWNER, folder=folder, is_owner=True)
