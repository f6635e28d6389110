"""Disks that a test can fill, and folders that it can make read-only."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import psutil
import pytest

MEGABYTES = 32


class SmallDisk:
    """A tmpfs."""

    prefix = ()

    def __init__(self, path):
        self.path = path

    @contextmanager
    def full(self, pid=None, *, leaving=0):
        filler = self.path / "filler"
        with filler.open("wb", buffering=0) as file:
            with suppress(OSError):
                while True:
                    file.write(bytes(1 << 16))
            file.truncate(max(file.tell() - leaving, 0))
        try:
            yield
        finally:
            filler.unlink()


class FileSizeLimit:
    """For where nothing can be mounted. It binds the process that is named, and commands that start with `prefix`."""

    def __init__(self, path):
        self.path, self.prefix = path, ()

    @contextmanager
    def full(self, pid=None, *, leaving=0):
        def limit(size):
            if pid:
                psutil.Process(pid).rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

        limit(leaving)
        self.prefix = ("prlimit", f"--fsize={leaving}:")
        try:
            yield
        finally:
            self.prefix = ()
            limit(psutil.RLIM_INFINITY)


@contextmanager
def fillable_disk(path):
    if not psutil.LINUX:
        pytest.skip("needs Linux")
    path.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", f"size={MEGABYTES}m", "tmpfs", path], capture_output=True
    ).returncode:
        yield FileSizeLimit(path)
        return
    try:
        yield SmallDisk(path)
    finally:
        subprocess.run(["umount", "--lazy", path], check=True)


def bound_by_permissions():
    """The start of a command that file modes bind, as they bind an ordinary user."""
    if os.geteuid():
        return ()
    prefix = ("setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all")
    if not shutil.which("setpriv") or subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip("root ignores file modes, and cannot give that up here")
    return prefix


@contextmanager
def read_only(folder):
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield
    finally:
        for path, mode in modes.items():
            with suppress(FileNotFoundError):
                path.chmod(mode)
