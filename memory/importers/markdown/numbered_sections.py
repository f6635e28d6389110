"""Reads a run of numbered headings in a guide as the steps of one procedure."""

from collections.abc import Iterator

from memory.core.patterns import lazy_pattern
from memory.importers.markdown.blocks import Block, render
from memory.importers.markdown.lead_ins import normalised_blocks
from memory.importers.markdown.procedures import are_steps

_NUMBERED = lazy_pattern(r"(?i)(?:step (?=\d+\b)|(?=\d+[.):] ))(?P<number>\d{1,2})[.):]? +(?:[-–—] )?(?P<title>.+)")
_WHOLE_CHARS = 2000

Section = tuple[str, list[Block]]


def with_steps_as_lists(blocks: list[Block], *, is_how_to: bool) -> Iterator[Block]:
    """Turn a short run into one list. A long one keeps its sections, after a list of their titles."""
    position = 0
    while position < len(blocks):
        first = blocks[position]
        sections = _run_at(blocks, position)
        titles = [title for title, _ in sections]
        # Outside a guide, numbered headings are as often principles, which have no order.
        if not are_steps("", titles, is_how_to=is_how_to) or not (is_how_to or first.text.lower().startswith("step")):
            yield first
            position += 1
            continue
        body = [block for _, blocks_below in sections for block in blocks_below]
        is_short = len(render(body)) <= _WHOLE_CHARS and all(block.kind != "heading" for block in body)
        items = [_item(first.line, title, below if is_short else []) for title, below in sections]
        yield Block("list", first.line, ordered=True, children=items)
        end = position + len(sections) + len(body)
        yield from () if is_short else blocks[position:end]
        position = end


def _run_at(blocks: list[Block], start: int) -> list[Section]:
    """Return the titles and bodies of the sections that count up from 1 here."""
    sections: list[Section] = []
    for position in range(start, len(blocks)):
        block = blocks[position]
        if sections and (block.kind != "heading" or block.level > blocks[start].level):
            sections[-1][1].append(block)
            continue
        numbered = _NUMBERED.fullmatch(block.text) if block.kind == "heading" else None
        if not numbered or block.level != blocks[start].level or int(numbered["number"]) != len(sections) + 1:
            break
        sections.append((numbered["title"], []))
    return sections


def _item(line: int, title: str, below: list[Block]) -> Block:
    return Block("item", line, children=[Block("paragraph", line, title), *normalised_blocks(below)])
