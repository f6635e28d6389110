from dataclasses import asdict

import pytest

from helix_site.cli.changes import print_diff
from memory.core.errors import Conflict, InvalidInput
from memory.history import diff
from memory.history.undo import undo
from memory.services import scopes
from strands.sync.channels import Place
from tests.support.replicas import OWNER
from tests.support.syncing import start, sync

SHOP = "project:shop"


def listed(replica):
    replica.use()
    return [scope.name for scope in scopes.list_scopes()]


def delete(replica, scope=SHOP):
    replica.use()
    return scopes.delete_scope(caller=OWNER, scope=scope)


def test_only_an_empty_project_is_deleted_and_an_undo_or_a_write_brings_it_back(ann):
    memory_id = ann.note("Orders ship on Mondays")
    ann.note("I like tabs", scope="global")
    with pytest.raises(Conflict, match="still has memories"):
        delete(ann)
    with pytest.raises(InvalidInput):
        delete(ann, "global")
    ann.forget(memory_id)
    version = delete(ann)
    assert listed(ann) == ["global"]
    undo(caller=OWNER, version=version)
    assert listed(ann) == ["global", SHOP]
    delete(ann)
    ann.forget(ann.note("Orders ship on Fridays"))
    assert listed(ann) == ["global", SHOP]

    delete(ann)
    ann.note("Returns take a week", scope="project:store")
    scopes.rename_scope(caller=OWNER, scope="project:store", name=SHOP)
    assert (listed(ann), ann.listed(scope=SHOP)[0]) == (["global", SHOP], "Returns take a week")


def test_a_diff_calls_a_deletion_and_its_undo_by_their_names(ann, capsys):
    ann.forget(ann.note("Orders ship on Mondays"))
    deleted = delete(ann)
    for version in (deleted, undo(caller=OWNER, version=deleted)):
        print_diff(asdict(diff.between(version - 1, version)))
    assert capsys.readouterr().out == f"- {SHOP} is deleted\n+ {SHOP} is back\n"


def test_a_deletion_travels_and_loses_nothing_that_was_written_meanwhile(ann, bob, cat, folder):
    ann.forget(ann.note("Orders ship on Mondays"))
    start(ann, Place(str(folder)), bob)
    version = delete(ann)
    sync(ann, bob)
    cat.restore(ann.export(cat))
    assert listed(ann) == listed(bob) == listed(cat) == []

    ann.use()
    undo(caller=OWNER, version=version)
    sync(ann, bob)
    assert listed(bob) == [SHOP]
    delete(ann)
    bob.note("Orders ship on Fridays")
    sync(ann, bob, ann)
    assert listed(ann) == listed(bob) == [SHOP]
    assert ann.active() == ["Orders ship on Fridays"]
