"""Turns the tool calls of Claude Code, Codex, Gemini CLI and Cursor into actions."""

import json
import re
import shlex

from memory.core.patterns import lazy_pattern
from memory.importers.json_objects import Object, mapping, sequence, string
from memory.importers.steps import Action, Command, Edit, Plan, Read, Todo

_SHELLS = {"Bash", "PowerShell", "Shell", "shell", "shell_command", "exec_command", "run_shell_command"}
_EDITORS = {"Edit", "MultiEdit", "Write", "NotebookEdit", "StrReplace", "Delete", "replace", "write_file"}
_READERS = {"Read", "read_file"}
_PLANNERS = {"TodoWrite", "update_plan", "write_todos"}
_CLOSED = ("completed", "cancelled", "deleted")

_PATCHED_FILE = lazy_pattern(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_TASK_NUMBER = lazy_pattern(r'(?:#|"id": ")(\w+)')
_CODEX_HEADER = lazy_pattern(r"(?:[A-Z][\w ]{1,60}(?::.{0,200})?\n){1,6}?Output:\n?")
_CODEX_EXIT = lazy_pattern(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})$", re.MULTILINE)
_GEMINI_EXIT = lazy_pattern(r"^Exit Code: (-?\d{1,9})$", re.MULTILINE)
_GEMINI_FIELDS = lazy_pattern(
    r"^(?:(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*|Error: \(none\)|</?untrusted_context>)$",
    re.MULTILINE,
)


def action_of(
    tool: str, arguments: Object, output: str = "", failed: bool | None = None, call: str = ""
) -> Action | None:
    """Describe what a tool call did. Returns None for other tools, and for an edit that failed."""
    line = command_line(arguments.get("command") or arguments.get("cmd"))
    patch = line or string(arguments.get("input"))
    if tool == "apply_patch" or (tool in _SHELLS and line.startswith("apply_patch")):
        return None if failed else Edit(tuple(path.strip() for path in _PATCHED_FILE.findall(patch)))
    if tool in _SHELLS:
        folder = _first(arguments, "workdir", "dir_path", "cwd", "working_directory")
        return Command(line, output, failed, call, folder) if line else None
    if failed:
        return None
    if tool in _EDITORS | _READERS:
        path = _first(arguments, "file_path", "notebook_path", "absolute_path", "path")
        return (Edit if tool in _EDITORS else Read)((path,)) if path else None
    return _plan(tool, arguments, output)


def command_line(command: object) -> str:
    """Return a command as it would be typed. Codex gives a list, which usually wraps the line in a shell."""
    if not isinstance(command, list):
        return string(command)
    words = [string(word) for word in command]
    is_wrapped = len(words) > 2 and words[-2] in ("-c", "-lc", "-Command")
    return words[-1] if is_wrapped else shlex.join(words)


def json_object(value: object) -> Object:
    """Return an object that may have come as JSON text."""
    try:
        return mapping(json.loads(value) if isinstance(value, str) else value)
    except (ValueError, RecursionError):
        return {}


def codex_result(text: str) -> tuple[str, bool | None]:
    """Split a result of Codex's into the output and whether the command failed."""
    if header := _CODEX_HEADER.match(text):
        code = _CODEX_EXIT.search(header[0])
        return text[header.end() :], int(code[1]) != 0 if code else None
    fields = json_object(text) if text.startswith('{"output"') else {}
    if "exit_code" in mapping(fields.get("metadata")):
        return string(fields["output"]), fields["metadata"]["exit_code"] != 0
    return text, None


def gemini_result(text: str) -> tuple[str, bool]:
    """Split a result of Gemini's shell into the output and whether the command failed."""
    text = text.partition("<hook_context>")[0]
    codes = _GEMINI_EXIT.findall(text)
    _, label, output = text.partition("Output: ")
    return _GEMINI_FIELDS.sub("", output if label else text).strip(), bool(codes and int(codes[-1]))


def _plan(tool: str, arguments: Object, output: str) -> Plan | None:
    if tool in _PLANNERS:
        items = map(mapping, sequence(arguments.get("todos") or arguments.get("plan")))
        todos = (
            Todo(
                str(item.get("id", place)),
                _first(item, "content", "step", "description"),
                item.get("status") not in _CLOSED,
            )
            for place, item in enumerate(items)
        )
        return Plan(tuple(todos), is_whole=not arguments.get("merge"))  # Cursor can send only what changed.
    if tool == "TaskCreate" and (number := _TASK_NUMBER.search(output)):
        return Plan((Todo(number[1], string(arguments.get("subject")), is_open=True),), is_whole=False)
    if tool == "TaskUpdate" and "status" in arguments:
        todo = Todo(str(arguments.get("taskId")), string(arguments.get("subject")), arguments["status"] not in _CLOSED)
        return Plan((todo,), is_whole=False)
    return None


def _first(fields: Object, *names: str) -> str:
    return next((text for name in names if (text := string(fields.get(name)))), "")
