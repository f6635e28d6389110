import json

import psutil

from tests.support.wire import HANDSHAKE, ask, rpc, send, tool_call


def cancellation(request_id):
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": request_id}}


def test_an_unknown_tool_is_a_protocol_error_and_a_bad_argument_is_the_tools(shared_helix):
    with shared_helix.shim() as shim:
        ask(shim, rpc("initialize", **HANDSHAKE))
        error = ask(shim, tool_call("memory_dance"))["error"]
        assert (error["code"], "memory_search" in error["message"]) == (-32602, True)
        assert ask(shim, tool_call("memory_search", query="a", k="many"))["result"]["isError"]


def test_a_cancelled_request_gets_no_reply_and_others_do(helix):
    with helix.shim() as shim:
        ask(shim, rpc("initialize", **HANDSHAKE))
        daemon = psutil.Process(helix.pid)
        daemon.suspend()
        try:
            send(shim, tool_call("memory_list", 7), tool_call("memory_list", "7"), cancellation(7))
            send(shim, cancellation(8), cancellation([]), tool_call("memory_list", 8))
            assert ask(shim, b"[]")["id"] is None  # The shim has read all that came before.
        finally:
            daemon.resume()
        shim.stdin.close()
        assert {json.loads(line)["id"] for line in shim.stdout} == {"7", 8}
