import re

VERSION = "0.1.0"
ALREADY_RUNNING = 3  # The exit status of a daemon that finds another in its home.


def is_older(other: str) -> bool:
    """Only an older daemon is ever restarted, so clients of mixed versions cannot take turns at it."""
    return _numbers(other) < _numbers(VERSION)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]
