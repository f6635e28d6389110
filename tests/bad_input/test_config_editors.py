"""An agent's config is edited with all else kept, or left as it was."""

import json
import tomllib

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from helix_sdk.connection import Connection
from helix_sdk.errors import HelixError
from helix_sdk.home import Home
from mcp_bridge.connect.clients import client_named
from mcp_bridge.connect.connector import Choices, Connector
from mcp_bridge.connect.jsonc import Jsonc
from mcp_bridge.connect.machine import Machine
from mcp_bridge.connect.survey import survey
from tests.support import hostile

pytestmark = pytest.mark.timeout(300 * hostile.DEPTH)

SERVERS = {"other": {"command": "other", "args": ["-v"], "env": {"A": "b"}}}
OLD_ENTRY = {"helix": {"command": "/old/helix-mcp", "args": ["serve"], "env": {"A": "b"}, "timeout": 5}}
HOOKS = {"SessionStart": [{"hooks": [{"type": "command", "command": "theirs"}]}]}
GEMINI = {"theme": "dark", "mcpServers": SERVERS, "hooks": HOOKS}
TOML_LINES = [
    *("", "# note", "  # [mcp_servers.helix]", 'model = "x"', "ratio = nan", "when = 2025-03-14", "[mcp_servers]"),
    *("[mcp_servers.other]", "[ mcp_servers . 'a.b' ]", "[mcp_servers.helix2]", "[[profiles]]", "[[mcp_servers]]"),
    *('text = """\n[mcp_servers.helix]\n# kept\n"""', "list = [\n  [1],\n  # kept\n  [2],\n]", "mcp_servers = 7"),
    *('mcp_servers = { other = { command = "x" } }', 'mcp_servers.other.command = "x"', "other.args = []"),
]


class Config:
    def __init__(self, folder, agent, name, servers):
        self.agent, self.path, self.servers = agent, folder / "user" / name, servers
        self.machine, self.folder, self.homes = Machine("linux", folder / "user", {}), folder, 0
        self.path.parent.mkdir(parents=True)

    def read(self):
        text = self.path.read_bytes().decode(errors="surrogateescape").removeprefix("\ufeff")
        return tomllib.loads(text) if self.path.suffix == ".toml" else Jsonc(text).get([])

    def did(self, action):
        before, home = self.path.read_bytes(), Home(self.folder / f"helix-{self.homes}")
        connector = Connector(client_named(self.agent), Connection(home), self.machine, None, dry_run=False)
        survey(home, self.machine)
        try:
            connector.connect(Choices()) if action == "connect" else connector.disconnect()
        except HelixError as error:
            assert error.message and error.hint and self.path.read_bytes() == before
            return False
        return True

    def survives(self, data):
        """Connects and disconnects. Returns whether the file could be edited."""
        self.homes += 1
        self.path.write_bytes(data)
        if not self.did("connect"):
            self.did("disconnect")
            return False
        connected, edited = self.read(), self.path.read_bytes()
        assert "serve" in connected[self.servers]["helix"]["args"]
        assert self.did("connect") and self.path.read_bytes() == edited
        assert self.did("disconnect")
        left = self.read()
        self.path.write_bytes(data)
        assert leaves(self.foreign(self.read())) == leaves(left) <= leaves(connected)
        return True

    def foreign(self, data):
        return {**data, self.servers: {**(data.get(self.servers) or {}), "helix": None}}


def leaves(value, path=()):
    """Each value by its path. Null and an empty container say nothing, so Helix may fill or drop one."""
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {leaf for key, member in members for leaf in leaves(member, (*path, key))}
    return set() if value is None else {(path, repr(value))}


@pytest.fixture
def gemini(tmp_path):
    return Config(tmp_path, "gemini", ".gemini/settings.json", "mcpServers")


@pytest.fixture
def codex(tmp_path):
    return Config(tmp_path, "codex", ".codex/config.toml", "mcp_servers")


def test_json_with_any_value_anywhere(gemini):
    @hostile.fuzzing(40)
    @given(st.sampled_from([GEMINI, {"mcpServers": OLD_ENTRY}]).flatmap(hostile.altered), st.sampled_from([None, 2]))
    def run(config, indent):
        if gemini.survives(json.dumps(config, indent=indent).encode()) and gemini.did("connect"):
            json.loads(gemini.path.read_bytes())  # Strict JSON stays strict.

    run()


def test_an_escape_that_the_user_added_to_our_entry_stays_an_escape(gemini):
    entry = {**OLD_ENTRY["helix"], "description": "\udce9 \ud83d"}
    gemini.path.write_text(json.dumps({"mcpServers": {"helix": entry}}))
    assert gemini.did("connect")
    assert json.loads(gemini.path.read_text("utf-8"))["mcpServers"]["helix"]["description"] == entry["description"]


def test_jsonc_keeps_every_comment_wherever_it_stands(gemini):
    tokens = (
        json.dumps(GEMINI, separators=(" , ", " : ")).replace("{", "{ ").replace("}", " }").replace("]", " ]").split()
    )
    gaps = ["", "", " ", "\n", "\r\n\t", '/* "},{ // note */', " // note, ]\n", "/*\n note\n*/"]

    @hostile.fuzzing(40)
    @given(st.randoms(use_true_random=True))
    def run(chance):
        trailing = [f",{token}" if token[0] in "}]" and chance.random() < 0.3 else token for token in tokens]
        text = "".join(chance.choice(gaps) + token for token in [*trailing, ""])
        assert gemini.survives(text.encode())
        for action in ("connect", "disconnect"):
            assert gemini.did(action) and gemini.path.read_text().count("note") == text.count("note")

    run()


def test_toml_in_any_layout(codex):
    ours = ["", tomlkit.dumps({"mcp_servers": OLD_ENTRY})]

    @hostile.fuzzing(40)
    @given(st.lists(st.sampled_from(TOML_LINES + ours), unique=True, max_size=6), st.sampled_from(["\n", "\r\n"]))
    def run(lines, newline):
        text = "\n".join(lines).replace("\n", newline)
        if codex.survives(text.encode()) and codex.did("connect"):
            assert codex.path.read_text().count("# kept") >= text.count("# kept") - ("helix-mcp" in text)

    run()


def test_damaged_bytes(gemini, codex):
    sound = {gemini: json.dumps(GEMINI, indent=2), codex: tomlkit.dumps({"model": "x", "mcp_servers": SERVERS})}

    @hostile.fuzzing(40)
    @given(st.sampled_from([gemini, codex]), st.data())
    def run(config, data):
        config.survives(data.draw(hostile.damaged(sound[config].encode())))

    run()


def test_what_no_parser_could_hold_is_refused(gemini, codex):
    for value in ("[" * 100_000, "9" * 100_000):
        assert not gemini.survives(f'{{"a": {value}}}'.encode())
        assert not codex.survives(f"a = {value}".encode())
    assert not gemini.survives(b"\xff\xfe{\0}")
