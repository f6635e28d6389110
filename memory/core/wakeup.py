"""Tells the worker that there may be something to do."""

import threading

from memory.core import runtime


class WorkWaiting(threading.Event):
    pass


def wake_worker() -> None:
    runtime.get(WorkWaiting).set()
