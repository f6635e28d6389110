"""One agent, connected to a personal home and to a team's."""

import json
import shutil
import subprocess
import tomllib

import pytest

from helix_sdk import Helix, HelixError
from helix_sdk.connection import Connection
from helix_sdk.home import Home
from helix_site.doctor.agents import check_agents
from mcp_bridge import sharing
from mcp_bridge.connect import autostart, tokens
from mcp_bridge.connect.clients import CLIENTS
from mcp_bridge.connect.connector import Choices, Connector
from mcp_bridge.connect.machine import Machine
from mcp_bridge.connect.survey import links, survey
from mcp_bridge.hooks import service
from mcp_bridge.server import build_server
from mcp_bridge.tools.catalog import INSTRUCTIONS
from memory.core.caller import Caller
from tests.support.daemon import BIN
from tests.support.store import make_repository

SHIM = str(BIN / "helix-mcp")
DATABASE_URL = "postgresql://ana:hunter2@127.0.0.1:1/team"


class User:
    def __init__(self, folder):
        self.folder, self.machine = folder, Machine("linux", folder / "user", {})
        self.machine.home.mkdir()
        self.personal, self.team = self.new_home("Zoë's helix"), self.new_home("team", is_team=True)
        self.settings = self.machine.home / ".gemini/settings.json"

    def new_home(self, name, *, is_team=False):
        home = Home(self.folder / name)
        home.create()
        if is_team:
            home.team.touch()
        return home

    def connector(self, home, agent="gemini", project=None):
        return Connector(CLIENTS[agent], Connection(home), self.machine, project, dry_run=False)

    def connect(self, home, agent="gemini", project=None, **choices):
        return self.connector(home, agent, project).connect(Choices(**choices))

    def found(self, home, agent="gemini"):
        return next(each for each in survey(home, self.machine) if each.name == agent)

    def servers(self):
        return json.loads(self.settings.read_text())["mcpServers"]

    def add_by_hand(self, name, entry):
        settings = json.loads(self.settings.read_text()) if self.settings.exists() else {"mcpServers": {}}
        settings["mcpServers"][name] = entry
        self.settings.parent.mkdir(exist_ok=True)
        self.settings.write_text(json.dumps(settings))

    def files(self):
        found = (path for path in self.machine.home.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path: path.read_bytes() for path in found}


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


LEVELS = [(name, False) for name in CLIENTS] + [(name, True) for name, each in CLIENTS.items() if each.project_place]


@pytest.mark.parametrize(("agent", "in_project"), LEVELS)
def test_two_homes_stand_side_by_side_and_each_takes_only_its_own_away(user, agent, in_project):
    project = user.machine.home / "shop" if in_project else None
    if project:
        project.mkdir()
    user.connect(user.personal, agent, project)
    alone = user.files()
    user.connect(user.team, agent, project)
    both = user.files()
    for home, name in ((user.personal, "helix"), (user.team, "helix-team")):
        [link] = links(CLIENTS[agent], home, user.machine)
        assert (link.server, link.wiring.home) == (name, str(home.path))
        assert len(link.hooks) == 2 * user.found(home, agent).supports_hooks
        user.connect(home, agent, project)
    assert user.files() == both

    user.connector(user.team, agent, project).disconnect()
    assert user.files() == alone
    user.connect(user.team, agent, project)
    user.connector(user.personal, agent, project).disconnect()
    assert [link.server for link in links(CLIENTS[agent], user.team, user.machine)] == ["helix-team"]
    user.connector(user.team, agent, project).disconnect()
    assert user.files() == {}


def test_a_home_keeps_its_name_and_gives_it_to_the_next_agent(user):
    user.connect(user.personal, name="work")
    assert not any(file.changed for file in user.connect(user.personal).files)
    assert user.found(user.personal, "codex").server == user.connect(user.personal, "codex").server == "work"
    assert list(tomllib.loads((user.machine.home / ".codex/config.toml").read_text())["mcp_servers"]) == ["work"]


def test_a_new_name_renames_the_entry_with_what_the_user_added(user):
    user.connect(user.personal, capture=True)
    user.add_by_hand("helix", {**user.servers()["helix"], "trust": True})
    assert "It was called `helix`" in user.connect(user.personal, name="mine").notes[0]
    assert {name: entry["trust"] for name, entry in user.servers().items()} == {"mine": True}
    assert user.found(user.personal).capture


@pytest.mark.parametrize(
    "name", ["helix_team", "Team", "a.b", "a b", "-a", "a--b", "9", "é", "a" * 33, "a\n", "workspace"]
)
def test_a_name_that_some_agent_would_not_take_is_refused(user, name):
    with pytest.raises(HelixError, match="name"):
        user.connect(user.personal, name=name)
    assert user.files() == {}


