import pytest

from tests.support.conversations import Chat
from tests.support.store import make_repository


@pytest.fixture
def shop(store, tmp_path):
    return make_repository(tmp_path / "shop")


@pytest.fixture
def chat(shop):
    return Chat(shop)


@pytest.fixture
def lasting(store, shop):
    """The contents of the project's and the user's memories that are no episode."""

    def listed():
        memories = store.tool("memory_list", folder=shop, limit=500)["memories"]
        return [memory["content"] for memory in memories if memory["type"] != "episode"]

    return listed
