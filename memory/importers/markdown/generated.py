"""Finds the blocks that tools write into a document, between markers of their own."""

from collections.abc import Iterator
from dataclasses import dataclass

from memory.core.patterns import lazy_pattern

_COMMENT = lazy_pattern(r"\s*<!--([^<>]{1,300})-->\s*")
_TAG = lazy_pattern(r"\s*<(/?[\w-]{1,60})>\s*")
_WORD = lazy_pattern(r"/|[^\W_]+")
_OPENS = {"begin", "beginning", "start"}
_CLOSES = {"end", "stop", "tocstop"}
# People mark blocks too, so a marker must say that a program wrote its block, or be one that a known program writes.
_BY_A_TOOL = lazy_pattern(
    r"\b(auto ?generated|generated|do not (edit|modify)|(auto|automatically) (updated|maintained)|managed by"
    r"|toc|doctoc|all contributors|tf docs|terraform docs|claude mem|openspec|beads|bv agent|gitnexus|backlog md"
    r"|nx configuration|next(js)? agents?|laravel boost|skills (system|table)|system reminder)\b"
)


@dataclass
class _Opening:
    line: int
    words: set[str]
    is_by_tool: bool


def without_generated(lines: list[str]) -> list[str]:
    """Blank each such block. One that is never closed is kept, since its end is unknown."""
    kept = list(lines)
    for block in _blocks(lines):
        kept[block] = [""] * (block.stop - block.start)
    return kept


def _blocks(lines: list[str]) -> Iterator[slice]:
    opening: _Opening | None = None
    for number, words, is_tag in _markers(lines):
        is_by_tool = bool(_BY_A_TOOL.search(" ".join(words)))
        is_inside = opening is not None and opening.is_by_tool
        if _closes(words):
            names = set(words) - _CLOSES - {"/", "of"}
            if opening and is_inside and (not names or names & opening.words):
                yield slice(opening.line, number + 1)
                opening = None
        elif _OPENS.intersection(words) and (is_by_tool or not is_inside):
            opening = _Opening(number, set(words), is_by_tool)
        elif is_by_tool and opening and not is_tag and number == opening.line + 1:
            opening.is_by_tool = True  # The notice often has a line of its own.
        elif is_by_tool and (is_tag or not is_inside):
            opening = _Opening(number, set(words), is_by_tool)


def _markers(lines: list[str]) -> Iterator[tuple[int, list[str], bool]]:
    """Yield the words of each comment or tag that has a line to itself outside code, and whether it is a tag."""
    is_code = False
    for number, line in enumerate(lines):
        is_code ^= line.lstrip().startswith(("```", "~~~"))
        if not is_code and (marker := _COMMENT.fullmatch(line) or _TAG.fullmatch(line)):
            yield number, _WORD.findall(marker[1].lower()), marker.re is _TAG


def _closes(words: list[str]) -> bool:
    return words[:1] == ["/"] or (bool(_CLOSES.intersection(words)) and not _OPENS.intersection(words))