def test_a_name_that_another_home_holds_is_refused_and_the_fix_works(user):
    user.connect(user.personal)
    before, second = user.files(), user.new_home("second")
    for home, name in ((user.team, "helix"), (second, "")):
        with pytest.raises(HelixError, match="another Helix home") as raised:
            user.connect(home, name=name)
        assert f"`helix disconnect gemini` with HELIX_HOME set to {user.personal.path}" in raised.value.hint
        with pytest.raises(HelixError, match="another Helix home"):
            user.connector(home).disconnect("helix")
        assert "`helix` stays" in user.connector(home).disconnect().notes[0]
        assert not user.found(home).connected
    assert user.files() == before
    user.connector(user.personal).disconnect()
    assert user.connect(second).server == "helix"


def test_disconnecting_by_the_wrong_name_gives_the_right_one(user):
    user.connect(user.team)
    with pytest.raises(HelixError, match="is called `helix-team`"):
        user.connector(user.team).disconnect("team")
    user.connector(user.team).disconnect("helix-team")
    assert user.files() == {}


def test_a_teams_entry_in_a_project_cannot_hide_the_personal_one(user):
    project = make_repository(user.folder / "shop")
    user.connect(user.personal)
    with pytest.raises(HelixError, match="would hide it"):
        user.connect(user.team, project=project, name="helix")
    assert "it hides your own `helix`" in user.connect(user.new_home("second"), project=project).notes[0]


@pytest.mark.parametrize("kind", ["personal", "team"])
def test_a_moved_home_finds_its_entry_and_hooks_again(user, kind):
    old = getattr(user, kind)
    user.connect(old, name="work", capture=True)
    moved = Home(old.path.rename(user.folder / "moved"))
    user.connect(moved)
    assert user.servers()["work"]["env"] == {"HELIX_HOME": str(moved.path)}
    assert (user.found(moved).capture, user.settings.read_text().count(" hook ")) == (True, 5)
    assert not user.found(old).hooks


def test_a_copy_of_a_home_is_another_home(user):
    user.connect(user.personal)
    copy = Home(shutil.copytree(user.personal.path, user.folder / "copy"))
    with pytest.raises(HelixError, match="another Helix home"):
        user.connect(copy)
    copy.team.touch()
    shutil.rmtree(user.personal.path)
    assert user.connect(copy).server == "helix-team"


def test_a_link_to_a_home_is_the_same_home(user):
    user.connect(user.personal, name="work")
    (user.folder / "link").symlink_to(user.personal.path)
    user.connector(Home(user.folder / "link")).disconnect()
    assert user.files() == {}


def test_the_entry_of_a_home_that_is_gone_passes_to_a_personal_home_but_not_to_a_team(user):
    user.connect(user.personal, capture=True)
    shutil.rmtree(user.personal.path)
    with pytest.raises(HelixError, match="another Helix home"):
        user.connect(user.team, name="helix")
    second = user.new_home("second")
    assert "which is gone" in user.connect(second).notes[0]
    assert (user.found(second).capture, user.settings.read_text().count(" hook ")) == (False, 2)


@pytest.mark.parametrize(
    "entry",
    [
        {"command": "helix-mcp", "args": ["serve", "--stdio"]},
        {"command": "helix-mcp", "args": ["serve", "--home=${HOME}/helix"]},
        {"url": "http://127.0.0.1:7878/mcp", "headers": {"Authorization": "Bearer hx_personal"}},
    ],
)
def test_a_team_home_leaves_a_personal_entry_that_was_written_by_hand(user, entry):
    user.team.port.write_text("7878")  # It started while the personal daemon was down.
    user.add_by_hand("helix", entry)
    with pytest.raises(HelixError, match="another Helix home"):
        user.connect(user.team, name="helix")
    user.connect(user.team)
    user.connector(user.team).disconnect()
    assert user.servers() == {"helix": entry}


def test_an_entry_under_an_agent_name_of_the_users_own_is_left_alone(user):
    entry = {"command": SHIM, "args": ["serve", "--agent", "local-small", "--home", str(user.personal.path)]}
    user.add_by_hand("small", entry)
    assert user.connect(user.personal).server == "helix"
    user.connector(user.personal).disconnect()
    assert user.servers() == {"small": entry}


def test_an_odd_name_that_was_written_by_hand_is_kept_and_goes_no_further(user):
    (path := user.machine.home / ".codex/config.toml").parent.mkdir()
    home = json.dumps(str(user.personal.path))
    path.write_text(f'[mcp_servers."My (memory"]\ncommand = "helix-mcp"\nargs = ["serve", "--home", {home}]\n')
    user.connect(user.personal, "codex", name="My (memory")
    assert tomllib.loads(path.read_text())["mcp_servers"]["My (memory"]["command"] == SHIM
    assert user.connect(user.personal).server == "helix"


