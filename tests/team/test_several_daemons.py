import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.sync.client import connect

from helix_sdk.errors import HelixError
from tests.support import postgres
from tests.support.daemon import eventually
from tests.support.embedding_server import EmbeddingServer
from tests.support.imports import notes_file
from tests.support.store import git, make_repository

pytestmark = pytest.mark.postgres_only


def in_database(helix, statement):
    return postgres.shared().sql(statement, url=helix.environment["HELIX_DATABASE_URL"])


def contents(helix, tool="memory_list", **arguments):
    return [each["content"] for each in helix.tool(tool, **arguments)["memories"]]


def test_daemons_that_start_together_migrate_once_and_share_one_strand(team):
    applied = Counter(in_database(team[0], "SELECT app, name FROM django_migrations"))
    assert set(applied.values()) == {1}
    assert in_database(team[0], "SELECT count(*) FROM memory_strand") == [(1,)]
    statuses = [each.json("status") for each in team]
    assert [status["team"]["member"] for status in statuses] == ["ann", "bob", "cho"]
    assert all(status["url"].startswith("http://127.0.0.1:") for status in statuses)
    assert statuses[0]["team"]["members"] == ["ann", "bob", "cho"]
    assert "as clear text. You are bob" in team[1].run("status").stdout


def test_a_teammates_very_next_search_sees_a_note_and_then_its_removal(team):
    ann, bob, _ = team
    scope = {"scope": "project:seen"}
    assert contents(bob, "memory_search", query="which queue broker", **scope) == []
    note = ann.tool("memory_note", text="Background jobs go through RabbitMQ", agent="cursor", **scope)["id"]
    assert contents(bob, "memory_search", query="which queue broker", **scope) == [
        "Background jobs go through RabbitMQ"
    ]
    [origin] = bob.api("GET", f"/memories/{note}")["provenance"]
    assert (origin["agent"], origin["member"]) == ("cursor", "ann")
    assert "cursor (ann)  note" in bob.run("log").stdout
    ann.tool("memory_forget", id=note, **scope)
    assert contents(bob, "memory_search", query="which queue broker", **scope) == contents(bob, **scope) == []


def test_global_is_shared_and_a_second_member_is_a_second_witness(team):
    ids = [each.api("POST", "/memories", {"content": "We deploy on Tuesdays", "scope": "global"}) for each in team[:2]]
    [note] = {reply["memory"]["id"] for reply in ids}
    assert [each["member"] for each in team[2].api("GET", f"/memories/{note}")["provenance"]] == ["ann", "bob"]


def test_writers_on_every_daemon_lose_and_double_nothing(team):
    scope = {"scope": "project:together"}
    chatter = "Thanks, that looks fine.\n" * 100  # Long enough to be queued.

    def write(number):
        helix = team[number % 3]
        note = helix.tool("memory_write", content=f"Build b{number} passed", type="episode", **scope)["ids"]
        same = helix.tool("memory_write", content=f"Run r{number // 3} started", type="episode", **scope)["ids"]
        if number % 10 == 0:
            said = f"user: We decided that service s{number} stores its sessions in Redis."
            assert helix.tool("memory_write", content=chatter + said, **scope)["status"] == "queued"
        return note + same

    with ThreadPoolExecutor(6) as pool:
        acknowledged = {memory_id for ids in pool.map(write, range(60)) for memory_id in ids}
    team[0].wait()
    for helix in team:
        episodes = helix.tool("memory_list", type="episode", limit=500, **scope)["memories"]
        assert sorted(each["id"] for each in episodes) == sorted(acknowledged)
        assert len(episodes) == 60 + 20
    learned = Counter(
        entry["member"] for entry in team[0].api("GET", "/history", limit=500) if entry["action"] == "learn"
    )
    assert learned == {"ann": 2, "bob": 2, "cho": 2}
    assert team[1].api("GET", "/history/verify") == {"first_broken_version": None}


def test_a_dashboard_hears_of_another_daemons_write(team):
    ann, bob, _ = team
    headers = {"Authorization": f"Bearer {bob.home.announcement().secret}"}
    with connect(bob.url.replace("http", "ws") + "/ws", additional_headers=headers, proxy=None) as socket:
        before = json.loads(socket.recv(30))["version"]
        ann.tool("memory_write", content="The demo went well", type="episode", agent="zed", scope="project:live")
        while (event := json.loads(socket.recv(30))).get("version", 0) <= before:
            pass
    assert (event["type"], event["actor"]) == ("changed", "zed")


