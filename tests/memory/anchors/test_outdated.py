import shutil

import pytest

from memory.anchors import checking, watch
from memory.core.caller import owner
from memory.models import Anchor, Checkout, Job, Usage
from memory.services import curate, review
from memory.stats import usage
from tests.memory.anchors.project import ABOUT_TAX, FILES, TAX, Project
from tests.support.memories import cards, review_queue
from tests.support.store import make_repository


def edited(name, old, new):
    return {name: FILES[name].replace(old, new)}


@pytest.mark.parametrize(
    ("text", "change", "reason"),
    [
        (ABOUT_TAX, {"billing/tax.py": None}, "billing/tax.py no longer exists"),
        ("Rates live in `tax.py`", {"billing/tax.py": "class Client:\n    base_url = None\n"}, "was rewritten"),
        ("Money code is under billing/", {"billing/tax.py": None}, "billing/ no longer exists"),
        (
            "compute_vat rounds to cents",
            edited("billing/tax.py", "def compute_vat", "# compute_vat\ndef vat"),
            "no longer in",
        ),
        ("Check style with `npm run lint`", edited("package.json", '"lint"', '"check"'), "no longer defines lint"),
        ("Load fixtures with make seed", edited("Makefile", "seed:", "load:"), "no longer defines seed"),
        ("The UI is on React 18", edited("package.json", "18.2.0", "19.0.0"), "now has React 19.0.0, not 18"),
        ("We run Django 4.2 on Python 3.11", edited("pyproject.toml", "4.2,<5", "5.2"), "now has Django 5.2"),
        ("We run Django 4.2 on Python 3.11", edited("pyproject.toml", "3.11", "3.13"), "now has Python 3.13"),
        ("The database is PostgreSQL 16", edited("compose.yaml", "16", "17"), "now has PostgreSQL 17"),
    ],
)
def test_a_memory_is_marked_when_the_code_moves_on_and_cleared_when_it_comes_back(project, text, change, reason):
    memory_id = project.note(text)
    assert project.outdated(memory_id) is None
    project.commit(change)
    assert reason in project.outdated(memory_id)
    project.git("revert", "--no-edit", "HEAD")
    assert project.outdated(memory_id) is None


@pytest.mark.parametrize(
    ("text", "change"),
    [
        (ABOUT_TAX, {"billing/tax.py": TAX.replace('"', "'").replace("19", "21") + "\n\ndef refund(order): ...\n"}),
        ("compute_vat rounds to cents", {"billing/tax.py": None, "lib/money.py": "def compute_vat(x): ...\n"}),
        ("The UI is on React 18", edited("package.json", "18.2.0", "18.3.1")),
        ("We plan to try React 19", edited("package.json", "18.2.0", "20.0.0")),
        ("Check style with `npm run lint`", {"package.json": "<<<<<<< HEAD\n"}),
        ("We are removing billing/tax.py because Stripe does it", {"billing/tax.py": None}),
        ("See https://example.org/billing/tax.py and other/file.py", {"billing/tax.py": None}),
    ],
)
def test_a_change_that_leaves_a_memory_true_marks_nothing(project, text, change):
    memory_id = project.note(text)
    project.commit(change)
    assert project.outdated(memory_id) is None


@pytest.mark.parametrize("committed", [True, False])
def test_a_rename_is_followed(project, committed):
    memory_id = project.note(ABOUT_TAX)
    (project.commit if committed else project.write)({"billing/tax.py": None, "money/vat.py": TAX})
    assert project.outdated(memory_id) is None
    assert Anchor.objects.get().path == "money/vat.py"
    project.write({"money/vat.py": None})
    assert project.outdated(memory_id) == "money/vat.py no longer exists"


def test_another_branch_condemns_nothing_until_it_is_merged(project):
    memory_id = project.note(ABOUT_TAX)
    project.git("checkout", "-b", "feature")
    project.commit({"billing/tax.py": None})
    assert project.outdated(memory_id) is None
    project.git("checkout", "--detach", "HEAD")
    assert project.outdated(memory_id) is None
    project.git("checkout", "main")
    project.git("merge", "feature")
    assert project.outdated(memory_id)


def test_a_memory_from_a_branch_answers_to_the_trunk_once_merged(project):
    project.git("checkout", "-b", "feature")
    project.commit({"billing/refunds.py": "def refund_order(order): ...\n"})
    memory_id = project.note("Refunds are in billing/refunds.py")
    project.git("checkout", "main")
    assert project.outdated(memory_id) is None
    project.git("merge", "feature")
    project.commit({"billing/refunds.py": None})
    assert project.outdated(memory_id)


