"""What the entailment model adds, and what it must not be allowed to spoil."""

import json
from pathlib import Path

import pytest

from memory.judge import Verdict, judge
from memory.modelhost import ModelHost, is_installed

CASES = Path(__file__).parents[3] / "benchmarks" / "evals" / "consolidation_extra.jsonl"
KEEPS_BOTH = (Verdict.DISTINCT, Verdict.CONFLICT)

pytestmark = pytest.mark.skipif(not is_installed(), reason="needs the full extra")


@pytest.fixture(scope="module")
def verdict():
    host = ModelHost()
    yield lambda old, new: judge(old=old, new=new, similarity=0.9, entail=host.entail).verdict
    host.close()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Ask me before deleting files.", "Check with me before you delete any files.", Verdict.DUPLICATE),
        ("The free plan allows 3 projects.", "free plan users get 5 projects", Verdict.SUPERSEDES),
        ("The service account is deploy-bot.", "The service account is release-bot.", Verdict.CONFLICT),
    ],
)
def test_the_model_settles_what_is_reworded(verdict, old, new, expected):
    assert verdict(old, new) is expected
    assert judge(old=old, new=new, similarity=0.9, entail=None).verdict in KEEPS_BOTH


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("CI runs mypy.", "CI runs ruff."),
        ("Code is reviewed.", "Code is tested."),
        ("The service is stateless.", "The library is stateless."),
        ("Tests can use the network", "Tests must use the network"),
        ("Ana is the tech lead.", "Ben is the product lead."),
        ("The sensor samples at 10 Hz.", "The sensor reports at 1 Hz."),
    ],
)
def test_the_model_is_not_believed_where_it_confuses_two_facts(verdict, old, new):
    assert verdict(old, new) in KEEPS_BOTH


def test_no_true_fact_is_lost_among_the_labelled_cases(verdict):
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    separate = [case for case in cases if case["expect"] == "coexist"]
    assert separate
    assert [case["id"] for case in separate if verdict(case["old"], case["new"]) not in KEEPS_BOTH] == []
