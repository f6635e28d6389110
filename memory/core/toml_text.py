"""Reads TOML that someone else wrote."""

import tomllib
from typing import Any

# tomllib takes quadratic time over the parts of a dotted key, and a key cannot span lines.
MAX_DOTS_IN_A_LINE = 2000


def read_toml(text: str) -> dict[str, Any]:
    for number, line in enumerate(text.split("\n"), start=1):
        if line.count(".") > MAX_DOTS_IN_A_LINE:
            raise ValueError(f"Over {MAX_DOTS_IN_A_LINE:,} dots in one line (at line {number})")
    return tomllib.loads(text)
