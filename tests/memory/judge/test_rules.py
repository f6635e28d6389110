"""Promises that hold with no model at all."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.judge import Verdict, is_retraction, judge, lexicon

REPEATS = [
    ("We use pnpm", "pnpm is our package manager"),
    ("Marta owns the ledger.", "the ledger is owned by Marta"),
    ("The cache TTL is 5 minutes.", "cache ttl: 300s"),
    ("Source maps are disabled in production.", "source maps are turned off in prod"),
    ("Meet at the caf\u00e9", "Meet at the cafe\u0301."),
]
CORRECTIONS = [
    ("The API listens on port 4000", "The API listens on port 4100"),
    ("The proxy listens on port 80", "The proxy now listens on port 443"),
    ("The page size is 80", "The page size is 443"),
    ("Timeout is 30s", "Timeout is 90s"),
    ("Timeout is 90s", "Timeout is 30s"),
    ("Python 3.9", "Python 3.13"),
    ("CI runs on Jenkins", "CI no longer runs on Jenkins; it runs on Buildkite"),
    ("We use Postgres for billing", "We moved billing from Postgres to MySQL"),
    ("We use Redis for sessions", "We no longer use Redis"),
    ("I prefer tabs over spaces.", "I prefer spaces over tabs."),
    ("Our CDN is Fastly.", "Our CDN is Bunny."),
    ("The repo is licensed under MIT.", "The repo is licensed under Apache-2.0."),
    ("Limits: The timeout is 30s", "Limits: The timeout is 90s"),
    ("缓存过期时间是10分钟。", "缓存过期时间是30分钟。"),
]
UNSURE = [
    ("Limits: The timeout is 30s. Logs go to Loki.", "API: Logs go to Loki. The timeout is 90s."),
    ("Ops: Backups run nightly. The timeout is 30s.", "Ops: Alerts page Ana by phone. The timeout is 90s."),
    ("The proxy listens on port 80", "The proxy listens on port 443"),
    ("The relay listens on 25", "The relay listens on 587"),
    ("The gateway is on port 8080", "The gateway is on port 8443"),
    ("We use Yarn", "We use pnpm"),
    ("We use Redis and Kafka", "We no longer use Redis"),
    ("We use Postgres for billing and search", "We moved billing from Postgres to MySQL"),
    ("The timeout is 30s. Logs go to Loki.", "The timeout is 90s."),
    ("The legacy app uses Yarn", "We switched from Yarn to pnpm"),
]
SEPARATE = [
    ("api uses Redis", "api uses Postgres"),
    ("api uses Redis", "worker does not use Redis"),
    ("We use Postgres for search", "We moved billing from Postgres to MySQL"),
    ("Service alpha-3 listens on port 8003", "Service alpha-4 listens on port 8004"),
    ("Agent 2 fact 17: the cache holds 17 entries", "Agent 2 fact 18: the cache holds 18 entries"),
    ("The team owns locker 7", "The team owns locker 8"),
    ("Timeout is 30s", "Timeout is 90s in staging"),
    ("Timeout is 30s", "Is the timeout 90s?"),
    ("Timeout is 30s", "Timeout was 90s"),
    ("We test with Jest.", "We might switch from Jest to Vitest."),
    ("The SDK supports Node 20.", "The SDK supports Node 22."),
    ("I don't like pairing.", "My manager likes pairing."),
    ("The gateway calls the ledger.", "The ledger calls the gateway."),
    ("Copy from staging to prod", "Copy from prod to staging"),
    ("Run tests before committing.", "Run tests before releasing."),
    ("The worker processes images.", "The worker stopped yesterday."),
    ("Use grep -v", "Use grep -V"),
    ("Commands: `npm test`", "Commands: `npm run build`"),
    ("Testing: Use ruff", "Linting: Use ruff"),
    ("Uploads: Files stream to disk in parts. The limit is 8.", "Search: Results come best first. The limit is 100."),
    ("Всегда запускай линтер", "Всегда запускай тесты"),
]
PIECES = [" ".join(phrase) for phrase in lexicon.GRAMMAR] + [*",.:;-", "Redis", "use", "30s", "7", "cache", "Ana"] * 25
SENTENCES = st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join) | st.text(max_size=40)


def verdict(old, new, similarity=None):
    return judge(old=old, new=new, similarity=similarity, entail=None).verdict


@pytest.mark.parametrize(("old", "new"), REPEATS)
def test_a_repeat_folds(old, new):
    assert verdict(old, new) is Verdict.DUPLICATE


@pytest.mark.parametrize(("old", "new"), CORRECTIONS)
def test_a_correction_supersedes(old, new):
    assert verdict(old, new) is Verdict.SUPERSEDES


@pytest.mark.parametrize(("old", "new"), UNSURE)
def test_a_partial_or_uncertain_correction_is_only_flagged(old, new):
    assert verdict(old, new) is Verdict.CONFLICT


@pytest.mark.parametrize(("old", "new"), SEPARATE)
def test_a_separate_fact_stays_however_close_its_vector(old, new):
    assert verdict(old, new, similarity=1.0) is Verdict.DISTINCT


@pytest.mark.parametrize(("old", "new"), SEPARATE[:10] + CORRECTIONS)
def test_plain_cases_never_start_the_model(old, new):
    def refuse(pairs):
        pytest.fail("the model was asked")

    assert judge(old=old, new=new, similarity=0.7, entail=refuse).verdict is verdict(old, new)


def test_a_long_text_folds_only_into_its_copy():
    runbook = "The timeout is 30s. " * 800
    assert verdict(runbook, runbook + "\n") is Verdict.DUPLICATE
    assert verdict(runbook, "The timeout is 90s.") is Verdict.DISTINCT


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We no longer use Redis", True),
        ("The SOAP endpoint has been removed.", True),
        ("we stopped publishing to TestFlight", True),
        ("Never use Redis", False),
        ("Old uploads are removed after a year.", False),
        ("Don't forget to tag the release", False),
        ("CI no longer runs on Jenkins; it runs on Buildkite", False),
        ("", False),
    ],
)
def test_a_retraction_only_withdraws(text, expected):
    assert is_retraction(text) is expected


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(SENTENCES, SENTENCES)
def test_any_text_gets_a_ruling_that_does_not_quote_it(old, new):
    assert "zanzibar" not in judge(old=f"{old} zanzibar", new=f"{new} zanzibar", similarity=None, entail=None).reason
    assert verdict(old, new) in Verdict
    assert verdict(old, old) is Verdict.DUPLICATE
