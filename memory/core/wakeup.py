"""Tells the worker that there may be something to do."""

import threading

bell = threading.Event()


def ring() -> None:
    bell.set()
