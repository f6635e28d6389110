"""Loads sqlite-vec into a connection."""

from typing import Any

from memory.core.errors import Unavailable


def add_vector_functions(connection: Any) -> None:
    connection.enable_load_extension(True)
    try:
        import sqlite_vec

        sqlite_vec.load(connection)
    except (ImportError, connection.Error) as error:
        raise Unavailable(
            "Helix cannot load sqlite-vec, which search needs. The store is unchanged.",
            "Run `pip install --force-reinstall sqlite-vec`, then start Helix again.",
        ) from error
    finally:
        connection.enable_load_extension(False)
