import pytest

from mcp_bridge.resources import read_resource
from memory.core.caller import Caller
from memory.core.errors import InvalidInput
from memory.index.entities import entities_in


def test_entities_are_found_by_their_shape():
    text = "Marisol owns billing-svc, which calls Stripe from src/pay/client.py via retry_call. Then we use pnpm."
    assert [(entity.name, entity.kind) for entity in entities_in(text)] == [
        ("Marisol", "person"),
        ("billing-svc", "service"),
        ("Stripe", "name"),
        ("src/pay/client.py", "file"),
        ("retry_call", "code"),
        ("pnpm", "name"),
    ]


def test_the_labels_of_an_imported_table_are_no_entities():
    text = "Design > Choosing a queue: Choice: we run Kafka; Reason: replay; Protects against: loss; Redis lost jobs"
    assert [entity.name for entity in entities_in(text)] == ["Kafka", "Redis"]


def test_about_gives_a_subjects_facts_and_what_it_is_connected_to(store):
    calls = store.note("billing-svc calls Stripe for every charge")
    store.note("Marisol owns billing-svc and its Stripe account")
    store.note("search-svc indexes the catalogue")
    policy = store.note("Card data must never be logged")
    edge = store.tool("memory_relate", from_id=calls, to_id=policy, relation="Depends on")
    assert store.tool("memory_relate", from_id=calls, to_id=policy, relation="depends_on") == edge

    reply = store.tool("memory_about", subject="Billing-Svc")
    assert {memory["content"].split()[1] for memory in reply["memories"]} == {"calls", "owns"}
    linked, *entities = reply["related"]
    assert (linked["id"], linked["relation"], linked["from"]) == (policy, "depends_on", calls)
    assert [(entity["name"], entity["memories"]) for entity in entities] == [("Stripe", 2), ("Marisol", 1)]


def test_about_an_unknown_subject_says_so(store):
    store.note("billing-svc calls Stripe for every charge")
    reply = store.tool("memory_about", subject="Kubernetes")
    assert (reply["memories"], reply["related"], bool(reply["notice"])) == ([], [], True)


def test_a_memory_cannot_be_related_to_itself(store):
    memory_id = store.note("Alone")
    with pytest.raises(InvalidInput, match="same memory"):
        store.tool("memory_relate", from_id=memory_id, to_id=memory_id, relation="related_to")


def test_the_graph_resource_joins_memories_through_shared_entities(store):
    assert read_resource(Caller("a"), "graph") == {
        "nodes": [],
        "edges": [],
        "note": "No memories are stored in global yet.",
    }
    ids = {store.note("Carts are kept in Redis"), store.note("Sessions expire from Redis daily")}
    graph = read_resource(Caller("a"), "graph")
    assert {edge["from"] for edge in graph["edges"] if edge["to"] == "entity:redis"} == ids
    assert {end for edge in graph["edges"] for end in (edge["from"], edge["to"])} <= {
        node["id"] for node in graph["nodes"]
    }


def test_how_matches_the_trigger_before_the_steps(store):
    steps = ["Bump the version", "Run:\n1. make dist\n2. make upload"]
    wanted = store.tool("memory_learn", trigger="Publishing a release", steps=steps)["id"]
    store.tool(
        "memory_learn", trigger="A test is flaky", steps=["Publish a release of the fixtures", "Release the lock"]
    )
    store.note("A release is published monthly")
    best, *others = store.tool("memory_how", situation="how do I publish a release?")["procedures"]
    assert best == {
        "id": wanted,
        "trigger": "Publishing a release",
        "steps": steps,
        "source": "tester",
        "confidence": 0.8,
    }
    assert len(others) <= 1
    assert store.tool("memory_how", situation="shipping a new version")["procedures"][0]["id"] == wanted


def test_new_steps_for_a_trigger_replace_the_old_ones(store):
    store.tool("memory_learn", trigger="Deploying", steps=["Run deploy.sh"])
    store.tool("memory_learn", trigger="deploying", steps=["Merge to main"])
    assert [found["steps"] for found in store.tool("memory_how", situation="deploying")["procedures"]] == [
        ["Merge to main"]
    ]


@pytest.mark.parametrize(
    "text",
    [
        "This is IMPORTANT: it is FORBIDDEN to call Redis from a view. You MUST NOT.",
        "Guidelines > Exception Handling > Retry Budget: calls to Redis are retried",
        "See Error Handling and Logging for how Redis fails",
        "Read Getting Started With Workers before you touch Redis",
        "We flush Redis at 3 AM UTC",
    ],
)
def test_stressed_words_and_headings_are_no_entities(text):
    assert [entity.name for entity in entities_in(text)] == ["Redis"]


@pytest.fixture
def chain(store):
    store.note("Noor owns search-svc")
    texts = ["billing-svc calls Stripe for every charge", "Marisol owns billing-svc", "Ask Felix when Marisol is away"]
    return [store.note(text) for text in texts]


def test_about_goes_one_step_beyond_its_subject(store, chain):
    step = store.tool("memory_about", subject="Stripe")["related"][0]
    assert (step["from"], step["via"], step["id"]) == (chain[0], "billing-svc", chain[1])


def test_about_two_things_gives_the_notes_that_join_them(store, chain):
    reply = store.tool("memory_about", subject="Stripe and Felix")
    assert [memory["id"] for memory in reply["memories"]] == chain
    assert "Stripe → billing-svc → Marisol → Felix" in reply["notice"]
    assert "join" not in store.tool("memory_about", subject="Stripe and Noor").get("notice", "")


def test_a_path_never_runs_through_another_project(store):
    store.note("billing-svc calls Stripe for every charge", scope="project:shop")
    store.note("Ask Felix when Marisol is away", scope="project:shop")
    store.note("Marisol owns billing-svc", scope="project:other")
    for subject in ("Stripe and Felix", "Stripe"):
        assert "owns" not in str(store.tool("memory_about", subject=subject, scope="project:shop"))


def test_the_graph_resource_groups_memories_by_what_they_name(store):
    groups = {
        name: sorted(store.note(f"The {thing} are kept in {name}") for thing in things)
        for name, things in {
            "Redis": ("carts", "locks", "rate limits"),
            "Postgres": ("orders", "users", "taxes"),
        }.items()
    }
    clusters = read_resource(Caller("a"), "graph")["clusters"]
    assert {cluster["names"][0]: cluster["memories"] for cluster in clusters} == groups
