"""Edits JSON with comments and trailing commas as text, so that every other byte stays as it was."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Key = str | int

_GAP = re.compile(r"(?:\s++|//[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?:[^"\\\n]|\\.)*+"|-?\d[\d.eE+-]*|true|false|null')
_SURROGATE = re.compile("[\ud800-\udfff]")
_CLOSERS = {"{": "}", "[": "]"}


@dataclass
class _Node:
    lead: int  # Where its key starts, if it has one.
    start: int
    end: int = 0
    comma: int | None = None
    key: Key = 0
    value: Any = None
    children: list["_Node"] = field(default_factory=list)


class Jsonc:
    """Edits one document, and raises `ValueError` with the line at fault if it is invalid."""

    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indent = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        self._step = indent[1] if indent else "  "
        if _skip(text, 0) == len(text):  # Empty, or only comments.
            text += (self._newline if text.strip() and not text.endswith("\n") else "") + "{}" + self._newline
        self._load(text)

    def get(self, path: Sequence[Key]) -> Any:
        node = self._find(path)
        return node.value if node else None

    def set(self, path: Sequence[Key], value: Any) -> None:
        """Set the value at a path. The parent must exist. An index past the end of a list appends."""
        if node := self._find(path):
            self._load(self.text[: node.start] + self._format(value, self._indent(node.lead)) + self.text[node.end :])
            return
        text, parent = self.text, self._need(path[:-1])
        last = parent.children[-1] if parent.children else None
        outer = self._indent(parent.lead)
        indent = self._indent(last.lead) if last and "\n" in text[parent.start : last.lead] else outer + self._step
        label = f"{json.dumps(path[-1])}: " if isinstance(parent.value, dict) else ""
        member = self._newline + indent + label + self._format(value, indent)
        end = len(text[: parent.end - 1].rstrip())
        if last is None:
            closing = "" if "\n" in text[end : parent.end] else self._newline + outer
            self._load(text[:end] + member + closing + text[end:])
        elif last.comma is None:
            self._load(f"{text[: last.end]},{text[last.end : end]}{member}{text[end:]}")
        else:
            self._load(f"{text[:end]}{member},{text[end:]}")

    def remove(self, path: Sequence[Key]) -> None:
        text, parent, node = self.text, self._need(path[:-1]), self._need(path)
        before = text[: node.lead].rstrip()
        after = text[node.end :] if node.comma is None else text[node.end : node.comma] + text[node.comma + 1 :]
        gap_start = max([parent.start, *(child.end for child in parent.children if child.end <= node.lead)])
        if "//" in before[gap_start:].rpartition("\n")[2] and not after.lstrip(" \t").startswith(("\r", "\n")):
            before += self._newline  # What follows would otherwise become part of that comment.
        if len(parent.children) == 1:
            if len(before) == parent.start + 1 and not text[(node.comma or node.end - 1) + 1 : parent.end - 1].strip():
                after = after.lstrip()
        elif node.comma is None and (comma := parent.children[-2].comma):
            before = before[:comma] + before[comma + 1 :]
        self._load(before + after)

    def _load(self, text: str) -> None:
        start = _skip(text, 0)
        root = _parse(text, start, start)
        if (end := _skip(text, root.end)) < len(text):
            raise _fault(text, end)
        if not isinstance(root.value, dict):
            raise ValueError("it does not hold an object")
        self.text, self._root = text, root

    def _find(self, path: Sequence[Key]) -> _Node | None:
        node: _Node | None = self._root
        for key in path:
            # Of two equal keys the last counts, as it does for the agents.
            node = next((child for child in reversed(node.children) if child.key == key), None) if node else None
        return node

    def _need(self, path: Sequence[Key]) -> _Node:
        if node := self._find(path):
            return node
        raise KeyError(path)

    def _indent(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _format(self, value: Any, indent: str) -> str:
        text = json.dumps(value, indent=self._step, ensure_ascii=False).replace("\n", self._newline + indent)
        # One that the file already holds unescaped is a byte of a legacy code page. Any other would break its UTF-8.
        return _SURROGATE.sub(lambda half: half[0] if half[0] in self.text else json.dumps(half[0])[1:-1], text)


def _parse(text: str, lead: int, start: int) -> _Node:
    node = _Node(lead, start)
    closer = _CLOSERS.get(text[start : start + 1])
    if closer is None:
        node.value, node.end = _scalar(text, start)
        return node
    position = _skip(text, start + 1)
    while not text.startswith(closer, position):
        if node.children and node.children[-1].comma is None:
            raise _fault(text, position)
        key, value_start = _key(text, position) if closer == "}" else (len(node.children), position)
        child = _parse(text, position, value_start)
        child.key, position = key, _skip(text, child.end)
        if text.startswith(",", position):
            child.comma, position = position, _skip(text, position + 1)
        node.children.append(child)
    node.end = position + 1
    members = node.children
    node.value = {each.key: each.value for each in members} if closer == "}" else [each.value for each in members]
    return node


def _key(text: str, position: int) -> tuple[Key, int]:
    key, end = _scalar(text, position)
    colon = _skip(text, end)
    if not isinstance(key, str) or not text.startswith(":", colon):
        raise _fault(text, position)
    return key, _skip(text, colon + 1)


def _scalar(text: str, position: int) -> tuple[Any, int]:
    token = _SCALAR.match(text, position)
    try:
        return json.loads(token[0] if token else "", strict=False), token.end() if token else position
    except ValueError:
        raise _fault(text, position) from None


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _fault(text: str, position: int) -> ValueError:
    line = text.count("\n", 0, position) + 1
    return ValueError(
        f"it ends too soon, at line {line}" if position >= len(text) else f"line {line} is not valid JSON"
    )
