"""Anchors memories to the versions that manifests, version files and container images declare."""

import re
from pathlib import PurePosixPath

from memory.anchors.findings import Finding, Found
from memory.anchors.mentions import Mention
from memory.anchors.trees import Tree
from memory.core.patterns import lazy_pattern
from memory.models import Anchor

MAX_MANIFESTS = 60
_MANIFEST = lazy_pattern(
    r"package\.json|composer\.json|pyproject\.toml|Cargo\.toml|rust-toolchain\.toml|\.?mise\.toml|go\.mod|Gemfile"
    r"|Pipfile|(?:requirements|constraints)[\w.-]*\.(?:txt|in)|setup\.cfg|pom\.xml|build\.gradle(?:\.kts)?"
    r"|\.tool-versions|\.nvmrc|\.\w+-version|Dockerfile[\w.-]*|(?:docker-)?compose[\w.-]*\.ya?ml"
)
_ALIASES = {"postgresql": "postgres(?:ql)?", "go": "go(?:lang)?", "node": "node(?:js)?", "nodejs": "node(?:js)?"}
_VERSION = r"(\d+(?:\.\d+)*)"
# Whatever these formats put between a name and its version.
_BETWEEN = (
    r"""(?:-version)?(?:\[[\w,-]*\])?(?:</artifactId>\s*<version>"""
    r"""|["' \t:=,@^~>(]+(?:\{ *version *= *["'][=^~>]*)?v?)"""
)
_NOT_A_DEPENDENCY = lazy_pattern(r"version|port|expose|timeout|retries|interval|replicas|edition|line-length", re.I)


def files_named(pattern: re.Pattern[str], tree: Tree) -> list[str]:
    """Return the files whose name matches, those nearest the top of the repository first."""
    found = [path for path in tree.paths if pattern.fullmatch(path.rpartition("/")[2]) and "node_modules/" not in path]
    return sorted(found, key=lambda path: (path.count("/"), path))[:MAX_MANIFESTS]


def find(mention: Mention, tree: Tree) -> Found | None:
    """Find the manifest that declares the mentioned version today.

    Any other version is a plan, or is about something else, and is not anchored.
    """
    if _NOT_A_DEPENDENCY.fullmatch(mention.name):
        return None
    for path in files_named(_MANIFEST, tree):
        if any(_agree(mention.version, declared) for declared in _declared(mention.name, path, tree)):
            return Found(path, mention.version)
    return None


def check(anchor: Anchor, tree: Tree) -> Finding:
    declared = _declared(anchor.name, anchor.path, tree)
    if tree.cannot_read(anchor.path) or any(_agree(anchor.detail, version) for version in declared):
        return Finding(anchor.path)
    if declared:
        return Finding(problem=f"{anchor.path} now has {anchor.name} {declared[0]}, not {anchor.detail}")
    if moved := find(Mention(Anchor.Kind.DEPENDENCY, anchor.name, anchor.detail), tree):
        return Finding(moved.path)
    return Finding(problem=f"{anchor.path} no longer has {anchor.name} {anchor.detail}")


def _declared(name: str, path: str, tree: Tree) -> list[str]:
    name, text = name.lower(), tree.read(path) or ""
    if "." in name:
        name = name.removesuffix(".js")
    if PurePosixPath(path).name in (f".{name}-version", ".nvmrc" if name == "node" else ""):
        return re.findall(_VERSION, text)[:1]
    spelling = _ALIASES.get(name) or "[-_.]".join(map(re.escape, re.split(r"[-_.]", name)))
    # `@types/react` is not `react`, but `github.com/gin-gonic/gin` is `gin`.
    start = r"(?<![\w./@-])" if path.endswith(".json") else r"(?<![\w.-])(?:requires-)?"
    return re.findall(start + spelling + _BETWEEN + _VERSION, text, re.IGNORECASE)


def _agree(stated: str, declared: str) -> bool:
    """Say whether two versions match as far as both go, so that 18 agrees with 18.3.1."""
    return all(one == other for one, other in zip(stated.split("."), declared.split("."), strict=False))
