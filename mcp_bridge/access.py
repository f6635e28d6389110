"""Works out who a bearer token belongs to."""

import hmac
import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import unquote_to_bytes

from django.db import DatabaseError

from helix_sdk.credentials import FOLDER_HEADER, agent_of_local_token
from mcp_bridge import agents, limits
from mcp_bridge.activity import refusals
from mcp_bridge.models import Token
from memory.core.caller import Caller, owner
from memory.core.errors import Forbidden, HelixError, Unavailable
from strands import live

DAEMON_SECRET = secrets.token_urlsafe(32)


class Unauthenticated(HelixError):
    code = "unauthenticated"

    def __init__(self) -> None:
        super().__init__(
            "This needs a valid token or a signed-in browser.",
            "Get a token with `helix token NAME`, or sign in by running `helix`.",
        )


def caller_from(headers: Mapping[str, str], action: str = "") -> Caller:
    """Identify the caller from a request's bearer token. `headers` must ignore case.

    A revoked agent or a deleted token goes into the activity log, if the `action` that it came for is given.
    """
    scheme, _, token = headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not (token := token.strip()):
        raise Unauthenticated
    folder = os.fsdecode(unquote_to_bytes(headers.get(FOLDER_HEADER, "")))
    if hmac.compare_digest(token.encode(), DAEMON_SECRET.encode()):
        return owner(folder)
    stored = None
    if name := agent_of_local_token(DAEMON_SECRET, token):
        if not live.is_ready():
            # Enough to list the tools. Every call then fails with the way to unlock.
            return Caller(agents.agent_name(name), folder)
        try:
            agent = agents.enrolled(name)
        except Forbidden as error:
            if action:
                refusals.record(agents.agent_name(name), action, error)
            raise
    else:
        live.require_ready()
        stored = Token.objects.select_related("agent").filter(digest=agents.token_digest(token)).first()
        if stored is None:
            if action and token.startswith(agents.TOKEN_PREFIX):
                refusals.record_stranger(action, Unauthenticated())
            raise Unauthenticated
        agent = stored.agent
    with suppress(DatabaseError, Unavailable):  # A full disk must not stop reads.
        agents.mark_seen(agent, is_local=stored is None)
    return limits.caller_for(agent, stored, folder)
