"""A repository whose documents a test edits, and what an agent in it is given."""

from memory.core.caller import owner
from memory.services.ingest import ingest
from tests.support.store import git, make_repository

REMOTE = "https://example.invalid/acme/shop.git"


class Project:
    def __init__(self, store, folder, files=None):
        """With `files`, the repository is made and they are committed."""
        self.store, self.folder = store, folder
        if files is not None:
            make_repository(folder, REMOTE)
            self.commit(files)

    def write(self, files):
        """None deletes a file, and a list becomes bullets."""
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink()
            else:
                path.write_text(text if isinstance(text, str) else "".join(f"- {line}\n" for line in text))
        return self

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", "Change the documents")
        return self

    def git(self, *arguments):
        return git(self.folder, *arguments)

    def ingest(self, target="", **options):
        return ingest(caller=owner(), path=self.folder / target, **options)

    def tool(self, name, **arguments):
        return self.store.tool(name, folder=self.folder, **arguments)

    def cards(self):
        return self.tool("memory_list", limit=500)["memories"]

    def follow(self):
        """Recall, and wait. Returns each memory's id by its text."""
        self.tool("memory_search", query="anything")
        self.store.drain()
        return {card["content"]: card["id"] for card in self.cards()}
