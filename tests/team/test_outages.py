import threading
from contextlib import suppress

import pytest

from helix_sdk.errors import HelixError
from tests.support import postgres
from tests.support.daemon import eventually
from tests.support.wire import http

pytestmark = pytest.mark.postgres_only


def failure(helix, *arguments, **environment):
    result = helix.run(*arguments, check=False, **environment)
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    return result.stderr


def is_up(helix):
    with suppress(HelixError):
        return helix.api("GET", "/status")


def assert_never_shown(password, helix, *said):
    assert password not in "".join(said)
    assert [path for path in helix.files() if password.encode() in path.read_bytes()] == []


def test_a_database_that_is_down_gives_a_clear_error_and_the_daemon_recovers(own_server, new_member):
    url = own_server.new_database()
    own_server.stop()
    helix = new_member(url)
    at_start = failure(helix, "note", "Written while it was down")
    assert f"127.0.0.1:{own_server.port}/strand1 cannot be reached" in at_start
    assert "cannot be reached" in http(helix, "GET", "/admin/").text
    pid = helix.pid
    own_server.start()
    eventually(lambda: is_up(helix))
    helix.tool("memory_note", text="Written once it was up")

    own_server.stop()
    with pytest.raises(HelixError, match="cannot be reached") as refused:
        helix.tool("memory_search", query="written")
    doctor = helix.run("doctor", check=False).stdout
    assert "cannot be reached" in doctor
    assert "not the team's memories" in doctor
    own_server.start()
    # The very first call works, and the outage was not taken for a damaged index.
    reply = helix.tool("memory_search", query="written")
    assert ([each["content"] for each in reply["memories"]], reply.get("notice")) == (["Written once it was up"], None)
    assert (helix.pid, is_up(helix)["state"]) == (pid, "ok")
    assert_never_shown(own_server.password, helix, at_start, doctor, str(refused.value))


def test_a_crash_of_the_server_mid_write_loses_nothing_acknowledged(own_server, new_member):
    helix = new_member(own_server.new_database()).start()
    acknowledged, errors, done = {}, [], threading.Event()

    def write(writer):
        number = 0
        while not done.is_set():
            text = f"Build w{writer}n{number} passed"
            try:
                [acknowledged[text]] = helix.tool("memory_write", content=text, type="episode")["ids"]
                number += 1
            except HelixError as error:
                errors.append(error)
                done.wait(0.05)

    def await_more_writes():
        before = len(acknowledged)
        eventually(lambda: len(acknowledged) > before + 10)

    writers = [threading.Thread(target=write, args=[number]) for number in range(3)]
    for each in writers:
        each.start()
    try:
        for _ in range(3):
            await_more_writes()
            own_server.crash()
            own_server.start()
        await_more_writes()
    finally:
        done.set()
        for each in writers:
            each.join()
    assert errors
    assert {(error.code, "Postgres database" in error.message) for error in errors} == {("unavailable", True)}
    helix.wait()
    stored = own_server.sql("SELECT content, id FROM memory_memory", url=helix.environment["HELIX_DATABASE_URL"])
    assert len(stored) == len(dict(stored))
    assert acknowledged.items() <= dict(stored).items()
    assert len(helix.api("GET", "/memories", limit=500)["memories"]) == min(len(stored), 500)
    assert helix.api("GET", "/history/verify") == {"first_broken_version": None}
    assert is_up(helix)["failed_jobs"] == 0


def test_a_missing_extension_says_what_to_run_and_members_may_share_an_owning_role(new_member):
    server = postgres.shared()
    server.sql("CREATE ROLE crew")
    for name in ("dee", "eli"):
        server.sql(
            f"CREATE ROLE {name} LOGIN PASSWORD '{server.password}' IN ROLE crew; ALTER ROLE {name} SET role crew"
        )
    server.sql("CREATE DATABASE crews OWNER crew")
    dee, eli = (new_member(server.url("crews", name), name) for name in ("dee", "eli"))
    for each in (dee, eli):
        del each.environment["HELIX_MEMBER_NAME"]
    assert "lacks the pgvector extension. Run `CREATE EXTENSION vector`" in failure(dee, "status")
    server.sql("CREATE EXTENSION vector", url=server.url("crews"))
    eventually(lambda: is_up(dee))
    dee.run("note", "Releases are cut on Mondays")
    eli.run("reindex")
    assert eli.json("status")["team"]["members"] == ["dee", "eli"]
    assert "Mondays" in eli.run("search", "when do we release").stdout


def test_a_wrong_password_is_named_and_never_shown(new_member):
    right = postgres.shared().new_database()
    helix = new_member(right.replace(postgres.shared().password, "hunter2hunter2"))
    said = failure(helix, "status")
    assert "refused the user name or password" in said
    assert "Run `helix stop`" in failure(helix, "status", HELIX_DATABASE_URL=right)
    helix.run("stop")
    helix.run("status", HELIX_DATABASE_URL=right)
    assert_never_shown("hunter2hunter2", helix, said)


@pytest.mark.parametrize("password", ["pa@ss-word", "pa/ss-word", "pa%zzss-word", "pa?ss-word"])
def test_a_url_that_would_be_misread_is_refused_without_quoting_it(password):
    from helix_site.postgres import address
    from memory.core.errors import InvalidInput

    with pytest.raises(InvalidInput, match="percent-encoded") as refused:
        address.parse(f"postgresql://ann:{password}@127.0.0.1/team")
    assert "ss-word" not in str(refused.value)
    assert refused.value.__context__ is None


def test_a_team_home_started_without_the_url_never_opens_a_local_strand(new_member):
    helix = new_member(postgres.shared().new_database())
    helix.run("note", "Kept in the team's database")
    helix.stop()
    assert "Kept in the team's database" in helix.run("list", HELIX_DATABASE_URL="").stdout
    helix.stop()
    helix.home.team.unlink()
    assert "is a team's home" in failure(helix, "list", HELIX_DATABASE_URL="")


def test_a_personal_home_is_never_turned_into_a_teams(new_helix):
    personal, url = new_helix(HELIX_DATABASE_URL=""), postgres.shared().new_database()
    personal.run("note", "I like short answers")
    assert "serves a personal strand" in failure(personal, "note", "For the team", HELIX_DATABASE_URL=url)
    personal.stop()
    assert "holds a personal strand" in failure(personal, "note", "For the team", HELIX_DATABASE_URL=url)
    assert [each["content"] for each in personal.json("list")["memories"]] == ["I like short answers"]
