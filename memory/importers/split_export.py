"""Finds the parts of a Claude export that comes as a manifest of links, with one ZIP archive for each link."""

from pathlib import Path

from memory.core.errors import InvalidInput
from memory.core.patterns import lazy_pattern
from memory.importers.files import File
from memory.importers.folders import Found, in_archive
from memory.importers.json_objects import mapping, read_objects, sequence, string
from memory.importers.records import Skipped

_CATEGORIES = ("conversations", "projects", "memories")  # The others hold sign-ins, artifacts and feedback.
_PART = lazy_pattern(rf"({'|'.join(_CATEGORIES)})-\d{{3}}(?: ?\(\d+\))?\.zip")
_DOWNLOAD = "Download the archives that it links to into the same folder, and ingest it again."


def parts_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.zip") if _PART.fullmatch(path.name) and path.is_file())


def is_manifest(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return False
    head = File.at(path, path.name).head
    return '"data_files"' in head and '"export_url"' in head


def in_parts(parts: list[Path]) -> list[Found]:
    return [found for part in parts for found in in_archive(part)]


def beside_manifest(path: Path) -> list[Found]:
    """Find what the manifest's archives hold, and name those that are missing. Its links need a browser's sign-in."""
    if not (parts := parts_in(path.parent)):
        raise InvalidInput(f"{path.name} only lists the parts of a Claude export.", _DOWNLOAD)
    manifests = (entry[1] for entry in read_objects(File.at(path, path.name)) if not isinstance(entry, Skipped))
    listed = [string(mapping(file).get("category")) for each in manifests for file in sequence(each.get("data_files"))]
    present = [part.name.partition("-")[0] for part in parts]
    missing = [
        Skipped(f"an archive of {category} is missing. {_DOWNLOAD}", path.name, problem=True)
        for category in _CATEGORIES
        if present.count(category) < listed.count(category)
    ]
    return [*in_parts(parts), *missing]
