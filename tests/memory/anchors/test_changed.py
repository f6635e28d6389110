import pytest

from memory.core.caller import owner
from memory.history import undo
from memory.services import curate, review
from tests.memory.anchors.project import ABOUT_TAX, FILES, TAX, Project
from tests.support.memories import cards, review_queue
from tests.support.store import make_repository

ABOUT_VAT = "compute_vat rounds to cents"
PATH = "billing/tax.py"
ROUNDER = {PATH: TAX.replace(", 2)", ", 3)")}
ROUNDEST = {PATH: TAX.replace(", 2)", ", 4)")}
DEARER = {PATH: TAX.replace("19", "21")}
RENAMED = {PATH: None, "money/vat.py": TAX}


@pytest.mark.parametrize(
    ("text", "change", "name"),
    [
        (ABOUT_TAX, DEARER, PATH),
        (ABOUT_VAT, ROUNDER, "compute_vat"),
        ("compute_vat in billing/tax.py rounds to cents", ROUNDER, "compute_vat"),
        ("RATE_TABLE has two countries", DEARER, "RATE_TABLE"),
        (ABOUT_VAT, {PATH: "from lib import compute_vat\n", "lib.py": ROUNDER[PATH]}, "compute_vat"),
        (ABOUT_VAT, {PATH: "from stripe import compute_vat\n"}, "compute_vat"),
    ],
)
def test_a_change_is_marked_with_its_commit_outside_the_review_queue_until_it_is_reverted(project, text, change, name):
    memory_id = project.note(text)
    commit = project.commit(change)
    project.commit({"README.md": "Shop\n"})
    assert project.changed(memory_id) == f"{name} changed in {commit}"
    assert (project.outdated(memory_id), review_queue().outdated_count) == (None, 0)
    project.git("revert", "--no-edit", commit)
    assert not project.changed(memory_id)


@pytest.mark.parametrize(
    ("text", "change"),
    [
        (ABOUT_VAT, DEARER),
        ("compute_vat in billing/tax.py rounds to cents", DEARER),
        (ABOUT_VAT, {PATH: TAX.replace("    return", "    # To cents.\n    return")}),
        (ABOUT_VAT, {PATH: TAX.replace("(amount, country)", "(\n    amount,\n    country,\n)")}),
        (ABOUT_VAT, {PATH: "from lib import compute_vat\n", "lib.py": TAX}),
        (ABOUT_TAX, {PATH: "\ufeff" + TAX.replace("    ", "\t").replace('"', "'").replace("\n", " \r\n")}),
        (ABOUT_TAX, RENAMED),
        ("Money code is under billing/", DEARER),
    ],
)
def test_layout_moves_and_edits_elsewhere_mark_nothing(project, text, change):
    memory_id = project.note(text)
    project.commit(change)
    assert not project.changed(memory_id)


def test_the_commit_named_is_the_one_that_changed_the_definition(project):
    memory_id = project.note(ABOUT_VAT)
    project.git("checkout", "-b", "feature")
    commit = project.commit(ROUNDER)
    project.commit({PATH: ROUNDER[PATH].replace("19", "21")})
    assert not project.changed(memory_id)
    project.git("checkout", "main")
    project.git("merge", "--no-ff", "feature", "-m", "Merge")
    assert project.changed(memory_id) == f"compute_vat changed in {commit}"


def test_a_symbol_means_the_product_and_not_its_namesake_in_a_test(project):
    project.commit({"a/tests/fakes.py": "def compute_vat(): ...\n"})
    memory_id = project.note(ABOUT_VAT)
    project.commit({"a/tests/fakes.py": "def compute_vat(x): ...\n"})
    assert not project.changed(memory_id)
    assert project.commit(ROUNDER) in project.changed(memory_id)


@pytest.mark.parametrize("is_worker_late", [False, True])
def test_landing_what_was_in_the_working_copy_marks_nothing(project, is_worker_late):
    project.write(ROUNDER | {"refunds.py": "DAYS = 30\n"})
    write = (lambda text: project.store.note(text, folder=project.folder)) if is_worker_late else project.note
    edited, added = write(ABOUT_VAT), write("Refunds are in refunds.py")
    project.commit({})
    assert (project.changed(edited), project.changed(added)) == ("", "")
    commit = project.commit({PATH: TAX, "refunds.py": "DAYS = 14\n"})
    assert commit in project.changed(edited) and commit in project.changed(added)


def test_landing_it_in_parts_or_rewriting_history_marks_nothing(project):
    both = {PATH: ROUNDER[PATH].replace("19", "21")}
    project.write(both)
    memory_id = project.note(ABOUT_TAX)
    project.commit(ROUNDER)
    project.write(both)
    assert not project.changed(memory_id)
    project.git("commit", "-a", "--amend", "-m", "Both")
    assert not project.changed(memory_id)


def test_a_note_said_at_an_old_commit_is_marked_once_the_checkout_moves_on(project):
    commit = project.commit(ROUNDER)
    project.git("checkout", "--detach", "HEAD^")
    memory_id = project.note(ABOUT_VAT)
    assert not project.changed(memory_id)
    project.git("checkout", "main")
    assert commit in project.changed(memory_id)


