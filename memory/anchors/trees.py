"""Reads a repository's files, as they are on disk or at one commit.

It uses only git commands that run no filter, hook or driver, which rules out `status` and a `diff` of the disk.
"""

from datetime import datetime
from functools import cached_property
from pathlib import Path

from memory.core.errors import Unavailable
from memory.core.git import git

MAX_FILE_BYTES = 1_000_000
MAX_LINE_CHARS = 500  # The cut keeps patterns quick on minified files.


class Tree:
    def __init__(self, top: Path, commit: str = "") -> None:
        """Open the tree at a commit or, without one, the working copy with its uncommitted changes."""
        self.top, self.commit = top, commit
        self._renames: dict[str, dict[str, str]] = {}
        self._lines: dict[str, list[tuple[str, str]]] = {}

    @cached_property
    def head(self) -> str:
        return self.commit or head_of(self.top)

    @cached_property
    def branch(self) -> str:
        """Return the branch that the working copy is on, or an empty string when it is detached."""
        return (git(self.top, "symbolic-ref", "--quiet", "HEAD") or "").removeprefix("refs/heads/")

    @cached_property
    def paths(self) -> frozenset[str]:
        """Return the paths that git knows of. Some may since have been deleted from disk; `has` checks that."""
        if self.commit:
            listing = git(self.top, "ls-tree", "-r", "-z", "--name-only", self.commit)
        else:
            listing = git(self.top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        if listing is None:
            raise Unavailable("git could not list a repository's files.", "Check that `git status` works there.")
        return frozenset(filter(None, listing.split("\0")))

    def has(self, path: str) -> bool:
        """Say whether a path exists in this tree. A path that ends in a slash is a folder."""
        if path.endswith("/"):
            return any(self.has(each) for each in self.paths if each.startswith(path) and each != path)
        if self.commit:
            return path in self.paths
        on_disk = self.top / path
        return on_disk.is_symlink() or on_disk.exists() or (path in self.paths and self._is_sparse)

    def read(self, path: str) -> str | None:
        """Return a file's text, or None if it is missing, huge, or a link to somewhere outside the repository."""
        if self.commit:
            size = git(self.top, "cat-file", "-s", f"{self.commit}:{path}")
            is_small = size is not None and int(size) <= MAX_FILE_BYTES
            return git(self.top, "cat-file", "blob", f"{self.commit}:{path}") if is_small else None
        try:
            file = (self.top / path).resolve()
            if file.is_relative_to(self.top) and file.is_file() and file.stat().st_size <= MAX_FILE_BYTES:
                return file.read_text(encoding="utf-8", errors="replace")
        except (OSError, RuntimeError):
            pass
        return None

    def cannot_read(self, path: str) -> bool:
        """Say whether a file exists but cannot be read, which is no evidence against a memory."""
        return self.has(path) and self.read(path) is None

    def was_written_after(self, path: str, moment: datetime) -> bool:
        try:
            return (self.top / path).lstat().st_mtime > moment.timestamp()
        except OSError:
            return False

    def lines_with(self, word: str) -> list[tuple[str, str]]:
        """Return the lines of text files that hold the whole word, each with its file."""
        if word not in self._lines:
            search = ["grep", "-z", "-I", "-w", "-F", "--no-textconv", "--no-recurse-submodules", "--no-color"]
            plain = ["--no-line-number", "--no-column"]  # Whatever the user's config says.
            where = [self.commit] if self.commit else ["--untracked"]
            found = git(self.top, *search, *plain, "-e", word, *where, "--", also_ok=1)
            if found is None:
                raise Unavailable("git could not search a repository.", "Check that `git grep` works there.")
            split = (each.partition("\0") for each in found.split("\n"))
            self._lines[word] = [
                (path.removeprefix(f"{self.commit}:"), line[:MAX_LINE_CHARS]) for path, _, line in split if line
            ]
        return self._lines[word]

    def has_commit(self, commit: str) -> bool:
        return git(self.top, "cat-file", "-e", commit) is not None

    def renames_since(self, commit: str) -> dict[str, str]:
        """Return the renames committed since a commit, from old path to new."""
        if commit not in self._renames:
            options = ["-r", "-z", "-M", "--diff-filter=R", "--name-status", "--no-ext-diff", "--no-textconv"]
            fields = (git(self.top, "diff-tree", *options, commit, self.head) or "").split("\0") if commit else []
            self._renames[commit] = dict(zip(fields[1::3], fields[2::3], strict=False))
        return self._renames[commit]

    @cached_property
    def uncommitted_paths(self) -> frozenset[str]:
        if self.commit:
            return frozenset()
        return self.paths - Tree(self.top, self.head).paths if self.head else self.paths

    @cached_property
    def _is_sparse(self) -> bool:
        return git(self.top, "config", "--bool", "core.sparseCheckout") == "true"


def head_of(top: Path) -> str:
    return git(top, "rev-parse", "--verify", "--quiet", "HEAD") or ""
