"""What the learned judge says of pairs that it was not trained on."""

from pathlib import Path

import pytest

from memory.judge import Verdict, rule_on
from training.judge.pairs import DATA, read_pairs

DUPLICATES = [
    ("We use Vitest", "Vitest is our test runner"),
    ("Marta owns the ledger.", "the ledger is owned by Marta"),
    ("Ask me before dropping tables.", "Check with me before you drop any tables."),
    ("Hot reload is disabled in production.", "hot reload is turned off in prod"),
]
CORRECTIONS = [
    ("The API listens on port 4000", "The API listens on port 4100"),
    ("Timeout is 90s", "Timeout is 30s"),
    ("CI runs on Jenkins", "CI no longer runs on Jenkins; it runs on Buildkite"),
    ("We use Postgres for billing", "We moved billing from Postgres to MySQL"),
    ("I prefer merging over rebasing.", "I prefer rebasing over merging."),
    ("Our DNS host is Gandi.", "Our DNS host is Porkbun."),
    ("The trial allows 3 seats.", "trial users get 5 seats"),
    ("令牌有效期是10分钟。", "令牌有效期是30分钟。"),
]
HARD_CORRECTIONS = [
    ("Run the migrations before restarting the workers", "Restart the workers before running the migrations"),
    ("Compare ids with ==", "Compare ids with ==="),
    ("The upload cap is 5 Gb", "The upload cap is 5 GB"),
    ("测试环境开启缓存", "测试环境关闭缓存"),
    (
        "Sign generated comments as 'AI assistant'.",
        "Final convention, replacing earlier ones: sign generated comments as exactly 'Bot'.",
    ),
]
PARTIAL = [
    ("We use Redis and Kafka", "We no longer use Redis"),
    ("We use Postgres for billing and search", "We moved billing from Postgres to MySQL"),
    ("The timeout is 30s. Logs go to Loki.", "The timeout is 90s."),
]
COMPATIBLE = [
    (
        "We decided to move the search queries of supupavulu to Kafka, since it is cheaper to run.",
        "The manorivike service uses Kafka for search queries because it is cheaper to run.",
    ),
    ("Docs are written in English", "Docs are written in Markdown"),
    ("The date picker crashes on iOS 16.4.", "The date picker crashes on iOS 17.1."),
    ("We use Postgres for search", "We moved billing from Postgres to MySQL"),
    ("Service alpha-3 listens on port 8003", "Service alpha-4 listens on port 8004"),
    ("Agent 2 fact 17: the cache holds 17 entries", "Agent 2 fact 18: the cache holds 18 entries"),
    ("We test with Jest.", "We might switch from Jest to Vitest."),
    ("The gem supports Ruby 3.2.", "The gem supports Ruby 3.3."),
    ("Run tests before committing.", "Run tests before releasing."),
    ("The service is stateless.", "The library is stateless."),
]
UNRELATED = [
    ("any unsafe goes past Hana first", "no tokio. threads are fine"),
    (
        "no dark mode before 1.0, decided with Marco. too many plugins hardcode colours",
        "black stays pinned, Marco bumps it in a separate PR",
    ),
    ("features target the next branch, fixes go to main", "never bump version or run release, Yusuke does that"),
]
DOUBTFUL = [
    ("api uses Redis", "worker does not use Redis"),
    ("api uses Redis", "api uses Postgres"),
    # Only the second adapter saves these two.
    ("Support can view invoices.", "Support can no longer edit invoices."),
    ("Code is hosted on GitLab.", "Issues have moved off GitLab to YouTrack."),
    ("CI runs bandit.", "CI runs pylint."),
    ("Timeout is 30s", "Timeout is 90s in staging"),
    ("Timeout is 30s", "Is the timeout 90s?"),
    ("The team owns locker 7", "The team owns locker 8"),
    ("The proxy listens on port 80", "The proxy listens on port 443"),
    ("The cart calls the catalogue.", "The catalogue calls the cart."),
    ("Tests can use the network", "Tests must use the network"),
    ("Ana is the tech lead.", "Ben is the product lead."),
    ("The sensor samples at 10 Hz.", "The sensor reports at 1 Hz."),
    ("Всегда запускай линтер", "Всегда запускай тесты"),
]
KEEPS_BOTH = {Verdict.DISTINCT, Verdict.CONFLICT}
KINDS = {
    "duplicates": (DUPLICATES, {Verdict.DUPLICATE}),
    "corrections": (CORRECTIONS, {Verdict.SUPERSEDES}),
    "hard corrections": (HARD_CORRECTIONS, {Verdict.SUPERSEDES, Verdict.CONFLICT}),
    "partial corrections": (PARTIAL, {Verdict.CONFLICT}),
    "compatible notes": (COMPATIBLE, {Verdict.DISTINCT}),
    "unrelated notes": (UNRELATED, {Verdict.DISTINCT}),
    "doubtful pairs": (DOUBTFUL, KEEPS_BOTH),
}


@pytest.mark.parametrize(("pairs", "allowed"), KINDS.values(), ids=KINDS)
def test_each_kind_of_pair_gets_its_verdict(pairs, allowed):
    rulings = dict(zip(pairs, rule_on(pairs), strict=True))
    assert {pair: ruling for pair, ruling in rulings.items() if ruling.verdict not in allowed} == {}


def test_none_of_these_pairs_is_in_the_training_data():
    trained = {(pair.old.lower(), pair.new.lower()) for pair in read_pairs(*DATA.glob("*.jsonl"))}
    assert not trained & {(old.lower(), new.lower()) for pairs, _ in KINDS.values() for old, new in pairs}


def test_no_true_fact_is_lost_among_the_labelled_pairs():
    labelled = read_pairs(Path(__file__).parents[3] / "benchmarks" / "evals" / "consolidation.jsonl")
    compatible = [(old, new) for old, new, expect in labelled if expect == "coexist"]
    assert {ruling.verdict for ruling in rule_on(compatible)} - {Verdict.CONFLICT} == {Verdict.DISTINCT}


def test_a_long_text_folds_only_into_its_copy():
    runbook = "The timeout is 30s. " * 800
    rulings = rule_on([(runbook, runbook + "\n"), (runbook, "The timeout is 90s.")])
    assert [ruling.verdict for ruling in rulings] == [Verdict.DUPLICATE, Verdict.DISTINCT]


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        ("The API listens on port 8080", "The API now listens on port 9090", {Verdict.SUPERSEDES}),
        ("The database is Postgres 15", "The database is now Postgres 16", {Verdict.SUPERSEDES}),
        ("We use npm", "We now use pnpm", {Verdict.SUPERSEDES, Verdict.CONFLICT}),
        ("CI runs on Jenkins", "CI now runs on GitHub Actions", {Verdict.SUPERSEDES, Verdict.CONFLICT}),
        ("We use Redis", "We now also use Kafka", {Verdict.DISTINCT}),
    ],
)
def test_the_plainest_statement_of_a_change_is_never_passed_over(old, new, allowed):
    assert rule_on([(old, new)])[0].verdict in allowed
