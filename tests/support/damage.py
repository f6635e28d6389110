"""Finds the pages of a store's tables, and spoils them."""

import struct
from contextlib import closing

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from strands import cipher, keys
from strands.cipher import PAGE_BYTES

RESERVED = 80  # At the end of each page: its IV, then its HMAC.
INTERIOR = (2, 5)


def leaves_of(home, name):
    """The leaf pages of a table or index, in order. The store must be closed."""
    key = keys.store_key(home, "")
    with closing(cipher.connect(home.store, key)) as connection:
        [(root,)] = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", [name])
    data = home.store.read_bytes()

    def under(number):
        sealed = data[(number - 1) * PAGE_BYTES :][:PAGE_BYTES]
        page = Cipher(algorithms.AES(key), modes.CBC(sealed[-RESERVED:][:16])).decryptor().update(sealed[:-RESERVED])
        if page[0] not in INTERIOR:
            return [number]
        cells = struct.unpack_from(f">{int.from_bytes(page[3:5])}H", page, 12)
        return [leaf for start in (*cells, 8) for leaf in under(int.from_bytes(page[start : start + 4]))]

    return under(root)


def spoil_page(home, number):
    flip(home.store, (number - 1) * PAGE_BYTES + 200)


def flip(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        byte = file.read(1)[0]
        file.seek(offset)
        file.write(bytes([byte ^ 0x10]))
