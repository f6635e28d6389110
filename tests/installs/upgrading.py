"""An upgrade under a running daemon. `make test` does it with a copy of the source, `make test-installs` with pip."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

from helix_sdk.version import VERSION
from tests.support.daemon import eventually
from tests.support.wire import HANDSHAKE, ask, http, rpc, tool_call, tool_reply

NEXT_VERSION = "99.0.0"
_MIGRATION = """
from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("preferences", "{latest}")]
    operations = [migrations.RunSQL("CREATE TABLE from_the_next_release (id integer)")]
"""


def make_next_release(site, sdk):
    """With a migration, and with an SDK that the old one's modules cannot be mixed with."""
    migrations = site / "preferences" / "migrations"
    latest = max(migrations.glob("0*.py")).stem
    (migrations / "9999_next.py").write_text(_MIGRATION.format(latest=latest))
    with (sdk / "launcher.py").open("a") as launcher:
        launcher.write("from helix_sdk.version import ADDED_LATER\n")
    text = (sdk / "version.py").read_text()
    (sdk / "version.py").write_text(text.replace(f'"{VERSION}"', f'"{NEXT_VERSION}"\nADDED_LATER = True'))


def upgrade_while_an_agent_writes(helix, install):
    helix.start()
    is_installed = threading.Event()

    def write(shim):
        ids, is_last = [], False
        while not is_last:
            is_last = is_installed.wait(0.05)
            ids += tool_reply(ask(shim, tool_call("memory_write", content=f"Event {len(ids)}", type="episode")))["ids"]
        return ids

    with helix.shim() as shim, ThreadPoolExecutor(1) as pool:
        ask(shim, rpc("initialize", **HANDSHAKE))
        writing = pool.submit(write, shim)
        try:
            eventually(lambda: helix.api("GET", "/status")["memories"] > 1)
            install()
        finally:
            is_installed.set()
        written = writing.result()
        assert helix.home.announcement().version == NEXT_VERSION
        assert tool_reply(ask(shim, tool_call("memory_search", query="Event 0")))["memories"][0]["id"] == written[0]

    status = helix.json("status")
    assert (status["version"], status["memories"], starts(helix)) == (NEXT_VERSION, len(written), 2)
    assert any(helix.home.backups.glob("*-migration.db"))
    helix.run("log", "--verify")
    files = re.findall(r'"(/static/dashboard/assets/[^"]+)"', http(helix, "GET", "/").text)
    assert {http(helix, "GET", path).status for path in files} == {200}
    return files


def starts(helix):
    return (helix.home.logs / "daemon.log").read_text().count('"listening"')
