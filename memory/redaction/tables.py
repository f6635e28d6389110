"""Finds secrets in Markdown, CSV and tab-separated tables, by the cell above or before them, and in SQL inserts."""

import re
from collections.abc import Iterator

from memory.redaction.likeness import likeness_of
from memory.redaction.names import Secrecy, secrecy_of
from memory.redaction.span import Span

_LINE = re.compile(r"(?m)^.*")
_CELLS = {sign: re.compile(rf"(?:^|(?<=[{sign}]))[^{sign}]*+") for sign in "|\t,"}
_INSERT = re.compile(r"\(([^()]{1,400}+)\)\s{1,20}values\s{0,20}\(([^()]{1,2000}+)", re.IGNORECASE)
_PADDING = " \r`*\"'"
_MAX_LABEL = 40

Columns = dict[int, Secrecy]


def find_table_cells(text: str) -> Iterator[Span]:
    columns: Columns = {}
    table_sign = ""
    for line in _LINE.finditer(text):
        sign = next((sign for sign in _CELLS if sign in line[0]), "")
        cells = list(_CELLS[sign].finditer(line[0])) if sign else []
        if sign != table_sign:
            columns, table_sign = {}, sign
        labels = _labels(cells)
        # In a sentence too, a comma can follow the word "password".
        beside = {} if sign == "," else {position + 1: secrecy for position, secrecy in labels.items()}
        yield from _secrets(cells, columns | beside, line.start())
        columns = columns or labels
    for insert in _INSERT.finditer(text):
        names, values = (list(_CELLS[","].finditer(part)) for part in insert.groups())
        yield from _secrets(values, _labels(names), insert.start(2))


def _labels(cells: list[re.Match[str]]) -> Columns:
    names = (cell[0].strip(_PADDING) for cell in cells)
    found = (secrecy_of(name) if len(name) <= _MAX_LABEL and "[redacted:" not in name else None for name in names)
    return {position: each for position, each in enumerate(found) if each and each is not Secrecy.POSSIBLE}


def _secrets(cells: list[re.Match[str]], columns: Columns, offset: int) -> Iterator[Span]:
    for position, cell in enumerate(cells):
        value = cell[0].strip(_PADDING)
        if position in columns and " " not in value and "(" not in value and likeness_of(value):
            start = offset + cell.start() + cell[0].index(value)
            yield Span(start, start + len(value), columns[position].kind)