def test_tokens_sessions_settings_and_usage_stay_at_home(team):
    ann, bob, _ = team
    token = ann.token("only-anns")
    ann.run("config", "llm_daily_cap", "7")
    assert [each["name"] for each in bob.api("GET", "/agents") if each["name"] == "only-anns"] == []
    assert {each["name"]: each["value"] for each in bob.api("GET", "/settings")}["llm_daily_cap"] == 200
    tables = {name for (name,) in in_database(ann, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")}
    tables.remove("memory_saidincheckout")  # It holds a memory's scope and a time, and no path.
    private = ("token", "agent", "activity", "session", "setting", "usage", "tally", "identity", "checkout", "auth")
    assert [name for name in tables if any(word in name for word in private)] == []
    for path in ann.files():
        assert postgres.shared().password.encode() not in path.read_bytes()
        assert token.encode() not in path.read_bytes()


def test_a_tokens_default_scope_follows_a_teammates_rename(team):
    ann, bob, _ = team
    ann.tool("memory_note", text="Invoices are numbered per year", scope="project:old-name")
    bob.token("follower", default_scope="project:old-name")
    bob.stop()
    ann.api("POST", "/scopes/rename", {"scope": "project:old-name", "name": "project:new-name"})
    bob.start()
    eventually(lambda: "project:new-name" in json.dumps(bob.api("GET", "/agents")))


def test_a_teammates_purge_reaches_this_homes_own_files(team):
    ann, bob, _ = team
    note = ann.tool("memory_note", text="The old vendor was Initech", scope="project:purged")["id"]
    task = bob.api("POST", "/strands/export", {"passphrase": "pw"})
    file = eventually(lambda: bob.api("GET", f"/tasks/{task['id']}")["result"])["file"]
    assert [path for path in bob.files() if file in path.name]
    assert "write-ahead log and backups" in " ".join(ann.api("POST", "/purge", {"ids": [note]})["remaining"])
    eventually(lambda: not [path for path in bob.files() if file in path.name])
    for table in ("memory_revision", "memory_memory", "memory_keywords"):
        assert in_database(ann, f"SELECT 1 FROM {table} t WHERE t::text ILIKE '%initech%'") == []


def test_each_member_checks_anchors_against_their_own_clone(team, tmp_path):
    ann, bob, _ = team
    anns = make_repository(tmp_path / "anns", remote="https://example.invalid/team/taxes.git")
    (anns / "tax.py").write_text("RATE = 19\n")
    git(anns, "add", "-A")
    git(anns, "commit", "-m", "Add tax")
    git(tmp_path, "clone", str(anns), "bobs")
    git(bobs := tmp_path / "bobs", "remote", "set-url", "origin", "https://example.invalid/team/taxes.git")
    ann.tool("memory_note", text="VAT is worked out in tax.py.", folder=anns)
    ann.wait()
    git(bobs, "rm", "tax.py")
    git(bobs, "commit", "-m", "Remove tax")

    def mark(helix, folder):
        return helix.tool("memory_search", query="VAT worked out", folder=folder)["memories"][0].get("outdated")

    assert "no longer exists" in eventually(lambda: mark(bob, bobs))
    assert mark(ann, anns) is None


def test_two_members_cannot_have_one_name(team):
    with pytest.raises(HelixError, match="Another member of the team is called bob"):
        team[0].api("PATCH", "/settings", {"member_name": "bob"})


def test_a_member_with_another_model_never_mixes_spaces_until_the_team_is_moved(new_member):
    url = postgres.shared().new_database()
    ann = new_member(url).start()
    ann.run("note", "Sessions are kept in Redis")
    sizes = "SELECT vector_dims(embedding) FROM memory_embedding"
    with EmbeddingServer(64) as server:
        bob = new_member(url, "bob", HELIX_EMBEDDING_URL=server.url, HELIX_EMBEDDING_MODEL="tiny").start()
        bob.run("note", "Uploads are kept in S3")
        reply = bob.tool("memory_search", query="Redis")
        assert reply["memories"][0]["content"] == "Sessions are kept in Redis"
        assert "The team embeds with" in reply["notice"]
        assert "--change-model" in bob.run("doctor", check=False).stdout
        eventually(lambda: in_database(ann, sizes) == [(384,), (384,)])  # Ann's daemon embeds Bob's note.
        bob.run("reindex", "--change-model")
        assert in_database(ann, sizes) == [(64,), (64,)]
        assert "The team embeds with" in ann.tool("memory_search", query="Redis")["notice"]


def test_going_back_on_one_daemon_reaches_a_teammates_search(team, tmp_path):
    ann, bob, _ = team
    scope, rollback = "project:going-back", f"/history/{ann.api('GET', '/status')['strand_version']}/rollback"

    def found_by_bob():
        return sorted(each["content"] for each in bob.api("GET", "/memories", scope=scope, q="quokka")["memories"])

    def run(path, body=None, **query):
        task = ann.api("POST", path, body, **query)
        eventually(lambda: ann.api("GET", f"/tasks/{task['id']}")["state"] != "running")
        return ann.api("GET", f"/tasks/{task['id']}")

    bob.tool("memory_note", text="Bob feeds the quokka", scope=scope)
    run("/ingest", {"path": str(notes_file(tmp_path, "The quokka linter runs in CI")), "scope": scope, "as_is": True})
    entry = next(each for each in bob.api("GET", "/history", grouped=True) if each["part_of"])
    undone = run(f"/history/imports/{entry['part_of']}/undo")["result"]["version"]
    assert (entry["member"], found_by_bob()) == ("ann", ["Bob feeds the quokka"])
    ann.api("POST", f"/history/{undone}/undo")
    assert len(found_by_bob()) == 2

    seen = run(rollback, dry_run=True)["result"]
    ann.tool("memory_note", text="Written while the dialog was open", scope=scope)
    assert run(rollback, previewed=seen["fingerprint"])["error"]["code"] == "conflict"
    assert run(rollback)["result"]["diff"]["counts"] == {"forgotten": 2}
    assert found_by_bob() == ["Bob feeds the quokka"]
