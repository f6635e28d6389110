"""Holds a bucket's keys, which come from the daemon's or a command's environment and are never stored."""

import os
from dataclasses import dataclass, field

from memory.core import runtime
from memory.core.errors import Unavailable


@dataclass(frozen=True)
class Credentials:
    access_key: str
    secret_key: str = field(repr=False)
    session_token: str = field(default="", repr=False)


class Offered(dict[str, Credentials]):
    """Holds the keys that commands have passed on, by location."""


def offer(location: str, credentials: Credentials | None) -> None:
    """Keep a command's keys in memory, so that scheduled sync runs can use them too."""
    if credentials:
        runtime.get(Offered)[location] = credentials


def for_location(location: str) -> Credentials:
    names = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
    found = runtime.get(Offered).get(location) or Credentials(*(os.environ.get(name, "") for name in names))
    if not found.access_key or not found.secret_key:
        raise Unavailable(
            f"Helix has no keys for {location}.",
            "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, then run `helix sync`.",
        )
    return found
