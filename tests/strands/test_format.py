"""The format is a promise: fixed files keep their outcomes, and the docs are enough to read one."""

import base64
import hashlib
import json
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from nacl import bindings
from nacl.pwhash import argon2id
from nacl.secret import Aead
from nacl.signing import VerifyKey
from sqlcipher3 import dbapi2 as sqlcipher

from memory.history.verify import first_broken_version
from strands.dna.refusals import Refused
from strands.opening import Source

GOLDEN = Path(__file__).parent / "golden"
SPECIFICATION = Path(__file__).parents[2] / "docs" / "strand-format.md"
AUTHOR = "6838-036e-455d-6baf-0b10-19c2-4c68-38e6"
LINKS_AUTHOR = "20f6-ef3c-dd29-2052-2bfd-53bb-663c-0bda"
SHOP = ["CI runs on Buildkite", "The timeout is 90s", "Überprüfung → 完了 🚀"]


def golden(name):
    return Source(GOLDEN / f"{name}.dna", "golden", AUTHOR)


@pytest.mark.parametrize(("name", "more"), [("whole", ["I prefer tabs"]), ("partial", [])])
def test_a_good_golden_file_imports_as_it_is(ann, name, more):
    assert ann.restore(golden(name)).redacted == 0
    assert (ann.active(), first_broken_version()) == (sorted(SHOP + more), None)
    assert [state.content for state in ann.states().values() if state.pinned] == ["The timeout is 90s"]


def test_the_golden_file_of_schema_2_has_every_link(ann):
    assert ann.restore(Source(GOLDEN / "many_links.dna", "golden", LINKS_AUTHOR)).redacted == 0
    relations = [link.relation for state in ann.states().values() for link in state.links]
    assert relations == [f"route_{number}" for number in range(40) if number != 3]


@pytest.mark.parametrize("code", ["truncated", "damaged", "bad_signature", "newer_format", "too_costly"])
def test_a_bad_golden_file_is_refused_with_its_code(ann, code):
    with pytest.raises(Refused) as caught:
        ann.restore(golden(code))
    assert caught.value.code == code


def test_a_reader_that_follows_the_docs_and_uses_none_of_helix_reaches_the_history_head(tmp_path):
    def digest(*parts):
        return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()

    with tarfile.open(GOLDEN / "whole.dna") as archive:
        text, signature, ciphertext = (archive.extractfile(member).read() for member in archive)
    manifest = json.loads(text)
    VerifyKey(base64.b32decode(manifest["author"][6:].upper())[:32]).verify(text, signature)
    slot = manifest["encryption"]["passphrase"]
    wrapping = argon2id.kdf(32, b"golden", bytes.fromhex(slot["salt"]), slot["passes"], slot["memory"])
    key = Aead(wrapping).decrypt(bytes.fromhex(slot["wrapped_key"]))
    stream, snapshot = (hashlib.blake2b(b"helix " + use, key=key, digest_size=32) for use in (b"stream", b"snapshot"))
    state = bindings.crypto_secretstream_xchacha20poly1305_state()
    bindings.crypto_secretstream_xchacha20poly1305_init_pull(state, ciphertext[:24], stream.digest())
    database, _ = bindings.crypto_secretstream_xchacha20poly1305_pull(
        state, ciphertext[24:], manifest["author"].encode()
    )
    (tmp_path / "snapshot").write_bytes(database)
    with closing(sqlcipher.connect(str(tmp_path / "snapshot"))) as connection:
        connection.execute(f"PRAGMA key = \"x'{snapshot.hexdigest()}'\"")
        schema, versions = (
            connection.execute(f"SELECT * FROM {name}").fetchall() for name in ("sqlite_schema", "versions")
        )
        revisions = connection.execute("SELECT * FROM revisions ORDER BY position").fetchall()
    assert "\n".join(row[-1] for row in schema) in SPECIFICATION.read_text(encoding="utf-8")
    assert all(row[0] == digest(*row[1:7])[:32] for row in revisions)
    assert all(row[6] == digest(*row[7:9]) for row in revisions if row[7])
    head = ""
    for version in versions:
        head = digest(head, *version, *(row[0] for row in revisions if row[9] == version[0]))
    assert head == manifest["history_head"]
