"""Any arguments to a tool, and any query, get an answer or an error that says what to do."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helix_site.preferences import services as preferences
from mcp_bridge.activity import journal
from mcp_bridge.resources import RESOURCES
from mcp_bridge.tools.catalog import TOOLS
from mcp_bridge.tools.dispatch import call_tool
from memory.core.caller import Caller, owner
from memory.core.errors import InvalidInput
from memory.history.verify import first_broken_version
from memory.models import Job
from memory.recall.browse import browse
from memory.recall.listing import Selection
from memory.scopes.resolve import view_for
from tests.support import hostile
from tests.support.memories import judged_by_rules
from tests.support.wire import http, rpc, tool_call

pytestmark = pytest.mark.timeout(300 * hostile.DEPTH)

OPERATORS = [
    *"\"'*^:()+-{}[],.%_\\§ ",
    "AND",
    "OR",
    "NOT",
    "NEAR",
    "NEAR/0",
    "content:",
    "deploy",
    "中",
    "é",
    "👍",
    "\0",
]


def sound_arguments(one="0" * 12, other="1" * 12, scope="project:shop"):
    texts = dict.fromkeys(
        ("query", "task", "content", "text", "subject", "situation", "trigger"), "We deploy with care"
    )
    counts = dict.fromkeys(("k", "limit", "budget_tokens"), 500)
    others = {"scope": scope, "types": ["fact"], "type": "fact", "as_of": "2030-01-01", "source": "user", "cursor": "9"}
    return texts | counts | others | {"from_id": one, "to_id": other, "relation": "uses", "steps": ["Tag", "Push"]}


@pytest.fixture
def stocked(store):
    judged_by_rules(store)
    ids = [store.note(text, scope="project:shop") for text in ("We deploy on Fridays", "结算 uses `pay_api` (v2)")]
    with hostile.strict_parameters():
        yield ids
        store.drain()
        journal.flush()
    assert not Job.objects.exclude(error="").exists()
    assert (hostile.misfits(), first_broken_version()) == (set(), None)


@pytest.mark.parametrize("name", TOOLS)
def test_any_value_for_any_argument(stocked, name):
    sound, parameters = sound_arguments(*stocked), TOOLS[name].parameters
    needed = {each.name: sound[each.name] for each in parameters if each.required}
    optional = {each.name: st.just(sound[each.name]) for each in parameters if each.name in sound}
    odd = st.sampled_from([each.name for each in parameters])

    @hostile.fuzzing(20)
    @given(st.fixed_dictionaries({}, optional=optional), odd, hostile.scalars | hostile.values)
    def run(others, odd_name, odd_value):
        with hostile.done_or_refused():
            reply = call_tool(Caller("tester"), name, {**needed, **others, odd_name: odd_value})
            json.dumps(reply, ensure_ascii=False, allow_nan=False).encode()

    run()


def test_search_syntax_in_a_query_is_only_text(store, stocked):
    pieces = st.lists(st.sampled_from(OPERATORS) | hostile.texts.map(lambda text: text[:40]), max_size=8)

    @hostile.fuzzing(40)
    @given(pieces, st.sampled_from(["", " "]))
    def run(parts, gap):
        noise = gap.join(parts)
        assert "We deploy on Fridays" in store.found(f"deploy on Fridays {noise}", scope="project:shop")
        with hostile.done_or_refused():
            store.tool("memory_about", subject=noise, scope="project:shop")
        with hostile.done_or_refused():
            browse(view=view_for(owner(), "*"), selection=Selection(), query=noise, limit=5, cursor="")

    run()


@pytest.mark.parametrize("name", ["embedding_url", "openai_url", "llm_providers", "embedding_model", "llm_daily_cap"])
def test_a_setting_that_nothing_could_use_is_refused(store, name):
    addresses = ["http://[", "http://127.0.0.1:99999", "http:///v1"] if name.endswith("_url") else []
    for value in ("http://127.0.0.1/" + "x" * 5000, 10**400, float("nan"), [], "half \ud83d", *addresses):
        with pytest.raises(InvalidInput, match=name):
            preferences.change({name: value})


def test_the_mcp_endpoint_reports_no_bug_for_a_malformed_message(shared_helix):
    token, sound = shared_helix.token("fuzzer"), sound_arguments(scope="project:fuzzed")
    reading = [name for name, tool in TOOLS.items() if not tool.writes]
    messages = [
        *(tool_call(name, **{each.name: sound[each.name] for each in TOOLS[name].parameters}) for name in reading),
        *(rpc("resources/read", uri=f"helix://{name}?scope=project:a%00%ED%A0%80") for name in list(RESOURCES)[:2]),
    ]
    spelled = st.sampled_from(messages).map(lambda message: json.dumps(message).encode())
    altered = st.sampled_from(messages).flatmap(hostile.altered).map(lambda message: json.dumps(message).encode())

    @hostile.fuzzing(80)
    @given(altered | spelled.flatmap(hostile.damaged) | spelled | st.just(b"[" * 100_000))
    def run(body):
        reply = http(shared_helix, "POST", "/mcp", body, token=token)
        assert reply.status < 500 and "hit a bug" not in reply.text, reply.text

    run()
