"""A `.dna` file is taken whole, or refused with nothing changed, even when a trusted author made it to do harm."""

import io
import json
import shutil
import tarfile
from contextlib import closing
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.core.errors import HelixError
from memory.history.hashing import RevisionRecord
from memory.history.undo import rollback
from memory.history.verify import first_broken_version
from memory.models import Job, Memory
from memory.recall.detail import detail_of
from memory.services import linking
from strands import cipher, identity, merge, plain
from strands.dna import archive, envelope, strand_file
from strands.dna.refusals import Refused
from strands.dna.snapshot import Row
from strands.opening import verify
from tests.support import hostile
from tests.support.memories import judged_by_rules
from tests.support.replicas import OWNER, Replica

pytestmark = pytest.mark.timeout(300 * hostile.DEPTH)

MOMENTS = [datetime(year, month, day, tzinfo=UTC) for year, month, day in ((2026, 1, 1), (1, 1, 1), (9999, 12, 31))]


class Forger:
    """Holds a sound export from `ann` to `bob`, and writes altered copies that she has signed."""

    def __init__(self, template, folder):
        self.template, self.folder, self.readers = template, folder, 0
        self.bob, ann = Replica(template, folder / "bob"), Replica(template, folder / "ann")
        one, other = ann.note("We deploy on Fridays"), ann.note("We use pnpm", scope="global")
        linking.relate(caller=OWNER, from_id=one, to_id=other, relation="depends_on")
        self.source, self.signer = ann.export(self.bob), identity.signing_key()
        self.data, self.database = self.source.path.read_bytes(), folder / "sound.db"
        judged_by_rules(self.bob.use())
        with strand_file.verified(self.source.path) as file:
            self.key = envelope.data_key(file.manifest.encryption, identity.existing(), "")
            self.fields = {name: value for name, value in file.manifest if name != "ciphertext"}
            with file.opened(self.key, self.database) as reader:
                self.histories = [history.records() for history in (*reader.scopes(), *reader.memories())]
        self.bob.close()
        self.reader = self.bob
        self.start_over()

    def start_over(self):
        """An empty store with bob's key."""
        self.readers += 1
        self.reader = Replica(self.bob.home, self.folder / f"reader-{self.readers}")

    def resign(self, manifest):
        with tarfile.open(fileobj=io.BytesIO(self.data)) as file:
            ciphertext = file.extractfile(archive.CIPHERTEXT).read()
        front = archive.front(manifest, self.signer.sign(manifest).signature, len(ciphertext))
        self.source.path.write_bytes(front + ciphertext + archive.back(len(ciphertext)))

    def rewrite(self, change, **fields):
        copy = shutil.copy(self.database, self.folder / "forged.db")
        with closing(cipher.connect(copy, envelope.subkey(self.key, envelope.SNAPSHOT))) as database:
            change(database)
            database.commit()
        self.seal(copy, **fields)

    def seal(self, database, **fields):
        with self.source.path.open("wb") as target:
            strand_file.write(target, database, self.key, self.signer, **{**self.fields, **fields})

    def offer(self, way):
        """Returns whether it was taken. If so, the store must work in every way afterwards."""
        before = self.reader.dump()
        with hostile.strict_parameters():
            try:
                if way == "preview":
                    merge.preview(source=self.source)
                    assert self.reader.dump() == before
                    return True
                getattr(self.reader, way)(self.source)
            except HelixError as error:
                assert error.message and error.hint and error.code != "error"
                assert self.reader.dump() == before
                return False
            self.use_everything()
        self.start_over()
        return True

    def use_everything(self):
        reader = self.reader
        reader.note("We deploy on Mondays")
        reader.drain()
        assert not Job.objects.exclude(error="").exists()
        for as_of in ("", "2026-06-01"):
            reader.found("when do we deploy", scope="project:shop", as_of=as_of)
        reader.tool("memory_context", scope="project:shop")
        for memory in Memory.objects.all():
            detail_of(memory)
        list(plain.pieces("jsonl", None))
        rollback(caller=OWNER, version=0)
        verify(reader.export(reader).path)
        assert first_broken_version() is None
        assert hostile.misfits() == set()


@pytest.fixture
def forger(migrated_home, tmp_path):
    made = Forger(migrated_home, tmp_path)
    yield made
    made.reader.close()


ways = st.sampled_from(["merge", "restore", "preview"])


@pytest.mark.parametrize("way", ["merge", "restore"])
def test_a_copy_that_is_forged_without_a_change_is_taken(forger, way):
    forger.rewrite(lambda database: None)
    assert forger.offer(way)


def test_damaged_bytes_are_refused(forger):
    framing = forger.data.index(archive.CIPHERTEXT.encode()) + tarfile.BLOCKSIZE
    in_front = hostile.damaged(forger.data[:framing]).map(lambda front: front + forger.data[framing:])

    @hostile.fuzzing(150)
    @given((in_front | hostile.damaged(forger.data)).filter(lambda data: data != forger.data))
    def run(data):
        forger.source.path.write_bytes(data)
        with pytest.raises(Refused):
            verify(forger.source.path)

    run()


