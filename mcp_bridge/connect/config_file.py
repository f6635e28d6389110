"""Reads an agent's config file as it was saved, edits it in memory, and writes it whole or not at all."""

import hashlib
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from helix_sdk.errors import HelixError
from helix_sdk.files import written
from helix_sdk.home import Home
from mcp_bridge.connect.jsonc import Jsonc, Key
from mcp_bridge.connect.toml import Toml
from memory.core.encoding import UNICODE, encoding_of
from memory.core.git import git
from memory.core.pruning import drop_oldest

KEPT_BACKUPS = 10  # Of each file.
_FILE: list[Key] = []
_FOLDER: list[Key] = [".."]


class Unreadable(HelixError):
    def __init__(self, path: Path, reason: object) -> None:
        super().__init__(f"Cannot use {path}: {reason}. Nothing was changed.", "Fix it and try again.", code="invalid")


class ConfigFile:
    def __init__(self, path: Path, made: Sequence[Sequence[Key]] = ()) -> None:
        """Read the file. `made` lists what Helix added earlier: containers by their path, `_FILE` and `_FOLDER`."""
        self.path, self.made = path, [list(each) for each in made]
        with self._refusing():
            self._original = self._read()
            raw = self._original or b""
            # Agents read no legacy code page, so what Helix adds is UTF-8 and the old bytes pass through unchanged.
            self._encoding = encoding_of(raw, UNICODE)
            text = raw.decode(self._encoding, "surrogateescape")
            self.document = Toml(text) if path.suffix == ".toml" else Jsonc(text)
        self._first_text = self.document.text
        if self._original is None:
            self.made = [_FILE] if path.parent.exists() else [_FILE, _FOLDER]

    @property
    def is_changed(self) -> bool:
        return self.document.text != self._first_text

    def get(self, *path: Key) -> Any:
        return self.document.get(path)

    def put(self, path: Sequence[Key], value: Any) -> None:
        for depth in range(1, len(path)):
            parent, kind = list(path[:depth]), list if isinstance(path[depth], int) else dict
            if (found := self.get(*parent)) is None:
                self.add(parent, kind())
            elif not isinstance(found, kind):
                raise Unreadable(self.path, f"`{parent[-1]}` is not {'a list' if kind is list else 'an object'}")
        if self.get(*path) != value:
            with self._refusing():
                self.document.set(path, value)

    def add(self, path: list[Key], value: Any) -> None:
        """Set a value and record that Helix made it, so that it can be removed again."""
        self.document.set(path, value)
        if path not in self.made:
            self.made.append(path)

    def remove(self, path: Sequence[Key]) -> None:
        """Remove a value, and the containers that Helix made for it once they are empty."""
        with self._refusing():
            self.document.remove(path)
        parent = list(path[:-1])
        if parent and parent in self.made and self.get(*parent) in ({}, []):
            self.made.remove(parent)
            self.remove(parent)

    def may_be_committed(self) -> bool:
        """Tell whether git could commit this file, also through a link into a dotfiles repository."""
        real = self.path.resolve()
        top = next((folder for folder in real.parents if (folder / ".git").exists()), None)
        return top is not None and git(top, "check-ignore", "--quiet", str(real)) is None

    def save(self, home: Home) -> Path | None:
        """Write the file and return its backup, if there was a file to back up."""
        real = self.path.resolve()  # A link stays a link.
        try:
            if self._read() != self._original:
                raise HelixError(f"{self.path} changed while Helix was editing it.", "Try again.", code="conflict")
            if self._original is not None and not os.access(real, os.W_OK):
                raise PermissionError(0, "it is read-only")
            backup = self._back_up(home)
            if _FILE in self.made and self.document.text.strip() in ("", "{}"):
                real.unlink()
                if _FOLDER in self.made:
                    with suppress(OSError):  # It holds something else by now.
                        real.parent.rmdir()
                self.made = []
                return backup
            data = self.document.text.encode(self._encoding, "surrogateescape")
            mode = 0o600 if self._original is None else stat.S_IMODE(real.stat().st_mode)
            write_whole(real, data, mode & 0o700 if "Bearer hx_" in self.document.text else mode)
        except OSError as error:
            raise HelixError(f"Cannot write {self.path}: {error.strerror}.", "Check it.", code="invalid") from None
        return backup

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Unreadable(self.path, error.strerror) from None
        except (ValueError, RecursionError) as error:
            raise Unreadable(self.path, error) from None

    def _back_up(self, home: Home) -> Path | None:
        """Under Helix's own home, so that no stray file appears in a repository."""
        if self._original is None:
            return None
        tag = hashlib.sha256(os.fsencode(self.path)).hexdigest()[:8]
        state = hashlib.sha256(self._original).hexdigest()[:8]
        backup = home.path / "config-backups" / f"{self.path.name.lstrip('.')}.{tag}.{state}.bak"
        home.create()
        write_whole(backup, self._original, 0o600)
        drop_oldest(backup.parent.glob(f"*.{tag}.*.bak"), keep=KEPT_BACKUPS, sparing=backup)
        return backup

    def _read(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None


def write_whole(path: Path, data: bytes, mode: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with written(path, mode) as file:
        file.write(data)
