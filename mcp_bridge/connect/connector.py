"""Connects and disconnects one agent. Every file is read and checked before any is written."""

import os
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from helix_sdk.connection import Connection
from helix_sdk.errors import HelixError
from helix_sdk.home import Home
from mcp_bridge.connect import conflicts, entries, hook_entries, ledger, names, tokens
from mcp_bridge.connect.clients import Client, Place
from mcp_bridge.connect.config_file import ConfigFile, Unreadable
from mcp_bridge.connect.entries import Wiring
from mcp_bridge.connect.hook_entries import Capture
from mcp_bridge.connect.jsonc import Jsonc
from mcp_bridge.connect.machine import Machine
from mcp_bridge.connect.owner import Owner, is_same, tree_for, wirings_in
from mcp_bridge.connect.toml import Toml
from memory.core.vocabulary import GLOBAL

PLACEHOLDER = "TOKEN"


@dataclass(frozen=True)
class Choices:
    http: bool = False
    scope: str | None = ""  # The token's default. None leaves it as it is.
    hooks: bool = True
    capture: bool | None = None  # None leaves it as it is, which at first is off.
    name: str = ""  # The entry's. Empty leaves it as it is.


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
    server: str = ""  # The entry's name.
    entry: str = ""  # As it stands in the file, without the token.
    scope: str = ""  # Over HTTP, where a call that names no scope goes.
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

    @property
    def _owner(self) -> Owner:
        return Owner.of(self.daemon.home, self.machine, self._ledger)

    def connect(self, choices: Choices) -> Outcome:
        places = self.client.places(self.machine, self.project)
        if choices.scope and not choices.http:
            raise _refusal("--scope is for a token.", "Add --http; without it the scope follows the repository.")
        if choices.capture and not (choices.hooks and places[0].hooks_file):
            raise _refusal("Capture needs hooks.", "They exist for claude-code, codex, gemini and cursor.")
        if choices.name:
            self._require_usable(choices.name, places)
        with ledger.editing(self.daemon.home, dry_run=self.dry_run) as self._ledger, self._on_failure:
            self.outcome.server = choices.name or self._kept_name(places)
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
            self._remember(choices.name)
        if choices.http:
            self.outcome.notes.append(f"Over HTTP, a call that names no scope goes to `{self.outcome.scope}`.")
        if self._owner.is_team:
            self.outcome.notes.append(f"All that is saved through `{self.outcome.server}` is shared with the team.")
        if self.project:
            self.outcome.notes.append("These files hold this machine's paths, so think twice before committing them.")
        self.outcome.notes += filter(None, [self.client.advice])
        return self.outcome

    def disconnect(self, name: str = "") -> Outcome:
        """Remove an entry and its hooks. With no name, remove this home's entry whatever it is called."""
        with ledger.editing(self.daemon.home, dry_run=self.dry_run) as self._ledger:
            places = self.client.places(self.machine, self.project)
            if name:
                self._require_removable(name, places)
            stays = [self._remove_server(place, name) for place in places]
            self._save()
            if not any(stays):
                self._ledger.projects = [p for p in self._ledger.projects if p != [self.client.name, str(self.project)]]
        return self.outcome

    def _remove_server(self, place: Place, name: str) -> bool:
        """Remove this home's entry, and return whether it has another there, which keeps the hooks."""
        config, owner, own = self._file(place.file), self._owner, self._own(place)
        every = wirings_in(config.get(place.shape.key))
        going = [each for each in ([name] if name else own) if each in every and owner.owns(each, every[each])]
        for each in going:
            config.remove([place.shape.key, each])
            self.outcome.server = each
        if not going:
            others = (each for each, wiring in every.items() if not owner.owns(each, wiring))
            self.outcome.notes += [conflicts.left_alone(each, every[each]) for each in others]
        staying = self._own(place)
        if not any(wiring.url for wiring in staying.values()):
            self._tokens[place.file] = None
        if place.hooks_file and not staying:
            hook_entries.uninstall(self._file(place.hooks_file), self.client.name, owner.is_at)
        return bool(staying)

    def _require_removable(self, name: str, places: list[Place]) -> None:
        held = [wiring for place in places if (wiring := wirings_in(self._servers(place)).get(name))]
        if any(self._owner.owns(name, wiring) for wiring in held):
            return
        if held:
            raise conflicts.not_ours(name, held[0], self._disconnect_command())
        if own := next((each for place in places for each in self._own(place)), None):
            raise _refusal(f"This home's entry is called `{own}`. Nothing was changed.", "Leave out --name.")

    def _require_usable(self, name: str, places: list[Place]) -> None:
        """Require a valid name, unless the user already gave it to an entry by hand, where it works."""
        with suppress(Unreadable):
            if all(name in wirings_in(ConfigFile(place.file).get(place.shape.key)) for place in places):
                return
        names.require_valid(name)

    def _kept_name(self, places: list[Place]) -> str:
        """Choose the entry's name when none is given.

        A project's entry takes the name of the user's, so that the agent does not load one home twice.
        """
        usual = self._owner.usual_name
        for place in [*places, *self.client.places(self.machine)]:
            with suppress(Unreadable):
                if own := self._owner.entries_in(ConfigFile(place.file).get(place.shape.key), self.client.name):
                    return usual if usual in own else next(iter(own))
        return usual

    def _remember(self, chosen_name: str) -> None:
        owner = self._owner
        self._ledger.homes[str(owner.home.path)] = owner.is_team
        if names.is_valid(chosen_name):
            self._ledger.name = "" if chosen_name == owner.default_name else chosen_name

    def _add_server(self, place: Place, choices: Choices) -> None:
        name = self.outcome.server
        if choices.http and place.shape.http is None:
            raise _refusal(f"{self.client.title} takes no URL in its config.", "Leave out --http.")
        if choices.http:
            shown = entries.http_entry(place.shape, self._url(), PLACEHOLDER, self.daemon.home, None, by_variable=False)
        else:
            shown = self._stdio_entry(place, None)
        self.outcome.entry = _as_text(place, name, shown)
        config, own = self._file(place.file), self._own(place)
        self._share_containers(place)
        former_name = name if name in own else next(iter(own), name)
        if name not in own:
            self._take_name(place, name)
        old = config.get(place.shape.key, former_name)
        wiring = entries.wiring_of(old) or Wiring()
        if entries.DATABASE_VARIABLE in wiring.environment:
            self.outcome.notes.append(f"{entries.DATABASE_VARIABLE} is left out of the entry: the home remembers it.")
        if choices.http:
            # Another home's token is of no use, and a variable goes with its entry's name.
            keeps_token = name in own or (own and not tokens.is_variable(wiring.token))
            written = wiring.token if keeps_token else ""
            config.put([place.shape.key, name], self._http_entry(place, old, written, choices.scope))
        else:
            config.put([place.shape.key, name], self._stdio_entry(place, old))
            if not any(other.url for each, other in own.items() if each != former_name):
                self._tokens[place.file] = None
        if former_name != name:
            config.remove([place.shape.key, former_name])
            self.outcome.notes.append(f"It was called `{former_name}`. Update any permission rules that name it.")

    def _take_name(self, place: Place, name: str) -> None:
        """Refuse unless the name is free, or was left behind by a home that is gone."""
        owner, entry = self._owner, self._file(place.file).get(place.shape.key, name)
        if self.project:
            self._check_hidden(name)
        if entry is None:
            return
        if not (wiring := entries.wiring_of(entry)):
            raise _refusal(f"{place.file} has another server called {name}.", "Rename it, or choose another --name.")
        if owner.owns(name, wiring):
            return
        if not owner.may_inherit(name, wiring):
            raise conflicts.taken(name, place.file, wiring, self._disconnect_command())
        gone = str(tree_for(wiring))
        self.outcome.notes.append(f"`{name}` led to {gone}, which is gone. It now leads to this home.")
        if place.hooks_file:  # They would make that home anew. Its choice of capture is not this one's.
            hook_entries.uninstall(self._file(place.hooks_file), self.client.name, partial(is_same, gone))

    def _check_hidden(self, name: str) -> None:
        """Refuse or warn if a project's entry would hide the user's entry of the same name."""
        for place in self.client.places(self.machine):
            with suppress(Unreadable):
                wiring = wirings_in(ConfigFile(place.file).get(place.shape.key)).get(name)
                if not wiring or self._owner.owns(name, wiring):
                    continue
                path = tree_for(wiring)
                if self._owner.is_team or (path and os.path.exists(Home(path).team)):  # noqa: PTH110
                    raise conflicts.hides(name, wiring)
                self.outcome.notes.append(conflicts.hidden(name, wiring))

    def _share_containers(self, place: Place) -> None:
        """Record the containers that another home added as this home's too, so that the last to leave removes them."""
        for path in filter(None, map(tree_for, wirings_in(self._servers(place)).values())):
            if os.path.isabs(path) and not self._owner.is_at(path):  # noqa: PTH117
                made = ledger.read(Home(path)).made
                for config in map(self._file, filter(None, (place.file, place.hooks_file))):
                    config.made += [each for each in made.get(str(config.path), ()) if each not in config.made]

    def _disconnect_command(self) -> str:
        return f"helix disconnect {self.client.name}{' --project' if self.project else ''}"

    def _servers(self, place: Place) -> Any:
        return self._file(place.file).get(place.shape.key)

    def _own(self, place: Place) -> dict[str, Wiring]:
        return self._owner.entries_in(self._servers(place), self.client.name)

    def _stdio_entry(self, place: Place, old: Any) -> dict[str, Any]:
        command = [entries.program(entries.SHIM), "serve", "--stdio", "--agent", self.client.name]
        if self.project and self.client.name in ("vscode", "cursor"):  # An editor may start it in any folder.
            command += ["--folder", "${workspaceFolder}"]
        return entries.stdio_entry(place.shape, command, entries.environment_for(self.daemon.home, self.machine), old)

    def _http_entry(self, place: Place, old: Any, written: str, scope: str | None) -> dict[str, Any]:
        """Build an HTTP entry, issuing a token if needed.

        `written` is the token that this home's entry holds now, or the variable that it names.
        """
        by_variable = self.project is not None or self._file(place.file).may_be_committed()
        if by_variable and not place.shape.variable:
            raise _refusal(f"{place.file} may be committed, so it must hold no token.", "Leave out --http.")
        if scope is None:
            scope = tokens.default_scope(self._ledger, place.file)
        self.outcome.scope = scope or GLOBAL
        terms, home = {"name": self.client.name, "default_scope": scope}, self.daemon.home
        if by_variable != tokens.is_variable(written) or not tokens.still_serves(
            self.daemon, self._ledger, place.file, terms, written
        ):
            token = PLACEHOLDER
            if not self.dry_run:
                token, record = tokens.issue(self.daemon, place.file, terms)
                self._tokens[place.file] = record
                self._on_failure.callback(tokens.delete, self.daemon, record)
            written = tokens.variable_for(self.client.name, self.outcome.server, home) if by_variable else token
            if by_variable:
                note = f"That file may be committed, so it names a variable. Start the agent with {written}={token}"
                self.outcome.notes.append(note)
        return entries.http_entry(place.shape, self._url(), written, home, old, by_variable=by_variable)

    def _url(self) -> str:
        return f"{self.daemon.daemon().url}/mcp"

    def _set_hooks(self, config: ConfigFile, choices: Choices) -> None:
        agent, is_home = self.client.name, self._owner.is_at
        if not choices.hooks:
            hook_entries.uninstall(config, agent, is_home)
            return
        capture = hook_entries.capture_in(hook_entries.installed(config, agent, is_home))
        if choices.capture is not None:
            capture = Capture.WORK if choices.capture else Capture.OFF
        words = [entries.program(entries.SHIM), "hook", "--agent", agent, "--home", str(self.daemon.home.path)]
        command = hook_entries.shell_command([*words, *capture.value], agent, self.machine)
        hook_entries.install(config, agent, command, is_home)
        if capture is Capture.WORK:
            self.outcome.notes.append(f"Capture is on. {what_is_kept(is_team=self._owner.is_team)}")
        elif capture is Capture.PROMPTS:
            keeper = "the whole team can read" if self._owner.is_team else "Helix keeps"
            self.outcome.notes.append(f"Capture is on: {keeper} the lasting facts in your prompts.")
            self.outcome.notes.append("For hand-offs and lessons too, connect again with --capture.")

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
            old = self._ledger.tokens.pop(str(path), None)
            if old and (note := tokens.delete(self.daemon, old)):
                self.outcome.notes.append(note)
            if record:
                self._ledger.tokens[str(path)] = record


def what_is_kept(*, is_team: bool) -> str:
    """Say what the user agrees to by turning capture on."""
    lasting = "the lasting facts and corrections in your prompts, and fixes that worked twice"
    return (
        f"{'The whole team can read' if is_team else 'Helix keeps'} {lasting}. On this machine only, Helix keeps a"
        " hand-off for each conversation (the task, files edited, open to-dos and the agent's last words), and commands"
        " that failed, with one error and the fix; `helix work` lists these. Its log of what it said also keeps the"
        " start of each prompt or command that it answered. Secrets are removed first."
    )


def _as_text(place: Place, name: str, entry: dict[str, Any]) -> str:
    document = Toml("") if place.file.suffix == ".toml" else Jsonc("")
    document.set([place.shape.key], {})
    document.set([place.shape.key, name], entry)
    return document.text.strip()


def _refusal(message: str, hint: str) -> HelixError:
    return HelixError(message, hint, code="invalid")
