"""Keyword recall on its own: the embedder is unreachable throughout, so meaning cannot stand in for it."""

import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from helix_site.preferences import services as preferences
from memory.core.caller import owner
from memory.index import damage
from memory.recall.search import search
from memory.recall.weights import Weights
from memory.scopes.resolve import view_for

LITERALS = {
    "pre-commit": "Run pre-commit before pushing",
    "std::vector": "Prefer std::vector to raw arrays",
    "src/app.py": "The entry point is backend/src/app.py",
    "C++": "The engine is written in C++",
    "C#": "The editor is written in C#",
    "@types/node": "Pin @types/node to the runtime's major",
    "what's": "The changelog is titled what's new",
    'a"b': 'The parser rejects a"b as input',
    "retry OR": "On failure retry OR give up",
    "--frozen": "Always pass --frozen to uv",
    "?.": "Use ?. for optional chaining",
    "队列": "支付服务使用消息队列",
    "完了": "デプロイが完了しました",
    "🚀": "Releases are announced with 🚀",
    "ЛИНТЕР": "Всегда запускай линтер",
    "uberprufung": "Die Überprüfung läuft nachts",
    unicodedata.normalize("NFD", "CAFÉ"): "The café closes early",
    "user id": "Call getUserById for lookups",
    "MAX_RETRIES": "Tune max_retries with care",
    "migrating": "Schema migrations need review",
}


@pytest.fixture(autouse=True)
def no_embedder(store):
    preferences.change({"embedding_url": "http://127.0.0.1:1/v1"})  # With no model named, it never connects.


def test_text_is_found_as_it_is_typed(store):
    for text in (*LITERALS.values(), "A vector of commit types for each node in C", "The app has a src folder"):
        store.note(text)
    assert {query: store.found(query)[0] for query in LITERALS} == LITERALS


def test_it_says_that_only_keywords_were_used(store):
    store.note("Run pre-commit before pushing")
    assert "Keyword search only" in store.tool("memory_search", query="pre-commit")["notice"]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.one_of(st.characters(), st.sampled_from('"*():^-+ ‖§NEAROND')), min_size=1).filter(str.strip))
def test_no_query_is_a_syntax_error(store, query):
    store.note("Something to search")
    store.found(query)
    assert not damage.found()


def test_a_common_term_still_counts_though_its_rows_are_not_fetched(store):
    for text in ("The gateway logs to stdout", "The billing gateway retries", "The billing team is small"):
        store.note(text)
    for number in range(12):
        store.note(f"Gateway route {number} is public")
    weights = Weights(common_term_rows=5)
    assert search(view=view_for(owner()), query="billing gateway", k=1, weights=weights).hits[
        0
    ].score.coverage == pytest.approx(1)
    assert len(search(view=view_for(owner()), query="gateway route", k=3, weights=weights).hits) == 3


def test_a_word_still_being_typed_is_found_in_the_dashboard(store):
    store.note("Billing runs on Postgres")
    assert len(search(view=view_for(owner()), query="postg", k=5, as_you_type=True).hits) == 1
