from memory.models import Memory
from memory.recall.detail import detail_of
from strands import identity
from strands.sync.channels import Place
from tests.support.syncing import start, sync


def speakers(replica, memory_id):
    replica.use()
    return [said.member for said in detail_of(Memory.objects.get(id=memory_id)).provenance]


def test_what_came_by_sync_or_in_a_file_is_credited_to_its_author(ann, bob, cat, folder):
    memory_id = ann.note("Orders ship on Mondays")
    start(ann, Place(str(folder)), bob)
    bob.edit(memory_id, content="Orders ship on Fridays")
    sync(bob, ann)
    identity.trust(bob.key, "bob")
    assert speakers(ann, memory_id) == ["", "bob"]
    assert [each.sender for each in detail_of(Memory.objects.get(id=memory_id)).revisions] == ["bob", ""]
    assert speakers(bob, memory_id) == [f"key {ann.fingerprint}", ""]

    cat.restore(ann.export(cat))
    assert speakers(cat, memory_id) == [f"key {ann.fingerprint}", "another device"]
