from pathlib import Path

import pytest

from mcp_bridge.connect.clients import CODEX, client_named
from mcp_bridge.connect.entries import stdio_entry
from mcp_bridge.connect.machine import Machine

COMMAND = ["/bin/helix-mcp", "serve"]


@pytest.mark.parametrize(
    ("variables", "file"),
    [
        ({"CLINE_DIR": "a"}, "a/data/settings/cline_mcp_settings.json"),
        ({"CLINE_DIR": "a", "CLINE_DATA_DIR": "b"}, "b/settings/cline_mcp_settings.json"),
        ({"CLINE_DATA_DIR": "b", "CLINE_MCP_SETTINGS_PATH": "c/servers.json"}, "c/servers.json"),
    ],
)
def test_clines_variables_move_its_config(tmp_path, variables, file):
    (tmp_path / Path(file).parts[0]).mkdir()
    machine = Machine("linux", tmp_path / "user", {name: str(tmp_path / value) for name, value in variables.items()})
    assert [place.file for place in client_named("cline").places(machine)] == [tmp_path / file]


def test_codex_is_asked_to_pass_on_the_desktop_bus_and_what_the_user_listed():
    entry = stdio_entry(CODEX, COMMAND, {}, {"env_vars": ["OPENAI_API_KEY", "HTTPS_PROXY"]})
    assert {"OPENAI_API_KEY", "DBUS_SESSION_BUS_ADDRESS", "HF_HUB_OFFLINE"} <= set(entry["env_vars"])
    assert entry["env_vars"].count("HTTPS_PROXY") == 1
    assert stdio_entry(CODEX, COMMAND, {}, entry) == entry
