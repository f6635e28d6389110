"""The settings that reach beyond the store, on a daemon with no memories and a home folder of its own."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from helix_sdk.home import Home
from memory.core.errors import Forbidden
from strands import recovery
from tests.support.daemon import Helix
from tests.support.llm_server import LlmServer


@pytest.fixture(scope="module")
def dashboard_helix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("machine")
    running = Helix(folder / "helix", **dict.fromkeys(("HOME", "USERPROFILE", "APPDATA"), str(folder))).start()
    yield running
    running.stop()


@pytest.fixture
def home_folder(dashboard_helix):
    return Path(dashboard_helix.environment["HOME"])


def test_a_recovery_code_is_shown_once_and_only_the_latest_works(dashboard, tmp_path):
    page, codes = dashboard.open("/settings", tab="security"), []
    for action in ("Make one", "Replace it"):
        dashboard.button(action).click()
        dashboard.button("Make it").click()
        codes.append(dashboard.dialog.locator("pre").inner_text())
        dashboard.button("Close").click()
        dashboard.sees("You have one.")
        expect(page.get_by_text(codes[-1])).to_have_count(0)

    keyless = Home(tmp_path)
    shutil.copy(dashboard.helix.home.recovery, keyless.recovery)
    with pytest.raises(Forbidden):
        recovery.recover(keyless, code=codes[0], passphrase="")
    recovery.recover(keyless, code=codes[1], passphrase="")
    assert keyless.key.read_bytes() == dashboard.helix.home.key.read_bytes()


def test_capture_is_switched_on_and_off_and_leaves_the_connection_alone(dashboard, home_folder):
    config, hooks = home_folder / ".cursor" / "mcp.json", home_folder / ".cursor" / "hooks.json"
    config.parent.mkdir()
    page = dashboard.open("/settings", tab="recall")
    dashboard.sees("No connected agent has hooks.")
    dashboard.helix.api("POST", "/connections/connect", {"agent": "cursor", "http": True, "scope": "project:shop"})

    def connection():
        tokens = [token for agent in dashboard.helix.api("GET", "/agents") for token in agent["tokens"]]
        return json.loads(config.read_text()), [(token["id"], token["default_scope"]) for token in tokens]

    before = connection()
    page.reload()
    switch = page.get_by_role("switch", name="Learn from work with Cursor")
    for is_on in (True, False):
        switch.click()
        expect(switch).to_be_checked(checked=is_on)
        assert ("--capture" in hooks.read_text()) == is_on
        assert connection() == before


def test_a_provider_says_what_it_lacks_until_it_is_set_up_and_is_not_called(dashboard):
    page = dashboard.open("/settings", tab="models")
    with closing(LlmServer()) as server:
        dashboard.pick("LLM providers", "OpenAI-compatible")
        dashboard.sees("It has no url.")
        page.locator("summary", has_text="OpenAI-compatible").click()
        for label, value, then in (("URL", server.url, "It has no model."), ("model", "tiny", "is ready.")):
            page.get_by_label(f"Compatible {label}", exact=True).fill(value)
            page.keyboard.press("Enter")
            dashboard.sees(then)
        assert [each["model"] for each in dashboard.helix.api("GET", "/llm/usage")["providers"]] == ["compatible/tiny"]

        dashboard.pick("LLM providers", "Off")
        expect(page.get_by_text("is ready.")).to_have_count(0)
        assert dashboard.helix.api("GET", "/llm/usage")["providers"] == []
        assert server.received == []


def test_start_at_login_writes_a_file_in_the_home_folder_and_takes_it_away(dashboard, home_folder):
    switch = dashboard.open("/settings").get_by_role("switch", name="Start at login")
    for is_on in (True, False):
        switch.click()
        expect(switch).to_be_checked(checked=is_on)
        assert any(home_folder.rglob("helix-????????.*")) == is_on
