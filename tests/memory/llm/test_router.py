import json
import time
from datetime import UTC, datetime
from email.utils import formatdate

import pytest
from django.utils import timezone

from helix_site.doctor.daemon import check_daemon
from helix_site.preferences import services as preferences
from memory.diagnostics import health
from memory.llm import meter, router
from memory.llm.providers import configured
from memory.models import Job, Provenance

SAID, TIDIED = "We basically use pnpm for every package.", "We use pnpm for every package."


def learn(store, text=SAID):
    reply = store.tool("memory_write", content=text)
    store.drain()
    return reply


def gemini_429(*details):
    return 429, {}, {"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "details": list(details)}}


def test_keys_in_the_environment_turn_nothing_on(store, turn_on):
    servers = turn_on()
    assert learn(store)["status"] == "stored"
    assert not any(server.received for server in servers)


@pytest.mark.parametrize(
    ("name", "path", "key_header", "schema_at"),
    [
        (
            "gemini",
            "/models/gemini-3.5-flash-lite:generateContent",
            "x-goog-api-key",
            "generationConfig.responseJsonSchema",
        ),
        ("openai", "/chat/completions", "authorization", "response_format.json_schema.schema"),
        ("ollama", "/api/chat", None, "format"),
        ("compatible", "/chat/completions", None, "response_format.json_schema.schema"),
    ],
)
def test_each_provider_is_asked_in_its_own_protocol(store, turn_on, name, path, key_header, schema_at):
    [server] = turn_on(name)
    assert learn(store)["status"] == "queued"
    [request] = server.received
    assert request.path == path
    assert [header for header, value in request.headers.items() if "made-up" in value] == [key_header] * bool(
        key_header
    )
    schema = request.body
    for key in schema_at.split("."):
        schema = schema[key]
    assert schema["properties"]["answers"]["maxItems"] == 1
    answer = schema["properties"]["answers"]["items"]
    assert (answer["additionalProperties"], set(answer["required"])) == (False, set(answer["properties"]))
    assert store.listed(type="project") == [TIDIED]
    [used] = meter.use(days=1)
    assert (used.calls, used.tokens_in, used.tokens_out) == (1, 1000, 200)
    assert used.cost == {"gemini": pytest.approx(0.0008), "openai": pytest.approx(0.0002)}.get(name)
    assert Provenance.objects.get().extractor == used.model


def test_only_redacted_text_that_passed_the_gate_is_sent(store, turn_on):
    [server] = turn_on("openai")
    assert learn(store, "ok thanks")["status"] == "skipped"
    learn(store, "Can you rerun that? Our staging database is always at postgres://app:hunter2hunter2@db.internal/app.")
    [request] = server.received
    sent = json.dumps(request.body)
    assert "staging" in sent
    assert "hunter2" not in sent
    assert "rerun" not in sent


def test_waiting_slices_share_a_request_and_a_repeat_costs_nothing(store, turn_on):
    [server] = turn_on("ollama")
    for text in (SAID, "All timestamps must be stored in UTC.", "We never deploy on Fridays."):
        store.tool("memory_write", content=text)
    store.drain()
    learn(store)
    assert [len(request.items) for request in server.received] == [3]
    assert (len(store.listed()), meter.use(days=1)[0].cache_hits) == (3, 1)


def test_past_the_daily_cap_rules_take_over_and_the_status_says_so(store, turn_on):
    [server] = turn_on("gemini")
    preferences.change({"llm_daily_cap": 2})
    for number in range(40):
        store.tool("memory_write", content=SAID.replace("every", f"every team{number}"), scope=f"project:p{number}")
    store.drain()
    store.reopen()
    assert learn(store)["status"] == "stored"
    assert (len(server.received), health.report().memories, Job.objects.count()) == (2, 41, 0)
    assert router.CAPPED in health.report().notices


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed")
def test_the_daily_cap_starts_again_at_the_users_midnight(store, monkeypatch, request):
    preferences.change({"llm_daily_cap": 1})
    request.addfinalizer(lambda: (monkeypatch.undo(), time.tzset()))
    monkeypatch.setenv("TZ", "AEST-10")
    time.tzset()

    def is_capped_at(moment):
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(f"2026-03-{moment}+10:00").astimezone(UTC))
        return meter.is_capped()

    assert not is_capped_at("14T09:00")
    meter.count_call("openai/any")
    assert [is_capped_at(moment) for moment in ("14T11:00", "14T23:59", "15T00:01")] == [True, True, False]


