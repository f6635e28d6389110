import pytest

from memory.core import options
from tests.support.documents import Project


@pytest.fixture
def shop(store, tmp_path):
    options.apply(options.Options(judge_model=False))
    project = Project(store, tmp_path / "shop", {"AGENTS.md": ["Squash before merging", "Sign every tag"]})
    project.ingest()
    return project
