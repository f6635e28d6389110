"""Chooses which state of the code an anchor is checked against, so that switching branches marks nothing outdated."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from memory.anchors.trees import Tree
from memory.core.git import git

_USUAL_TRUNKS = ("main", "master", "trunk")


class Branches:
    def __init__(self, tops: Sequence[Path]) -> None:
        """Read the branches of a project's working copies, given with the most recently used first."""
        self.working = [Tree(top) for top in tops]
        self.latest = self.working[0]
        listing = git(self.latest.top, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads") or ""
        self.tips = {name: tip for name, _, tip in (line.partition(" ") for line in listing.splitlines())}
        remote = git(self.latest.top, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD") or ""
        names = (remote.removeprefix("refs/remotes/origin/"), *_USUAL_TRUNKS)
        self.trunk = next((name for name in names if name in self.tips), "")
        self.is_ancestor = cache(self._ask_is_ancestor)
        self.tree_at = cache(lambda commit: Tree(self.latest.top, commit))

    def tree_for(self, branch: str, commit: str) -> Tree | None:
        """Return the tree to check an anchor against, or None if that cannot be known.

        It is the anchor's own branch while that is in use or unmerged, and the trunk afterwards.
        """
        if branch and (tree := self._checked_out(branch, commit)):
            return tree
        if branch in self.tips and branch != self.trunk and not self._is_merged(branch):
            return self.tree_at(self.tips[branch])
        if not self.trunk or not (branch or self.is_ancestor(commit, self.tips[self.trunk])):
            return self.latest if self.is_ancestor(commit, self.latest.head) else None
        if commit and not self.latest.has_commit(commit):
            return None
        return self._checked_out(self.trunk, commit) or self.tree_at(self.tips[self.trunk])

    def trunk_at(self, moment: datetime) -> Tree | None:
        """Return the trunk as it was at a time, or None if its history starts later."""
        before = f"--min-age={max(int(moment.timestamp()), 0)}"
        commit = git(self.latest.top, "rev-list", "-1", "--first-parent", before, self._trunk_tip, "--")
        return self.tree_at(commit) if commit else None

    def trunk_date(self) -> datetime | None:
        """Return when the trunk's last commit was made."""
        last = git(self.latest.top, "rev-list", "-1", "--timestamp", self._trunk_tip, "--")
        return datetime.fromtimestamp(int(last.split()[0]), UTC) if last else None

    @property
    def _trunk_tip(self) -> str:
        return self.tips.get(self.trunk, "HEAD")

    def _checked_out(self, branch: str, commit: str) -> Tree | None:
        """Return a working copy that is on the branch and has the commit.

        A clone without the commit is behind, and lacks what came with it.
        """
        return next(
            (tree for tree in self.working if tree.branch == branch and (not commit or tree.has_commit(commit))), None
        )

    def _is_merged(self, branch: str) -> bool:
        return bool(self.trunk) and self.is_ancestor(self.tips[branch], self.tips[self.trunk])

    def _ask_is_ancestor(self, earlier: str, later: str) -> bool:
        return git(self.latest.top, "merge-base", "--is-ancestor", earlier, later) is not None
