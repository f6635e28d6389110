import pytest

from helix_site.preferences import services as preferences
from tests.support.llm_server import LlmServer
from tests.support.memories import judged_by_rules


@pytest.fixture
def turn_on(store, monkeypatch):
    """Turns providers on, in order, each served by a loopback server of its own."""
    judged_by_rules(store)
    servers = {name: LlmServer() for name in ("gemini", "openai", "ollama", "compatible")}
    preferences.change({f"{name}_url": server.url for name, server in servers.items()})
    preferences.change({"ollama_model": "small", "compatible_model": "small"})
    monkeypatch.delenv("GOOGLE_API_KEY", raising=False)
    for name in ("GEMINI_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, f"made-up-{name.lower()}")

    def turn_on(*names):
        preferences.change({"llm_providers": ",".join(names)})
        for server in servers.values():
            server.answer_each(lambda item: {"statements": [item["note"].replace(" basically", "")], "type": "project"})
        return [servers[name] for name in names or servers]

    yield turn_on
    for server in servers.values():
        server.close()
