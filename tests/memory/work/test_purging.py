import pytest

from memory.core.caller import owner
from memory.history.commits import commit
from memory.history.undo import undo
from memory.models import WorkEntry
from memory.services import purge, work
from memory.work.quotations import Quotations
from tests.support.conversations import Chat

NOTE = "We decided to use Postgres for the ledger because it needs transactions."


def test_purging_a_procedure_leaves_the_other_lessons(shop):
    for module in ("lodash", "express"):
        chat = Chat(shop)
        chat.fails("npm test", f"Error: Cannot find module '{module}'")
        chat.works(f"npm install {module}")
        chat.works("npm test")
    procedure = WorkEntry.objects.get(content__contains="lodash").id
    work.keep(caller=owner(), entry_id=procedure)
    assert purge.preview(caller=owner(), ids=[procedure]).ids == [procedure]
    assert purge.purge(caller=owner(), ids=[procedure]).ids == [procedure]
    assert "express" in WorkEntry.objects.get().content


@pytest.mark.parametrize("kind", WorkEntry.Kind)
def test_a_purge_names_the_memory_that_an_undone_keep_left(shop, chat, kind):
    chat.prompt("Add rate limiting to the checkout endpoint")
    chat.fails("npm test", "Error: Cannot find module 'lodash'")
    chat.works("npm install lodash")
    chat.works("npm test")
    chat.stop("The limiter is in.")
    kept = WorkEntry.objects.get(kind=kind).id
    undo(caller=owner(), version=work.keep(caller=owner(), entry_id=kept))
    ids = [WorkEntry.objects.get(kind=kind).id]
    for act in (purge.preview, purge.purge):
        [remaining] = act(caller=owner(), ids=ids).remaining
        assert kept in remaining


@pytest.mark.parametrize(
    ("wording", "text", "is_quoted"),
    [
        (NOTE, f"Fix it.\n{NOTE}", True),
        (NOTE, "Fix it. We decided to use Postgres…", True),
        (NOTE, "We decided to use Postgres for search.", False),
        ("We use pnpm here. (Said after the agent ran `npm install dayjs`.)", "No, we use pnpm here.", True),
        ("The user had asked for a refund", 'The user had asked: "for a footer"', False),
        ("task", "Add a footer", False),
        ("账本服务必须使用事务数据库", "请注意账本服务必须使用…", True),
    ],
)
def test_a_quotation_is_most_of_a_wording_or_its_start_cut_short(wording, text, is_quoted):
    assert Quotations([wording]).are_in({"task": text}) == is_quoted


def test_a_purge_that_only_brings_tombstones_erases_the_hand_off_too(store, shop, chat):
    note = store.note(NOTE, folder=shop)
    chat.prompt("Write the ledger's schema")
    chat.stop(NOTE)
    assert "Postgres" in WorkEntry.objects.get().content
    with commit(actor="owner", action="merge") as change:
        change.purge([note])
    purge.erase_copies([note])
    chat.stop()
    assert not WorkEntry.objects.exists()
