"""A real Postgres with pgvector, on loopback, in a scratch folder. The benchmarks use it too."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path

import psutil

from tests.support.daemon import is_alive

# The folder that holds `initdb` and `postgres`. With it, the tests' stores are in Postgres and not in SQLite.
BIN = os.environ.get("POSTGRES_BIN", "")
IS_BACKEND = bool(BIN)
# Postgres refuses to run as root.
_AS = {"user": "nobody", "extra_groups": []} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}


class Postgres:
    def __init__(self, **settings):
        self.folder = Path(tempfile.mkdtemp(prefix="helix-postgres-"))
        self.password = f"pw{secrets.token_hex(8)}"
        self.settings = {"fsync": "off", "max_connections": 200, **settings}
        self._numbers = count(1)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (self.folder / "password").write_text(self.password)
        if _AS:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, _AS["user"])
        options = ["-U", "postgres", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run([f"{BIN}/initdb", *options, "data"], cwd=self.folder, check=True, capture_output=True, **_AS)

    def start(self):
        import psycopg

        place = {"port": self.port, "listen_addresses": "127.0.0.1", "unix_socket_directories": ""}
        options = [f"--{name}={value}" for name, value in {**place, **self.settings}.items()]
        with (self.folder / "log").open("ab") as log:
            command = [f"{BIN}/postgres", "-D", "data", *options]
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **_AS)
        while self.process.poll() is None:
            with suppress(psycopg.OperationalError):
                self.sql("SELECT 1")
                return self
            time.sleep(0.05)
        raise RuntimeError((self.folder / "log").read_text())

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def crash(self):
        """Without a checkpoint or a goodbye, so the next start has to replay its log."""
        processes = [psutil.Process(self.process.pid)]
        processes[0].suspend()  # Or it would start more children.
        processes += processes[0].children()
        for each in processes:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        self.process.wait()
        while any(is_alive(each.pid) for each in processes):
            time.sleep(0.01)

    def remove(self):
        if self.process.poll() is None:
            self.stop()
        shutil.rmtree(self.folder)

    def url(self, database="postgres", user="postgres"):
        return f"postgresql://{user}:{self.password}@127.0.0.1:{self.port}/{database}"

    def sql(self, statement, parameters=None, *, url=None):
        import psycopg

        with psycopg.connect(url or self.url(), autocommit=True) as session:
            cursor = session.execute(statement, parameters)
            return cursor.fetchall() if cursor.description else None

    def new_database(self, copy_of=None):
        """Returns its URL."""
        name, template = f"strand{next(self._numbers)}", copy_of.rpartition("/")[2] if copy_of else "template1"
        self.sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)


@cache
def shared():
    """One server for the tests that never stop it."""
    return Postgres().start()


def remove_shared():
    if shared.cache_info().currsize:
        shared().remove()
