import pytest

from helix_site.preferences import services as preferences


@pytest.fixture
def store(store):
    """Rules alone judge here, which is quick; the tests of the model ask for it by name."""
    preferences.change({"judge_model": False})
    return store
