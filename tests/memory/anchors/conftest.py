import pytest

from tests.memory.anchors.project import FILES, Project
from tests.support.memories import judged_by_rules
from tests.support.store import make_repository


@pytest.fixture
def store(store):
    return judged_by_rules(store)


@pytest.fixture
def project(store, tmp_path):
    made = Project(store, make_repository(tmp_path / "shop"))
    made.commit(FILES)
    return made
