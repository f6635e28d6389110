import pytest

from memory.core.caller import owner
from memory.services.ingest import ingest
from tests.support.conversations import Chat
from tests.support.store import git, make_repository

FILES = {
    "billing/tax.py": "def round_half_even(amount):\n    return amount\n",
    "billing/cart.py": "",
    "db/migrations/0001.sql": "",
    "web/app.ts": "",
    ".cursor/rules/web.mdc": "---\nglobs: web/**/*.ts\n---\n- Components never call fetch directly.\n",
}


@pytest.fixture
def noted(store, shop):
    for name, text in FILES.items():
        (shop / name).parent.mkdir(parents=True, exist_ok=True)
        (shop / name).write_text(text)
    git(shop, "add", "-A")
    git(shop, "commit", "-m", "Add files")

    def note(text):
        memory_id = store.note(text, folder=shop)
        store.drain()
        return memory_id

    return note


@pytest.mark.parametrize(
    ("note", "name"),
    [
        ("billing/tax.py is generated from the rate tables", "billing/tax.py"),
        ("Finance must review any change to tax.py", "billing/tax.py"),
        ("`round_half_even` is required by the auditors", "billing/tax.py"),
        ("Never edit a file in db/migrations/ once it is merged", "db/migrations/0001.sql"),
        ("billing/refunds.py must not import the cart", "billing/refunds.py"),
    ],
)
def test_a_note_comes_once_at_its_file_and_at_no_other(shop, chat, noted, note, name):
    memory_id = noted(note)
    assert chat.before("Read", file_path=str(shop / "billing/cart.py")) == ""
    assert memory_id in chat.before("Read", file_path=str(shop / name))
    assert chat.before("Edit", file_path=str(shop / name)) == chat.edit(name) == ""


def test_every_agents_way_of_opening_a_file_counts(shop, noted, tmp_path):
    memory_id = noted("billing/tax.py is generated from the rate tables")
    patch = "*** Begin Patch\n*** Update File: billing/tax.py\n@@\n+x\n*** End Patch"
    answers = [
        Chat(shop, "codex").before("apply_patch", command=patch),
        Chat(shop / "billing", "codex").before("Bash", command="sed -n '1,80p' tax.py"),
        Chat(shop, "gemini").send("AfterTool", tool_name="read_file", tool_input={"file_path": "billing/tax.py"}),
        Chat(shop, "cursor").send(
            "postToolUse", tool_name="Read", tool_input={"file_path": str(shop / "billing/tax.py")}
        ),
    ]
    assert [memory_id in answer for answer in answers] == [True] * 4
    blog = make_repository(tmp_path / "blog")
    assert Chat(blog).before("Read", file_path=str(blog / "billing/tax.py")) == ""
    assert Chat(shop, work=False).before("Read", file_path=str(shop / "billing/tax.py")) == ""


def test_a_path_scoped_rule_comes_to_the_agents_that_do_not_load_it(store, shop, chat, noted):
    ingest(caller=owner(), path=shop)
    store.drain()
    call = {"tool_name": "Read", "tool_input": {"file_path": str(shop / "web/app.ts")}}
    assert "never call fetch" in chat.send("PreToolUse", **call)
    assert (
        Chat(shop, "cursor").send("postToolUse", **call)
        == chat.before("Read", file_path=str(shop / "billing/cart.py"))
        == ""
    )


@pytest.mark.parametrize(
    ("note", "command", "other"),
    [
        ("`make deploy` needs the VPN", "cd infra && make deploy ENV=prod", "make test"),
        ("`make deploy` needs the VPN", "make build deploy", "make build test"),
        ("`make deploy` needs the VPN", "timeout 60 make deploy", "timeout 60 make test"),
        ("`make deploy` needs the VPN", "bash -lc 'make deploy'", "git commit -m 'make deploy'"),
        ("`alembic upgrade` locks orders", "docker compose exec web alembic upgrade head", "docker compose up"),
        ("pnpm db:migrate wipes the seed data", "pnpm run db:migrate", "pnpm run db:seed"),
        ("Run pytest with -p no:randomly, or the cache tests flake", "uv run pytest -q tests/", "uv run ruff check"),
        ("terraform apply must never run from a laptop", "terraform apply -auto-approve", "terraform plan"),
        ("`git push` goes to the fork", "git push -u origin x", "git status"),
        ("Commit messages end with the ticket's number", "git add . && git commit -m Fix", "git log"),
        ("don't push, I do that", "git push", "git commit -m Fix"),
        ("PR descriptions name the test that was run", "gh pr create --fill", "gh run rerun 7"),
        ("We make test data with Faker; `npm test:e2e` is slow", "npm test:e2e", "npm test"),
    ],
)
def test_a_note_comes_once_before_its_command_and_before_no_other(chat, noted, note, command, other):
    memory_id = noted(note)
    assert chat.before("Bash", command=other) == chat.before("Bash", command="ls -la") == ""
    assert memory_id in chat.before("Bash", command=command)
    assert chat.works(command) == ""


def test_a_note_that_the_briefing_had_or_that_is_forgotten_does_not_come(store, shop, chat, noted):
    memory_id = noted("`make deploy` needs the VPN")
    assert memory_id in chat.start()
    assert chat.before("Bash", command="make deploy") == ""
    store.tool("memory_forget", folder=shop, id=[memory_id])
    assert Chat(shop).before("Bash", command="make deploy") == ""


def test_a_disputed_note_never_comes_without_the_later_words(store, shop, chat, noted):
    older = noted("billing/tax.py rounds half up. Finance reviews each change to it.")
    later = noted("Tax is now rounded half to even.")
    store.tool("memory_relate", from_id=later, to_id=older, relation="contradicts", folder=shop)
    assert '"later_note_says":"Tax is now rounded half to even."' in chat.edit("billing/tax.py")
    lines = {line[-22:-10]: line for line in store.tool("memory_context", folder=shop).splitlines()}
    assert "(a later note says: Tax is now rounded half to even.)" in lines[older]
    assert "a later note" not in lines[later]
