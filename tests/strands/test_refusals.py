"""Each bad file is refused by name, and leaves the store as it was."""

import json
import os
import tarfile
from contextlib import closing
from dataclasses import replace

import pytest
from nacl.signing import SigningKey

from memory.core.errors import NotFound
from memory.history.hashing import RevisionRecord
from memory.history.projection import state_of
from strands import cipher, identity, public_keys
from strands.dna import archive, envelope, strand_file
from strands.dna.refusals import Refused
from strands.dna.snapshot import Row
from strands.opening import verify


@pytest.fixture
def source(ann, bob):
    ann.note("We deploy on Fridays")
    return ann.export(bob)


def refusal(replica, source, ways=("merge", "restore")):
    """The code with which every way in refuses it."""
    codes = set()
    for way in ways:
        with replica.unchanged(), pytest.raises(Refused, match="Nothing was changed") as caught:
            getattr(replica, way)(source)
        codes.add(caught.value.code)
    [code] = codes
    return code


def verdict(path, data):
    path.write_bytes(data)
    with pytest.raises(Refused) as caught:
        verify(path)
    return caught.value.code


def members(path):
    with tarfile.open(path) as file:
        return [file.extractfile(member).read() for member in file]


def pack(path, manifest, signature, ciphertext):
    path.write_bytes(archive.front(manifest, signature, len(ciphertext)) + ciphertext + archive.back(len(ciphertext)))


def resign(source, signer, change):
    manifest, _, ciphertext = members(source.path)
    change(fields := json.loads(manifest))
    pack(source.path, text := json.dumps(fields).encode(), signer.sign(text).signature, ciphertext)


def rewrite_database(source, author, reader, change):
    """As a trusted author with a faulty or hostile Helix could."""
    scratch = source.path.with_suffix(".db")
    reader.use()
    with strand_file.verified(source.path) as file:
        key = envelope.data_key(file.manifest.encryption, identity.existing(), "")
        with file.opened(key, scratch):
            fields = {name: value for name, value in file.manifest if name != "ciphertext"}
    author.use()
    with closing(cipher.connect(scratch, envelope.subkey(key, envelope.SNAPSHOT))) as database:
        change(database)
        database.commit()
    with source.path.open("wb") as target:
        strand_file.write(target, scratch, key, identity.signing_key(), **fields)


def test_truncation_at_any_point(source, bob):
    data = source.path.read_bytes()
    lengths = {*range(0, 3600, 7), *range(0, len(data), 509), *range(len(data) - 1600, len(data), 41), len(data) - 1}
    assert {verdict(source.path, data[:length]) for length in lengths} == {"truncated"}
    assert refusal(bob, source) == "truncated"


def test_a_flipped_bit_in_any_member_or_between_them(source, bob):
    data = source.path.read_bytes()
    with tarfile.open(source.path) as file:
        spans = {member.name: range(member.offset_data, member.offset_data + member.size) for member in file}

    def flipped(place):
        return verdict(source.path, data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :])

    assert {*map(flipped, spans["manifest.json"][::3]), *map(flipped, spans["manifest.sig"])} == {"bad_signature"}
    framing = [place for place in range(13, len(data), 5) if not any(place in span for span in spans.values())]
    assert {*map(flipped, framing), *map(flipped, spans["strand.db.enc"][::211])} == {"damaged"}
    assert refusal(bob, source) == "damaged"
    assert verdict(source.path, data + b"\0") == "damaged"


def test_a_manifest_swapped_in_from_another_export(ann, bob, source):
    manifest, signature, ciphertext = members(source.path)
    other = members(ann.export(bob).path)
    pack(source.path, other[0], signature, ciphertext)
    assert refusal(bob, source) == "bad_signature"
    pack(source.path, other[0], other[1], ciphertext)
    assert refusal(bob, source) == "damaged"
    pack(source.path, manifest, signature, ciphertext)
    assert bob.merge(source).version


def test_someone_elses_file_signed_anew(bob, source):
    key = public_keys.spell((thief := SigningKey.generate()).verify_key)
    resign(source, thief, lambda fields: fields.update(author=key))
    assert refusal(bob, replace(source, trust=key)) == "damaged"


def test_a_wrong_or_missing_passphrase_and_someone_elses_key(ann, bob, cat, source):
    assert refusal(cat, source) == "not_a_recipient"
    locked = ann.export(passphrase="right")
    assert refusal(bob, replace(locked, passphrase="wrong"), ["merge"]) == "wrong_passphrase"
    assert refusal(bob, replace(locked, passphrase="")) == "passphrase_needed"


