"""Several real stores in the test's process, of which one is open at a time."""

from contextlib import contextmanager
from copy import copy

from django.db import DEFAULT_DB_ALIAS, connections

from helix_site.daemon.restoring import restore_backup
from memory.core.caller import owner
from memory.db.backend import backend
from memory.db.raw import fetch
from memory.db.transactions import drop_cached_reads
from memory.history.commits import current_version
from memory.history.projection import states_of
from memory.ids import derived_id
from memory.index import cache
from memory.models import Edge, Membership, Memory, Strand
from memory.services import curate, purge, remember
from strands import backups, export, identity, keys, live, merge, restore
from strands.opening import Source
from tests.support.store import Store, copy_home, disconnect

OWNER = owner()


class Replica(Store):
    """Each method opens its own store first, and leaves it open."""

    def __init__(self, template, path):
        super().__init__(copy_home(template, path))
        self.exports = 0
        if live.is_ready():
            self.close()
        self.open()
        Strand.objects.update(uid=derived_id("strand", path.name), device=derived_id("device", path.name))
        if backend.is_team:
            Membership.objects.update(device=derived_id("device", path.name))
            self.reopen()
        self.key = identity.public_key()
        self.fingerprint = identity.author(self.key).fingerprint

    def use(self):
        if live.current().home is not self.home:
            disconnect()
            if backend.is_team:
                return self.open()
            live.attach(self.home, keys.store_key(self.home, ""))
            cache.unload()
            drop_cached_reads()
            live.set_ready()
        return self

    def copy(self, name):
        """Copies the home's folder, as to a new laptop."""
        self.use().close()
        twin = copy(self)
        twin.home = copy_home(self.home, self.home.path.with_name(name))
        return twin.open()

    def back_up(self):
        self.use()
        return backups.back_up("manual").name

    def restore_backup(self, name):
        self.use()
        return restore_backup(name)

    def note(self, text, scope="project:shop", **arguments):
        self.use()
        return remember.remember(caller=OWNER, text=text, scope=scope, **arguments).id

    def edit(self, memory_id, **changes):
        self.use()
        return curate.edit(caller=OWNER, ids=[memory_id], changes=curate.Edit(**changes)).version

    def forget(self, memory_id):
        self.use()
        return curate.forget(caller=OWNER, ids=[memory_id]).version

    def purge(self, memory_id):
        self.use()
        return purge.purge(caller=OWNER, ids=[memory_id])

    def export(self, *readers, scopes=(), passphrase="", **options):
        self.use()
        self.exports += 1
        path = self.home.path.with_name(f"{self.home.path.name}-{self.exports}.dna")
        recipients = [reader.key for reader in readers]
        export.export(caller=OWNER, path=path, scopes=scopes, passphrase=passphrase, recipients=recipients, **options)
        return Source(path, passphrase, self.fingerprint)

    def merge(self, source, purges="apply", **options):
        self.use()
        return merge.merge(caller=OWNER, source=source, purges=purges, **options)

    def restore(self, source, **options):
        self.use()
        return restore.restore(caller=OWNER, source=source, **options)

    def pull(self, other, **options):
        return self.merge(other.export(self, **options))

    def states(self):
        self.use()
        return states_of(Memory.objects.values_list("id", flat=True))

    def active(self):
        return sorted(state.content for state in self.states().values() if state.status == "active")

    def disputes(self):
        self.use()
        texts = dict(Memory.objects.filter(status="active").values_list("id", "content"))
        edges = Edge.objects.filter(relation="contradicts").values_list("memory__id", "target")
        return [sorted(texts[end] for end in edge) for edge in edges if set(edge) <= set(texts)]

    def version(self):
        self.use()
        return current_version()

    def dump(self):
        """Every row of every table, as text."""
        self.use()
        tables = [
            (alias, name)
            for alias in {DEFAULT_DB_ALIAS, backend.local}
            for name in connections[alias].introspection.table_names()
        ]
        return repr([fetch(f"SELECT * FROM {name}", using=alias) for alias, name in sorted(tables)])

    @contextmanager
    def unchanged(self):
        before = self.dump()
        yield
        assert self.dump() == before


def exchange(first, second, **options):
    """Each merges what the other had before either merged."""
    for_first, for_second = second.export(first, **options), first.export(second, **options)
    first.merge(for_first)
    second.merge(for_second)
