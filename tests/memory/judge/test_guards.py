"""What holds however sure the model is, and with no model at all."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.judge import Verdict, compare_words
from memory.judge.decision import decide
from memory.modelhost import Probabilities

SURE_DUPLICATE, SURE_CORRECTION = Probabilities(1, 0, 0, 0), Probabilities(0, 1, 0, 0)
DIFFERENT = [
    ("Retry 3 times", "Retry 5 times"),
    ("Retry three times", "Retry five times"),
    ("The offset is 2 hours", "The offset is -2 hours"),
    ("The upload cap is 5 Gb", "The upload cap is 5 GB"),
    ("The lease lasts 30s", "The lease lasts 30 ms"),
    ("A seat costs $20", "A seat costs €20"),
    ("Compare ids with ==", "Compare ids with ==="),
    ("Alert when load > 4", "Alert when load >= 4"),
    ("The `role` claim is required in every token.", "The `roles` claim is required in every token."),
    ("Call the script with grep -v", "Call the script with grep -V"),
    ("The key is read from API_URL", "The key is read from API_URI"),
    ("Cache the token between runs", "Don't cache the token between runs"),
    ("接口需要鉴权", "接口不需要鉴权"),
    ("Run the migrations before restarting the workers", "Restart the workers before running the migrations"),
    ("I prefer tabs over spaces.", "I prefer spaces over tabs."),
    ("Copy from staging to prod", "Copy from prod to staging"),
]
MORE_DETAILED = [
    ("We use pnpm", "We use pnpm 9"),
    ("Limits are set in the config", "Limits are set in the config, under `quota.burst_size`"),
    ("The role claim is required", "The roles claim is required"),
    ("The variable is ApiBase", "The variable is APIBASE"),
    ("The parser is written in C", "The parser is written in C++"),
    ("Debug logs are on in staging", "Debug logs are on in production"),
]
REWORDED = [
    ("PRs need 2 approvals", "Two people must approve a pull request"),
    ("Calls time out after 10 seconds", "The call timeout is 10s"),
    ("We support Linux and macOS", "We support macOS and Linux"),
    ("Marta owns the ledger.", "The ledger is owned by Marta"),
    ("Never push to main", "Pushing straight to the main branch is forbidden"),
    ("The limit is in `conf/app.toml`: 10,000 rows", "conf/app.toml limits it to 10000 rows"),
]


@pytest.mark.parametrize(("old", "new"), DIFFERENT)
def test_texts_that_differ_in_a_detail_are_flagged_and_never_folded(old, new):
    assert decide(old, new, SURE_DUPLICATE).verdict is Verdict.CONFLICT
    assert compare_words(old, new).verdict is not Verdict.DUPLICATE


@pytest.mark.parametrize(("old", "new"), MORE_DETAILED + [pair[::-1] for pair in MORE_DETAILED])
def test_a_fold_never_drops_a_detail(old, new):
    assert Verdict.DUPLICATE not in (decide(old, new, SURE_DUPLICATE).verdict, compare_words(old, new).verdict)


@pytest.mark.parametrize(("old", "new"), REWORDED)
def test_the_guards_let_a_rewording_fold(old, new):
    assert decide(old, new, SURE_DUPLICATE).verdict is Verdict.DUPLICATE


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The timeout is 30s in staging", "The timeout is 90s in production"),
        ("On Windows the shell is pwsh", "On macOS the shell is zsh"),
        ("Agent 2 fact 17: the cache holds 17 entries", "Agent 2 fact 18: the cache holds 18 entries"),
    ],
)
def test_notes_on_other_environments_or_numbered_things_are_never_retired(old, new):
    assert decide(old, new, SURE_CORRECTION).verdict is Verdict.CONFLICT
    assert compare_words(old, new).verdict is Verdict.DISTINCT


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("The API listens on port 8080.", "our API listens on  port 8080", Verdict.DUPLICATE),
        ("Meet at the caf\u00e9", "Meet at the cafe\u0301.", Verdict.DUPLICATE),
        ("Timeout is 30s", "Timeout is 90s", Verdict.CONFLICT),
        ("CI runs on Jenkins", "CI runs on Buildkite", Verdict.CONFLICT),
        ("CI runs on Jenkins", "CI no longer runs on Jenkins; it runs on Buildkite", Verdict.CONFLICT),
        ("api uses Redis", "worker does not use Redis", Verdict.DISTINCT),
        ("Worker 3 handles the mail queue", "Worker 4 handles the mail queue", Verdict.DISTINCT),
    ],
)
def test_words_alone_fold_what_is_plainly_the_same_and_flag_a_likely_correction(old, new, expected):
    assert compare_words(old, new).verdict is expected


PIECES = st.sampled_from(["not", "now", "Redis", "uses", "30s", "seven", "==", "`a_b`", "the", "before", "İ", "."])
TEXTS = st.lists(PIECES, max_size=8).map(" ".join) | st.text(max_size=30)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(TEXTS, TEXTS)
def test_words_alone_never_retire_and_no_reason_quotes_a_text(old, new):
    assert compare_words(old, new).verdict is not Verdict.SUPERSEDES
    pair = f"{old} zanzibar", f"{new} zanzibar"
    assert "zanzibar" not in compare_words(*pair).reason + decide(*pair, SURE_DUPLICATE).reason


@pytest.mark.parametrize(
    ("new", "disagree_backwards", "verdict"),
    [
        ("The build matrix has Node 22", True, Verdict.SUPERSEDES),
        ("The build matrix has Node 22", False, Verdict.CONFLICT),
        ("The test matrix has Node 22", True, Verdict.CONFLICT),
        ("We moved every job to Bun", False, Verdict.SUPERSEDES),
        ("Every job runs on Bun", True, Verdict.SUPERSEDES),
        ("Every job runs on Bun", False, Verdict.CONFLICT),
    ],
)
def test_a_likely_correction_needs_a_second_sign_and_no_twin(new, disagree_backwards, verdict):
    likely, compatible = Probabilities(0, 0.94, 0, 0.06), Probabilities(0, 0.1, 0, 0.9)
    ruling = decide("The build matrix has Node 20", new, likely, likely if disagree_backwards else compatible)
    assert ruling.verdict is verdict
