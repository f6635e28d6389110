import gzip
import json
import tracemalloc
from datetime import UTC, datetime

import pytest
import zstandard

from memory.core.errors import InvalidInput, NotFound
from memory.importers import Fact, Skipped, open_source
from memory.importers.dates import parse_date

MARKDOWN = "---\ntitle: Café\n---\n- Prices are in € – never “cents”\n\n```\nmake\n```\n"
LINES = '{"content": "Café costs 3 €"}\n{"content": "Größe zählt", "type": "fact"}\n'
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-le without a bom": lambda text: text.encode("utf-16-le"),
    "utf-16-be without a bom": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "cp1252": lambda text: text.encode("cp1252"),
    "blank lines at the end": lambda text: (text + "\n \n\n").encode(),
    "no last line ending": lambda text: text.rstrip().encode(),
    "zeros after a crash": lambda text: text.encode() + bytes(512),
    "no-break spaces": lambda text: text.replace(" €", "\xa0€").encode(),
    "zstd": lambda text: zstandard.compress(text.encode()),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def read(tmp_path):
    def read(data):
        path = tmp_path / "input"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return list(open_source(path))

    return read


@pytest.mark.parametrize("text", [MARKDOWN, LINES], ids=["markdown", "lines"])
@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(read, text, how):
    clean = read(text)
    assert "Café" in clean[0].content
    assert read(SAVED[how](text)) == clean


@pytest.mark.parametrize(
    "text",
    [
        '[{"content": "a"}, {"content": "b"}]',
        '{\n  "content": "a"\n}\n{\n  "content": "b"\n}\n',
        '{"content": "a"}{"content": "b"}',
        '```jsonl\n{"content": "a"}\n{"content": "b"}\n```\n',
        '// exported\n[{"content": "a"}, {"content": "b"}]',
        '# mine\n{"content": "a"},\n\n{"Content": " b "}',
        '{"count": 2, "memories": [{"content": "a"}, {"content": "b"}], "next": null}',
    ],
)
def test_objects_are_found_in_any_layout(read, text):
    assert [record.content for record in read(text)] == ["a", "b"]


