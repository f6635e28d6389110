import json
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connections
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from mcp_bridge.hooks import service
from memory.core import runtime
from memory.core.caller import owner
from memory.core.errors import NotFound
from memory.db.backend import backend
from memory.diagnostics.repair import repair_history
from memory.history.commits import commit
from memory.models import NotUseful, Revision, SentReply, WorkEntry
from memory.recall.tokens import count_tokens
from memory.services import purge, replies, reply_log, team_changes
from memory.services.work import PurgedWordings
from strands import backups, cipher, live
from tests.support.conversations import Chat
from tests.support.store import make_repository
from tests.support.teammates import as_bob

PORT = "The ledger service listens on port 48213 and writes its audit trail to the journal bucket"
QUESTION = "Which port does the ledger service listen on?"


@pytest.fixture
def shop(store, tmp_path):
    return make_repository(tmp_path / "shop")


@pytest.fixture
def chat(shop):
    """Makes conversations that have had their briefing, and none of the notes in it."""

    def make(folder=shop, **options):
        made = Chat(folder, **options)
        service.told_in(made.caller.agent, made.session).is_briefed = True
        return made

    return make


def logged(**filters):
    return replies.page(**{"scope": "", "agent": "", "occasion": "", "limit": 50, **filters}).replies


def everything():
    reply_log.flush()
    return json.dumps([*SentReply.objects.values(), *NotUseful.objects.values()], default=str)


def turn_down(memory_id):
    mark = {"reply_id": logged()[0].id, "memory_id": memory_id}
    replies.mark_not_useful(**mark)
    return mark


def test_each_reply_is_logged_as_the_agent_got_it(store, shop, chat):
    port = store.note(PORT, folder=shop)
    rates = store.note("api/tax.py is generated, so run `make rates` after a change", folder=shop)
    first = chat()
    first.fails("npm test", "Error: Cannot find module 'lodash'")
    first.works("npm install lodash")
    first.works("npm test")
    sent = [
        Chat(shop).start(),
        store.tool("memory_context", agent="zed", folder=shop, task="Walrus work"),
        chat(agent="codex").prompt(f"{QUESTION} I tried postgres://app:hunter2pass@db/x"),
        chat().before("Read", file_path=str(shop / "api/tax.py")),
        chat().before("Bash", command="make rates"),
        chat().fails("npm test", "Error: Cannot find module 'lodash'"),
    ]
    found = logged()[::-1]
    assert [(each.text, each.tokens, each.scope) for each in found] == [
        (text, count_tokens(text), "project:shop") for text in sent
    ]
    assert [(each.agent, each.occasion, each.subject[:45], {m.id for m in each.memories}) for each in found] == [
        ("claude-code", "briefing", "", {port, rates}),
        ("zed", "briefing", "", {port, rates}),
        ("codex", "prompt", QUESTION, {port}),
        ("claude-code", "file", "api/tax.py", {rates}),
        ("claude-code", "command", "make rates", {rates}),
        ("claude-code", "error", "Error: Cannot find module 'lodash'", {WorkEntry.objects.get().id}),
    ]
    assert ("hunter2pass" in everything(), "Walrus" in everything()) == (False, False)
    assert [len(logged(**each)) for each in ({"agent": "zed"}, {"occasion": "file"}, {"scope": "global"})] == [1, 1, 0]


def test_a_silent_or_late_hook_logs_nothing_and_no_hook_waits_for_the_log(store, shop, chat):
    store.note(PORT, folder=shop)
    with CaptureQueriesContext(connections[backend.local]) as queries:
        assert chat().prompt("Write a haiku about the sea") == chat().before("Bash", command="ls") == ""
    assert [each for each in queries if "sentreply" in each["sql"] or "notuseful" in each["sql"]] == []
    assert PORT in service.context_for(chat().caller, session="late", prompt=None, expires=0)
    assert logged() == []
    assert chat().prompt(QUESTION)
    assert not SentReply.objects.exists()


def test_a_prompt_is_kept_only_with_capture_and_never_against_the_users_word(store, shop, chat):
    store.note(PORT, folder=shop)
    store.note("Run `make rates` only on Mondays", folder=shop)
    chat(work=False).prompt(f"Walrus asks. {QUESTION}")
    chat(read_only=True).prompt(f"Walrus asks. {QUESTION}")
    turn = chat()
    turn.prompt(f"Don't remember this. Walrus asks. {QUESTION}")
    turn.before("Bash", command="make rates WALRUS=1")
    whole = chat()
    whole.prompt(f"Walrus asks. {QUESTION}")
    assert "Walrus" in everything()
    whole.prompt("Keep this conversation private.")
    whole.stop()
    assert [each.withheld for each in logged()[::-1]] == ["no-capture", "no-capture", "private", "private", "private"]
    assert "walrus" not in everything().lower()
    private = SentReply.objects.filter(withheld="private")
    assert {offer["cues"] for reply in private for offer in reply.offers.values()} == {None}


@pytest.mark.parametrize("work", [True, False], ids=["with capture", "without"])
def test_not_useful_keeps_a_note_from_like_prompts_but_not_from_others_or_a_search(store, shop, chat, work):
    port = store.note(PORT, folder=shop)
    like, other = "what port is the ledger service listening on", "Which bucket is the audit trail written to?"
    assert PORT in chat().prompt(like)
    chat(work=work).prompt(QUESTION)
    mark = turn_down(port)
    assert chat().prompt(QUESTION) == chat().prompt(like) == ""
    assert PORT in chat().prompt(other)
    assert store.found(QUESTION, folder=shop) == [PORT]
    replies.take_back(**mark)
    assert PORT in chat().prompt(QUESTION)