def test_capture_and_hooks_are_chosen_for_each_home(user):
    user.connect(user.personal, capture=True)
    user.connect(user.team)
    assert (user.found(user.personal).capture, user.found(user.team).capture) == (True, False)
    assert "The whole team can read" in user.connect(user.team, capture=True).notes[0]
    user.connect(user.personal, hooks=False)
    assert (user.found(user.personal).hooks, user.found(user.team).capture) == (False, True)


def test_the_database_url_marks_a_new_home_as_a_teams_and_is_never_written(user):
    user.machine = Machine("linux", user.machine.home, {"HELIX_DATABASE_URL": DATABASE_URL})
    home = user.new_home("joining")
    entry = {"command": SHIM, "args": ["serve"], "env": {"HELIX_HOME": str(home.path), **user.machine.environment}}
    user.add_by_hand("helix-team", entry)
    assert {user.connect(home, agent).server for agent in CLIENTS} == {"helix-team"}
    autostart.set_enabled(home, user.machine, enabled=True)
    assert not any(b"hunter2" in content for content in user.files().values())


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_each_home_starts_at_login_by_itself(user, platform):
    machine = Machine(platform, user.machine.home, {})
    autostart.set_enabled(user.personal, machine, enabled=True)
    before = user.files()
    autostart.set_enabled(user.team, machine, enabled=True)
    autostart.set_enabled(user.team, machine, enabled=False)
    assert user.files() == before


def test_two_teams_of_one_name_have_different_variables(user):
    homes = (user.team, user.new_home("other", is_team=True))
    assert len({tokens.variable_for("codex", "helix-team", home) for home in homes}) == 2


def test_a_team_home_says_that_it_is_shared_in_its_greeting_and_its_hooks(store):
    def told():
        return service.context_for(Caller("codex"), session="", prompt=None)

    server = build_server()
    store.note("The ledger service listens on port 48213")
    assert (server.instructions, sharing.NOTICE in told()) == (INSTRUCTIONS, False)
    store.home.team.touch()
    opening = server.create_initialization_options().instructions.partition("\n")[0]
    assert (opening.startswith(sharing.NOTICE), "private" in opening, len(opening) <= 512) == (True, False, True)
    assert told().startswith(f"<helix-memory>\n{sharing.NOTICE}\n")


def test_an_agent_reaches_both_daemons_and_each_answers_for_its_own_entries(user, shared_helix, helix):
    project = make_repository(user.folder / "both-homes")
    facts = {shared_helix: "The heron service resizes uploads", helix: "The ledger service listens on port 48213"}
    for each, fact in facts.items():
        each.tool("memory_note", text=fact, folder=project)
    user.connect(shared_helix.home, http=True)
    printed = helix.run("connect", "gemini", "--http", "--name", "work", HOME=str(user.machine.home)).stdout
    assert "Connected Gemini CLI to work" in printed
    assert not any(file.changed for file in user.connect(helix.home, http=True).files)

    groups = json.loads(user.settings.read_text())["hooks"]["SessionStart"]
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(project)})
    for (each, fact), group, entry in zip(facts.items(), groups, user.servers().values(), strict=True):
        agent = Helix(url=each.url, token=entry["headers"]["Authorization"].removeprefix("Bearer "), folder=project)
        assert (entry["url"], agent.search(fact)["memories"][0]["content"]) == (f"{each.url}/mcp", fact)
        hook = f"HELIX_HOOK_SECONDS=30 {group['hooks'][0]['command']}"
        assert fact in subprocess.check_output(hook, shell=True, input=event, text=True)

    [check] = [check for check in check_agents(Connection(helix.home), user.machine) if "gemini" in check.name]
    assert (check.name, "Answers over HTTP, with hooks" in check.detail) == ("gemini as work", True)

    request = {"agent": "codex", "project": str(project)}
    user.connect(shared_helix.home, "codex", project, http=True)
    assert helix.api("POST", "/connections/connect", {**request, "http": True, "name": "job"})["server"] == "job"
    servers = tomllib.loads((project / ".codex/config.toml").read_text())["mcp_servers"]
    assert len({entry["bearer_token_env_var"] for entry in servers.values()}) == 2
    assert not any(file.changed for file in user.connect(helix.home, "codex", project, http=True).files)
    helix.api("POST", "/connections/disconnect", {**request, "name": "job"})
    assert list(tomllib.loads((project / ".codex/config.toml").read_text())["mcp_servers"]) == ["helix"]

    user.connector(helix.home).disconnect()
    assert [token for agent in helix.api("GET", "/agents") for token in agent["tokens"]] == []
    assert list(user.servers()) == ["helix"]
    user.connector(shared_helix.home).disconnect()
    user.connector(shared_helix.home, "codex", project).disconnect()
