"""Tells a reference, which is a passage of a file, from a note. The difference lives in a memory's attributes."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace

from memory.history.state import MemoryState

ATTRIBUTE = "helix:reference"
MAX_PATH_CHARS = 500

# The first release marked a passage only by the format that its provenance names as the extractor.
_REPOSITORY = "Repository"
_DOCUMENT_FORMATS = {_REPOSITORY, "Markdown", "Decision record", "Manifest"}
_NOTE_FORMATS_IN_MARKDOWN = {"Claude Code memory", "basic-memory"}
_DOCUMENT_SUFFIXES = (".md", ".mdc", ".mdx", ".markdown", ".txt")
_CURATION = ("edit", "review")


@dataclass(frozen=True)
class Reference:
    path: str  # From the top of the checkout, or else from the folder that was imported.
    heading: str = ""
    digest: str = (
        ""  # Of the file's wording, which an edit in Helix leaves alone. Empty if the first release stored it.
    )
    in_checkout: bool = False
    target: str = ""  # The file or folder whose import brought it. Empty for the whole repository.


def reference_of(state: MemoryState) -> Reference | None:
    """Return where a memory stands in a file, or None for a note."""
    if ATTRIBUTE in state.attributes:
        return _parsed(state.attributes[ATTRIBUTE])
    first = state.origins[0] if state.origins else None
    if first is None or not is_document_import(first.extractor, first.source):
        return None
    # What a person or an agent also said is a note, and stays when the file drops it.
    if all(each.extractor in _CURATION or is_document_import(each.extractor, each.source) for each in state.origins):
        return Reference(first.source, in_checkout=first.extractor == _REPOSITORY)
    return None


def digest_of(fingerprint: int) -> str:
    return fingerprint.to_bytes(8, signed=True).hex()


def is_edited(attributes: Mapping[str, object], fingerprint: int) -> bool:
    """Say whether a memory is a reference whose text is not its file's wording."""
    reference = _parsed(attributes.get(ATTRIBUTE))
    return reference is not None and reference.digest.rstrip("-") not in ("", digest_of(fingerprint))


def is_document_import(extractor: str, source: str) -> bool:
    """Say whether this provenance is a document's. A folder's extractor lists every format that it held."""
    formats = set(extractor.split(", "))
    if not source or formats.isdisjoint(_DOCUMENT_FORMATS):
        return False
    is_prose = source.lower().endswith(_DOCUMENT_SUFFIXES) and formats.isdisjoint(_NOTE_FORMATS_IN_MARKDOWN)
    return formats <= _DOCUMENT_FORMATS or is_prose


def as_reference(state: MemoryState, reference: Reference) -> MemoryState:
    return replace(state, attributes={**state.attributes, ATTRIBUTE: asdict(reference)})


def as_note(state: MemoryState) -> MemoryState:
    """Cut a reference loose from its file."""
    return replace(state, attributes={**state.attributes, ATTRIBUTE: None}) if reference_of(state) else state


def _parsed(value: object) -> Reference | None:
    """Attributes can come from any file or teammate, so a value of another shape makes a note."""
    if not isinstance(value, dict) or any(type(value.get(each.name)) is not each.type for each in fields(Reference)):
        return None
    reference = Reference(**{each.name: value[each.name] for each in fields(Reference)})
    return reference if 0 < len(reference.path) <= MAX_PATH_CHARS else None
