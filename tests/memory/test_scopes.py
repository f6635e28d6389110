import shutil

import pytest

from mcp_bridge import agents
from mcp_bridge.resources import read_resource
from memory.core.caller import Caller, owner
from memory.core.errors import Forbidden, InvalidInput, NotFound
from memory.history.undo import undo
from memory.models import Memory, Scope
from memory.recall.search import search
from memory.scopes import repository
from memory.scopes.resolve import view_for
from memory.services import scopes
from tests.support.store import git, make_repository

FACT = "The queue is RabbitMQ"


def scope_of(store, **where):
    return Memory.objects.get(id=store.note(FACT, **where)).scope.name


def test_unrelated_repositories_of_one_name_are_separate(store, tmp_path):
    work, hobby = make_repository(tmp_path / "work/api"), make_repository(tmp_path / "hobby/api")
    assert scope_of(store, folder=work) == "project:api"
    assert store.listed(folder=hobby) == store.listed(folder=hobby, scope="project:api") == []
    assert scope_of(store, folder=hobby) == scope_of(store, folder=hobby, scope="project:api") == "project:api-2"


@pytest.mark.parametrize("remote", [None, "git@example.com:acme/billing.git"])
def test_a_worktree_a_subfolder_and_a_moved_clone_are_one_scope(store, tmp_path, remote):
    main = make_repository(tmp_path / "billing", remote)
    git(main, "worktree", "add", str(tmp_path / "hotfix"))
    (main / "src/deep").mkdir(parents=True)
    git(tmp_path, "clone", str(main), "copy")
    moved = shutil.move(tmp_path / "copy", tmp_path / "élan vital")
    folders = [tmp_path / "hotfix", main, main / "src/deep", moved]
    assert {scope_of(store, folder=folder) for folder in folders} == {"project:billing"}


def test_projects_from_one_template_differ_by_their_remotes(store, tmp_path):
    first = make_repository(tmp_path / "one", "https://example.com/acme/one")
    second = shutil.copytree(first, tmp_path / "two")
    git(second, "remote", "set-url", "origin", "https://example.com/acme/two")
    assert (scope_of(store, folder=first), scope_of(store, folder=second)) == ("project:one", "project:two")


def test_a_repository_keeps_its_scope_as_it_gains_commits_and_a_remote(store, tmp_path):
    folder = tmp_path / "sketch"
    folder.mkdir()
    names = set()
    for step in (
        ["init"],
        ["commit", "--allow-empty", "-m", "Start"],
        ["remote", "add", "origin", "git@example.com:a/b"],
    ):
        git(folder, *step)
        repository._inspect.cache_clear()
        names.add(scope_of(store, folder=folder))
    assert names == {"project:sketch"}


@pytest.mark.parametrize(
    "url",
    [
        "git@Example.com:Acme/Billing.git",
        "https://user:s3cr3t@example.com/acme/billing/",
        "ssh://git@example.com:2222/acme/billing.git",
    ],
)
def test_spellings_of_a_remote_agree_and_lose_their_credentials(url):
    assert repository.normalise_remote(url) == "example.com/acme/billing"


@pytest.mark.parametrize("url", ["/srv/git/a.git", "../a", "C:\\code\\a", "file:///srv/a"])
def test_a_local_remote_is_no_identity(url):
    assert repository.normalise_remote(url) == ""


def test_a_scope_named_first_is_the_one_that_its_repository_finds_later(store, tmp_path):
    store.note(FACT, scope="project:Billing-Svc")
    folder = make_repository(tmp_path / "billing-svc")
    assert store.listed(folder=folder) == [FACT]
    assert scope_of(store, folder=folder) == "project:billing-svc"


def test_the_order_is_explicit_scope_then_repository_then_default_then_global(store, tmp_path):
    folder = str(make_repository(tmp_path / "shop"))
    assert view_for(Caller("a", folder, "project:usual"), "project:asked").name == "project:asked"
    assert view_for(Caller("a", folder, "project:usual")).name == "project:shop"
    assert view_for(Caller("a", str(tmp_path), "project:usual")).name == "project:usual"
    assert view_for(Caller("a")).name == "global"
    assert not Scope.objects.exists()


def test_nothing_of_another_project_comes_through_any_path(store):
    shared = store.note("Zebra deployments need approval", scope="global")
    theirs = store.note("Zebra keeps its ledger in Oracle", scope="project:b")
    store.tool("memory_learn", trigger="Deploying Zebra", steps=["Ask Oracle"], scope="project:b")
    store.tool("memory_relate", from_id=shared, to_id=theirs, relation="depends_on")
    here = {"scope": "project:a"}
    replies = [
        store.tool("memory_note", text="Zebra keeps its ledger in Postgres", **here),
        store.tool("memory_search", query="Zebra ledger Oracle", **here),
        store.tool("memory_search", query="Zebra ledger", as_of="2999-01-01", **here),
        store.tool("memory_context", task="Zebra ledger", **here),
        store.tool("memory_list", **here),
        store.tool("memory_about", subject="Zebra", **here),
        store.tool("memory_how", situation="Deploying Zebra", **here),
        store.tool("memory_forget", query="Zebra", **here),
        read_resource(Caller("a"), "graph", "project:a"),
    ]
    assert "Zebra" in str(replies)
    assert "Oracle" not in str(replies)
    assert theirs not in str(replies)
    assert read_resource(Caller("a"), "strand/manifest", "project:a")["counts"]["memories"] == 2
    with pytest.raises(NotFound):
        store.tool("memory_forget", id=theirs, **here)
    with pytest.raises(NotFound):
        store.note("Zebra is gone", replaces=theirs, **here)
    with pytest.raises(InvalidInput, match="different scopes"):
        store.tool("memory_relate", from_id=replies[0]["id"], to_id=theirs, relation="related_to")


