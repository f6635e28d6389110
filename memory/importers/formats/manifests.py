"""Reads a project's stack from its package manifests: names only, never addresses or settings."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree

from memory.core.toml_text import read_toml
from memory.core.vocabulary import MemoryType
from memory.importers.files import File
from memory.importers.formats.documents import source_name
from memory.importers.json_objects import mapping, sequence, string
from memory.importers.records import Fact, Record, Skipped
from memory.importers.splitting import shorten, tidied

_MAX_NAMES = 30
_LOCK_FILES = {
    "pyproject.toml": {"uv.lock": "uv", "poetry.lock": "Poetry", "pdm.lock": "PDM"},
    "package.json": {
        "pnpm-lock.yaml": "pnpm",
        "yarn.lock": "Yarn",
        "bun.lock": "Bun",
        "bun.lockb": "Bun",
        "package-lock.json": "npm",
    },
}


def known_name(name: str) -> str:
    """Return a manifest's name as `READERS` spells it, or nothing if this is no manifest."""
    return _BY_LOWER_CASE.get(name.lower(), "")


def is_package_file(name: str) -> bool:
    return known_name(name) not in ("", *TASK_FILES)


def read(file: File) -> Iterator[Record]:
    path = PurePosixPath(file.name)
    subject = f"The project in {path.parent}/" if path.parent.name else "This project"
    try:
        claims = list(READERS[known_name(path.name)](file.whole_text()))
    except (ValueError, ElementTree.ParseError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        yield Skipped("a manifest that does not parse", f"{file.name}:{line[1] if line else 1}", problem=True)
        return
    locks = _LOCK_FILES.get(known_name(path.name), {})
    managers = {manager for lock, manager in locks.items() if file.path and file.path.with_name(lock).exists()}
    if len(managers) == 1:
        claims.append(f"uses {managers.pop()} as its package manager")
    for claim in filter(None, claims):
        content = tidied(shorten(f"{subject} {claim}.", 2000))
        yield Fact(content, source_name(file), MemoryType.PROJECT, by_user=False, where=f"{file.name}:1")


def _language(name: str, version: object = None) -> str:
    return f"is written in {name} {string(version)}".strip()


def _listed(verb: str, names: Iterable[str]) -> str:
    unique = list(dict.fromkeys(names))
    more = f" and {len(unique) - _MAX_NAMES} more" if len(unique) > _MAX_NAMES else ""
    return f"{verb} {', '.join(unique[:_MAX_NAMES])}{more}" if unique else ""


def _packages(ecosystem: str, needed: Iterable[str], for_development: Iterable[str] = ()) -> Iterator[str]:
    yield _listed(f"depends on the {ecosystem} packages", needed)
    yield _listed(f"is developed and tested with the {ecosystem} packages", for_development)


def _requirement_names(requirements: Iterable[object]) -> list[str]:
    found = (re.match(r"[A-Za-z0-9][\w.-]*(?=\s*([\[<>=!~;@(#]|$))", string(line)) for line in requirements)
    return [name[0] for name in found if name]


def _pyproject(text: str) -> Iterator[str]:
    manifest = read_toml(text)
    project, poetry = mapping(manifest.get("project")), mapping(mapping(manifest.get("tool")).get("poetry"))
    by_poetry = mapping(poetry.get("dependencies"))
    yield _language("Python", project.get("requires-python") or by_poetry.get("python"))
    extras = mapping(project.get("optional-dependencies"))
    groups = [*mapping(manifest.get("dependency-groups")).values(), extras.get("dev"), extras.get("test")]
    tools = _requirement_names(line for group in groups for line in sequence(group))
    tools += [
        name for group in mapping(poetry.get("group")).values() for name in mapping(mapping(group).get("dependencies"))
    ]
    needed = _requirement_names(sequence(project.get("dependencies")))
    yield from _packages("Python", needed + [name for name in by_poetry if name != "python"], tools)


def _requirements(text: str) -> Iterator[str]:
    yield from _packages("Python", _requirement_names(text.split("\n")))


def _package_json(text: str) -> Iterator[str]:
    manifest = mapping(json.loads(text))
    needed, tools = mapping(manifest.get("dependencies")), mapping(manifest.get("devDependencies"))
    if "typescript" in needed | tools:
        yield _language("TypeScript")
    elif needed or manifest.keys() & {"main", "exports", "bin"}:  # Any project may keep one for its formatter.
        yield _language("JavaScript")
    if node := string(mapping(manifest.get("engines")).get("node")):
        yield f"runs on Node.js {node}"
    yield from _packages("npm", needed, (name for name in tools if not name.startswith("@types/")))
    yield _listed("has the package.json scripts", mapping(manifest.get("scripts")))


def _cargo(text: str) -> Iterator[str]:
    manifest = read_toml(text)
    yield _language("Rust", mapping(manifest.get("package")).get("rust-version"))
    needed = mapping(manifest.get("dependencies")) | mapping(mapping(manifest.get("workspace")).get("dependencies"))
    yield from _packages("Rust", needed, mapping(manifest.get("dev-dependencies")))


def _go(text: str) -> Iterator[str]:
    yield _language("Go", "".join(re.findall(r"^go +(\S+)", text, re.M)))
    yield from _packages("Go", re.findall(r"^(?:require)?[ \t]++([^\s.]++\.\S++) v\S++[ \t]*$", text, re.M))


def _gemfile(text: str) -> Iterator[str]:
    yield _language("Ruby", "".join(re.findall(r"""^ruby +["']([^"']+)""", text, re.M)))
    yield from _packages("Ruby", re.findall(r"""^[ \t]*gem +["']([\w.-]+)""", text, re.M))


def _composer(text: str) -> Iterator[str]:
    manifest = mapping(json.loads(text))
    needed = mapping(manifest.get("require"))
    yield _language("PHP", needed.get("php"))
    yield from _packages("PHP", (name for name in needed if "/" in name), mapping(manifest.get("require-dev")))


def _maven(text: str) -> Iterator[str]:
    artifacts = ElementTree.fromstring(text.strip()).iterfind("{*}dependencies/{*}dependency/{*}artifactId")
    yield "is built with Maven"
    yield from _packages("Maven", (string(artifact.text) for artifact in artifacts))


def _gradle(text: str) -> Iterator[str]:
    yield "is built with Gradle"
    yield from _packages("Maven", re.findall(r"""(?:mplementation|api)[ (]+["'][\w.-]+:([\w.-]+)""", text))


def _makefile(text: str) -> Iterator[str]:
    """List the targets that people type, leaving out those with a dot, slash or % in their names."""
    rules = re.findall(r"^([A-Za-z][\w -]*+)::?(?![:=])(?![^\n=#]*+=)", text, re.M)
    yield _listed("has the commands", (f"`make {target}`" for rule in rules for target in rule.split()))


def _justfile(text: str) -> Iterator[str]:
    recipes = re.findall(r"^@?([A-Za-z][\w-]*+)(?: [^:\n]*+)?:(?!=)", text, re.M)
    yield _listed("has the commands", (f"`just {recipe}`" for recipe in recipes))


# Folders of notes and documents have these too, so they alone do not make a folder a project.
TASK_FILES = {"Makefile": _makefile, "GNUmakefile": _makefile, "justfile": _justfile}
READERS: dict[str, Callable[[str], Iterator[str]]] = {
    "pyproject.toml": _pyproject,
    "requirements.txt": _requirements,
    "package.json": _package_json,
    "Cargo.toml": _cargo,
    "go.mod": _go,
    "Gemfile": _gemfile,
    "composer.json": _composer,
    "pom.xml": _maven,
    "build.gradle": _gradle,
    "build.gradle.kts": _gradle,
    **TASK_FILES,
}
_BY_LOWER_CASE = {name.lower(): name for name in READERS}
