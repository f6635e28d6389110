"""sqlite-vec, or slower stand-ins for the two functions of it that Helix uses."""

from typing import Any

import numpy as np

is_native = True


def add_vector_functions(connection: Any) -> None:
    global is_native
    try:
        import sqlite_vec

        connection.enable_load_extension(True)
        try:
            sqlite_vec.load(connection)
        finally:
            connection.enable_load_extension(False)
    except (ImportError, AttributeError, connection.Error):
        is_native = False
        connection.create_function("vec_int8", 1, bytes)
        connection.create_function("vec_distance_cosine", 2, _cosine_distance)


def _cosine_distance(left: bytes, right: bytes) -> float:
    one, other = (np.frombuffer(values, np.int8).astype(np.float32) for values in (left, right))
    return 1 - float(one @ other) / max(float(np.linalg.norm(one) * np.linalg.norm(other)), 1e-12)
