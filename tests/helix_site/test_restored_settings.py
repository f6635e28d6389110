"""No restore sends memories to a server that the user has turned off or left."""

import pytest

from helix_site.preferences import services as preferences
from memory.core import options
from memory.core.options import Options
from strands import backups
from tests.support.restores import RESTORES

OLLAMA = {"llm_providers": "ollama", "ollama_model": "small", "ollama_url": "http://127.0.0.1:1"}
EMBEDDER = {"embedding_url": "http://127.0.0.1:1/v1", "embedding_model": "remote"}
OFF = dict.fromkeys([*OLLAMA, *EMBEDDER])
MOVED = {**OLLAMA, "ollama_url": "http://127.0.0.1:2", "llm_daily_cap": 5}


@RESTORES
@pytest.mark.parametrize(
    ("then", "since", "expected"),
    [
        ({**OLLAMA, **EMBEDDER, "compact_daily": False}, {**OFF, "compact_daily": True}, {"compact_daily": False}),
        (OLLAMA, MOVED, MOVED),
        ({}, {**OLLAMA, **EMBEDDER}, {}),
    ],
    ids=["turned off", "moved", "turned on"],
)
def test_a_restore_takes_settings_back_unless_that_would_send_memories(store, restore, then, since, expected):
    preferences.change(then)
    name = backups.back_up("manual").name
    preferences.change(since)

    restore(store, name)

    assert options.current() == Options(**expected)
    store.reopen()
    assert options.current() == Options(**expected)


@RESTORES
def test_a_provider_from_the_environment_keeps_its_present_server(store, restore, monkeypatch):
    monkeypatch.setenv("HELIX_LLM_PROVIDERS", "ollama")
    preferences.change({"ollama_url": "http://127.0.0.1:1"})
    name = backups.back_up("manual").name
    preferences.change({"ollama_url": "http://127.0.0.1:2"})

    restore(store, name)

    assert options.current().ollama_url == "http://127.0.0.1:2"
