import json

from helix_site.doctor import daemon
from helix_site.doctor.probe import strand_reached
from helix_site.preferences import services as preferences
from mcp_bridge.connect.entries import wiring_of
from memory.jobs import queue
from tests.support.daemon import BIN


def doctor(helix, user, **environment):
    result = helix.run("doctor", "--json", check=False, HOME=str(user), PATH=str(BIN), **environment)
    checks = {check["name"]: check for check in json.loads(result.stdout)}
    assert result.returncode == any(check["status"] == "failed" for check in checks.values())
    assert all(check["fix"] for check in checks.values() if check["status"] != "ok")
    return checks


def test_it_runs_each_agents_own_command_and_tells_connected_from_used(helix, tmp_path):
    user = tmp_path / "user"
    for arguments in (["codex"], ["cursor", "--http"], ["zed"], ["gemini"], ["vscode"], ["opencode", "--http"]):
        helix.run("connect", *arguments, HOME=str(user))
    helix.tool("memory_list", agent="codex")
    for name, old, new in [
        (".config/zed/settings.json", str(BIN), str(tmp_path / "gone")),
        (".gemini/settings.json", f"{BIN}/helix-mcp hook", f"{tmp_path}/gone/helix-mcp hook"),
        (".config/opencode/opencode.json", "hx_", "hx_wrong"),
    ]:
        (user / name).write_text((user / name).read_text().replace(old, new))
    helix.token("vscode")
    helix.api("POST", "/agents/revocation", {"name": "vscode", "revoked": True})
    (user / ".claude.json").write_text("{oops")

    checks = doctor(helix, user)
    for name, status, words in [
        ("codex", "ok", "Last used"),
        ("cursor", "warning", "never called"),
        ("zed", "failed", "cannot be run"),
        ("gemini", "failed", "which is gone"),
        ("opencode", "failed", "token was refused"),
        ("vscode", "failed", "revoked"),
        ("claude-code", "failed", "line 1"),
        ("autostart", "warning", "cannot start Helix"),
        ("key", "warning", "copies the whole folder"),
        ("store", "ok", "0 memories"),
    ]:
        assert (checks[name]["status"], words in f"{checks[name]['detail']} {checks[name]['fix']}") == (status, True)
    assert [entry["agent"] for entry in helix.api("GET", "/activity")["entries"]] == ["codex"]

    helix.run("disconnect", "codex", HOME=str(user))
    helix.tool("memory_list", agent="my-script")
    checks = doctor(helix, user)
    assert checks["codex"]["detail"].startswith("No config here has it.")
    assert checks["my-script"]["detail"].startswith("Set up by hand.")


def test_a_daemon_that_cannot_start_still_gets_a_diagnosis(new_helix, tmp_path):
    helix = new_helix("Dropbox/helix")
    helix.home.store.write_bytes(b"an old store whose key is lost")
    checks = doctor(helix, tmp_path)
    assert "The key to" in checks["daemon"]["detail"]
    assert (checks["key"]["status"], "helix export" in checks["location"]["fix"]) == ("failed", True)


def test_without_sqlite_vec_doctor_names_the_cause_and_the_fix(new_helix, tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/sqlite_vec.py").write_text("raise ImportError")
    daemon = doctor(new_helix(PYTHONPATH=str(tmp_path / "broken")), tmp_path)["daemon"]
    assert daemon["status"] == "failed"
    assert "pip install --force-reinstall sqlite-vec" in daemon["detail"] + daemon["fix"]


def test_the_shim_starts_the_daemon_from_a_bare_path_and_a_home_with_spaces_and_accents(new_helix, tmp_path):
    helix = new_helix("Zoë's files/helix")
    helix.run("connect", "claude-desktop", HOME=str(tmp_path))
    config = json.loads((tmp_path / ".config/Claude/claude_desktop_config.json").read_text())
    assert helix.home.announcement() is None
    reached = strand_reached(wiring_of(config["mcpServers"]["helix"]), tmp_path)
    assert reached == helix.api("GET", "/memory/manifest")["strand_id"]


def test_failed_jobs_a_missing_extra_and_a_missing_provider_key_are_named(store, monkeypatch):
    store.note("The only memory")
    queue.enqueue("slice", {})
    queue.run_next("slice", lambda job: job.payload["text"])
    monkeypatch.setattr(daemon, "is_installed", lambda: False)
    preferences.change({"llm_providers": "openai"})
    checks = {check.name: check for check in daemon.check_daemon()}
    assert checks["store"].detail.startswith("1 memory,")
    assert (checks["queue"].status, "1 job failed" in checks["queue"].detail) == ("failed", True)
    assert (checks["openai provider"].status, "OPENAI_API_KEY" in checks["openai provider"].detail) == ("failed", True)
    assert "[full]" in checks["full extra"].fix
