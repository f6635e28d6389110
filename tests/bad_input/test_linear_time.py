"""Eight times the text costs about eight times the CPU, whatever the text is. A square law would cost 64 times."""

import io
import random
import time
from contextlib import suppress

import pytest

from mcp_bridge.connect.jsonc import Jsonc
from mcp_bridge.connect.toml import Toml
from memory.anchors.mentions import mentions_in
from memory.core.errors import InvalidInput
from memory.core.fingerprints import fingerprint
from memory.core.procedures import parse_procedure
from memory.core.toml_text import read_toml
from memory.extraction import extract, infer_type, is_about_user
from memory.importers.detection import detect
from memory.importers.files import File
from memory.importers.formats import manifests
from memory.importers.globs import globs_of
from memory.importers.pointers import imports_in, links_in
from memory.index.analysis import analyse
from memory.index.terms import query_terms
from memory.judge import rule_on
from memory.llm import rewriting
from memory.recall.tokens import count_tokens
from memory.redaction import redact
from memory.services import forgetting
from tests.support import hostile

pytestmark = pytest.mark.timeout(300 * hostile.DEPTH)

SMALL, GROWTH = 2000, 8
ALLOWED_RATIO, NOISE_SECONDS = 24, 0.02

FRAGMENTS = [
    *" \n\t`*_-.,:;=/\\|\"'<>[](){}@#!?$&aA1中é\u0301",
    *("```", "**", "![", "[[", "](", "<!--", "-->", "- ", "1. ", "> ", "# ", ": ", ". ", "...", "a ", "aB", "a.", "a-"),
    *("password", "token=", "Bearer ", "sk-", "eyJ", "://", "-----BEGIN ", "PRIVATE KEY-----", "curl -u ", "mysql -p"),
    *("we use ", "not ", "because ", "User: ", "I prefer ", "instead of ", "remember ", '{"id":"', "<helix-memory>"),
    *("status", "date: ", "Supersedes ", "copilot ", "Example: ", "<a ", "\u0316\u0301", "a/", "\n\n", "{}"),
]
# Each is a start, and a piece that is repeated after it.
PLAIN = [("", piece) for piece in (" ", "\n", "a", "1", "`", "[", ".", "a.", "a-", "aB", "a ", "中", "\u0316\u0301")]
SECRETS = [
    *(("", piece) for piece in ("password=", "token: '", "-----BEGIN ", "a://", "eyJa.", "sk-", "curl -u ", "_")),
    *(("password", " "), ("-----BEGIN PRIVATE KEY-----\n", "AAAA\n"), ("https://", "a:"), ("my password is ", "a ")),
]
TALK = [
    *(("", piece) for piece in ("we use ", "User: ", "ok, ", "```\n", "- a\n", '{"id":"', "<helix-memory>", "a, we ")),
    *(("`", " "), ("`", "a "), ("We use: `", "a "), ("", ": `a "), ("I prefer ", "not "), ("# Helix memory\n", " [")),
]
MARKUP = [
    *(("", piece) for piece in ("**a", "![", "![](", "[[", "[a](", "> ", "- ", "- Why: a\n", "a``b`", "|", "<a ")),
    *(("a", "`"), ("--> ", "<!--"), ("# ", "copilot "), ("---\na: ", "["), ("---\n", "a:\n"), ("a", "\u0316\u0301")),
]
DECISION = [
    ("Date: a", "|"),
    ("Date: a", " "),
    ("Date", ":"),
    ("Supersedes ", "["),
    ("Supersedes ", " "),
    ("", "status\n"),
]


def reading(before="", after="", name="notes.md"):
    def read(text):
        data = f"{before}{text}{after}".encode()
        file = File(name, len(data), lambda: io.BytesIO(data))
        with suppress(InvalidInput):
            list(manifests.read(file) if name in manifests.READERS else detect(file).read(file))

    return read


def editing(document, before, after):
    def edit(text):
        with suppress(ValueError, RecursionError):
            document(f"{before}{text}{after}").set(["servers", "helix"], {"command": "helix-mcp"})

    return edit


def judging(text):
    rule_on([(f"We use {text}", f"We no longer use {text}")])


