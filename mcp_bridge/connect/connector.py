"""Connects and disconnects one agent. Every file is read and checked before any is written."""

import os
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from helix_sdk.connection import Connection
from helix_sdk.errors import HelixError
from mcp_bridge.connect import entries, hook_entries, ledger, tokens
from mcp_bridge.connect.clients import Client, Place
from mcp_bridge.connect.config_file import ConfigFile, Unreadable
from mcp_bridge.connect.entries import SERVER
from mcp_bridge.connect.jsonc import Jsonc
from mcp_bridge.connect.machine import Machine
from mcp_bridge.connect.toml import Toml

PLACEHOLDER = "TOKEN"


@dataclass(frozen=True)
class Choices:
    http: bool = False
    scope: str | None = ""  # The token's default. None leaves it as it is.
    hooks: bool = True
    capture: bool | None = None  # None leaves it as it is, which at first is off.


@dataclass(frozen=True)
class FileChange:
    path: str
    changed: bool
    backup: str | None


@dataclass
class Outcome:
    agent: str
    title: str
    dry_run: bool
    files: list[FileChange] = field(default_factory=list)
    entry: str = ""  # As it stands in the file, without the token.
    notes: list[str] = field(default_factory=list)


class Connector:
    def __init__(
        self, client: Client, daemon: Connection, machine: Machine, project: Path | None, *, dry_run: bool
    ) -> None:
        if project and not (project.is_absolute() and os.path.isdir(project)):  # noqa: PTH112 - It never raises.
            raise HelixError("The project is not a folder.", "Give the full path of one.", code="invalid")
        self.client, self.daemon, self.machine, self.project, self.dry_run = client, daemon, machine, project, dry_run
        self.outcome = Outcome(client.name, client.title, dry_run)
        self._files: dict[Path, ConfigFile] = {}
        self._ledger = ledger.Ledger()
        self._tokens: dict[Path, dict[str, Any] | None] = {}  # What replaces each file's token, once it is saved.
        self._on_failure = ExitStack()

    def connect(self, choices: Choices) -> Outcome:
        places = self.client.places(self.machine, self.project)
        if choices.scope and not choices.http:
            raise _refusal("--scope is for a token.", "Add --http; without it the scope follows the repository.")
        if choices.capture and not (choices.hooks and places[0].hooks_file):
            raise _refusal("Capture needs hooks.", "They exist for claude-code, codex, gemini and cursor.")
        with ledger.editing(self.daemon.home, dry_run=self.dry_run) as self._ledger, self._on_failure:
            for place in places:
                try:
                    self._add_server(place, choices)
                    if place.hooks_file:
                        self._set_hooks(self._file(place.hooks_file), choices)
                except Unreadable as error:
                    hint = f"Fix it and try again, or add this to {place.file} by hand:\n{self.outcome.entry}"
                    raise _refusal(error.message, hint) from None
            self._save()
            if self.project and (pair := [self.client.name, str(self.project)]) not in self._ledger.projects:
                self._ledger.projects.append(pair)
        if self.project:
            self.outcome.notes.append("These files hold this machine's paths, so think twice before committing them.")
        self.outcome.notes += filter(None, [self.client.advice])
        return self.outcome

    def disconnect(self) -> Outcome:
        with ledger.editing(self.daemon.home, dry_run=self.dry_run) as self._ledger:
            for place in self.client.places(self.machine, self.project):
                config = self._file(place.file)
                if entries.wiring_of(config.get(place.shape.key, SERVER)):
                    config.remove([place.shape.key, SERVER])
                self._tokens[place.file] = None
                if place.hooks_file:
                    hook_entries.uninstall(self._file(place.hooks_file), self.client.name)
            self._save()
            self._ledger.projects = [p for p in self._ledger.projects if p != [self.client.name, str(self.project)]]
        return self.outcome

    def _add_server(self, place: Place, choices: Choices) -> None:
        path = [place.shape.key, SERVER]
        if choices.http and place.shape.http is None:
            raise _refusal(f"{self.client.title} takes no URL in its config.", "Leave out --http.")
        if choices.http:
            shown = entries.http_entry(place.shape, self._url(), PLACEHOLDER, None, by_variable=False)
        else:
            shown = self._stdio_entry(place, None)
        self.outcome.entry = _as_text(place, shown)
        config = self._file(place.file)
        if (old := config.get(*path)) is not None and not entries.wiring_of(old):
            raise _refusal(f"{place.file} has another server called {SERVER}.", "Rename it, then try again.")
        if choices.http:
            config.put(path, self._http_entry(place, config, choices.scope))
        else:
            config.put(path, self._stdio_entry(place, old))
            self._tokens[place.file] = None

    def _stdio_entry(self, place: Place, old: Any) -> dict[str, Any]:
        command = [entries.program(entries.SHIM), "serve", "--stdio", "--agent", self.client.name]
        if self.project and self.client.name in ("vscode", "cursor"):  # An editor may start it in any folder.
            command += ["--folder", "${workspaceFolder}"]
        return entries.stdio_entry(place.shape, command, entries.environment_for(self.daemon.home, self.machine), old)

    def _http_entry(self, place: Place, config: ConfigFile, scope: str | None) -> dict[str, Any]:
        old, variable = config.get(place.shape.key, SERVER), tokens.variable_for(self.client.name)
        by_variable = self.project is not None or config.may_be_committed()
        if by_variable and not place.shape.variable:
            raise _refusal(f"{place.file} may be committed, so it must hold no token.", "Leave out --http.")
        token = (entries.wiring_of(old) or entries.Wiring()).token
        if scope is None:
            scope = tokens.default_scope(self._ledger, place.file)
        terms = {"name": self.client.name, "default_scope": scope}
        if by_variable != (token == variable) or not tokens.still_serves(
            self.daemon, self._ledger, place.file, terms, token
        ):
            token = PLACEHOLDER
            if not self.dry_run:
                token, record = tokens.issue(self.daemon, place.file, terms)
                self._tokens[place.file] = record
                self._on_failure.callback(tokens.delete, self.daemon, record)
            if by_variable:
                note = f"That file may be committed, so it names a variable. Start the agent with {variable}={token}"
                self.outcome.notes.append(note)
        return entries.http_entry(
            place.shape, self._url(), variable if by_variable else token, old, by_variable=by_variable
        )

    def _url(self) -> str:
        return f"{self.daemon.daemon().url}/mcp"

    def _set_hooks(self, config: ConfigFile, choices: Choices) -> None:
        agent = self.client.name
        if not choices.hooks:
            hook_entries.uninstall(config, agent)
            return
        was_on = any(command.endswith("--capture") for command in hook_entries.installed(config, agent))
        words = [entries.program(entries.SHIM), "hook", "--agent", agent, "--home", str(self.daemon.home.path)]
        if was_on if choices.capture is None else choices.capture:
            words.append("--capture")
            self.outcome.notes.append("Capture is on: Helix keeps the lasting facts in your prompts.")
        hook_entries.install(config, agent, hook_entries.shell_command(words, agent, self.machine))

    def _file(self, path: Path) -> ConfigFile:
        if path not in self._files:
            self._files[path] = ConfigFile(path, self._ledger.made.get(str(path), ()))
        return self._files[path]

    def _save(self) -> None:
        for path, config in self._files.items():
            backup = None
            if config.is_changed and not self.dry_run:
                backup = config.save(self.daemon.home)
                self._ledger.made[str(path)] = config.made
            self.outcome.files.append(FileChange(str(path), config.is_changed, str(backup) if backup else None))
        self._on_failure.pop_all()
        for path, record in () if self.dry_run else self._tokens.items():
            if (old := self._ledger.tokens.pop(str(path), None)) and (note := tokens.delete(self.daemon, old)):
                self.outcome.notes.append(note)
            if record:
                self._ledger.tokens[str(path)] = record


def _as_text(place: Place, entry: dict[str, Any]) -> str:
    document = Toml("") if place.file.suffix == ".toml" else Jsonc("")
    document.set([place.shape.key], {})
    document.set([place.shape.key, SERVER], entry)
    return document.text.strip()


def _refusal(message: str, hint: str) -> HelixError:
    return HelixError(message, hint, code="invalid")
