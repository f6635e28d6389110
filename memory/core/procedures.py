"""Formats and parses a procedure's trigger and steps.

They live in its text, so that search, editing and export need no special case.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_STEP = re.compile(r"^(?:\d+[.)]|[-*]) +", re.MULTILINE)
_NUMBER_IN_LINE = re.compile(r"(?<!\S)\(?(\d{1,2})[.)] +")
_INDENT = "   "


@dataclass(frozen=True)
class Procedure:
    trigger: str
    steps: list[str]


def separate_steps(given: Sequence[str]) -> list[str]:
    """Split the given steps and strip their numbers. Models often number them, or send the whole list as one."""
    parts = (_STEP.split(_on_lines(step)) if _STEP.match(step) else [step] for step in map(str.strip, given))
    return [step.strip() for part in parts for step in part if step.strip()]


def procedure_text(trigger: str, steps: Sequence[str]) -> str:
    numbered = [f"{number}. {step}".replace("\n", f"\n{_INDENT}") for number, step in enumerate(steps, 1)]
    return "\n".join([" ".join(trigger.split()), *numbered])


def parse_procedure(content: str) -> Procedure:
    """Split a text into its trigger and steps. Text with no list in it is its own trigger and single step."""
    first_line, _, rest = _on_lines(content).partition("\n")
    lead, *steps = _STEP.split(rest)
    if not steps:
        return Procedure(first_line, [rest.strip() or first_line])
    trigger = " ".join(f"{first_line} {lead}".split())
    return Procedure(trigger, [step.strip().replace(f"\n{_INDENT}", "\n") for step in steps])


def _on_lines(text: str) -> str:
    """Give each step a line of its own, in one line that counts them: "To release: 1. bump 2. tag"."""
    marks: list[re.Match[str]] = []
    for mark in _NUMBER_IN_LINE.finditer(text) if "\n" not in text else ():
        if int(mark[1]) == len(marks) + 1:
            marks.append(mark)
    if len(marks) < 2:
        return text
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    steps = [text[mark.end() : end].rstrip(" ,;") for mark, end in zip(marks, ends, strict=True)]
    return procedure_text(text[: marks[0].start()].rstrip(" :"), steps)
