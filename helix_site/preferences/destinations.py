"""Keeps the settings that send memories to a server in a file beside the store, so that no restore turns one on."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from strands.side_files import SideFile

# Each setting that turns sending on, and how the names of the settings that go with it begin.
_GROUPS = {
    "embedding_url": ("embedding_",),
    "llm_providers": ("llm_", "gemini_", "openai_", "ollama_", "compatible_"),
}


class Chosen(BaseModel):
    settings: dict[str, Any]


_FILE = SideFile("destinations", Chosen)


def record(stored: Mapping[str, Any]) -> None:
    chosen = Chosen(settings=_named(stored, sum(_GROUPS.values(), ())))
    if chosen != _FILE.read():
        _FILE.write(chosen)


def to_reinstate(stored: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Return the changes after which a store that may have been restored sends only as last chosen. None resets."""
    if (chosen := _FILE.read()) is None:
        return {}
    effective = {**stored, **overrides}
    prefixes = tuple(prefix for switch, group in _GROUPS.items() if effective.get(switch) for prefix in group)
    names = _named({**stored, **chosen.settings}, prefixes)
    return {name: chosen.settings.get(name) for name in names if chosen.settings.get(name) != stored.get(name)}


def _named(settings: Mapping[str, Any], prefixes: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name.startswith(prefixes)}
