import json

import pytest

from mcp_bridge import budgets, playground
from mcp_bridge.activity import reports
from mcp_bridge.models import Agent
from memory.core import signals
from memory.core.caller import owner
from memory.core.errors import InvalidInput
from memory.recall.tokens import compact_json, count_tokens

SERVICES = ["billing", "search", "mail", "audit", "export", "login", "media", "chat", "ledger", "report"]
QUERY = "when does the service deploy"


@pytest.fixture
def filled(store):
    for day, name in enumerate(SERVICES, 1):
        reasons = " ".join(f"The {name} team checks step {day * 10 + step} by hand first." for step in range(5))
        store.note(f"The {name} service must deploy on day {day}. {reasons}")
    return store


def test_a_budget_sets_the_default_size_and_detail_for_its_agent_alone(filled):
    budgets.set_budget(name="Small Model", tier="C")
    small = filled.tool("memory_search", query=QUERY, agent="small-model")
    full = filled.tool("memory_search", query=QUERY, agent="other")
    assert (len(small["memories"]), len(full["memories"])) == (3, 8)
    assert set(small["memories"][0]) == {"id", "content", "source"}
    assert small["memories"][0]["content"] == full["memories"][0]["content"][:160] + "…"
    assert count_tokens(filled.tool("memory_context", agent="small-model")) <= 500
    assert count_tokens(filled.tool("memory_context", agent="other")) > 500


def test_a_calls_own_arguments_win_over_the_budget(filled):
    budgets.set_budget(name="*", tier="A", tokens=200)
    assert count_tokens(compact_json(filled.tool("memory_search", query=QUERY, k=10))) <= 200
    assert len(filled.found(QUERY, k=10, budget_tokens=5000)) == 10


def test_the_most_specific_budget_applies_until_it_is_cleared(store):
    for name, tokens in {"*": 300, "local-*": 400, "local-qwen": 500}.items():
        budgets.set_budget(name=name, tier="B", tokens=tokens)
    assert [budgets.allowance_for(name).tokens for name in ("zed", "local-phi", "local-qwen")] == [300, 400, 500]
    budgets.clear_budget("local-qwen")
    assert budgets.allowance_for("local-qwen").tokens == 400
    with pytest.raises(InvalidInput, match="tokens"):
        budgets.set_budget(name="zed", tier="A", tokens=0)


@pytest.mark.parametrize(("tool", "asked"), [("memory_search", "query"), ("memory_context", "task")])
def test_the_playground_shows_the_agents_very_reply_and_leaves_no_trace(filled, tool, asked):
    budgets.set_budget(name="zed", tier="A", tokens=450)
    recalls, before = [], reports.page()

    def count(**news):
        recalls.append(news)

    signals.recalled.connect(count)
    shown = playground.rehearse(playground.as_agent(owner(), "zed"), tool, {asked: QUERY})
    assert (recalls, reports.page(), Agent.objects.count()) == ([], before, 0)

    real = filled.tool(tool, agent="zed", **{asked: QUERY})
    assert (shown.reply if isinstance(real, str) else json.loads(shown.reply)) == real
    assert {each.fate for each in shown.candidates} - {"shortened"} == {"sent", "cut"}
    assert all((each.memory.id in shown.reply) == (each.fate != "cut") for each in shown.candidates)
    assert shown.candidates[0].score.meaning > 0
