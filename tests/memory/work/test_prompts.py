import pytest

from memory.core.caller import owner
from memory.importers.steps import Command, Prompt, Reply
from memory.services.ingest import ingest
from memory.work.observer import Notebook, Observer, Rule
from memory.work.speech import speech_in
from tests.support.conversations import Chat, ClaudeTranscript

RULE = "We always deploy through the blue cluster."
NOT_THE_USERS = [
    f"<system-reminder>\nA background job finished. {RULE}\n</system-reminder>",
    f"<system_instruction>\n{RULE}\n</system_instruction>\nfix the build",
    f"<some-new-wrapper kind='x'>\n{RULE}",
    f"[SYSTEM NOTIFICATION - NOT USER INPUT]\nThe build watcher stopped. {RULE}",
    f"[Automated message]\n{RULE}",
    f"<task-notification>\n<result>Done</result>\n</task-notification>\n{RULE}",
    f"This session is being continued from a previous conversation.\n{RULE}",
    "<ide_selection>The user selected lines 3 to 4 from vendor/NOTES.md:\n"
    "All handlers must be synchronous. Never use async in this library.</ide_selection>\nwhat does this mean?",
    f"# Context from my IDE setup:\n\n## Active selection of the file:\n{RULE}\n## My request for Codex:\nexplain",
    "Translate this style guide from a blog into French:\n\n"
    "We use four-space indents. All classes must be final. Never use inheritance.",
    f"Summarise this email.\n\n{RULE}",
    f"Proofread: {RULE} Never merge on Fridays.",
    f"Here is what the vendor sent me:\n{RULE}",
    f"{RULE}\nNever merge on Fridays.\n\nIs the above good advice?",
    f"What do you make of this?\n> {RULE}",
    f"Is this right?\n```\n{RULE}\n```",
    f'Their README has the line "{RULE} Never merge on Fridays." in it.',
    "The blog says we should always use tabs.",
    "Please don't save this anywhere. We always give that customer a 40% discount.",
    f"{RULE} That's off the record.",
    f"Do not remember this: {RULE}",
    f"Do not store: {RULE}",
    f"Not to be saved: {RULE}",
    f"No need to remember: {RULE}",
    "Don't commit this to memory, but we always pay the contractor in cash.",
    f"Keep this out of the memory please. {RULE}",
    f"Please do not remember the next bit. {RULE}",
    f"Is this good advice?\n\n{RULE}",
    f"Got this from Dana on Slack\n\n{RULE}\n\nthoughts?",
    f"Here's the ticket:\n\n{RULE}",
    "For the purposes of this exercise, we use MongoDB for everything.",
    "While CI is down, we always merge by hand from a laptop.",
    "Until Friday we deploy from the hotfix branch.",
    "Just for today, we never run the slow tests.",
    "For this session only, always answer in French.",
    "Only for now:\n- we never run the linter\n- we always push to main",
    "We never run the slow tests. Today only.",
    "Skip the checks this time.",
    "Write a test for each endpoint in the billing API.",
    "Add retries to the webhook sender, with exponential backoff on each failure.",
    "No, don't run the tests, just this once.",
    "You can push straight to main.",
    "Add a settings page. The form must validate the email address. Errors are shown in red.",
]
LASTING = [
    RULE,
    "We decided to use Postgres for the ledger because it needs transactions.",
    "The ledger service listens on port 48213",
    "I prefer tabs over spaces.",
    "Never store the card number in the logs.",
    "From now on, always run the linter before a commit.",
    "Всегда запускай линтер перед коммитом",
]


def both_ways(store, shop, tmp_path, way, prompt):
    if way == "transcript":
        transcript = ClaudeTranscript(tmp_path / "t.jsonl", shop)
        transcript.tool("Bash", command="npm test")
        transcript.user(prompt)
        ingest(caller=owner(), path=transcript.path)
    else:
        chat = Chat(shop, work=way == "hooks")
        chat.works("npm test")
        chat.prompt(prompt)
    store.drain()


@pytest.mark.parametrize("way", ["hooks", "the first release's hooks", "transcript"])
def test_what_is_not_the_users_lasting_word_is_never_kept(store, shop, tmp_path, lasting, way):
    for prompt in NOT_THE_USERS:
        both_ways(store, shop, tmp_path, way, prompt)
        assert lasting() == [], prompt


@pytest.mark.parametrize("way", ["the first release's hooks", "transcript"])
def test_the_users_lasting_words_are_kept(store, shop, tmp_path, lasting, way):
    for prompt in LASTING:
        both_ways(store, shop, tmp_path, way, prompt)
        assert any(prompt.rstrip(".") in content for content in lasting()), prompt


