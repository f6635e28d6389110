"""Chooses which state of the code an anchor is checked against, so that switching branches marks nothing outdated."""

from collections.abc import Sequence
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
        self._is_ancestor = cache(self._ask_is_ancestor)
        self._tip_tree = cache(lambda branch: Tree(self.latest.top, self.tips[branch]))

    def home_of(self, branch: str, commit: str) -> Tree | None:
        """Return the tree to check an anchor against, or None if that cannot be known.

        It is the anchor's own branch while that is in use or unmerged, and the trunk afterwards.
        """
        if branch and (tree := self._checked_out(branch, commit)):
            return tree
        if branch in self.tips and branch != self.trunk and not self._is_merged(branch):
            return self._tip_tree(branch)
        if not self.trunk or not (branch or self._is_ancestor(self.latest.top, commit, self.tips[self.trunk])):
            return self.latest if self._is_ancestor(self.latest.top, commit, self.latest.head) else None
        if commit and not self.latest.has_commit(commit):
            return None
        return self._checked_out(self.trunk, commit) or self._tip_tree(self.trunk)

    def _checked_out(self, branch: str, commit: str) -> Tree | None:
        """Return a working copy that is on the branch and has the commit.

        A clone without the commit is behind, and lacks what came with it.
        """
        return next(
            (tree for tree in self.working if tree.branch == branch and (not commit or tree.has_commit(commit))), None
        )

    def _is_merged(self, branch: str) -> bool:
        return bool(self.trunk) and self._is_ancestor(self.latest.top, self.tips[branch], self.tips[self.trunk])

    @staticmethod
    def _ask_is_ancestor(top: Path, earlier: str, later: str) -> bool:
        return git(top, "merge-base", "--is-ancestor", earlier, later) is not None
