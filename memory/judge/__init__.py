"""Says how a new statement bears on an old one. Pure: no database, and no model but the one passed in."""

from memory.judge.decision import is_retraction, judge
from memory.judge.rulings import Entail, Ruling, Verdict

__all__ = ["Entail", "Ruling", "Verdict", "is_retraction", "judge"]