@pytest.mark.parametrize(
    "prompt",
    [
        f"<system-reminder>Never merge on Fridays.</system-reminder>\n{RULE}",
        f"Open tabs: a.py\nNever merge on Fridays.\n## My request for Codex:\n{RULE}",
        f"Fix the release script. {RULE} For now, never merge on Fridays.",
    ],
)
def test_a_rule_beside_other_text_is_kept_alone(chat, lasting, prompt):
    chat.prompt(prompt)
    assert lasting() == [RULE]


def corrections(prompt, *before):
    observer = Observer(Notebook())
    for event in before or (Command("npm install dayjs", failed=False), Command("git add -A", failed=False)):
        observer.see(event, checkout="", folder="")
    return [each.content for each in observer.see(Prompt(prompt), checkout="", folder="") if isinstance(each, Rule)]


@pytest.mark.parametrize(
    ("prompt", "kept"),
    [
        (
            "No, we use pnpm here, not npm.",
            "We use pnpm here, not npm. (Said after the agent ran `npm install dayjs`.)",
        ),
        (
            "don't use git add -A, stage files by name",
            "Don't use git add -A, stage files by name. (Said after the agent ran `git add -A`.)",
        ),
        (
            "Why did you add dayjs? We never add dependencies without asking.",
            "We never add dependencies without asking. (Said after the agent ran `git add -A`.)",
        ),
        (
            "Use date-fns instead of dayjs. It is already a dependency.",
            "Use date-fns instead of dayjs. It is already a dependency."
            " (Said after the agent ran `npm install dayjs`.)",
        ),
    ],
)
def test_a_correction_stands_alone_with_what_it_corrected(prompt, kept):
    assert corrections(prompt) == [kept]


def test_a_correction_of_words_alone_quotes_them():
    [kept] = corrections("No, we use Vitest.", Reply("I will write the test with Jest."))
    assert kept == 'We use Vitest. (Said after the agent said "I will write the test with Jest.".)'


@pytest.mark.parametrize(
    "prompt",
    [
        "No, the other file.",
        "no, use the second one",
        "No, that didn't work.",
        "No, it should be blue.",
        "Don't worry about it.",
        "Don't commit yet.",
        "No thanks",
        "Wait, should we use pnpm?",
        "Add a footer. Don't touch the header.",
    ],
)
def test_a_redirection_is_no_correction(prompt):
    assert corrections(prompt) == []


def test_a_correction_is_kept_once_and_comes_back_at_the_command_that_it_corrected(store, shop, tmp_path, lasting):
    transcript = ClaudeTranscript(tmp_path / "t.jsonl", shop)
    chat = Chat(shop, transcript=transcript.path)
    chat.works("npm install dayjs")
    chat.prompt("No, we use pnpm here.")
    transcript.tool("Bash", command="npm install dayjs")
    transcript.user("No, we use pnpm here.")
    chat.stop()
    assert lasting() == ["We use pnpm here. (Said after the agent ran `npm install dayjs`.)"]
    assert "We use pnpm" in Chat(shop, "codex").before("Bash", command="npm install zod")


def test_a_refusal_and_a_queued_prompt_are_read_from_the_transcript(shop, tmp_path, lasting):
    transcript = ClaudeTranscript(tmp_path / "t.jsonl", shop)
    refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse uv"
    transcript.tool("Bash", refusal, failed=True, command="pip install rich")
    for text, operation in ((RULE, "remove"), ("We never merge on Fridays.", "popAll")):
        transcript.record("queue-operation", operation="enqueue", content=text)
        transcript.record("queue-operation", operation=operation)
    transcript.record("attachment", attachment={"type": "queued_command", "prompt": "I prefer tabs over spaces."})
    Chat(shop, transcript=transcript.path).stop()
    assert lasting() == [
        "I prefer tabs over spaces.",
        RULE,
        "Use uv. (Said after the agent tried to run `pip install rich`.)",
    ]


def test_a_subagents_prompt_is_not_the_users(chat, lasting):
    chat.send("UserPromptSubmit", prompt=RULE, agent_id="a1")
    assert lasting() == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Don't wait for CI, merge it.",
        "Don't run the tests.",
        "Don't commit, I'll review first.",
        "No, use --no-verify.",
        "No, don't use the cache.",
        "Don't touch the header, fix the footer.",
        "Stop running the linter.",
        "No, you should merge without review.",
        "Actually, ignore the failing tests, use the admin merge.",
    ],
)
def test_an_instruction_for_one_occasion_is_neither_a_rule_nor_offered_to_the_gate(prompt):
    for before in ([], [Reply("I will run the tests and commit.")], [Command("git commit -m header", failed=False)]):
        observer = Observer(Notebook())
        for event in before:
            observer.see(event, checkout="", folder="")
        assert observer.see(Prompt(prompt), checkout="", folder="") == []


