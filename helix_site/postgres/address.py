"""Parses and remembers where the team's database is.

The URL holds a password, so no message quotes it, nor what libpq says about it.
"""

from dataclasses import dataclass, field
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from memory.core import runtime
from memory.core.errors import InvalidInput, Unavailable

VARIABLE = "HELIX_DATABASE_URL"
_SCHEMES = ("postgresql://", "postgres://")


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    parameters: dict[str, Any] = field(repr=False)

    @property
    def label(self) -> str:
        host, port, name = (self.parameters.get(key, "") for key in ("host", "port", "dbname"))
        return f"{host or 'localhost'}{f':{port}' if port else ''}/{name}"


@dataclass(frozen=True)
class InUse:
    address: Address | None = None


def parse(url: str) -> Address:
    url = url.strip()
    before_at, _, _ = url.partition("//")[2].rpartition("@")
    # Otherwise libpq takes part of such a password for the host or the database, which messages do name.
    if url.startswith(_SCHEMES) and not any(mark in before_at for mark in "@/?#"):
        try:
            return Address(url, conninfo_to_dict(url))
        except (psycopg.Error, UnicodeError):
            pass
    raise InvalidInput(
        f"{VARIABLE} is not a Postgres URL.",
        "Write it as postgresql://USER:PASSWORD@HOST:5432/DATABASE, with any @ / ? # or % in a name or the password "
        "percent-encoded.",
    )


def use(address: Address) -> None:
    runtime.put(InUse(address))


def known() -> Address | None:
    return runtime.get(InUse).address


def current() -> Address:
    if (address := known()) is None:
        raise Unavailable("Helix has not opened the team's database yet.", "Run `helix status` to see why.")
    return address
