"""Keeps a lead-in with what it introduces, where the markup has come between them."""

import re
from dataclasses import replace

from memory.core.patterns import lazy_pattern
from memory.importers.markdown.blocks import Block
from memory.importers.markdown.prose import introduces, sentences, unwrap

_POINTS_AHEAD = lazy_pattern(
    r"\b(the following|as follows|below|(follow|do|use|run|take|apply|check|avoid) these)\b", re.IGNORECASE
)
_ENDS_OPEN = lazy_pattern(
    r"\b((do|does|run|check|ensure|complete) (all of )?the following|as follows)\.$", re.IGNORECASE
)
_SENTENCE_WORDS = 10


def normalised_blocks(blocks: list[Block]) -> list[Block]:
    """Return a section's blocks with a colon after each lead-in, and each item holding what it introduces."""
    result: list[Block] = []
    is_list_open = False
    for block in _with_steps_joined(blocks):
        last = result[-1] if result else None
        if last and last.kind == "list" and _belongs_to_last_item(block, last):
            last.children[-1].children.append(block)
            is_list_open = True
            continue
        if last and is_list_open and block.kind == "list" and block.ordered == last.ordered:
            last.children += block.children
        else:
            if last and block.kind == "list" and _lacks_its_colon(last):
                result[-1] = _with_colon(last)
            result.append(block)
        is_list_open = False
    return [_with_items_nested(block) if block.kind == "list" else block for block in result]


def split_lead_in(text: str) -> tuple[str, str]:
    """Split a paragraph into what it says by itself and its last sentence."""
    last = sentences(text)[-1]
    return text.removesuffix(last).strip(), last


def without_last_lead_in(blocks: list[Block]) -> tuple[list[Block], str]:
    """Take the lead-in, if any, off the end of some blocks."""
    last = blocks[-1] if blocks else None
    if not last or last.kind != "paragraph":
        return blocks, ""
    own, lead_in = split_lead_in(unwrap(last.text))
    if not introduces(lead_in) and not _ENDS_OPEN.search(lead_in):
        return blocks, ""
    lead_in = lead_in if introduces(lead_in) else f"{lead_in.rstrip('.')}:"
    return [*blocks[:-1], *([replace(last, text=own)] if own else [])], lead_in


def without_dangling(blocks: list[Block]) -> list[Block]:
    """Drop a last lead-in whose image or list is gone, unless it says enough by itself."""
    rest, lead_in = without_last_lead_in(blocks)
    if not lead_in or len(lead_in.split()) < _SENTENCE_WORDS or _POINTS_AHEAD.search(lead_in):
        return rest
    return [*blocks[:-1], replace(blocks[-1], text=f"{blocks[-1].text.rstrip(':：')}.")]


def _lacks_its_colon(block: Block) -> bool:
    if block.kind != "paragraph" or introduces(block.text):
        return False
    return block.is_label or bool(_POINTS_AHEAD.search(sentences(unwrap(block.text))[-1]))


def _with_colon(block: Block) -> Block:
    return replace(block, text=f"{block.text.rstrip('.。')}:")


def _awaits_more(item: Block) -> bool:
    return bool(item.children) and item.children[-1].kind == "paragraph" and introduces(item.children[-1].text)


def _belongs_to_last_item(block: Block, owner: Block) -> bool:
    is_awaited = _awaits_more(owner.children[-1])
    if block.kind == "code":
        return is_awaited or owner.ordered
    return is_awaited and block.kind == "list" and (owner.ordered or block.children[0].kind == "row")


def _goes_on(steps: Block, before: Block, block: Block) -> bool:
    has_own_lead_in = before.kind == "paragraph" and (before.is_label or introduces(before.text))
    return block.ordered and block.start == steps.start + len(steps.children) and not has_own_lead_in


def _with_steps_joined(blocks: list[Block]) -> list[Block]:
    """Put what stands between two steps into the first of them, where the numbers show that the list goes on."""
    result: list[Block] = []
    opened: int | None = None  # Where the last numbered list is.
    for block in blocks:
        if opened is not None and _goes_on(result[opened], result[-1], block):
            steps, *between = result[opened:]
            steps.children[-1].children += between
            steps.children += block.children
            del result[opened + 1 :]
        else:
            result.append(block)
            opened = len(result) - 1 if block.ordered else None if block.kind == "heading" else opened
    return result


def _with_items_nested(block: Block) -> Block:
    """Put the bullets after one that ends in a colon under it, as their author meant."""
    if block.ordered:
        return block
    items: list[Block] = []
    below: Block | None = None
    for item, following in zip(block.children, [*block.children[1:], None], strict=True):
        if _awaits_more(item) and following and not _awaits_more(following):
            below = Block("list", following.line)
            items.append(replace(item, children=[*item.children, below]))
        else:
            below = None if _awaits_more(item) else below
            (below.children if below else items).append(item)
    return replace(block, children=items)