STAGES = {
    "redaction": (redact, SECRETS),
    "gate and extractor": (lambda text: extract(text, None), TALK),
    "typing": (lambda text: (infer_type(text), is_about_user(text)), TALK),
    "judge": (judging, []),
    "terms": (lambda text: (analyse(text), query_terms(text), fingerprint(text), count_tokens(text)), [("a", "/a")]),
    "anchors and steps": (lambda text: (mentions_in(text), parse_procedure(text)), []),
    "forgetting": (lambda text: forgetting._says_otherwise(text, text), []),
    "checking a model's answer": (lambda text: rewriting._EXACT.findall(text), []),
    "Markdown": (reading(), MARKUP),
    "decision record": (reading("# Use it\n\n", "\n\n## Context\nSlow.\n\n## Decision\nUse it.\n"), DECISION),
    "decision": (reading("# Use it\n\n## Context\nSlow.\n\n## Decision\n"), [("", "[a]("), ("a", "\n ")]),
    "basic-memory": (
        reading("---\ntitle: a\ntype: note\npermalink: a\n---\n"),
        [("", "[["), ("- [[", "a"), ("", "- [[a\n")],
    ),
    "reStructuredText": (
        reading(name="a.rst"),
        [("", piece) for piece in ("*a ", "`a ", ":a", "- a\n", "|a ", "a\n=\n\n")],
    ),
    "AsciiDoc": (reading(name="a.adoc"), [("", piece) for piece in ("*a ", "link:", "<<", "a::", "|===\n", "`+")]),
    "lead-ins": (
        reading("# A\n"),
        [("", piece) for piece in ("a:\n\n", "- a:\n", "1. a:\n```\nb\n```\n", "<!-- toc -->\n")],
    ),
    "imports and links": (
        lambda text: (imports_in(text), links_in(text)),
        [("", p) for p in ("see ", "](", " @a.", "<!--")],
    ),
    "globs": (lambda text: globs_of({"globs": text}, ""), [("", "{"), ("", "{a,b}")]),
    "memory index": (reading(name="MEMORY.md"), [("", "[a](")]),
    "JSON Lines": (reading('{"content": "a"}\n{"content": "b"}'), [("", "{}"), ("", ",")]),
    "transcript": (reading('{"type": "user", "message": {"content": "', '"}}'), [("", "<a-hook "), ("", "<a")]),
    "go.mod": (reading(name="go.mod"), [("\t", "."), ("\t", "a.")]),
    "Makefile": (reading(name="Makefile"), [("a", " a"), ("a", ":")]),
    "justfile": (reading(name="justfile"), [("a", " a")]),
    "Gemfile": (reading(name="Gemfile"), []),
    "JSONC": (editing(Jsonc, '{"servers": {}, "a": [0', "]}"), [("", ",0"), ("", "/*")]),
    "TOML": (editing(Toml, "[servers.helix]\n", "\n[other]\n"), [("", "#\n"), ("", "\n ")]),
}


def cost(stage, text):
    started = time.thread_time()
    stage(text)
    return time.thread_time() - started


def is_superlinear(stage, start, piece):
    """Noise only ever adds time, so a suspect is measured again."""
    small, large = (f"{start}{piece * (size // len(piece))}!x" for size in (SMALL, SMALL * GROWTH))
    return all(
        (seconds := cost(stage, large)) > NOISE_SECONDS and seconds > ALLOWED_RATIO * cost(stage, small)
        for _ in range(3)
    )


@pytest.mark.parametrize("name", STAGES)
def test_time_grows_in_step_with_the_text(name):
    stage, its_own = STAGES[name]
    chance = random.Random(name)

    def some(least):
        return "".join(chance.choices(FRAGMENTS, k=chance.randint(least, 2)))

    drawn = [(some(0), some(1)) for _ in range(10 * (hostile.DEPTH - 1))]
    assert [shape for shape in (*PLAIN, *its_own, *drawn) if is_superlinear(stage, *shape)] == []


def test_the_measure_notices_a_square_law():
    assert is_superlinear(lambda text: [text.count("b", start) for start in range(len(text))], "", "a")


def test_a_toml_key_of_thousands_of_parts_is_refused_by_its_line():
    assert read_toml("a.b.c = 1") == {"a": {"b": {"c": 1}}}
    with pytest.raises(ValueError, match="at line 2"):
        read_toml(f"x = 1\n{'a.' * 3000}z = 1")
