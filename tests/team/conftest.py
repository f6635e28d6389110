from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import postgres
from tests.support.daemon import Helix


def member(path, url, name, **environment):
    """Rules alone judge, so that no daemon spends its time starting a model."""
    return Helix(path, HELIX_DATABASE_URL=url, HELIX_MEMBER_NAME=name, HELIX_JUDGE_MODEL="false", **environment)


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """Three daemons that start at the same moment on one empty database."""
    folder, url = tmp_path_factory.mktemp("team"), postgres.shared().new_database()
    daemons = [member(folder / name, url, name) for name in ("ann", "bob", "cho")]
    try:
        with ThreadPoolExecutor() as pool:
            yield list(pool.map(Helix.start, daemons))
    finally:
        for each in daemons:
            each.stop()


@pytest.fixture
def new_member(tmp_path):
    made = []

    def make(url, name="ann", **environment):
        made.append(member(tmp_path / name, url, name, **environment))
        return made[-1]

    yield make
    for each in made:
        each.stop()


@pytest.fixture
def own_server():
    """For a test that stops it."""
    server = postgres.Postgres().start()
    yield server
    server.remove()
