"""Lists the events that Helix hooks into, as each agent names them, and the tools that each is wanted for."""

from enum import Enum, auto
from typing import NamedTuple

CAPTURE = "--capture"  # Learn from prompts.
WORK = "--work"  # With CAPTURE: also from commands, edits and replies. The first release's command lines lack it.


class Moment(Enum):
    START = auto()
    PROMPT = auto()
    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()
    TOOL_FAILED = auto()
    TURN_END = auto()


class Hook(NamedTuple):
    moment: Moment
    tools: str = ""

    @property
    def needs_capture(self) -> bool:
        return self.moment not in (Moment.START, Moment.PROMPT)


_CLAUDE_CHANGES = "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit"
HOOKS = {
    "claude-code": {
        "SessionStart": Hook(Moment.START),
        "UserPromptSubmit": Hook(Moment.PROMPT),
        "PreToolUse": Hook(Moment.BEFORE_TOOL, f"{_CLAUDE_CHANGES}|Read"),
        "PostToolUse": Hook(Moment.AFTER_TOOL, f"{_CLAUDE_CHANGES}|TodoWrite|TaskCreate|TaskUpdate"),
        "PostToolUseFailure": Hook(Moment.TOOL_FAILED, "Bash|PowerShell"),
        "Stop": Hook(Moment.TURN_END),
        "PreCompact": Hook(Moment.TURN_END),
    },
    "codex": {
        "SessionStart": Hook(Moment.START),
        "UserPromptSubmit": Hook(Moment.PROMPT),
        "PreToolUse": Hook(Moment.BEFORE_TOOL, "Bash|apply_patch"),
        "PostToolUse": Hook(Moment.AFTER_TOOL, "Bash|apply_patch|update_plan"),
        "Stop": Hook(Moment.TURN_END),
        "PreCompact": Hook(Moment.TURN_END),
    },
    # Gemini CLI and Cursor add no text before a tool runs. Gemini runs `PreCompress` before every model request.
    "gemini": {
        "SessionStart": Hook(Moment.START),
        "BeforeAgent": Hook(Moment.PROMPT),
        "AfterTool": Hook(Moment.AFTER_TOOL, "^(run_shell_command|read_file|replace|write_file|write_todos)$"),
        "AfterAgent": Hook(Moment.TURN_END),
        "PreCompress": Hook(Moment.TURN_END),
    },
    "cursor": {
        "sessionStart": Hook(Moment.START),
        "beforeSubmitPrompt": Hook(Moment.PROMPT),
        "postToolUse": Hook(Moment.AFTER_TOOL, "Shell|Read|Write|StrReplace|Delete|TodoWrite"),
        "postToolUseFailure": Hook(Moment.TOOL_FAILED, "Shell"),
        "afterFileEdit": Hook(Moment.AFTER_TOOL),
        "afterAgentResponse": Hook(Moment.TURN_END),
        "stop": Hook(Moment.TURN_END),
        "preCompact": Hook(Moment.TURN_END),
    },
}
MOMENTS = {name: hook.moment for hooks in HOOKS.values() for name, hook in hooks.items()}
