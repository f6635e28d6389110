"""Plays Claude Code or Codex: runs the hook command lines in its config, with the input that it would give them."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any
from uuid import uuid4

CONFIGS = {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}


class Conversation:
    """Each method returns the text that the hooks added."""

    def __init__(self, helix: Any, agent: str, checkout: Path) -> None:
        self.agent, self._checkout, self._environment = agent, checkout, helix.environment
        user_folder, self._session = Path(helix.environment["HOME"]), str(uuid4())
        self._hooks = json.loads((user_folder / CONFIGS[agent]).read_bytes())["hooks"]
        self._transcript = user_folder / f"{self._session}.jsonl"
        self._transcript.touch()

    def start(self) -> str:
        return self._send("SessionStart", source="startup")

    def prompt(self, text: str) -> str:
        return self._send("UserPromptSubmit", prompt=text)

    def reply(self, text: str) -> str:
        return self._send("Stop", last_assistant_message=text)

    def read(self, path: str) -> str:
        if self.agent == "codex":
            return self.run(f"sed -n '1,200p' {path}", 0, "")
        return self._use("Read", {"file_path": str(self._checkout / path)})

    def edit(self, path: str) -> str:
        if self.agent == "codex":
            return self._use("apply_patch", {"command": f"*** Begin Patch\n*** Update File: {path}\n*** End Patch"})
        return self._use("Edit", {"file_path": str(self._checkout / path)})

    def run(self, command: str, status: int, output: str) -> str:
        call_id = uuid4().hex
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": call_id}
        before = self._send("PreToolUse", **call)
        if self.agent == "codex":  # It tells only its transcript how a command ended.
            result = f"Exit code: {status}\nWall time: 1 seconds\nOutput:\n{output}"
            self._record(
                type="function_call", name="shell", arguments=json.dumps({"command": command}), call_id=call_id
            )
            self._record(type="function_call_output", output=result, call_id=call_id)
            return before + self._send("PostToolUse", tool_response=output, **call)
        if status:
            return before + self._send("PostToolUseFailure", error=f"Exit code {status}\n{output}", **call)
        return before + self._send("PostToolUse", tool_response={"stdout": output, "stderr": ""}, **call)

    def _use(self, tool: str, arguments: dict[str, str]) -> str:
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": uuid4().hex}
        return self._send("PreToolUse", **call) + self._send("PostToolUse", tool_response={}, **call)

    def _record(self, **payload: str) -> None:
        with self._transcript.open("a", encoding="utf-8") as file:
            print(json.dumps({"type": "response_item", "payload": payload}), file=file)

    def _send(self, event: str, **fields: Any) -> str:
        common = {"session_id": self._session, "cwd": str(self._checkout), "transcript_path": str(self._transcript)}
        payload, added = json.dumps({"hook_event_name": event, **common, **fields}).encode(), ""
        for group in self._hooks.get(event, []):
            if "matcher" in group and not re.fullmatch(group["matcher"], fields.get("tool_name", "")):
                continue
            for hook in group["hooks"]:
                answer = subprocess.check_output(
                    hook["command"], shell=True, input=payload, cwd=self._checkout, env=self._environment
                )
                added += json.loads(answer or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")
        return added
