"""Defines what each kind of anchor reports, when it is made and when it is checked."""

from typing import NamedTuple


class Found(NamedTuple):
    path: str
    detail: str = ""


class Finding(NamedTuple):
    path: str = ""  # Where the thing is now, if it is still there.
    problem: str = ""
