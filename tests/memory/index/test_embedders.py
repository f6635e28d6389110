import numpy as np
import pytest

from helix_site.preferences import services as preferences
from memory.core import runtime
from memory.core.errors import InvalidInput
from memory.diagnostics import health
from memory.embedding import selection
from memory.index import backlog
from memory.modelhost import ModelHost, is_installed
from memory.models import IndexState, Unembedded
from memory.recall import notices
from tests.support.bulk import store_many, stored_vectors
from tests.support.embedding_server import EmbeddingServer
from tests.support.provision import MULTILINGUAL_MODEL


@pytest.fixture
def server():
    with EmbeddingServer(dimensions=768) as running:
        yield running


def use(server, **more):
    preferences.change({"embedding_url": server.url, "embedding_model": "bag-of-words", **more})


def sizes():
    return set(map(len, stored_vectors()))


def test_a_change_of_model_resumes_after_a_restart_and_never_mixes_spaces(store, server):
    store.note("The mascot is a purple otter")
    store_many([f"Shard {number} is healthy" for number in range(backlog.BATCH + 20)])
    use(server)
    reply = store.tool("memory_search", query="purple otter")
    assert (reply["memories"][0]["content"], reply["notice"]) == ("The mascot is a purple otter", notices.EMBEDDING)

    backlog.step()
    assert (sizes(), Unembedded.objects.count(), health.report().pending >= 21) == ({768}, 21, True)
    store.reopen()
    while backlog.step():
        pass
    assert IndexState.get().space == f"127.0.0.1:{server.server_port}/bag-of-words"
    assert (sizes(), len(stored_vectors())) == ({768}, backlog.BATCH + 21)
    assert len(server.texts) == len(set(server.texts))
    assert store.tool("memory_search", query="purple otter").keys() == {"memories"}


@pytest.mark.parametrize(("status", "body"), [(503, None), (429, None), (200, b"<html>"), (200, b'{"data": []}')])
def test_a_failing_server_means_keyword_recall_now_and_vectors_later(store, server, status, body):
    use(server)
    server.status, server.body = status, body
    store.note("The mascot is a purple otter")
    store.drain()
    reply = store.tool("memory_search", query="otter")
    assert len(reply["memories"]) == 1
    assert "Keyword search only. The embedding server" in reply["notice"]
    assert (len(stored_vectors()), health.report().state) == (0, "degraded")

    server.status, server.body = 200, None
    selection.try_again_now()
    store.drain()
    assert (sizes(), health.report().state) == ({768}, "ok")


@pytest.mark.parametrize("retry_after", ["", "600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_server_is_left_alone_for_as_long_as_it_asks(store, server, monkeypatch, retry_after):
    monkeypatch.setattr(selection, "RETRY_SECONDS", 0)
    use(server)
    server.status, server.retry_after = 429, retry_after
    store.tool("memory_search", query="otter")
    assert selection.last_error()
    assert selection.is_resting() == bool(retry_after)


def test_a_server_that_is_down_gets_no_silent_substitute(store, server):
    use(server)
    server.shutdown()
    server.server_close()

    store.note("The mascot is a purple otter")
    store.drain()

    reply = store.tool("memory_search", query="otter")
    assert (len(reply["memories"]), "Keyword search only" in reply["notice"]) == (1, True)
    assert (len(stored_vectors()), Unembedded.objects.count()) == (0, 1)


def test_the_key_comes_from_the_environment_and_only_redacted_text_is_sent(store, server, monkeypatch):
    use(server, embedding_key_variable="TEST_EMBEDDING_KEY")
    assert "started without TEST_EMBEDDING_KEY" in store.tool("memory_search", query="anything")["notice"]
    monkeypatch.setenv("TEST_EMBEDDING_KEY", "made-up")
    selection.try_again_now()
    store.note("Connect to postgres://app:hunter2x@db/main")
    store.drain()
    store.found("who uses redis://app:hunter2x@cache?")
    assert server.authorizations == {"Bearer made-up"}
    assert len(server.texts) == 2
    assert "hunter2x" not in str(server.texts)


def test_a_url_with_a_password_is_not_accepted_as_a_setting(store):
    with pytest.raises(InvalidInput):
        preferences.change({"embedding_url": "https://me:hunter2x@example.invalid/v1"})


@pytest.mark.skipif(not is_installed(), reason="needs the full extra")
def test_another_model_of_the_same_size_replaces_every_vector(store):
    store.note("Die Rechnungen werden jede Nacht erstellt")
    store.note("Das Maskottchen ist ein lila Otter")
    before = stored_vectors()[0]
    preferences.change({"embedding_model": MULTILINGUAL_MODEL})
    try:
        while backlog.step():
            pass
        assert store.found("when are invoices generated?")[0] == "Die Rechnungen werden jede Nacht erstellt"
    finally:
        runtime.get(ModelHost).close()
    after = stored_vectors()[0]
    assert (len(after), IndexState.get().space) == (len(before), f"local/{MULTILINGUAL_MODEL}")
    assert np.corrcoef(before, after)[0, 1] < 0.7
