"""A team's other members, in the test's own process."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from django.db import connections

from memory.core import identity
from memory.services import membership


@contextmanager
def as_bob():
    own = identity.own()
    membership.join("b" * 12, ["bob"])
    try:
        yield
    finally:
        identity.assume(own)


def elsewhere(work):
    """On another connection, as another daemon would."""

    def run():
        try:
            return work()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()