def test_an_oversized_archive_or_manifest(bob, source):
    pack(source.path, b" " * 300_000, b"", b"")
    assert refusal(bob, source) == "too_large"
    os.truncate(source.path, archive.MAX_BYTES + 1)  # Sparse.
    assert refusal(bob, source) == "too_large"
    source.path.unlink()


@pytest.mark.parametrize("costs", [{"memory": 2**40}, {"passes": 10**6}])
def test_a_key_derivation_that_would_exhaust_the_machine(ann, bob, costs):
    source = ann.export(passphrase="right")
    resign(source, identity.signing_key(), lambda fields: fields["encryption"]["passphrase"].update(costs))
    assert refusal(bob, source) == "too_costly"


@pytest.mark.parametrize("field", ["format_version", "schema_version"])
def test_a_newer_format_comes_with_advice(source, field):
    resign(source, identity.signing_key(), lambda fields: fields.update({field: 3, "encryption": "unknown"}))
    with pytest.raises(Refused, match=r"newer Helix.*Upgrade"):
        verify(source.path)


def test_what_is_no_strand_at_all(bob, source):
    source.path.write_text('{"content": "a line"}')
    assert refusal(bob, source) == "not_a_strand"
    for path in (source.path.parent, source.path.with_name("absent.dna")):
        with pytest.raises(NotFound):
            verify(path)


@pytest.mark.parametrize(
    ("sql", "code"),
    [
        ("CREATE TRIGGER t AFTER INSERT ON versions BEGIN SELECT 1; END", "damaged"),
        ("DROP TABLE vectors; CREATE VIEW vectors AS SELECT 1", "damaged"),
        ("UPDATE revisions SET payload = hex(zeroblob(3000000))", "damaged"),
        ("UPDATE revisions SET at = 'yesterday'", "damaged"),
        ("UPDATE revisions SET payload = CAST(x'ff' AS TEXT)", "damaged"),
        ("UPDATE revisions SET payload = replace(payload, 'Fridays', 'Mondays')", "invalid_record"),
        ("DELETE FROM revisions WHERE kind = 'scope'", "invalid_record"),
    ],
)
def test_a_hostile_database(ann, bob, source, sql, code):
    rewrite_database(source, ann, bob, lambda database: database.executescript(sql))
    assert refusal(bob, source) == code


@pytest.mark.parametrize("sql", ["UPDATE versions SET actor = 'x'", "UPDATE revisions SET position = 1"])
def test_a_log_that_does_not_lead_to_the_signed_head(ann, bob, source, sql):
    bob.note("Only here")
    rewrite_database(source, ann, bob, lambda database: database.execute(sql))
    with bob.unchanged(), pytest.raises(Refused, match="does not lead to the head"):
        bob.restore(source, replacing=True)


@pytest.mark.parametrize(
    "fault",
    [
        {"content": "x" * 20_000},
        {"content": 7},
        {"type": "spell"},
        {"confidence": 3.0},
        {"origins": []},
        {"id": "000000000000"},
        {"valid_from": "2026-01-01T00:00:00"},
        {"attributes": {"a": float("nan")}},
        {"attributes": {"a": json.loads("[" * 90 + "]" * 90)}},
    ],
    ids=lambda fault: next(iter(fault)),
)
def test_a_well_hashed_record_that_breaks_the_rules(ann, bob, source, fault):
    state = state_of(next(iter(ann.states())))
    payload = json.dumps({**json.loads(state.to_payload()), **fault})
    row = Row.of(
        RevisionRecord.seal(
            kind="memory", subject=state.id, parents=[], device="d", at=state.valid_from, payload=payload
        )
    )
    sql = f"INSERT INTO revisions VALUES ({','.join('?' * len(row))})"
    rewrite_database(source, ann, bob, lambda database: database.execute(sql, row))
    assert refusal(bob, source, ["merge"]) == "invalid_record"


def test_vectors_of_the_wrong_size_are_made_anew(ann, bob, source):
    rewrite_database(source, ann, bob, lambda database: database.execute("UPDATE vectors SET dimensions = 192"))
    bob.restore(source)
    bob.drain()
    assert bob.found("when do releases ship", scope="project:shop") == ["We deploy on Fridays"]
