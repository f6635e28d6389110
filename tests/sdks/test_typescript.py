import os
import subprocess
from pathlib import Path

import pytest

from tests.support.daemon import BIN

SDK = Path(__file__).parents[2] / "sdks/typescript"


@pytest.fixture(scope="module", autouse=True)
def built():
    subprocess.run(["node", "node_modules/typescript/bin/tsc"], cwd=SDK, check=True)


def node(helix, *arguments, **environment):
    environment = {**helix.environment, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", **environment}
    result = subprocess.run(["node", *arguments], cwd=SDK, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_its_own_tests_pass_against_the_real_daemon(shared_helix):
    token = shared_helix.api("POST", "/agents/tokens", {"name": "ts-reader", "read_only": True})["token"]
    arguments = ["--test-reporter=tap", "dist/test/client.test.js"]
    assert "# pass 4" in node(shared_helix, *arguments, TEST_URL=shared_helix.url, TEST_READ_ONLY_TOKEN=token)


def test_the_example_starts_the_daemon_and_runs(new_helix):
    assert "because it needs no server (from example)" in node(new_helix(), "dist/examples/remember.js")
