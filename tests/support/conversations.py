"""Plays an agent's part in a conversation, by sending the events that its hooks would."""

import json
import subprocess
from uuid import uuid4

from mcp_bridge.hooks import names, service
from mcp_bridge.hooks.events import event_in
from memory.core.caller import Caller


class Chat:
    """One conversation in this process, in the words of Claude Code unless `send` is given another's."""

    def __init__(self, folder, agent="claude-code", *, session="", transcript=None, work=True, **rights):
        self.caller, self.session = Caller(agent, str(folder), **rights), session or uuid4().hex
        self.folder, self.transcript, self.work = folder, transcript, work

    def send(self, name, **fields):
        common = {"session_id": self.session, "cwd": str(self.folder), "transcript_path": str(self.transcript or "")}
        return self.answer(json.dumps({"hook_event_name": name, **common, **fields}).encode())

    def answer(self, body):
        return service.answer(self.caller, event_in(body, self.caller.agent), learns=True, follows_work=self.work)

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)

    def stop(self, reply="Done."):
        return self.send("Stop", last_assistant_message=reply)

    def before(self, tool, **arguments):
        return self.send("PreToolUse", tool_name=tool, tool_input=arguments)

    def after(self, tool, response=None, **arguments):
        return self.send("PostToolUse", tool_name=tool, tool_input=arguments, tool_response=response or {})

    def edit(self, name):
        return self.after("Edit", file_path=str(self.folder / name))

    def works(self, command, output="ok"):
        return self.after("Bash", {"stdout": output, "stderr": ""}, command=command)

    def fails(self, command, output):
        failure = {"tool_input": {"command": command}, "error": f"Exit code 1\n{output}", "tool_use_id": uuid4().hex}
        return self.send("PostToolUseFailure", tool_name="Bash", **failure)


class HookedChat(Chat):
    """One conversation with a daemon, through the hook's own command. Without `work`, capture is off."""

    def __init__(self, helix, *arguments, **options):
        super().__init__(*arguments, **options)
        self.helix = helix

    def answer(self, body):
        command = [self.helix.programs / "helix-mcp", "hook", "--agent", self.caller.agent]
        flags = ["--home", self.helix.home.path, *([names.WORK, names.CAPTURE] if self.work else [])]
        environment = {**self.helix.environment, "HELIX_HOOK_SECONDS": "30"}
        printed = subprocess.run([*command, *flags], input=body, env=environment, capture_output=True, check=True)
        return json.loads(printed.stdout).get("hookSpecificOutput", {}).get("additionalContext", "")


class ClaudeTranscript:
    """Writes a transcript as Claude Code does."""

    def __init__(self, path, folder, session="", at="2026-03-14T12:00:00Z"):
        self.path, self.session = path, session or uuid4().hex
        self.common = {"sessionId": self.session, "cwd": str(folder), "gitBranch": "main", "timestamp": at}

    def record(self, kind, **fields):
        with self.path.open("a") as file:
            file.write(json.dumps({"type": kind, **self.common, **fields}) + "\n")

    def user(self, content):
        self.record("user", message={"role": "user", "content": content})

    def assistant(self, content):
        self.record("assistant", message={"role": "assistant", "content": content})

    def tool(self, name, result="ok", *, failed=False, **arguments):
        call = uuid4().hex
        self.assistant([{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        self.user([{"type": "tool_result", "tool_use_id": call, "content": result, "is_error": failed}])