def test_providers_are_tried_in_order_and_rules_come_last(store, turn_on):
    gemini, openai, ollama = turn_on("gemini", "openai", "ollama")
    gemini.errors.append((400, {}, {"error": {"code": 400, "details": [{"reason": "API_KEY_INVALID"}]}}))
    openai.errors.append((401, {}, {"error": {"message": "Incorrect API key: made-up", "code": "invalid_api_key"}}))
    learn(store)
    assert store.listed() == [TIDIED]
    ollama.errors.append((404, {}, {"error": "model 'small' not found"}))
    learn(store, "We basically never deploy on Fridays.")
    assert "We basically never deploy on Fridays." in store.listed()
    assert [len(server.received) for server in (gemini, openai, ollama)] == [1, 1, 2]
    notices = " ".join(health.report().notices)
    assert notices.count("refused the key") == 2
    assert "made-up" not in notices


@pytest.mark.parametrize(
    "error",
    [
        (429, {"retry-after-ms": "10", "Retry-After": "600"}, {"error": {"code": "rate_limit_exceeded"}}),
        (503, {"Retry-After": "0"}, {"error": "busy"}),
        gemini_429({"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.01s"}),
    ],
)
def test_a_short_delay_is_waited_out(store, turn_on, error):
    [server] = turn_on("openai")
    server.errors.append(error)
    learn(store)
    assert (store.listed(), len(server.received), router.notices()) == ([TIDIED], 2, [])


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        ((429, {"Retry-After": "0"}, {"error": {"code": "insufficient_quota"}}), "out of credit"),
        ((429, {"Retry-After": "600"}, {}), "rate limit"),
        ((429, {"Retry-After": formatdate(time.time() + 7200, usegmt=True)}, {}), "rate limit"),
        (gemini_429({"violations": [{"quotaId": "RequestsPerDayPerProject"}]}, {"retryDelay": "0s"}), "daily quota"),
        ((429, {}, [gemini_429({"retryDelay": "40s"})[2]]), "rate limit"),
        ((200, {}, {"error": "failed part of the way through"}), "not a chat completion"),
        ((302, {"Location": "/elsewhere"}, {}), "refused the request"),
    ],
)
def test_a_provider_that_needs_longer_is_left_alone(store, turn_on, error, reason):
    [server] = turn_on("compatible")
    server.errors.append(error)
    learn(store)
    assert learn(store, "We never deploy on Fridays.")["status"] == "stored"
    assert (len(store.listed()), len(server.received)) == (2, 1)
    assert reason in router.notices()[0]


@pytest.mark.parametrize(("cap", "requests"), [(1, 1), (9, 2)])
def test_a_request_is_retried_once_and_the_retry_counts_against_the_cap(store, turn_on, cap, requests):
    [server] = turn_on("openai")
    preferences.change({"llm_daily_cap": cap})
    server.errors.extend([(503, {"Retry-After": formatdate(0, usegmt=True)}, {})] * 3)
    learn(store)
    [used] = meter.use(days=1)
    assert (len(server.received), used.calls, used.failures) == (requests, requests, requests)


def test_a_missing_key_is_named_and_nothing_waits_for_it(store, turn_on, monkeypatch):
    turn_on("gemini")
    monkeypatch.delenv("GEMINI_API_KEY")
    assert learn(store)["status"] == "stored"
    assert "started without GEMINI_API_KEY" in health.report().notices[0]
    assert any("GEMINI_API_KEY" in check.detail for check in check_daemon() if check.status == "failed")
    assert "free tier" in configured()[0].warning


def test_the_commands_show_the_meter_and_warn_about_gemini(shared_helix):
    assert "No language model is on" in shared_helix.run("usage").stdout
    assert "free tier" in shared_helix.run("config", "llm_providers").stderr