def test_uncommitted_work_in_one_worktree_is_not_missed_in_another(project, tmp_path):
    project.git("worktree", "add", "-b", "feature", tmp_path / "second")
    second = Project(project.store, tmp_path / "second")
    second.write({"draft.py": "def sketch(): ...\n"})
    memory_id = second.note("The prototype is draft.py")
    project.note(ABOUT_TAX)
    assert project.outdated(memory_id) is None


def test_a_memory_is_anchored_at_the_commit_when_it_was_written(project):
    memory_id = project.store.note(ABOUT_TAX, folder=project.folder)
    project.commit({"billing/tax.py": None})
    project.store.drain()
    assert project.outdated(memory_id)


def test_files_left_out_of_a_sparse_checkout_condemn_nothing(project):
    project.commit({"web/package.json": '{"dependencies": {"vue": "3.4.0"}}'})
    memory_id = project.note("compute_vat in billing/tax.py feeds the Vue 3 client")
    project.git("sparse-checkout", "set", "docs")
    assert (Anchor.objects.count(), project.outdated(memory_id)) == (3, None)


def test_a_repository_that_is_gone_condemns_nothing(project):
    memory_id = project.note(ABOUT_TAX)
    shutil.rmtree(project.folder)
    checking.check_soon()
    project.store.drain()
    assert "outdated" not in cards(project.store, scope="project:shop")[memory_id]
    assert (Checkout.objects.count(), Job.objects.count()) == (0, 0)


def test_an_outdated_memory_ranks_lower_is_marked_in_every_recall_and_is_not_refreshed(project):
    store, here = project.store, {"folder": project.folder}
    stale, sound = project.note(ABOUT_TAX), project.note("The VAT on an order is worked out by Stripe Tax at checkout")
    assert store.tool("memory_search", query="where is VAT worked out", **here)["memories"][0]["id"] == stale
    project.commit({"billing/tax.py": None})
    watch.check_recalled()
    store.drain()
    found = store.tool("memory_search", query="where is VAT worked out", **here)["memories"]
    assert [(card["id"], "outdated" in card) for card in found] == [(sound, False), (stale, True)]
    assert "may be outdated: billing/tax.py no longer exists" in store.tool("memory_context", **here)
    assert store.tool("memory_about", subject="billing/tax.py", **here)["memories"][0]["outdated"]
    usage.flush()
    assert [use.memory_id for use in Usage.objects.all()] == [sound]


def test_confirming_or_rewording_clears_the_mark(project):
    confirmed, reworded = project.note(ABOUT_TAX), project.note("Country rates are a table in billing/tax.py")
    project.commit({"billing/tax.py": "class Client:\n    base_url = None\n"})
    assert project.outdated(confirmed)
    assert review_queue().outdated_count == 2
    review.confirm(caller=owner(), ids=[confirmed])
    curate.edit(caller=owner(), ids=[reworded], changes=curate.Edit(content="The client is in billing/tax.py"))
    assert (project.outdated(confirmed), project.outdated(reworded)) == (None, None)
    project.commit({"billing/tax.py": None})
    assert project.outdated(confirmed) and project.outdated(reworded)


def test_checking_runs_nothing_from_the_repository_and_reads_nothing_outside_it(project, tmp_path):
    (tmp_path / "outside.py").write_text("def outside_only(): ...\n")
    (project.folder / "link.py").symlink_to(tmp_path / "outside.py")
    project.commit({".gitattributes": "* filter=spy diff=spy\n"})
    memory_id = project.note("compute_vat in billing/tax.py, outside_only in link.py and ../outside.py")
    for key in ("filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "diff.external", "core.fsmonitor"):
        project.git("config", key, f"touch {(tmp_path / 'ran').as_posix()}")
    project.write({"billing/tax.py": None, "other.py": "unrelated = 1\n"})
    assert project.outdated(memory_id)
    assert not (tmp_path / "ran").exists()
    details = dict(Anchor.objects.values_list("name", "detail"))
    assert (set(details), details["link.py"]) == ({"compute_vat", "billing/tax.py", "link.py"}, "")


def test_wait_checks_the_code_and_the_detail_route_shows_the_anchor(shared_helix, tmp_path):
    project = Project(None, make_repository(tmp_path / "anchored"))
    project.commit(FILES)
    memory_id = shared_helix.tool("memory_note", text=ABOUT_TAX, folder=project.folder)["id"]
    project.commit({"billing/tax.py": None})
    shared_helix.run("wait")
    detail = shared_helix.api("GET", f"/memories/{memory_id}")
    assert (detail["outdated"], detail["anchors"][0]["path"]) == ("billing/tax.py no longer exists", "billing/tax.py")
    assert f"confirm {memory_id}" in shared_helix.run("review").stdout
    assert "Confirmed" in shared_helix.run("review", "confirm", memory_id).stdout
