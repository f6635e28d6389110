"""Edits TOML through the same few methods as `Jsonc`.

A whole table is added or cut as text, since tomlkit would take the next table's comments with it, and may put a new
header above keys that are not its own. Each edit is kept only if it reads back as intended.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from mcp_bridge.connect.jsonc import Key
from memory.core.toml_text import read_toml


class Toml:
    def __init__(self, text: str) -> None:
        """Parse the text, or raise `ValueError` with the line at fault."""
        self.text, self._data = text, read_toml(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"

    def get(self, path: Sequence[Key]) -> Any:
        value: Any = self._data
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def set(self, path: Sequence[Key], value: dict[str, Any]) -> None:
        if value:  # A parent table needs no header of its own.
            self._change(path, value, lambda: self._appended(self._without(path), path, value))

    def remove(self, path: Sequence[Key]) -> None:
        self._change(path, None, lambda: self._without(path))

    def _change(self, path: Sequence[Key], value: dict[str, Any] | None, as_text: Callable[[], str]) -> None:
        table, name = map(str, path)
        others = {key: entry for key, entry in self._data.get(table, {}).items() if key != name}
        wanted = {**self._data, table: others if value is None else {**others, name: value}}
        for edit in (as_text, lambda: self._inline(table, name, value)):
            with suppress(ValueError, KeyError, TOMLKitError):
                data = read_toml(text := edit())
                if {table: {}, **data} == wanted:
                    self.text, self._data = text, data
                    return
        raise ValueError(f"`{table}` is written in a way that Helix cannot safely edit")

    def _without(self, path: Sequence[Key]) -> str:
        """Cut the table and its subtables, each with one blank line before it, and leave the comments after it."""
        header = r"[ \t]*\[" + r"\.".join(f'"?{re.escape(str(key))}"?' for key in path) + r"[.\]].*"
        body = r"(?:(?:\n[ \t\r]*(?:#.*)?(?=\n))*\n[ \t]*[^\s#\[].*)*"
        text = re.sub(rf"(?:\n\r?)?\n{header}{body}", "", f"\n{self.text}")
        return text[1:]

    def _appended(self, text: str, path: Sequence[Key], value: dict[str, Any]) -> str:
        pairs = (f"{tomlkit.key(name).as_string()} = {_item(member).as_string()}" for name, member in value.items())
        table = self._newline.join([f"[{tomlkit.key([str(key) for key in path]).as_string()}]", *pairs])
        if text and not text.endswith("\n"):
            return text + self._newline * 2 + table
        return (text and text + self._newline) + table + self._newline

    def _inline(self, table: str, name: str, value: dict[str, Any] | None) -> str:
        document: Any = tomlkit.parse(self.text)
        if value is None:
            del document[table][name]
        else:
            document[table][name] = _item(value)
        return str(document.as_string())


def _item(value: Any) -> Any:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update({name: _item(member) for name, member in value.items()})
    return table