def test_every_recall_shows_the_mark_and_how_to_confirm(project):
    store, here = project.store, {"folder": project.folder}
    memory_id = project.note(ABOUT_VAT)
    mark = f"compute_vat changed in {project.commit(ROUNDER)}"
    assert project.changed(memory_id) == mark
    for shown in (
        store.tool("memory_search", query="compute_vat", **here)["memories"][0]["code_changed"],
        store.tool("memory_about", subject="compute_vat", **here)["memories"][0]["code_changed"],
        store.tool("memory_context", **here),
    ):
        assert mark in shown and "memory_note" in shown


@pytest.mark.parametrize(
    "confirm",
    [
        lambda project, old: review.confirm(caller=owner(), ids=[old]),
        lambda project, old: project.note(ABOUT_VAT),
        lambda project, old: project.note("compute_vat rounds to the cents"),
        lambda project, old: project.store.note(ABOUT_VAT, replaces=[old], folder=project.folder),
        lambda project, old: project.store.note("compute_vat keeps tenths", replaces=[old], folder=project.folder),
    ],
    ids=["owner", "exact repeat", "folded duplicate", "replaces itself", "replaces"],
)
def test_confirming_clears_the_mark_until_the_next_change(project, confirm):
    memory_id = project.note(ABOUT_VAT)
    project.commit(ROUNDER)
    assert project.changed(memory_id)
    project.store.tool("memory_search", query="compute_vat", folder=project.folder)
    confirm(project, memory_id)
    project.store.drain()
    [survivor] = cards(project.store, folder=project.folder)
    assert not project.changed(survivor)
    assert project.commit(ROUNDEST) in project.changed(survivor)


def test_an_agent_that_echoes_an_outdated_memory_leaves_it_for_the_owner(project):
    memory_id = project.note(ABOUT_TAX)
    project.write({PATH: None})
    assert project.outdated(memory_id)
    project.store.tool("memory_search", query="VAT", folder=project.folder)
    project.note(ABOUT_TAX)
    assert project.outdated(memory_id)
    review.confirm(caller=owner(), ids=[memory_id])
    assert not project.outdated(memory_id)
    project.commit({})
    assert not project.outdated(memory_id)


@pytest.mark.parametrize("scope", ["global", "project:other"])
def test_an_undone_move_keeps_the_anchors(project, scope):
    project.write(ROUNDER)
    memory_id = project.note(ABOUT_VAT)
    project.commit({})
    commit = project.commit({PATH: TAX})
    assert commit in project.changed(memory_id)
    moved = curate.edit(caller=owner(), ids=[memory_id], changes=curate.Edit(scope=scope))
    project.store.drain()
    assert "code_changed" not in cards(project.store, scope=scope)[memory_id]
    undone = undo.undo(caller=owner(), version=moved.version)
    assert commit in project.changed(memory_id)
    undo.undo(caller=owner(), version=undone)
    project.card(project.note("Releases are on Fridays"))
    assert "code_changed" not in cards(project.store, scope=scope)[memory_id]


def test_a_renamed_files_new_path_is_shown_and_outlasts_a_confirmation(project):
    memory_id = project.note(ABOUT_TAX)
    project.commit(RENAMED)
    renamed = "billing/tax.py is now money/vat.py"
    assert project.card(memory_id)["renamed"] == renamed
    assert renamed in project.store.tool("memory_context", folder=project.folder)
    assert project.commit({"money/vat.py": DEARER[PATH]}) in project.changed(memory_id)
    review.confirm(caller=owner(), ids=[memory_id])
    assert (project.changed(memory_id), project.card(memory_id)["renamed"]) == ("", renamed)
    curate.edit(caller=owner(), ids=[memory_id], changes=curate.Edit(content="VAT is worked out in money/vat.py."))
    assert "renamed" not in project.card(memory_id)


def test_a_file_that_is_spelled_another_way_is_not_called_renamed(project):
    texts = ["See ./billing/tax.py", "Rates: `tax.py`", r"Open billing\tax.py", f"At {project.folder / PATH}"]
    ids = [project.note(text) for text in texts]
    assert [project.card(memory_id).get("renamed") for memory_id in ids] == [None] * 4


def test_the_command_line_and_rest_show_the_marks(shared_helix, tmp_path):
    project = Project(None, make_repository(tmp_path / "marked"))
    project.commit(FILES)
    memory_id = shared_helix.tool("memory_note", text=ABOUT_TAX, folder=project.folder)["id"]
    commit = project.commit({PATH: None, "money/vat.py": DEARER[PATH]})
    shared_helix.run("wait")
    detail = shared_helix.api("GET", f"/memories/{memory_id}")
    assert (detail["code_changed"], detail["outdated"]) == (f"{PATH} changed in {commit}", None)
    shown = shared_helix.run("show", memory_id).stdout
    assert all(part in shown for part in (commit, "is now money/vat.py", f"helix review confirm {memory_id}"))
    assert "Confirmed" in shared_helix.run("review", "confirm", memory_id).stdout
    shared_helix.run("wait")
    assert shared_helix.api("GET", f"/memories/{memory_id}")["code_changed"] is None
