"""Says how a newer text bears on an older one: by a learned model, with guards that can only prevent a loss."""

from memory.judge.decision import notice, rule_on
from memory.judge.plain import compare_words
from memory.judge.rulings import Ruling, Verdict

__all__ = ["Ruling", "Verdict", "compare_words", "notice", "rule_on"]
