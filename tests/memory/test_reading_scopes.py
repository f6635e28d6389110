"""A read reaches the scope that the user expects, or says which one that is."""

import pytest

from mcp_bridge.tools.dispatch import call_tool
from memory.core.caller import Caller, owner
from memory.models import Scope
from memory.services.scopes import rename_scope
from tests.support.documents import REMOTE, Project
from tests.support.store import git, make_repository

NOTE = "Invoices are numbered by year"
READS = {
    "memory_search": {"query": "invoice numbers"},
    "memory_about": {"subject": "invoices"},
    "memory_how": {"situation": "number an invoice"},
    "memory_list": {},
    "memory_context": {},
}


@pytest.fixture
def shop(store, tmp_path):
    project = Project(store, tmp_path / "shop", {"AGENTS.md": ["Sign every invoice"]})
    project.ingest()
    store.note(NOTE, folder=project.folder)
    return project


def test_a_fork_reads_its_upstreams_notes_and_writes_its_own(store, shop, tmp_path):
    fork = make_repository(tmp_path / "fork", "https://example.invalid/me/shop-fork.git")
    git(fork, "remote", "add", "upstream", REMOTE)
    store.note("My fork skips the tax tables", folder=fork)
    assert store.listed(folder=fork) == ["My fork skips the tax tables", NOTE]
    assert store.found("invoice numbers", folder=fork)[0] == NOTE
    assert "My fork skips the tax tables" not in store.listed(folder=shop.folder)

    store.note("Invoices are numbered by month", folder=fork, replaces=[shop.follow()[NOTE]])
    assert store.listed(folder=shop.folder)[0] == "Invoices are numbered by month"


def test_a_submodule_reads_its_superprojects_notes_but_a_checkout_merely_inside_it_does_not(store, shop, tmp_path):
    library = make_repository(tmp_path / "library")
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", library, "vendor/library")
    assert store.listed(folder=shop.folder / "vendor/library") == [NOTE]
    assert store.listed(folder=make_repository(shop.folder / "scratch")) == store.listed(folder=library) == []


def test_a_token_for_the_fork_alone_gets_nothing_of_the_upstream(store, shop, tmp_path):
    fork = make_repository(tmp_path / "fork", "https://example.invalid/me/shop-fork.git")
    git(fork, "remote", "add", "upstream", REMOTE)
    store.note("My fork skips the tax tables", folder=fork)
    uid = Scope.objects.get(name="project:shop-fork").uid
    assert NOTE not in str(call_tool(Caller("limited", str(fork), scopes=[uid]), "memory_list", {}))


@pytest.mark.parametrize("tool", READS)
def test_an_old_name_leads_to_the_renamed_scope_and_a_mistyped_one_names_it(store, tool):
    store.note(NOTE, scope="project:accounts")
    rename_scope(caller=owner(), scope="project:accounts", name="project:billing")
    assert "is now called project:billing" in str(store.tool(tool, scope="project:accounts", **READS[tool]))
    for asked in ("project:biling", "project:bil", "project:acme/billing-service"):
        assert "Did you mean project:billing?" in str(store.tool(tool, scope=asked, **READS[tool]))
    assert "billing" not in str(store.tool(tool, scope="project:garden", **READS[tool]))
    assert (store.listed(scope="project:accounts"), store.listed(scope="project:biling")) == ([NOTE], [])
