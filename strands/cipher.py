"""Opens a SQLCipher file."""

from pathlib import Path
from typing import Any

from sqlcipher3 import dbapi2 as sqlcipher

from memory.core.errors import is_damage

KEY_BYTES = 32
PAGE_BYTES = 4096
ERRORS = (sqlcipher.Error, MemoryError)  # SQLCipher reports some bad pages as a lack of memory.


def connect(path: Path, key: bytes, **options: Any) -> Any:
    """Open an encrypted database. A wrong key shows only at the first read."""
    connection = sqlcipher.connect(str(path), **options)
    # A raw key skips the passphrase stretching, which would cost each connection a fifth of a second.
    connection.execute(f"PRAGMA key = \"x'{key.hex()}'\"")
    connection.execute("PRAGMA cipher_log_level = NONE")
    connection.execute("PRAGMA temp_store = MEMORY")  # Temporary files are not encrypted.
    connection.execute("PRAGMA fullfsync = ON")  # On macOS a plain sync stops at the drive's cache.
    return connection


def opens(path: Path, key: bytes) -> bool:
    connection = connect(path, key)
    try:
        connection.execute("SELECT count(*) FROM sqlite_schema")
    except ERRORS as error:
        if not is_damage(error):  # Such as a full disk, for which a restore would be the wrong advice.
            raise
        return False
    finally:
        connection.close()
    return True
