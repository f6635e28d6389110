"""Defines the limits of an agent or a token. `memory.scopes.resolve` and the tools' dispatch enforce them."""

from dataclasses import dataclass
from typing import Any

from mcp_bridge.models import Agent, Limited, Token
from memory.core.caller import Caller
from memory.core.errors import Forbidden, InvalidInput
from memory.core.vocabulary import GLOBAL
from memory.models import Scope
from memory.scopes.names import parse_scope
from memory.scopes.resolve import all_scopes, scope_for_writing, view_for


@dataclass(frozen=True)
class Limits:
    """Limits what an agent or a token may do.

    `scopes` are the only ones in reach, `global` among them only if it is named. Null means all.
    """

    read_only: bool = False
    scopes: list[str] | None = None

    def as_stored(self, owner: Caller) -> dict[str, Any]:
        """Return the limits as stored, creating any new scope so that they are tied to its uid and not to its name."""
        if self.scopes == []:
            raise InvalidInput("`scopes` is empty.", "Name at least one, or leave it out to allow them all.")
        names = [parse_scope(name, is_optional=False) for name in self.scopes or ()]
        uids = [scope_for_writing(owner, name).uid for name in names]
        return {"read_only": self.read_only, "scopes": list(dict.fromkeys(uids)) or None}


UNLIMITED = Limits()


def scope_names() -> dict[str, str]:
    return dict(Scope.objects.values_list("uid", "name"))


def limits_of(limited: Limited, names: dict[str, str]) -> Limits:
    scopes = limited.scopes and [names[uid] for uid in limited.scopes if uid in names]
    return Limits(limited.read_only, scopes)


def allowed(agent: Agent, token: Token | None = None) -> Limits:
    """Return what a call can really do. A limit does not follow its scope into another, so that one is left out."""
    caller = caller_for(agent, token)
    if caller.scopes is None:
        return Limits(caller.read_only)
    names = {scope.uid: scope.name for scope in all_scopes() if not scope.is_merged}
    return Limits(caller.read_only, [names[uid] for uid in caller.scopes if uid in names])


def starting_scope(token: Token) -> str:
    """Return where a call with this token goes if it names no scope, even if it would be refused there."""
    try:
        return view_for(caller_for(token.agent, token)).name
    except Forbidden:
        return token.default_scope or GLOBAL


def caller_for(agent: Agent, token: Token | None = None, folder: str = "") -> Caller:
    """Build the caller for an agent. A token can narrow its agent's rights, and never widen them."""
    if token is None:
        return Caller(agent.name, folder, read_only=agent.read_only, scopes=agent.scopes)
    scopes = agent.scopes
    if token.scopes is not None:
        scopes = [uid for uid in token.scopes if agent.scopes is None or uid in agent.scopes]
    return Caller(agent.name, folder, token.default_scope, read_only=agent.read_only or token.read_only, scopes=scopes)
