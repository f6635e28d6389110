"""Serves `/hook` for `helix-mcp hook`. It goes around Django, whose stack would cost more than the answer does."""

import hmac
import json
from dataclasses import replace
from itertools import pairwise

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from helix_sdk.credentials import local_token
from helix_site.web.replies import send_problem, send_reply
from mcp_bridge.access import DAEMON_SECRET, Unauthenticated, caller_from
from mcp_bridge.hooks import names, service, wire
from mcp_bridge.hooks.events import event_in
from mcp_bridge.threads import off_loop
from memory.core.errors import HelixError, InvalidInput
from strands import live

# The hooks around tools would crowd all else out of the log.
_LOGGED_IF_REFUSED = {names.Moment.START: "hook_start", names.Moment.PROMPT: "hook_prompt"}


async def hook_endpoint(scope: Scope, receive: Receive, send: Send) -> None:
    request = Request(scope, receive)
    if request.method == "GET":
        proof = wire.proof(DAEMON_SECRET, scope["query_string"].decode(), scope["server"][1])
        await send_reply(send, 200, proof, b"text/plain")
        return
    try:
        # An event names a file for the daemon to read, so an agent's token is not enough.
        if not hmac.compare_digest(
            request.headers.get("Authorization", "").encode(), f"Bearer {DAEMON_SECRET}".encode()
        ):
            raise Unauthenticated
        options, body = request.headers.get(wire.OPTIONS_HEADER, ""), await request.body()
        answer = await off_loop(lambda: _answer(options, body))
    except HelixError as error:
        await send_problem(send, error)
    else:
        await send_reply(send, 200, answer, b"application/json")


def _answer(options: str, body: bytes) -> bytes:
    try:
        deadline, *arguments = (bytes.fromhex(word).decode() for word in options.split(" "))
        expires = float(deadline)
    except ValueError:
        raise InvalidInput("This address is for `helix-mcp hook`.", "Use POST /api/v1/hooks.") from None
    agent = dict(pairwise(arguments)).get("--agent", "claude-code")
    if (event := event_in(body, agent)) is None:
        return b"{}"
    live.require_ready()
    bearer = {"Authorization": f"Bearer {local_token(DAEMON_SECRET, event.agent)}"}
    caller = caller_from(bearer, _LOGGED_IF_REFUSED.get(event.moment, ""))
    # Capture was chosen for one agent, not for another that borrows its hooks.
    learns = names.CAPTURE in arguments and event.agent == agent
    follows_work = learns and names.WORK in arguments
    caller = replace(caller, folder=event.folder)
    return json.dumps(
        event.answer(service.answer(caller, event, learns=learns, follows_work=follows_work, expires=expires))
    ).encode()
