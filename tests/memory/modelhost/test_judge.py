import subprocess
import sys

import numpy as np
import pytest

from memory.core import runtime
from memory.modelhost import ModelHost

PAIRS = [
    ("The cache holds 100 entries.", "There is room for 100 entries in the cache."),
    ("The cache holds 100 entries.", "The cache now holds 500 entries."),
    ("The cache holds 100 entries, lives in Redis and is cleared nightly.", "The cache now holds 500 entries."),
    ("The cache holds 100 entries.", "The design team meets on Mondays. \ud800"),
]


def test_the_four_relations_are_told_apart():
    rows = np.array(runtime.get(ModelHost).judge(PAIRS))
    assert rows.argmax(axis=1).tolist() == [0, 1, 2, 3]
    assert rows.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_a_pair_scores_the_same_alone_as_beside_longer_ones():
    host, long = runtime.get(ModelHost), ("We keep many notes. " * 40, "我们保存很多笔记。" * 30)
    alone = [host.judge([pair])[0] for pair in (long, *PAIRS)]
    assert np.allclose(host.judge([long, *PAIRS]), alone, atol=1e-4)


def test_a_pair_that_is_too_long_for_the_model_is_left_alone():
    text = "我们保存很多笔记。" * 80
    assert runtime.get(ModelHost).judge([(text, f"{text}!")])[0].coexist == 1


def test_the_judge_runs_without_pytorch():
    script = (
        "import sys; from memory.modelhost import JUDGE_MODEL, models, protocol;"
        "models.Models(lambda: None).get(protocol.Task.JUDGE, JUDGE_MODEL)([('a', 'b')]);"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