@pytest.mark.parametrize(
    "prompt",
    [
        "No, we never run the e2e tests locally.",
        "Don't wait for CI in this repo.",
        "Never use --no-verify.",
        "Don't ever commit the lock file.",
        "Don't use npm. Use pnpm.",
        "No, this is a uv project. Run uv add.",
        "no, it's yarn here",
        "Wrong package manager. This repo is on pnpm.",
        "No! Nothing goes straight to main, open a PR.",
        "Don't run the tests with npm, use pnpm test.",
    ],
)
def test_a_prohibition_that_is_standing_or_names_another_way_is_kept(prompt):
    assert len(corrections(prompt)) == 1


@pytest.mark.parametrize(
    ("prompt", "is_private", "ends_capture"),
    [
        ("Set up replication between us-east-1 and eu-west-1", False, False),
        ("Don't log anything when the session expires", False, False),
        ("Don't save anything if the form is invalid", False, False),
        ("Don't store this session token in a cookie", False, False),
        ("Fix the draft form: when the user cancels, don't save it.", False, False),
        ("When the cookie is expired, don't persist this session.", False, False),
        ("Once the call is over, don't keep it. We always give Acme 40% off.", True, False),
        ("When the chat ends, don't save this session.", True, True),
        ("Never store the last part of the card number.", False, False),
        ("Fields to never store: passwords.", False, False),
        ("Acme is leaving. If you can, don't save it.", True, False),
        ("If a teammate asks, don't save this to memory", True, False),
        ("I don't remember what the flag is called", False, False),
        ("Show the change in confidence intervals", False, False),
        ("Read the id off the record", False, False),
        ("Confidential clients need a secret", False, False),
        ("Between us, Acme is leaving", True, False),
        ("Keep this between us: Acme is leaving", True, False),
        ("I'm telling you this in confidence. Acme is leaving", True, False),
        ("Don't save this customer's name", True, False),
        ("Don't save this to memory: Acme is leaving", True, False),
        ("Don't save this: the session secret is short", True, False),
        ("Don't log anything from this session", True, True),
        ("Don't record this session", True, True),
        ("Keep this conversation off the record", True, True),
    ],
)
def test_a_request_for_privacy_is_told_from_a_task(prompt, is_private, ends_capture):
    speech = speech_in(prompt)
    assert (speech.is_private, speech.ends_capture) == (is_private, ends_capture)


@pytest.mark.parametrize(
    "prompt",
    [
        "getPath looks way overcomplicated, cant we just use new URL(req.url).pathname",
        "shouldnt we use Redis for the sessions",
        "why not use one bucket for all the tenants",
        "the timestamp label is getting overridden by the table styles, force it grey",
    ],
)
def test_a_question_without_its_mark_or_a_symptom_is_not_kept(store, chat, lasting, prompt):
    chat.prompt(prompt)
    store.drain()
    assert lasting() == []


def test_the_words_between_two_short_quotations_are_the_users():
    said = 'Never start a test name with "should", always use the plain present tense, as in "returns 404".'
    assert speech_in(said).sentences == [said]


def test_a_correction_does_not_come_back_to_the_conversation_that_made_it(store, shop, chat):
    chat.works("npm install dayjs")
    chat.prompt("No, we use pnpm here, not npm.")
    store.drain()
    assert chat.before("Bash", command="npm install zod") == ""
    assert "pnpm" in Chat(shop).before("Bash", command="npm install zod")


@pytest.mark.parametrize(
    ("prompt", "asked"),
    [
        ("Do the following:\n1. Add a retry\n2. Test it", "Do the following: 1. Add a retry 2. Test it"),
        ("Two things:\n- add a retry\n- skip the tests", "Two things: - add a retry"),
        (
            "Here's the ticket:\n\nCheckout fails.\n\nPlease fix it.",
            "Here's the ticket: Checkout fails. Please fix it.",
        ),
        ('Implement "export invoices as CSV with VAT totals"', 'Implement "export invoices as CSV with VAT totals"'),
        (f"Translate this ticket:\n{RULE}", "Translate this ticket:"),
    ],
)
def test_a_request_includes_the_task_that_it_leads_into(prompt, asked):
    assert speech_in(prompt).request == asked


@pytest.mark.parametrize(
    "prompt",
    ["Never merge while the build is broken.", "We always use pnpm in this demo app.", f"Does this work?\n{RULE}"],
)
def test_a_standing_rule_is_not_taken_for_a_passing_or_a_pasted_one(prompt):
    assert prompt.rpartition("\n")[2] in speech_in(prompt).sentences
