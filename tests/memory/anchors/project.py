"""A small repository, with a store that holds notes about it."""

from memory.anchors import checking
from tests.support.memories import cards
from tests.support.store import git

TAX = """RATE_TABLE = {"germany": 19, "france": 20}


def compute_vat(amount, country):
    percent = RATE_TABLE[country]
    return round(amount * percent / 100, 2)
"""
FILES = {
    "billing/tax.py": TAX,
    "package.json": '{"scripts": {"lint": "eslint ."}, "dependencies": {"react": "^18.2.0", "@types/react": "17.0.1"}}',
    "Makefile": "seed: data\n\tpython seed.py\n",
    "pyproject.toml": '[project]\nrequires-python = ">=3.11"\ndependencies = ["django[argon2]>=4.2,<5"]\n',
    "compose.yaml": "services:\n  db:\n    image: postgres:16\n",
}
ABOUT_TAX = "VAT is worked out in billing/tax.py."


class Project:
    def __init__(self, store, folder):
        self.store, self.folder = store, folder

    def write(self, files):
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if text is None else path.write_text(text)

    def git(self, *arguments):
        return git(self.folder, *arguments)

    def commit(self, files):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-m", "Change")
        return self.git("rev-parse", "HEAD")[:9]

    def note(self, text):
        memory_id = self.store.note(text, folder=self.folder)
        self.store.drain()
        return memory_id

    def card(self, memory_id):
        checking.check_soon()
        self.store.drain()
        return cards(self.store, folder=self.folder)[memory_id]

    def outdated(self, memory_id):
        return self.card(memory_id).get("outdated")

    def changed(self, memory_id):
        """The mark, without the advice that follows it."""
        return self.card(memory_id).get("code_changed", "").partition(". ")[0]
