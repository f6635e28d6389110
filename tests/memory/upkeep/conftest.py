import pytest

from tests.support.memories import judged_by_rules


@pytest.fixture
def store(store):
    return judged_by_rules(store)
