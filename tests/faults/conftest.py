import shutil
import subprocess
import time

import pytest

from helix_sdk.errors import HelixError
from tests.support.daemon import Helix


class Patient(Helix):
    """A daemon that is put through a fault, and the notes that it has acknowledged."""

    def __init__(self, template, path, **environment):
        super().__init__(shutil.copytree(template.path, path), **environment)
        self.acknowledged = set()

    def note(self, text):
        self.tool("memory_note", text=text, scope=f"project:p{len(self.acknowledged)}")
        self.acknowledged.add(text)

    def run_under(self, prefix, *arguments):
        command = [*prefix, self.programs / "helix", *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, stdin=subprocess.DEVNULL)

    def task(self, path, body=None):
        task = self.api("POST", path, body)
        while (task := self.api("GET", f"/tasks/{task['id']}"))["state"] == "running":
            time.sleep(0.01)
        if error := task["error"]:
            raise HelixError(error["message"], error["hint"])
        return task["result"]

    def texts(self):
        return sorted(
            each["content"] for each in self.api("GET", "/memories", scope="*", status="any", limit=500)["memories"]
        )

    def assert_well(self):
        """It takes a write, holds each acknowledged note once and nothing else, and passes every check."""
        self.note(f"All is well again after {len(self.acknowledged)} notes")
        self.wait()
        assert self.texts() == sorted(self.acknowledged)
        checks = self.api("GET", "/doctor", agents=False, deep=True)
        assert [check for check in checks if check["status"] == "failed"] == []
        assert [path.name for path in self.files() if ".tmp" in path.name] == []


@pytest.fixture(scope="session")
def new_patient(migrated_home):
    return lambda path, **environment: Patient(migrated_home, path, **environment)


@pytest.fixture(autouse=True, scope="module")
def rules_alone():
    """The judge's model would take longer to load than most of these tests take."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HELIX_JUDGE_MODEL", "false")
        yield
