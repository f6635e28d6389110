"""Decides who may call a REST route. Cookies need no CSRF token here, because `guard` refuses every foreign origin."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from mcp_bridge.access import Unauthenticated, caller_from
from mcp_bridge.activity import refusals
from mcp_bridge.server import action_named
from memory.core.caller import Caller, owner
from memory.core.errors import Forbidden, HelixError
from strands import live


class Access(HttpBearer):
    def __init__(self, *, owner_only: bool = True, while_locked: bool = False) -> None:
        super().__init__()
        self.owner_only, self.while_locked = owner_only, while_locked

    def __call__(self, request: HttpRequest) -> Caller:
        caller = self.authenticate(request, "")
        if self.owner_only and not caller.is_owner:
            error = Forbidden(
                "An agent's token reaches only the tools and the resources.",
                "Use the `helix` command or the dashboard.",
            )
            refusals.record(caller.agent, "owner's route", error)
            raise error
        if not self.while_locked:
            live.require_ready()
        return caller

    def authenticate(self, request: HttpRequest, token: str) -> Caller:
        if "Authorization" in request.headers:
            return caller_from(request.headers, _action_of(request))
        live.require_ready()
        if not request.user.is_authenticated:
            raise Unauthenticated
        return owner()


def record_unreadable(request: HttpRequest, error: HelixError) -> None:
    """Log an agent's request that was too malformed to reach its route."""
    if (caller := getattr(request, "auth", None)) and not caller.is_owner:
        refusals.record(caller.agent, _action_of(request), error)


def _action_of(request: HttpRequest) -> str:
    return action_named(request.path.removeprefix("/api/v1/tools/"), "REST request")