def test_the_owners_commands_and_routes_keep_to_the_project_that_is_named(shared_helix, tmp_path):
    here = make_repository(tmp_path / "okapi-a")
    mine = shared_helix.tool("memory_note", text="Okapi keeps its ledger in Postgres", folder=here)["id"]
    theirs = shared_helix.tool("memory_note", text="Okapi keeps its ledger in Oracle", scope="project:okapi-b")["id"]
    scope = {"scope": "project:okapi-a"}

    replies = [
        *(shared_helix.run(*words, cwd=here).stdout for words in (["search", "Okapi ledger"], ["list"], ["context"])),
        shared_helix.api("POST", "/search", {"query": "Okapi ledger", **scope}),
        shared_helix.api("GET", "/memories", q="Okapi", status="any", **scope),
        shared_helix.api("GET", "/graph", **scope),
        shared_helix.api("GET", "/graph/around", node=mine, **scope),
    ]
    shared_helix.run("forget", "Okapi keeps its ledger in Oracle", cwd=here, check=False)

    assert [(mine in str(reply), "Oracle" in str(reply)) for reply in replies] == [(True, False)] * len(replies)
    assert shared_helix.api("GET", f"/memories/{theirs}")["status"] == "active"


@pytest.mark.parametrize("folder", ["", "."])
def test_the_daemons_own_folder_is_nobodys_project(store, tmp_path, monkeypatch, folder):
    monkeypatch.chdir(make_repository(tmp_path / "daemons"))

    assert scope_of(store, folder=folder) == "global"


def test_a_project_cannot_retire_a_global_memory_by_accident(store):
    general = store.note("Indent with tabs", scope="global")
    with pytest.raises(InvalidInput, match="global"):
        store.note("Indent with spaces", scope="project:a", replaces=general)


def test_only_the_owner_searches_across_projects(store):
    store.note(FACT, scope="project:a")
    store.note("The queue is SQS", scope="project:b")
    assert len(search(view=view_for(owner(), "*"), query="queue", k=5).hits) == 2
    with pytest.raises(Forbidden):
        store.found("queue", scope="*")


def test_a_renamed_scope_is_still_its_repositorys(store, tmp_path):
    folder = make_repository(tmp_path / "svc")
    store.note(FACT, folder=folder)
    scopes.rename_scope(caller=owner(), scope="project:svc", name="project:payments")
    assert store.listed(scope="project:payments") == store.listed(folder=folder) == [FACT]


def test_a_misspelled_scope_in_a_rename_or_a_merge_is_blamed_on_its_own_field(store):
    store.note(FACT, scope="project:svc")
    with pytest.raises(InvalidInput, match=r"`name` is not a scope.*characters\)\.$"):
        scopes.rename_scope(caller=owner(), scope="project:svc", name="payments")
    with pytest.raises(InvalidInput, match=r"`into` is not a scope.*characters\)\.$"):
        scopes.merge_scopes(caller=owner(), scope="project:svc", into="payments")


def test_a_merge_moves_the_memories_and_the_repository_and_can_be_undone(store, tmp_path):
    folder = make_repository(tmp_path / "old")
    store.note(FACT, folder=folder)
    store.note("The cache is Redis", scope="project:new")
    version = scopes.merge_scopes(caller=owner(), scope="project:old", into="project:new")
    assert store.found("queue RabbitMQ", scope="project:new")[0] == FACT
    assert len(store.listed(folder=folder)) == 2
    assert [(scope.name, scope.memories) for scope in scopes.list_scopes()] == [("project:new", 2)]
    undo(caller=owner(), version=version)
    assert store.listed(folder=folder) == [FACT]


def test_a_repository_keeps_its_scope_when_its_remote_changes(store, tmp_path):
    folder = make_repository(tmp_path / "api", "git@example.com:old-org/api")
    store.note("Routes are listed in src/routes.py", folder=folder)
    store.drain()
    git(folder, "remote", "set-url", "origin", "git@example.com:new-org/api")
    repository._inspect.cache_clear()
    clone = shutil.copytree(folder, tmp_path / "fork/api")
    assert len(store.listed(folder=clone, scope="project:api")) == len(store.listed(folder=folder)) == 1
    assert scope_of(store, folder=folder) == scope_of(store, folder=clone) == "project:api"


def test_a_tokens_default_scope_follows_a_rename(store):
    store.note(FACT, scope="project:a")
    token, _ = agents.issue_token(caller=owner(), name="cursor", default_scope="project:a")
    scopes.rename_scope(caller=owner(), scope="project:a", name="project:b")
    token.refresh_from_db()
    assert token.default_scope == "project:b"
