"""Tells a numbered list of steps from a numbered list of things."""

import re

from memory.core.patterns import lazy_pattern

_CUE = lazy_pattern(
    r"\b(steps?|in (this|that|the following)( exact)? order|follow this|how to|procedure|checklist|runbook|workflow)\b"
    r"|(^|> |: )(to|when|before|after) \w",
    re.IGNORECASE,
)
_COMMAND = lazy_pattern(
    r"`|(first|then|next|finally|add|apply|ask|back|build|bump|change|check|checkout|choose|click|clone|commit"
    r"|configure|confirm|copy|create|define|delete|deploy|download|edit|export|fetch|find|fix|format|generate|git|go"
    r"|implement|install|launch|log|make|merge|migrate|move|notify|open|publish|pull|push|read|rebase|register|release"
    r"|remove|rename|restart|review|run|save|select|send|set|start|stop|submit|tag|test|update|upload|verify|wait"
    r"|write)(?![\w.-])",
    re.IGNORECASE,
)


def are_steps(trigger: str, items: list[str], *, is_how_to: bool) -> bool:
    commands = sum(map(is_command, items))
    return len(items) > 1 and (is_how_to or bool(_CUE.search(trigger)) or commands * 2 > len(items))


def is_command(text: str) -> bool:
    return bool(_COMMAND.match(text))
