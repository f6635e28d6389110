"""Pools connections to the team's database. psycopg's own pool would wait out an outage, and not say what it was."""

import selectors
import threading
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

from helix_site.postgres import address, faults
from memory.core import runtime

Session = psycopg.Connection[Any]

MAX_SPARE = 3
# The URL may override these. Without them, a network that goes silent would hang a call for a quarter of an hour.
_DEFAULTS = {
    "application_name": "helix",
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}
_REQUIRED = {"autocommit": True, "client_encoding": "UTF8"}
_SETTINGS = {
    "TimeZone": "UTC",
    "DateStyle": "ISO",
    "extra_float_digits": "1",
    "default_transaction_isolation": "read committed",  # A writer must see what was committed while it waited.
    "jit": "off",  # Compiling takes longer than any of our queries.
    "lock_timeout": "90s",
    # A laptop that falls asleep mid-write, or mid-job, must not hold up the team.
    "idle_in_transaction_session_timeout": "60s",
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "3",
    "hnsw.iterative_scan": "relaxed_order",
    "hnsw.max_scan_tuples": "200000",  # Helix cuts a scan short itself; see `memory.index.postgres.vectors`.
    "hnsw.scan_mem_multiplier": "16",
}
# An acknowledged write is on the server's disk. Any stricter setting stays.
_DURABLE = "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"


class Pool:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.spare: list[Session] = []


def open_new(**options: Any) -> Session:
    place = address.current()
    try:
        session = psycopg.connect(**{**_DEFAULTS, **place.parameters, **options, **_REQUIRED})
        session.execute(";".join([*(f"SET {name} = '{value}'" for name, value in _SETTINGS.items()), _DURABLE]))
    except psycopg.Error as error:
        failure = psycopg.OperationalError("could not connect")
        failure.explanation = faults.of_connecting(error, place.label)  # type: ignore[attr-defined]
        raise failure from None
    return session


def take(**options: Any) -> Session:
    pool = runtime.get(Pool)
    while True:
        with pool.lock:
            if not pool.spare:
                break
            session = pool.spare.pop()
        if not has_ended(session):
            return session
        session.close()
    return open_new(**options)


def give_back(session: Session) -> None:
    pool = runtime.get(Pool)
    if not session.closed and session.autocommit and session.info.transaction_status == TransactionStatus.IDLE:
        with pool.lock:
            if len(pool.spare) < MAX_SPARE:
                pool.spare.append(session)
                return
    session.close()


def close_spare() -> None:
    pool = runtime.get(Pool)
    with pool.lock:
        while pool.spare:
            pool.spare.pop().close()


def has_ended(session: Session) -> bool:
    """Return whether the server has closed an idle session.

    Polling the socket is enough, since the server sends such a session nothing else.
    """
    if session.closed:
        return True
    with _Selector() as selector:
        selector.register(session.fileno(), selectors.EVENT_READ)
        return bool(selector.select(0))


# The default one makes a kernel object each time, and `select` fails on a high descriptor.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
