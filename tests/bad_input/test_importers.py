"""Whatever a file holds, an import stores what is sound and explains the rest."""

import gzip
import io
import json
import os
import zipfile

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from memory.core.caller import owner
from memory.core.errors import HelixError
from memory.history.verify import first_broken_version
from memory.models import Job
from memory.services.ingest import ingest
from tests.support import hostile
from tests.support.memories import judged_by_rules
from tests.support.samples import DOCUMENTS, OBJECTS, SAID
from tests.support.store import make_repository

pytestmark = pytest.mark.timeout(300 * hostile.DEPTH)

SYNTAX = [
    *("\n", "\n\n", "---\n", "# ", "- ", "1. ", "> ", "```", "|", "[[", "]]", "<!--", "<example>\n", "@", "    ", ": "),
    *('"\\ud83d"', '"\\0"', '"\\UFFFFFFFF"', "&a [*a]", "!!set", "\nmodified: ", "\ntitle: ", "\nDate: ", "\r", "\0"),
    *("\nSupersedes " + "9" * 5000, "[" * 2000, "1e999", "\n## Decision\n", "0001-01-01", "1 Jan 2025 10:00 +9999"),
]


def spelled(name, objects):
    lines = objects if isinstance(objects, list) else [objects]
    return (json.dumps(objects) if name.endswith(".json") else "\n".join(map(json.dumps, lines))).encode()


SAMPLES = {name: spelled(name, objects) for name, objects in OBJECTS.items()}
SAMPLES |= {name: text.encode() for name, text in DOCUMENTS.items()}


def zipped(name, data, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(f"é/{name}"), data, method)
    return buffer.getvalue()


@pytest.fixture
def learn(store, tmp_path):
    def learn(name, data, **choices):
        (path := tmp_path / name).write_bytes(data)
        with hostile.done_or_refused(), hostile.strict_parameters():
            report = ingest(caller=owner(), path=path, as_is=True, **choices)
            json.dumps(vars(report), default=vars, ensure_ascii=False).encode()
            return report

    yield learn
    assert hostile.misfits() == set()
    assert first_broken_version() is None


def test_every_sample_is_read_without_a_problem(learn):
    for name, data in SAMPLES.items():
        report = learn(name, data)
        assert (report.added + report.already_known > 0, report.problems) == (True, []), name


def test_an_export_with_any_value_in_any_field(learn):
    @hostile.fuzzing(100)
    @given(st.sampled_from(list(OBJECTS)), st.data())
    def run(name, data):
        learn(name, spelled(name, data.draw(hostile.altered(OBJECTS[name]))))

    run()


def test_a_document_with_stray_syntax(learn):
    @hostile.fuzzing(100)
    @given(st.sampled_from(list(DOCUMENTS)[:4]) | st.sampled_from(list(DOCUMENTS)), st.randoms(use_true_random=True))
    def run(name, chance):
        text = DOCUMENTS[name]
        for _ in range(chance.randint(1, 4)):
            starts = [place + 1 for place, letter in enumerate(text[:400]) if letter in " \n"]
            start = chance.choice([0, *starts])
            end = chance.choice([start, start, max(text.find("\n", start), start)])
            text = text[:start] + chance.choice(SYNTAX + hostile.TEXTS) + text[end:]
        learn(name, text.encode(errors="surrogatepass"))

    run()


def test_damaged_bytes_however_they_are_packed(learn):
    packers = [
        lambda name, data: data,
        lambda name, data: data.decode().encode("utf-16"),
        lambda name, data: gzip.compress(data, mtime=0),
        lambda name, data: zstandard.compress(data),
        zipped,
        lambda name, data: zipped(name, data, zipfile.ZIP_LZMA),
    ]

    @hostile.fuzzing(200)
    @given(st.sampled_from(list(SAMPLES)), st.sampled_from(packers), st.data())
    def run(name, pack, data):
        learn(name, data.draw(hostile.damaged(pack(name, SAMPLES[name]))), dry_run=True)

    run()


@pytest.mark.parametrize("name", ["a\0b", "half \ud83d", "x" * 5000])
def test_a_path_that_no_file_can_have_is_refused(store, tmp_path, name):
    with pytest.raises(HelixError):
        ingest(caller=owner(), path=tmp_path / name)


def test_a_file_and_a_repository_named_in_a_legacy_encoding_are_read(store, tmp_path):
    judged_by_rules(store)
    made = make_repository(tmp_path / "cafe")
    try:
        repository = made.rename(tmp_path / os.fsdecode(b"caf\xe9"))
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only Unicode names")
    (repository / "adr").mkdir()
    (repository / "adr" / os.fsdecode(b"0002-caf\xe9.md")).write_text(DOCUMENTS["0002-use-pnpm.md"])
    assert ingest(caller=owner(), path=repository).added == 1
    store.note(f"{SAID} See adr/README.md.", folder=repository)
    store.drain()
    assert len(store.found("pnpm", folder=repository)) == 2
    assert not Job.objects.exclude(error="").exists()
