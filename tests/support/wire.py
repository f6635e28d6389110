"""Raw HTTP and raw stdio, for what the official client would refuse to send."""

import json
from http.client import HTTPConnection

HANDSHAKE = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "Raw Client", "version": "1"}}


def http(helix, method, path, body=None, *, token=None, **headers):
    """Returns the response, with its body as `text`."""
    headers = {
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        **({"Authorization": f"Bearer {token}"} if token else {}),
        **{name.replace("_", "-"): value for name, value in headers.items()},
    }
    connection = HTTPConnection("127.0.0.1", helix.home.announcement().port, timeout=60)
    try:
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response
    finally:
        connection.close()


def rpc(method, request_id=1, **params):
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}


def tool_call(name, request_id=1, **arguments):
    return rpc("tools/call", request_id, name=name, arguments=arguments)


def send(shim, *messages):
    for message in messages:
        shim.stdin.write(
            (message if isinstance(message, bytes) else json.dumps(message, ensure_ascii=False).encode()) + b"\n"
        )
    shim.stdin.flush()


def receive(shim):
    return json.loads(shim.stdout.readline())


def ask(shim, message):
    send(shim, message)
    return receive(shim)


def tool_reply(answer):
    assert not answer["result"].get("isError"), answer
    return json.loads(answer["result"]["content"][0]["text"])