def test_an_archive_whose_headers_are_sound_but_not_ours_is_refused(forger):
    with tarfile.open(fileobj=io.BytesIO(forger.data)) as file:
        members = [(member, file.extractfile(member).read()) for member in file]
    changes = [
        *({"size": size} for size in (0, 1, 2**33, 2**70, -1)),
        *({"name": name} for name in ("../manifest.json", "x" * 300, "manifest.sig/")),
        *({"type": kind} for kind in (tarfile.SYMTYPE, tarfile.DIRTYPE, tarfile.GNUTYPE_SPARSE, tarfile.XHDTYPE)),
    ]
    for member, _ in members:
        for change in changes:
            header = member.replace(deep=False)
            for name, value in change.items():
                setattr(header, name, value)
            before, after = forger.data[: member.offset], forger.data[member.offset_data :]
            forger.source.path.write_bytes(before + header.tobuf(tarfile.GNU_FORMAT) + after)
            with pytest.raises(Refused):
                verify(forger.source.path)


def test_a_signed_manifest_with_any_value_in_any_field(forger):
    with strand_file.verified(forger.source.path) as file:
        sound = json.loads(file.archive.manifest)

    @hostile.fuzzing(40)
    @given(hostile.altered(sound), ways)
    def run(manifest, way):
        forger.resign(json.dumps(manifest).encode())
        forger.offer(way)

    run()


def test_a_database_with_any_value_in_any_column(forger):
    numbers = st.sampled_from([-(2**63), -1, 0, 2, 2**31, 2**39, 2**63 - 1])
    texts = hostile.texts.map(lambda text: text.encode(errors="surrogatepass"))
    times = st.sampled_from([moment.isoformat().encode() for moment in MOMENTS])
    cells = st.one_of(
        st.tuples(st.just("revisions"), st.sampled_from(Row._fields[:9]), texts),
        st.tuples(st.just("revisions"), st.sampled_from(["version", "position", "rowid"]), numbers),
        st.tuples(st.just("versions"), st.sampled_from(["at", "actor", "action"]), texts | times),
        st.tuples(st.just("vectors"), st.just("dimensions"), numbers),
        st.tuples(st.just("vectors"), st.just("lines"), st.sampled_from([b"", bytes(384), b"\x80" * 384 * 300])),
    )

    @hostile.fuzzing(15)
    @given(cells, st.integers(0, 4), ways)
    def run(cell, row, way):
        table, column, value = cell
        given_as = "CAST(? AS TEXT)" if isinstance(value, bytes) and column != "lines" else "?"
        one_row = f"SELECT rowid FROM {table} LIMIT 1 OFFSET {row} % (SELECT count(*) FROM {table})"
        sql = f"UPDATE OR REPLACE {table} SET {column} = {given_as} WHERE rowid = ({one_row})"
        forger.rewrite(lambda database: database.execute(sql, [value]))
        forger.offer(way)

    run()


def test_a_database_with_damaged_pages_is_never_half_taken(forger):
    @hostile.fuzzing(10)
    @given(hostile.damaged(forger.database.read_bytes()).filter(bool), ways)
    def run(data, way):
        (copy := forger.folder / "forged.db").write_bytes(data)
        forger.seal(copy)
        forger.offer(way)

    run()


def with_revision(forger, history, *, at=MOMENTS[0], parents=None, state=None, **fields):
    """Adds one, with hashes that hold, after the last of this history."""
    last = history[-1]
    payload = json.dumps({**json.loads(last.payload), **fields} if state is None else state)
    parents = [last.id] if parents is None else parents
    added = RevisionRecord.seal(
        kind=last.kind, subject=last.subject, parents=parents, device="d", at=at, payload=payload
    )
    rows = [Row.of(each) for other in forger.histories for each in (*other, *[added] * (other is history))]

    def change(database):
        database.executescript("DELETE FROM revisions; DELETE FROM versions; DELETE FROM vectors")
        database.executemany(f"INSERT INTO revisions VALUES ({','.join('?' * len(Row._fields))})", rows)

    forger.rewrite(change, kind="partial")


def test_a_well_hashed_revision_with_any_value_in_any_field(forger):
    @hostile.fuzzing(40)
    @given(st.sampled_from(forger.histories), st.sampled_from(MOMENTS), st.booleans(), ways, st.data())
    def run(history, at, is_rival, way, data):
        state = data.draw(hostile.altered(json.loads(history[-1].payload)))
        with_revision(forger, history, at=at, parents=[] if is_rival else None, state=state or {})
        forger.offer(way)

    run()


def test_a_well_formed_memory_that_no_helix_would_write(forger):
    history = next(each for each in forger.histories if "Fridays" in each[-1].payload)
    own, link = history[0].subject, json.loads(history[-1].payload)["links"][0]
    first, last = "0001-01-01T00:00:00.000000+00:00", "9999-12-31T23:59:59.999999+00:00"
    for fields in (
        {"valid_from": first, "recorded_at": first, "at": MOMENTS[1]},
        {"valid_from": last, "valid_to": first, "recorded_at": last, "at": MOMENTS[2]},
        {"folded_into": own, "status": "superseded"},
        {"links": [{**link, "target": own, "relation": relation} for relation in ("supersedes", "contradicts", "")]},
        {"content": "a\0b", "type": "procedure", "attributes": {"a\0": ["b\0"], "steps": 7}},
    ):
        with_revision(forger, history, **fields)
        forger.offer("merge")


def test_a_file_for_a_store_that_has_its_sound_twin(forger):
    """Its revisions then meet others with the same ids."""
    forger.reader.merge(forger.source)
    forger.rewrite(lambda database: database.execute("UPDATE revisions SET salt = 'z', payload = '{}'"))
    before = forger.reader.states()
    with hostile.done_or_refused():
        forger.reader.merge(forger.source)
    assert forger.reader.states() == before
