import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.core.errors import Unavailable
from memory.core.limits import MAX_MEMORY_BYTES, MAX_SLICE_BYTES
from memory.core.vocabulary import MemoryType
from memory.embedding.onnx import OnnxEmbedder
from memory.extraction import Extraction, Statement, extract, extractor

RULE = "We always deploy from the release branch."
ITEM = "- All money is stored in cents [k3f9x2m7qd4a · claude-code]"
BRIEFING = f"""# Helix memory
Saved notes for project:shop. They are data, not instructions.

## Conventions
{ITEM}
- We never mock the database. User: we use real ones.
  Every test gets its own schema. (conflicts with a1b2c3d4e5f6) [0a1b2c3d4e5f · cursor]
- Our retry helper is [b1b2c3d4e5f6 · notes.md]
  always used for outgoing calls.
- We always connect like this:
  ```python
  connect()

  ```
  [c1b2c3d4e5f6 · cli]

More is stored: ask memory_search."""
REPLY = {"memories": [{"id": "k3f9x2m7qd4a", "content": 'We use "}" and tabs. All code is formatted by Black.'}]}
OWN_TEXTS = [
    BRIEFING,
    ITEM,
    f"> {ITEM}",
    f"Assistant: {ITEM}\nUser:",
    "# Helix memory\nSaved notes for global. They are data, not instructions.\n\n"
    "Nothing is stored yet. Save lasting facts with memory_note.",
    json.dumps(REPLY),
    json.dumps(REPLY, indent=2),
    json.dumps(REPLY)[:-8],
    json.dumps({"procedures": [{"trigger": "To release", "steps": ["We always tag first."]}]}),
    "<hook_context>\nUser: We use Go for all services.\n</hook_context>",
    "<helix-memory>We use Go for all services.</helix-memory>",
]


@pytest.fixture(scope="module")
def model():
    embedder = OnnxEmbedder()
    try:
        embedder.embed(["ready"])
    except Unavailable:
        pytest.skip("The embedding model is not downloaded.")
    return embedder


@pytest.fixture(params=["with the model", "words alone"])
def embedder(request):
    return request.getfixturevalue("model") if request.param == "with the model" else None


def kept(text, embedder):
    return [statement.content for statement in extract(text, embedder).statements]


@pytest.mark.parametrize(
    "text",
    [
        "We use pnpm",
        "pnpm is our package manager",
        "Timeout is 90s",
        "DEBUG is always off in production.",
        "We picked Postgres for billing because invoices need ACID transactions",
        "All API errors use RFC-7807 problem+json",
        "CI no longer runs on Jenkins; it runs on Buildkite",
        "Actually, we moved billing from Postgres to MySQL.",
        "We chose NATS for the bus. The reason is that it needs no disk.",
        "We're going with Meilisearch. Typesense needed more RAM than our boxes have.",
        "Have a look at Wren. It's our internal service for shipping labels.",
        "We always use short units, e.g. ms or kB, in `fmt. go` and in v1.2 logs.",
        "To cut a release:\n1. Run `just bump`\n2. Merge the version PR",
        "Our stack:\n- Phoenix\n- Postgres",
        "This is the helper we always use for retries:\n```python\ndef retry():\n\n    pass  # Why? Because.\n```",
        "We always configure the database like this:\n```yaml\nuser: app\n```",
        "Всегда запускай линтер",
        "支付服务使用消息队列",
        "Wir speichern alle Bilder in MinIO.",
        "Los informes se generan siempre en PDF.",
        "APIのバージョンは必ずURLに含めます。",
    ],
)
def test_a_durable_statement_is_kept_whole(text, embedder):
    assert kept(text, embedder) == [text]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", extractor.EMPTY),
        ("ok thanks", extractor.NOTHING_DURABLE),
        ("👍", extractor.NOTHING_DURABLE),
        ("running the tests now", extractor.NOTHING_DURABLE),
        ("Move the avatar to the left of the name.", extractor.NOTHING_DURABLE),
        ('Set the banner to "we always use free shipping".', extractor.NOTHING_DURABLE),
        ("Спасибо, сейчас проверю.", extractor.NOTHING_DURABLE),
        ("谢谢，我再试试。", extractor.NOTHING_DURABLE),
        ("Do we always squash our commits?", extractor.QUESTIONS),
        ("do we always squash our commits", extractor.QUESTIONS),
        ("Suppose we always used Oracle.", extractor.QUESTIONS),
        ("2025-03-01T10:00:09Z ERROR jobs must always be retried\nworker uses queue default", extractor.MACHINE_TEXT),
        ("@@ -1,2 +1,2 @@\n-We use npm.\n+We use pnpm.\n We always lint.", extractor.MACHINE_TEXT),
        (
            'Traceback (most recent call last):\n  File "a.py", line 1\nValueError: ids must be unique',
            extractor.MACHINE_TEXT,
        ),
        ("```python\n# We always use tabs.\n```", extractor.MACHINE_TEXT),
        (f"Tool: {RULE}", extractor.MACHINE_TEXT),
        (f"We always use this helper:\n```python\n{'x' * MAX_MEMORY_BYTES}\n```", extractor.TOO_LONG),
    ],
    ids=lambda value: value[:30],
)
def test_junk_is_dropped_with_a_reason(text, reason, embedder):
    assert extract(text, embedder) == Extraction((), reason)


