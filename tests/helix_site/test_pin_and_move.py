import pytest


@pytest.fixture
def note(shared_helix, request):
    scope = f"project:{request.node.originalname[-30:]}"
    return lambda text: shared_helix.json("note", text, "--scope", scope)


def test_memories_are_pinned_and_unpinned(shared_helix, note):
    helix, first, second = shared_helix, note("Staging is in Frankfurt"), note("Invoices are kept for ten years")
    ids = first["id"], second["id"]
    assert f"Pinned {', '.join(ids)}. To undo: helix undo " in helix.run("pin", *ids).stdout
    assert helix.run("pin", *ids).stdout == "Already pinned.\n"
    assert "## Pinned\n- Staging" in helix.run("context", "--scope", first["scope"]).stdout
    assert helix.json("unpin", ids[0])["ids"] == [ids[0]]
    assert helix.run("unpin", ids[0]).stdout == "Not pinned.\n"
    assert [helix.json("show", each)["pinned"] for each in ids] == [False, True]


@pytest.mark.parametrize("flag", [(), ("--to",), ("--scope",)])
def test_a_move_says_when_it_makes_a_scope_and_can_be_undone(shared_helix, note, flag):
    helix, memory, there = shared_helix, note("The cache is Redis"), f"project:there{''.join(flag)}"
    moved = helix.run("move", memory["id"], *flag, there)
    assert (helix.json("show", memory["id"])["scope"], "is a new scope" in moved.stderr) == (there, True)
    assert helix.run("move", memory["id"], there).stdout == f"Already in {there}.\n"
    helix.run("undo", moved.stdout.split()[-1])
    assert helix.json("show", memory["id"])["scope"] == memory["scope"]


def test_a_mistake_is_named_and_changes_nothing(shared_helix, note):
    memory = note("The queue is SQS")
    for arguments, message in [
        (("move", memory["id"]), "then the scope"),
        (("move", memory["id"], memory["id"]), "then the scope"),
        (("move", memory["id"], " "), "then the scope"),
        (("move", memory["id"], "*"), "scope"),
        (("move", memory["id"], "nonsense", "global"), "names no memory"),
        (("pin", memory["id"], "0" * 12), "names no memory"),
    ]:
        assert message in shared_helix.run(*arguments, check=False).stderr
    assert shared_helix.json("show", memory["id"])["revision"] == memory["revision"]
