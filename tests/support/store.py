"""The real encrypted store, opened in the test's own process."""

import shutil
import subprocess

from django.db import connections

from helix_sdk.home import Home
from helix_site.daemon.store import open_store
from mcp_bridge.activity import journal
from mcp_bridge.tools.dispatch import call_tool
from memory import worker
from memory.core import runtime
from memory.core.caller import Caller
from memory.embedding import selection
from memory.recall.references import DueChecks
from memory.services import reply_log
from memory.stats import tallies, usage
from strands import live
from tests.support import postgres

_databases = {}


def database_of(home):
    """Empty for SQLite."""
    if postgres.IS_BACKEND and home.path not in _databases:
        _databases[home.path] = postgres.shared().new_database()
    return _databases.get(home.path, "")


def copy_home(home, path):
    if postgres.IS_BACKEND:
        _databases[path] = postgres.shared().new_database(copy_of=database_of(home))
    return Home(shutil.copytree(home.path, path))


def disconnect():
    connections.close_all()
    if postgres.IS_BACKEND:
        from helix_site.postgres import sessions

        sessions.close_spare()
    live.detach()
    runtime.put(DueChecks())  # They name this store's scopes.


class Store:
    def __init__(self, home):
        self.home = home

    def open(self, passphrase=""):
        selection.try_again_now()
        open_store(self.home, passphrase, database_of(self.home))
        return self

    def close(self):
        journal.flush()
        if live.is_ready():
            # As the worker does when it stops, so that no count is left over for the next store.
            usage.flush()
            tallies.flush()
            reply_log.flush()
        disconnect()

    def reopen(self):
        self.close()
        self.open()

    def drain(self):
        """Does the worker's job, to the end."""
        while worker.step():
            pass

    def tool(self, name, *, agent="tester", folder="", **arguments):
        return call_tool(Caller(agent, str(folder)), name, arguments)

    def note(self, text, **arguments):
        return self.tool("memory_note", text=text, **arguments)["id"]

    def found(self, query, **arguments):
        """The contents that a search returns, best first."""
        return [memory["content"] for memory in self.tool("memory_search", query=query, **arguments)["memories"]]

    def listed(self, **arguments):
        return [memory["content"] for memory in self.tool("memory_list", limit=500, **arguments)["memories"]]


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main"]
    result = subprocess.run(["git", *identity, "-C", folder, *arguments], check=True, capture_output=True, text=True)
    return result.stdout.strip()


def make_repository(folder, remote=None):
    folder.mkdir(parents=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", f"Start {folder}")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder
