from tests.support.wire import HANDSHAKE, ask, rpc, tool_call, tool_reply

PASSPHRASE = "correct horse"


def test_a_daemon_started_without_the_passphrase_waits_locked_and_says_how_to_unlock(new_helix):
    helix = new_helix()
    helix.run("note", "Kept under a passphrase", HELIX_PASSPHRASE=PASSPHRASE)
    helix.stop()
    assert "not this store's passphrase" in helix.run("list", check=False, HELIX_PASSPHRASE="wrong").stderr

    with helix.shim() as shim:
        ask(shim, rpc("initialize", **HANDSHAKE))
        assert len(ask(shim, rpc("tools/list"))["result"]["tools"]) == 10
        refusal = ask(shim, tool_call("memory_note", text="Too early"))["result"]
        assert (refusal["isError"], "helix unlock" in refusal["content"][0]["text"]) == (True, True)
        assert helix.json("status")["state"] == "locked"
        assert "helix unlock" in helix.run("list", check=False).stderr
        assert helix.run("unlock", input="wrong\n", check=False).returncode == 1

        helix.run("unlock", input=f"{PASSPHRASE}\n")
        [memory] = tool_reply(ask(shim, tool_call("memory_list")))["memories"]
    assert memory["content"] == "Kept under a passphrase"
