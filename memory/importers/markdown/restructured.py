"""Parses reStructuredText into the same blocks as Markdown."""

import re
from collections.abc import Iterator

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states

from memory.core.patterns import lazy_pattern
from memory.importers.markdown.blocks import Block, fenced, paragraph, render, rows
from memory.importers.markdown.prose import plain

# Sphinx's directives and options are unknown to docutils, which would drop what they hold.
_SPHINX_CODE = lazy_pattern(r"^( *\.\. )(?:code-block|sourcecode)(::.*)((?:\n +:[\w-]+:.*)*)", re.MULTILINE)
_SPHINX_PROSE = lazy_pattern(r"^( *\.\. )(seealso|deprecated|version(?:added|changed)|tabs?|dropdown)::", re.MULTILINE)
_INLINE = lazy_pattern(
    r"``(?P<code>[^`]++)``"
    r"|(?<![\w:]):(?:doc|ref|term):`(?P<title>[^`<]++)(?:<[^`]*+)?`"
    r"|(?<![\w:])(?::[\w-]++){1,2}:`~?(?P<name>[^`]++)`"
    r"|`(?P<words>[^`<]++)(?:<(?P<target>[^`<>]++)>)?`__?"
    r"|(?P<picture>(?<!\S)\|[\w-]++\|_{0,2})"
)
_LISTS = (nodes.bullet_list, nodes.enumerated_list, nodes.definition_list, nodes.field_list, nodes.option_list)
_UNSEEN = (nodes.Invisible, nodes.system_message, nodes.figure, nodes.topic, nodes.raw)


def parse(text: str) -> list[Block]:
    settings = frontend.get_default_settings(Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = utils.Reporter.SEVERE_LEVEL + 1
    settings.syntax_highlight = "none"
    settings.line_length_limit = 8 * len(text)  # A tab counts for up to eight.
    text = _SPHINX_CODE.sub(lambda found: f"{found[1]}code{found[2]}" + "\n" * found[3].count("\n"), text)
    document = utils.new_document("", settings)
    # Inline markup is left as it is, since docutils knows none of Sphinx's roles and is slow on unclosed marks.
    inliner = states.Inliner()
    inliner.parse = lambda text, *_: ([nodes.Text(text)], [])  # type: ignore[assignment, method-assign]
    Parser(inliner=inliner).parse(_SPHINX_PROSE.sub(r"\1note:: \2:", text), document)
    return list(_blocks(document, level=0))


def _blocks(parent: nodes.Element, level: int) -> Iterator[Block]:
    for node in parent.children:
        if not isinstance(node, nodes.Element) or isinstance(node, _UNSEEN):
            continue
        line = node.line or next((inner.line for inner in node.findall() if inner.line), 1)
        if isinstance(node, nodes.title) and isinstance(parent, nodes.section):
            yield Block("heading", max(line - 1, 1), plain(_inline(node)), level=level)
        elif isinstance(node, nodes.FixedTextElement):
            language = next((name for name in node["classes"] if name != "code"), "")
            yield Block("code", line, fenced(node.astext(), language))
        elif isinstance(node, nodes.term | nodes.field_name | nodes.title):
            yield from paragraph(line, f"{_inline(node).rstrip(':.')}:")
        elif isinstance(node, nodes.TextElement):
            yield from paragraph(line, _inline(node))
        elif isinstance(node, _LISTS) and not _is_wrapped_bullet(node):
            items = [_item(item, level) for item in node.children if isinstance(item, nodes.Element)]
            if items := [item for item in items if item.children]:
                yield Block("list", line, ordered=isinstance(node, nodes.enumerated_list), children=items)
        elif isinstance(node, nodes.table):
            yield from _table(node, line)
        else:
            yield from _blocks(node, level + isinstance(node, nodes.section))


def _is_wrapped_bullet(node: nodes.Element) -> bool:
    """Recognise sub-bullets with no blank line above them, which make their bullet a term to be defined."""
    return isinstance(node, nodes.definition_list) and isinstance(node.parent, nodes.list_item)


def _item(node: nodes.Element, level: int) -> Block:
    children = list(_blocks(node, level))
    return Block("item", children[0].line if children else 1, children=children)


def _table(table: nodes.table, line: int) -> Iterator[Block]:
    names: list[str] = []
    body = []
    for row in table.findall(nodes.row):
        entries = (entry for entry in row.children if isinstance(entry, nodes.Element))
        cells = [render(_blocks(entry, level=0)).replace("\n", " ") for entry in entries]
        if isinstance(row.parent, nodes.thead):
            names = cells
        else:
            body.append((line, cells))
    if found := list(rows(names, body)):
        yield Block("list", line, children=found)


def _inline(node: nodes.Element) -> str:
    return _INLINE.sub(_as_markdown, node.astext())


def _as_markdown(found: re.Match[str]) -> str:
    if code := found["code"] or found["name"]:
        return f"`{code}`"
    words = (found["title"] or found["words"] or "").strip()
    return f"[{words}]({found['target']})" if found["target"] else words
