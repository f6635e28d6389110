"""Saves a decision and asks for it back. Run it with `python remember.py`."""

from helix_sdk import Helix

with Helix("example") as helix:
    helix.note("We chose SQLite for the cache because it needs no server", scope="project:example")
    for memory in helix.search("why SQLite?", scope="project:example")["memories"]:
        print(f"{memory['content']} (from {memory['source']})")
