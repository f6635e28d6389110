import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from memory.core.errors import Unavailable
from memory.embedding.hub import cached_file
from memory.modelhost import ModelHost, is_installed

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

pytestmark = pytest.mark.skipif(not is_installed(), reason="needs the full extra")


@pytest.fixture(scope="module")
def host():
    host = ModelHost()
    yield host
    host.close()


@pytest.fixture
def empty_hub(monkeypatch):
    """A hub on loopback that has no models. Yields the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    yield asked
    server.shutdown()
    server.server_close()


def test_embeddings_are_unit_rows_that_match_across_languages(host):
    texts = ["The database is backed up nightly", "Die Datenbank wird jede Nacht gesichert", "I like tabs \ud800"]
    vectors = host.embed(MULTILINGUAL, texts)
    assert vectors.shape == (3, 384)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > 0.8 > vectors[0] @ vectors[2]


def test_each_thread_gets_its_own_rows_in_order(host):
    texts = [f"fact number {number}" for number in range(20)]
    with ThreadPoolExecutor(4) as pool:
        singly = np.vstack(list(pool.map(lambda text: host.embed(MULTILINGUAL, [text]), texts)))
    assert np.allclose(singly, host.embed(MULTILINGUAL, texts), atol=1e-4)


def test_a_model_loads_from_a_folder(host):
    by_name = host.embed(MULTILINGUAL, ["hello"])
    folder = cached_file(MULTILINGUAL, "modules.json").parent
    assert np.allclose(host.embed(str(folder), ["hello"]), by_name, atol=1e-5)


def test_a_model_that_brings_its_own_code_is_refused(host, tmp_path):
    ran = tmp_path / "ran"
    (tmp_path / "own_layer.py").write_text(f"open({str(ran)!r}, 'w').close()\nclass Layer: ...\n")
    (tmp_path / "modules.json").write_text(json.dumps([{"idx": 0, "name": "0", "path": "", "type": "own_layer.Layer"}]))
    with pytest.raises(Unavailable, match="Cannot load"):
        host.embed(str(tmp_path), ["hello"])
    assert not ran.exists()


def test_only_a_missing_model_reaches_the_hub_and_not_on_every_call(host, request):
    host.embed(MULTILINGUAL, ["cached now"])
    host.judge([("cached", "now")])
    asked = request.getfixturevalue("empty_hub")
    fresh = ModelHost()
    request.addfinalizer(fresh.close)

    fresh.embed(MULTILINGUAL, ["hello"])
    fresh.judge([("hello", "there")])
    assert asked == []

    with pytest.raises(Unavailable, match="Cannot load the model example/absent") as refusal:
        fresh.embed("example/absent", ["private words"])
    assert asked
    assert "private words" not in str(refusal.value)
    assert fresh.embed(MULTILINGUAL, ["hello"]).shape == (1, 384)

    fresh.close()
    with pytest.raises(Unavailable, match="Cannot load"):
        fresh.embed("example/absent", ["hello"])
    assert fresh.pid is None


def test_the_parent_never_imports_torch():
    script = "import sys, memory.modelhost as m; assert m.is_installed(); assert 'torch' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
