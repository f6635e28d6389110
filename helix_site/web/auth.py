"""Decides who may call a REST route. Cookies need no CSRF token here, because `guard` refuses every foreign origin."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from mcp_bridge.access import Unauthenticated, caller_from
from memory.core.caller import Caller, owner
from memory.core.errors import Forbidden
from strands import live


class Access(HttpBearer):
    def __init__(self, *, owner_only: bool = True, while_locked: bool = False) -> None:
        super().__init__()
        self.owner_only, self.while_locked = owner_only, while_locked

    def __call__(self, request: HttpRequest) -> Caller:
        caller = self.authenticate(request, "")
        if self.owner_only and not caller.is_owner:
            raise Forbidden(
                "An agent's token reaches only the tools and the resources.",
                "Use the `helix` command or the dashboard.",
            )
        if not self.while_locked:
            live.require_ready()
        return caller

    def authenticate(self, request: HttpRequest, token: str) -> Caller:
        if "Authorization" in request.headers:
            return caller_from(request.headers)
        live.require_ready()
        if not request.user.is_authenticated:
            raise Unauthenticated
        return owner()
