"""TOML behind the same few methods as `Jsonc`."""

from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError
from tomlkit.items import InlineTable

from mcp_bridge.connect.jsonc import Key


class Toml:
    def __init__(self, text: str) -> None:
        self._uses_crlf = "\r\n" in text and "\n" not in text.replace("\r\n", "")
        try:
            self._document = tomlkit.parse(text.replace("\r\n", "\n") if self._uses_crlf else text)
        except ParseError as error:
            raise ValueError(f"line {error.line} is not valid TOML") from None
        except TOMLKitError:
            raise ValueError("it defines a key twice") from None
        self._ending = text[len(text.rstrip()) :].replace("\r\n", "\n") if text.strip() else "\n"

    @property
    def text(self) -> str:
        text = self._document.as_string().rstrip() + self._ending
        return text.replace("\n", "\r\n") if self._uses_crlf else text

    def get(self, path: Sequence[Key]) -> Any:
        value: Any = self._document.unwrap()
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def set(self, path: Sequence[Key], value: dict[str, Any]) -> None:
        parent = self._item(path[:-1])
        table = tomlkit.inline_table() if isinstance(parent, InlineTable) else tomlkit.table(is_super_table=not value)
        for name, member in value.items():
            table[name] = _inline(member) if isinstance(member, dict) else member
        parent[path[-1]] = table

    def remove(self, path: Sequence[Key]) -> None:
        del self._item(path[:-1])[path[-1]]

    def _item(self, path: Sequence[Key]) -> Any:
        item: Any = self._document
        for key in path:
            item = item[key]
        return item


def _inline(values: dict[str, Any]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(values)
    return table