def test_not_useful_holds_for_one_file_or_command_and_several_raise_the_bar(store, shop, chat):
    for name in "abcd":
        (shop / "billing").mkdir(exist_ok=True)
        (shop / f"billing/{name}.py").touch()
    (shop / "billing/tax.py").touch()
    text = "Everything in billing/ is audited, above all billing/tax.py, so run `make audit` there"
    note = store.note(text, folder=shop)
    store.drain()

    def opened(name):
        return text in chat().before("Read", file_path=str(shop / f"billing/{name}.py"))

    assert opened("a")
    turn_down(note)
    assert (opened("a"), chat().before("Bash", command="cat billing/a.py"), opened("b")) == (False, "", True)
    turn_down(note)
    assert opened("d")
    assert text in chat().before("Bash", command="make audit")
    turn_down(note)
    assert (chat().before("Bash", command="make audit -j2"), opened("d"), opened("tax")) == ("", False, True)


def test_not_useful_lowers_a_note_in_that_projects_briefing_and_then_leaves_it_out(store, shop, tmp_path):
    first = store.note("Invoices are rendered with WeasyPrint", scope="global", type="fact")
    store.note(PORT, folder=shop, type="fact")

    def order(folder=shop, **arguments):
        text = store.tool("memory_context", folder=folder, **arguments)
        return sorted((word for word in ("WeasyPrint", "48213") if word in text), key=text.index)

    assert order() == ["WeasyPrint", "48213"]
    for expected in (["48213", "WeasyPrint"], ["48213", "WeasyPrint"], ["48213"]):
        turn_down(first)
        assert order() == expected
    assert order(make_repository(tmp_path / "blog")) == ["WeasyPrint"]
    assert "WeasyPrint" in order(task="How are invoices rendered?")
    assert [(mark.scope, mark.occasion) for mark in replies.marks()] == [("project:shop", "briefing")] * 3
    with pytest.raises(NotFound):
        turn_down("0" * 12)


def test_a_hand_off_that_was_not_useful_is_left_out_until_its_conversation_goes_on(store, shop, chat):
    earlier = chat()
    earlier.prompt("Add rate limiting to the checkout endpoint")
    earlier.edit("limits.py")
    earlier.stop()
    assert "rate limiting" in Chat(shop).start()
    turn_down(WorkEntry.objects.get().id)
    assert "rate limiting" not in Chat(shop).start()
    earlier.prompt("Now send a Retry-After header with each refusal")
    earlier.stop()
    assert "Retry-After" in Chat(shop).start()


def test_the_log_is_bounded_in_rows_size_and_age_and_is_in_no_backup(store, shop, monkeypatch):
    monkeypatch.setattr(reply_log, "MAX_REPLIES", 3)
    monkeypatch.setattr(reply_log, "MAX_TEXT_CHARS", 40)
    note = store.note(PORT, folder=shop)
    for _ in range(5):
        Chat(shop).start()
        reply_log.flush()
    assert [(len(each.text), each.is_cut) for each in logged()] == [(40, True)] * 3
    assert len(logged(before=logged()[0].at)) == 2
    turn_down(note)
    with closing(cipher.connect(backups.back_up("manual"), live.current().key)) as copy:
        counts = "SELECT (SELECT count(*) FROM memory_sentreply), (SELECT count(*) FROM memory_notuseful)"
        assert copy.execute(counts).fetchone() == (0, 1)
    SentReply.objects.update(at=timezone.now() - timedelta(days=31))
    reply_log.drop_stale()
    assert (SentReply.objects.count(), len(replies.marks())) == (0, 1)


def purged_here(note):
    purge.purge(caller=owner(), ids=[note])


def purged_by_sync(note):
    with commit(actor="owner", action="sync") as change:
        change.purge([note])
    purge.erase_copies([note])


def purged_by_a_repair(note):
    Revision.objects.filter(subject=note).update(payload="", salt="")
    repair_history()


def purged_by_a_teammate(note):
    team_changes.follow()
    with as_bob(), commit(actor="owner", action="purge") as change:
        change.purge([note])
    runtime.get(PurgedWordings).clear()  # Only his daemon would have seen the wording.
    team_changes.follow()


@pytest.mark.parametrize(
    "erase",
    [
        purged_here,
        purged_by_sync,
        purged_by_a_repair,
        pytest.param(purged_by_a_teammate, marks=pytest.mark.postgres_only),
    ],
)
def test_a_purged_memory_leaves_the_log_also_where_a_prompt_or_a_hand_off_quoted_it(store, shop, chat, erase):
    secret = "Our first customer was Zanzibar Freight of Dar es Salaam"
    store.note(PORT, folder=shop)
    quoting = chat()
    assert PORT in quoting.prompt(f"{QUESTION} Ask because: {secret}?")
    quoting.edit("ledger.py")
    quoting.stop(secret)
    assert "Zanzibar" in Chat(shop).start()
    note = store.note(secret, scope="project:sales")
    store.tool("memory_context", scope="project:sales")
    turn_down(note)
    chat(agent="codex", work=False).prompt(QUESTION)
    store.tool("memory_context", scope="project:sales")  # It is not saved yet.
    erase(note)
    assert ("Zanzibar" in everything(), note in everything(), len(logged(agent="codex"))) == (False, False, 1)
    assert erase is purged_by_a_teammate or not WorkEntry.objects.exists()
