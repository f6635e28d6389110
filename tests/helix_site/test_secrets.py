"""Nothing readable on disk, and no secret even under the encryption."""

import json
from contextlib import closing, suppress

from helix_sdk.errors import HelixError
from strands import cipher, keys
from tests.support.wire import http

MARKER = "Quokkafeather"
SECRETS = {
    "Zq81xPw0rd7": "postgres://app:{}@db.internal/main",
    "t0kenValue9Xk2": "export DEPLOY_TOKEN={}",
    "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC": "-----BEGIN PRIVATE " + "KEY-----\n{}\n-----END PRIVATE " + "KEY-----",
    "aB3dE5fG7hI9jK1lM3nO5p.qR7sT9uV1wX3yZ5aB7cD9eF1gH3iJ5kL7mN9oP1qR3s": "SG" + ".{}",
}
KEPT = (
    "Commit 3f786850e387550fdab836ed7e6dc881de23001b made 123e4567-e89b-12d3-a456-426614174000;"
    " the key is read from APP_TOKEN"
)


def plant_everywhere(helix, text, folder):
    sentence = f"We decided that {MARKER} connects with {text}"
    first = helix.tool("memory_note", text=sentence)["id"]
    second = helix.tool("memory_write", content=f"{MARKER} fact", type="fact", source=text[:190])["ids"][0]
    helix.tool("memory_write", content=sentence)
    helix.tool("memory_write", content=f"{'Okay, thanks. ' * 200}\n{sentence}")
    helix.tool("memory_learn", trigger=f"{MARKER} login {text}", steps=[text])
    helix.tool("memory_search", query=sentence)
    helix.tool("memory_context", task=sentence)
    helix.api("PATCH", f"/memories/{second}", {"content": f"Edited {sentence}"})
    for attempt in (
        lambda: helix.tool("memory_relate", from_id=first, to_id=second, relation=text),
        lambda: helix.tool("memory_note", text=f"{MARKER} scoped", scope=f"project:{text}"),
        lambda: helix.tool("memory_search", query=sentence, k=sentence),
        lambda: helix.token(text),
    ):
        with suppress(HelixError):
            attempt()
    http(helix, "POST", "/mcp", {"method": sentence, "params": sentence}, token=helix.token("tester"))
    lines = folder / "import.jsonl"
    lines.write_text(json.dumps({"content": f"Imported {sentence}", "source": text[:190], "attributes": {"how": text}}))
    helix.run("ingest", lines)


def test_no_text_or_secret_is_in_any_file_and_no_secret_is_in_the_store(helix, tmp_path):
    for secret, template in SECRETS.items():
        plant_everywhere(helix, template.format(secret), tmp_path)
    helix.tool("memory_note", text=KEPT)
    token = helix.token("tester")
    helix.wait()
    helix.kill()  # A clean stop would remove the write-ahead log before it could be searched.

    assert any(path.name.endswith("-wal") and path.stat().st_size for path in helix.files())
    for path in helix.files():
        data = path.read_bytes().lower()
        assert not [text for text in (MARKER, token, *SECRETS) if text.lower().encode() in data], path

    with closing(cipher.connect(helix.home.store, keys.store_key(helix.home, ""))) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        everything = str([database.execute(f"SELECT * FROM {table}").fetchall() for table in tables]).lower()
    assert KEPT.lower() in everything
    assert MARKER.lower() in everything
    assert not [secret for secret in (token, *SECRETS) if secret.lower()[:16] in everything]