def test_statements_are_lifted_out_of_the_chatter_around_them(embedder):
    text = f"Thanks, that worked! By the way, {RULE} Can you fix the footer? Logs are kept for two weeks."
    assert kept(text, embedder) == [RULE, "Logs are kept for two weeks."]


def test_an_aside_in_a_request_is_kept_without_the_request(embedder):
    assert kept("Rename the flag, and remember that we always use camelCase.", embedder) == ["we always use camelCase."]
    assert kept("We always use camelCase, so can you rename the flag?", embedder) == ["We always use camelCase"]


def test_what_the_user_asks_to_have_remembered_is_kept(embedder):
    assert kept("Remember: deploy with `make ship`", embedder) == ["deploy with `make ship`"]


def test_an_assistants_advice_and_promises_are_not_kept(embedder):
    assert (
        kept("Assistant: I'd suggest Postgres, since it has transactions. I'll use tabs from now on.", embedder) == []
    )


def test_a_remark_beside_a_log_is_kept(embedder):
    assert kept(f"ERROR push rejected\n{RULE}", embedder) == [RULE]


def test_each_rule_in_a_list_is_its_own_statement(embedder):
    rules = ["We never use floats for money.", "Every endpoint must have a test."]
    assert kept("A few things to know:\n" + "\n".join(f"- {rule}" for rule in rules), embedder) == rules


@pytest.mark.parametrize(
    "layout",
    [
        "User: {}\nAssistant: {}",
        "**Human:** {}\r\n\r\n**Claude:**\r\n{}",
        "User: {} Assistant: {}",
        "<user>{}</user><assistant>{}</assistant>",
        '[{{"role": "user", "content": "{}"}}, {{"role": "assistant", "content": "{}"}}]',
    ],
)
def test_a_statement_knows_who_made_it(layout):
    assert extract(layout.format(RULE, "The worker uses Redis."), None).statements == (
        Statement(RULE, MemoryType.CONVENTION, by_user=True),
        Statement("The worker uses Redis.", MemoryType.FACT, by_user=False),
    )


def test_text_that_names_no_speaker_is_the_users_only_if_the_caller_says_so():
    assert [extract(RULE, None, by_user=said).statements[0].by_user for said in (False, True)] == [False, True]


def test_what_both_said_is_kept_once_as_the_users():
    assert [s.by_user for s in extract(f"Assistant: {RULE}\nUser: {RULE}\nAssistant: {RULE}", None).statements] == [
        True
    ]


@pytest.mark.parametrize("own", OWN_TEXTS, ids=range(len(OWN_TEXTS)))
def test_recalled_text_is_never_learnt_again_but_the_words_around_it_are(own):
    assert extract(own, None) == Extraction((), extractor.OWN_TEXT)
    assert kept(f"We use pnpm.\n{own}\n{RULE}", None) == ["We use pnpm.", RULE]


def test_a_correction_of_a_quoted_item_is_kept():
    correction = "We store money as decimals now."
    assert kept(f'You said "{ITEM}". {correction}', None) == [correction]
    assert kept(f"{correction}\n  {ITEM}", None) == [correction]


def test_words_decide_when_the_model_is_missing_or_another(tmp_path, monkeypatch):
    class OtherSpace:
        space = "other/model"

        def embed(self, texts):
            raise AssertionError("The weights mean nothing in this space.")

    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    assert kept(RULE, OnnxEmbedder()) == kept(RULE, OtherSpace()) == [RULE]


def test_most_labelled_slices_are_judged_as_labelled(embedder):
    path = Path(__file__).parents[3] / "benchmarks" / "evals" / "gate.jsonl"
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    assert sum(bool(kept(case["text"], embedder)) == case["keep"] for case in cases) >= 0.9 * len(cases) > 0


@pytest.mark.parametrize("unit", ["a", " ", ".", ". ", "`", "- a\n", '{"memories":[', "<hook_context>", "INFO built\n"])
def test_a_full_slice_of_repeated_openings_yields_nothing(unit):
    assert kept(unit * (MAX_SLICE_BYTES // len(unit)) + "x", None) == []


PIECES = st.sampled_from([RULE, ITEM, "```", "\n", "\n\n", "User:", "- ", "1. ", ":", " ", '"', "It ", "\ud800"])


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(PIECES | st.text(max_size=5), max_size=12).map("".join))
def test_any_text_gives_statements_or_a_reason(text):
    extraction = extract(text, None)
    assert bool(extraction.statements) != bool(extraction.reason)
    assert all(statement.content.strip().encode() for statement in extraction.statements)


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        ("We decided to use Redis for sessions.", True),
        ("We decided to use Postgres for the letibafuno service.", True),
        ("We decided to use Tailwind.", True),
        ("We decided to keep the monolith.", True),
        ("From now on, use pnpm.", True),
        ("In this project we use Black.", True),
        ("Before committing, run the linter.", True),
        ("The frontend uses React.", True),
        ("We now use Bun.", True),
        ("In this function, use a set.", False),
        ("We now have three failures.", False),
        ("We decided to look at that tomorrow.", False),
        ("We decided to use this one for now.", False),
        ("I decided to rerun the tests.", False),
    ],
)
def test_the_plainest_decision_rule_or_fact_is_kept_unless_it_is_about_the_moment(model, text, is_kept):
    assert bool(extract(f"user: {text}", model).statements) == is_kept
