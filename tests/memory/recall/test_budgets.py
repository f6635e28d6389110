"""Budgets are checked against a real tokenizer: the multilingual model's, which covers CJK and code."""

import pytest
from tokenizers import Tokenizer

from memory.core.errors import InvalidInput
from memory.embedding.hub import cached_file
from memory.recall.packing import pack
from memory.recall.tokens import compact_json, count_tokens
from tests.support.provision import MULTILINGUAL_MODEL

TEXTS = [
    "支付服务使用消息队列来处理退款请求，第{0}个消费者在失败后会按指数退避重试，并把结果写入审计日志。",
    "def retry_{0}(queue, *, tries=3):\n    for n in range(tries):\n        if queue.pop()['id'] != 0x{0}f: return",
    "Retry rule {0}: the payment queue gives up after five attempts and pages whoever is on call that week.",
]


@pytest.fixture(scope="module")
def real_count():
    tokenizer = Tokenizer.from_file(str(cached_file(MULTILINGUAL_MODEL, "tokenizer.json")))
    tokenizer.no_truncation()
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False).ids)


@pytest.mark.parametrize("template", TEXTS)
def test_the_whole_reply_fits(store, real_count, template):
    for number in range(12):
        store.tool("memory_write", content=template.format(number), type="convention")
    for budget in (10, 60, 150, 300, 700):
        found = store.tool("memory_search", query=template.format(3), k=12, budget_tokens=budget)
        context = store.tool("memory_context", budget_tokens=budget)
        for reply in (compact_json(found), context):
            assert count_tokens(reply) <= budget
            assert real_count(reply) <= budget
    assert 2 <= len(found["memories"]) < 12
    assert "budget_tokens" in found["notice"]
    assert real_count(compact_json(found)) > 700 / 3


def test_the_best_result_is_shortened_rather_than_dropped(store):
    store.note(f"Release checklist: {'verify one more thing, ' * 300}")
    [memory] = store.tool("memory_search", query="release checklist", budget_tokens=200)["memories"]
    assert memory["content"].startswith("Release checklist: verify")
    assert memory["content"].endswith("…")


def test_no_result_is_passed_over_for_a_worse_one_that_is_shorter():
    lengths = [5, 300, 40, 2, 90, 1, 1]
    ranked = [{"id": place, "content": "some words " * length} for place, length in enumerate(lengths)]
    for budget in range(10, 600, 13):
        packed = pack(ranked, [], budget)
        assert [card["id"] for card in packed.cards] == list(range(len(packed.cards)))
        assert all(len(card["content"]) > 120 for card in packed.cards[1:] if card not in ranked)
        assert count_tokens(compact_json(packed.reply())) <= budget
    assert len(packed.cards) > 3  # Nor does the long runner-up take all the room.


def test_a_budget_too_small_for_any_reply_is_refused(store):
    with pytest.raises(InvalidInput, match="`budget_tokens`"):
        store.tool("memory_search", query="anything", budget_tokens=3)


def test_pages_cover_every_memory_once_despite_writes_between_them(store):
    texts = {f"Fact number {number}" for number in range(7)}
    for text in texts:
        store.note(text)
    seen, cursor = [], ""
    for page_number in range(3):
        page = store.tool("memory_list", limit=3, cursor=cursor)
        seen += [memory["content"] for memory in page["memories"]]
        cursor = page.get("next_cursor")
        store.note(f"A latecomer, number {page_number}")
    assert (sorted(seen), cursor) == (sorted(texts), None)
