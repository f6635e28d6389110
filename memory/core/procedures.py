"""Formats and parses a procedure's trigger and steps.

They live in its text, so that search, editing and export need no special case.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_STEP = re.compile(r"^(?:\d+[.)]|[-*]) +", re.MULTILINE)
_INDENT = "   "


@dataclass(frozen=True)
class Procedure:
    trigger: str
    steps: list[str]


def separate_steps(given: Sequence[str]) -> list[str]:
    """Split the given steps and strip their numbers. Models often number them, or send the whole list as one."""
    parts = (_STEP.split(step) if _STEP.match(step) else [step] for step in map(str.strip, given))
    return [step.strip() for part in parts for step in part if step.strip()]


def procedure_text(trigger: str, steps: Sequence[str]) -> str:
    numbered = [f"{number}. {step}".replace("\n", f"\n{_INDENT}") for number, step in enumerate(steps, 1)]
    return "\n".join([" ".join(trigger.split()), *numbered])


def parse_procedure(content: str) -> Procedure:
    """Split a text into its trigger and steps. Text with no list in it is its own trigger and single step."""
    first_line, _, rest = content.partition("\n")
    lead, *steps = _STEP.split(rest)
    if not steps:
        return Procedure(first_line, [rest.strip() or first_line])
    trigger = " ".join(f"{first_line} {lead}".split())
    return Procedure(trigger, [step.strip().replace(f"\n{_INDENT}", "\n") for step in steps])