def test_every_field_of_a_line_is_read(read):
    line = {"content": "Use uv", "type": "Convention", "scope": "project:api", "source": "wiki"}
    line |= {"said_at": "2025-03-04", "status": "superseded", "attributes": {"team": "core"}}
    assert read(json.dumps(line)) == [
        Fact(
            "Use uv",
            "wiki",
            "convention",
            "project:api",
            said_at=datetime(2025, 3, 4, tzinfo=UTC),
            superseded=True,
            attributes={"team": "core"},
            where="input:1",
        )
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"content": "hunter', "not valid JSON"),
        ('{"content": "hunter",}', "remove the comma"),
        ('["hunter"]', "not a JSON object"),
        ('{"text": "hunter"}', '"content" is missing'),
        ('{"content": ["hunter"]}', '"content" must be text'),
        (json.dumps({"content": "hunter" * 3000}), "over 16 KB"),
        ('{"content": "x", "type": "hunter"}', '"type" must be one of'),
        ('{"content": "x", "status": "hunter"}', '"status" must be one of'),
        ('{"content": "x", "attributes": "hunter"}', '"attributes" must be an object'),
        ('{"content": "x", "said_at": "hunter"}', '"said_at" is not a date'),
        ('{"content": "x", "said_at": "01/02/2024"}', "more than one order"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_but_not_quoted_and_the_rest_is_read(read, line, cause):
    first, bad, last = read(f'{{"content": "a"}}\n{line}\n{{"content": "b"}}\n')
    assert (first.content, last.content, bad.where, bad.problem) == ("a", "b", "input:2", True)
    assert cause in bad.reason
    assert "hunter" not in bad.reason


@pytest.mark.parametrize("tail", ['{"content": "b', ""])
def test_a_list_that_is_cut_short_keeps_its_start_and_names_the_line(read, tail):
    first, torn = read(f'[\n{{"content": "a"}},\n{tail}')
    assert (first.content, torn.where, torn.problem) == ("a", "input:3", True)


def test_half_an_emoji_does_not_reach_the_store(read):
    assert read(r'{"content": "ok \ud83d\u0000"}')[0].content == "ok ?"


@pytest.mark.parametrize("text", ["Café", "Größe zählt", "£5 a month", "Don’t deploy", "Não use força", "Ask Søren"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_file_of_a_few_words_is_read(read, text, encoding):
    assert read(text.encode(encoding))[0].content == text


def test_accents_after_a_long_plain_start_are_read_as_utf8(read):
    assert read('{"content": "plain"}\n' * 10_000 + LINES)[-1].content == "Größe zählt"


def test_a_last_line_torn_inside_a_character_spoils_no_other(read):
    first, second, torn = read(LINES.encode() + '{"content": "€'.encode()[:-1])
    assert (first.content, second.content, torn.where) == ("Café costs 3 €", "Größe zählt", "input:3")


def test_half_an_emoji_does_not_end_a_list(read):
    found = read(r'[{"content": "a \ude00 \ud83d\u0041 \ud83d\ude00 \\ud83d"}, {"content": "b"}]')
    assert [record.content for record in found] == ["a ? ?A 😀 \\ud83d", "b"]


@pytest.mark.parametrize("shift", range(12))
def test_a_long_line_is_never_cut_inside_an_emoji(read, shift):
    found = read(" " * shift + json.dumps([{"content": "😀" * 3000}] * 20))
    assert [record.content for record in found] == ["😀" * 3000] * 20


def test_colour_codes_from_a_terminal_are_dropped(read):
    assert read("\x1b[32m## Build\x1b[0m\nRun make")[0].content == "Build: Run make"


def test_an_encoding_that_would_be_a_guess_is_reported_with_its_line(read):
    [skipped] = read("Notes\n\nВсегда запускай линтер\n".encode("cp1251"))
    assert skipped.problem
    assert "Line 3" in skipped.reason


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"[]", "empty list"),
        (bytes(range(256)) * 4, "not plain text"),
        (b"%PDF-1.7\n1 0 obj", "not plain text"),
        (b'{"colour": "red"}', "not a known export"),
        (b"{'content': 'a'}", "input:1: not valid JSON"),
        (b"PK\x03\x04 and no more", "damaged or cut short"),
        (gzip.compress(LINES.encode(), mtime=0)[:30], "damaged or cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why_and_what_to_do(read, data, cause):
    with pytest.raises(InvalidInput, match=cause) as raised:
        read(data)
    assert raised.value.hint


def test_a_missing_path_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(NotFound):
        open_source(tmp_path / "absent.md")
    with pytest.raises(InvalidInput, match="holds nothing"):
        open_source(tmp_path)


@pytest.mark.parametrize(
    "spelling",
    [
        "2025-03-14",
        "2025-03-14T01:00:00+01:00",
        "2025/3/14",
        "14.03.2025",
        "14/03/2025",
        "3/14/2025",
        "14th March 2025",
        "Fri, 14 Mar 2025 00:00:00 GMT",
        "Fri Mar 14 2025 02:00:00 GMT+0200 (Eastern European Time)",
        "2025年3月14日",
        "20250314",
        1741910400,
        1741910400000,
    ],
)
def test_dates_are_read_in_their_common_spellings(spelling):
    assert parse_date(spelling) == datetime(2025, 3, 14, tzinfo=UTC)


@pytest.mark.parametrize("spelling", ["03/04/2025", "March 2025", "14", True, "2025-13-45", "soon"])
def test_a_date_is_never_guessed(spelling):
    with pytest.raises(ValueError, match="YYYY-MM-DD"):
        parse_date(spelling)


@pytest.mark.parametrize(("opening", "between", "closing"), [("", "\n", ""), ("[", ",", "]")])
def test_a_large_file_is_streamed_with_rising_progress(tmp_path, opening, between, closing):
    path = tmp_path / "large"
    path.write_text(opening + between.join([json.dumps({"content": "x" * 8000})] * 3000) + closing)
    open_source(path)  # The first file that is opened loads the encoding detector.
    tracemalloc.start()
    try:
        source = open_source(path)
        fractions = [source.fraction for record in source if not isinstance(record, Skipped)]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(fractions) == 3000
    assert peak < path.stat().st_size / 3
    assert fractions == sorted(fractions)
    assert 0.4 < fractions[1500] < 0.6
    assert source.fraction == 1
