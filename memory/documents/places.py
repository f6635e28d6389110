"""A folder whose files one scope follows, and the scans that say what it and its sibling checkouts hold."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from pathlib import Path

from django.utils import timezone

from memory.core.git import branch_tips, trunk_among
from memory.core.stamps import branch_at
from memory.models import FollowedPath, Scan, Scope
from memory.scopes.repository import Repository
from memory.scopes.resolve import scope_keys

# A branch or clone that nobody has recalled from for this long no longer keeps a passage from being archived.
IN_USE = timedelta(days=14)


@dataclass(frozen=True)
class Place:
    scope: Scope
    root: Path
    repository: Repository | None  # None for a plain folder.

    @property
    def marks(self) -> str:
        return "\n".join(self.repository.marks) if self.repository else ""

    @cached_property
    def branch(self) -> str:
        return branch_at(self.root) if self.repository else ""

    @cached_property
    def branches(self) -> dict[str, str]:
        return branch_tips(self.root) if self.repository else {}

    @cached_property
    def is_trunk(self) -> bool:
        return bool(self.branch) and self.branch == trunk_among(self.root, self.branches)

    @cached_property
    def scope_uids(self) -> list[str]:
        """Its own, and those of the scopes that were merged into it."""
        return [uid for uid, key in scope_keys().items() if key == self.scope.pk]

    def followed(self) -> list[FollowedPath]:
        """Return what is followed here. The whole repository comes first, as it knows best what each file is."""
        paths = FollowedPath.objects.filter(scope_uid__in=self.scope_uids, is_stopped=False).order_by("target")
        return [each for each in paths if self.is_same_project(each)]

    def stopped(self) -> list[FollowedPath]:
        """Return what the user has stopped following, here or in another checkout."""
        paths = FollowedPath.objects.filter(scope_uid__in=self.scope_uids, is_stopped=True)
        return [each for each in paths if self.is_same_project(each) or each.root == str(self.root)]

    def is_same_project(self, other: FollowedPath | Scan) -> bool:
        if self.repository and other.repository:
            return self.repository.is_known_by(other.repository, other.root)
        return other.root == str(self.root) and not other.repository and not self.repository

    def is_own(self, scan: Scan) -> bool:
        return (scan.root, scan.branch) == (str(self.root), self.branch)

    def is_obsolete(self, scan: Scan) -> bool:
        """Say whether another scan of this project is of a deleted checkout or branch, or of one long unused."""
        if self.is_own(scan) or not self.is_same_project(scan):
            return False
        if scan.root != str(self.root):
            return not Path(scan.root, ".git").exists() or (not scan.is_current and is_idle(scan))
        is_deleted = bool(scan.branch and self.branches) and scan.branch not in self.branches
        return is_deleted or (is_idle(scan) and not scan.is_trunk)

    def follows_trunk(self, scan: Scan) -> bool:
        """Say whether what the trunk drops is dropped from this scan too, since nobody has it checked out."""
        is_checked_out = scan.is_current and scan.root != str(self.root) and not is_idle(scan)
        return self.is_trunk and self.is_same_project(scan) and not is_checked_out


def is_within(path: str, target: str) -> bool:
    return not target or path == target or path.startswith(f"{target}/")


def is_idle(scan: Scan) -> bool:
    return timezone.now() - scan.seen_at > IN_USE


def ids_in(scans: Iterable[Scan]) -> set[str]:
    return {each for scan in scans for file in scan.files.values() for each in file["passages"].values()}
