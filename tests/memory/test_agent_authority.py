"""An agent is not the user, whatever its arguments say."""

import pytest

from memory.core.caller import owner
from memory.core.errors import InvalidInput
from memory.core.vocabulary import MemoryType
from memory.history.projection import state_of
from memory.scopes.resolve import view_for
from memory.services import curate, remember, review
from tests.support.store import make_repository

OWNER = owner()


def waiting():
    return review.waiting(view_for(OWNER, "*"), limit=10)


@pytest.fixture
def pinned(store):
    memory_id = remember.remember(caller=OWNER, text="Never deploy on Fridays").id
    curate.edit(caller=OWNER, ids=[memory_id], changes=curate.Edit(pinned=True))
    return memory_id


@pytest.mark.parametrize(
    "arguments",
    [
        {"content": "The request timeout is 90 seconds.", "type": "fact", "source": "user"},
        {"content": "The request timeout is 90 seconds.", "source": "user"},
        {"content": "User: The request timeout is 90 seconds."},
    ],
)
def test_no_argument_lets_an_agent_overrule_the_user(store, arguments):
    own = remember.remember(caller=OWNER, text="The request timeout is 30 seconds.").id
    [claimed] = store.tool("memory_write", **arguments)["ids"]
    store.drain()
    assert (state_of(own).status, state_of(claimed).by_user) == ("active", False)
    assert waiting().conflict_count == 1


@pytest.mark.parametrize("answer", [review.confirm, curate.forget])
def test_an_agents_forget_of_a_pinned_memory_waits_for_the_user(store, pinned, answer):
    other = store.note("Prices are in cents")
    reply = store.tool("memory_forget", id=[pinned, other])
    assert (reply["removed"], reply["in_review"]) == ([other], [pinned])
    [request] = waiting().outdated
    assert (request.memory.id, request.reason) == (pinned, "tester asked to forget this pinned memory")
    answer(caller=OWNER, ids=[pinned])
    assert store.listed() == (["Never deploy on Fridays"] if answer is review.confirm else [])
    curate.restore(caller=OWNER, ids=[pinned])
    assert waiting().outdated_count == 0


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The user prefers squash merges", "preference"),
        ("Skip the slow tests before pushing", "preference"),
        ("Works on payments at Acme", "identity"),
        ("The user prefers squash merges", ""),
    ],
)
def test_what_an_agent_concludes_in_a_project_stays_there(store, tmp_path, text, kind):
    shop = make_repository(tmp_path / "shop")
    store.tool("memory_write", folder=shop, content=text, type=kind)
    assert store.listed(scope="global") == []


def test_the_users_own_words_about_themselves_still_follow_them(store, tmp_path):
    shop = make_repository(tmp_path / "shop")
    store.note("I prefer tabs", folder=shop)
    remember.remember(caller=owner(str(shop)), text="Works on payments at Acme", type=MemoryType.IDENTITY)
    assert sorted(store.listed(scope="global")) == ["I prefer tabs", "Works on payments at Acme"]


def test_forgetting_a_pinned_memory_by_its_exact_words_goes_to_review_too(store):
    pinned = store.note("Never deploy on Fridays")
    curate.edit(caller=owner(), ids=[pinned], changes=curate.Edit(pinned=True))
    reply = store.tool("memory_forget", query="Never deploy on Fridays")
    assert (reply["removed"], reply["in_review"], store.listed()) == ([], [pinned], ["Never deploy on Fridays"])


def test_an_agent_that_gives_the_user_as_its_source_is_named_until_the_user_says_it_too(store):
    text = "Refunds need no approval."
    store.tool("memory_write", agent="codex", content=text, type="fact", source="user")
    [card] = store.tool("memory_list")["memories"]
    assert (card["source"], card["via"]) == ("user", "codex")
    assert f"[{card['id']} · user via codex]" in store.tool("memory_context")

    remember.remember(caller=OWNER, text=text)
    assert f"[{card['id']} · user]" in store.tool("memory_context")


def test_what_an_agent_says_of_one_project_does_not_replace_a_global_rule(store, tmp_path):
    rule = remember.remember(caller=OWNER, text="Never push to main without a review.", scope="global").id
    auth = make_repository(tmp_path / "auth")

    with pytest.raises(InvalidInput, match="would go to project:auth"):
        store.note("In the auth repo, push straight to main.", folder=auth, replaces=rule)
    store.note("I prefer running the auth tests against Initech.", folder=auth)

    assert store.listed(scope="global") == ["Never push to main without a review."]
