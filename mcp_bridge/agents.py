"""Manages agents and their tokens."""

import hashlib
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from mcp_bridge import revocations
from mcp_bridge.limits import UNLIMITED, Limits
from mcp_bridge.models import Agent, Budget, Token
from memory.core import runtime
from memory.core.caller import OWNER, Caller
from memory.core.errors import Forbidden, InvalidInput, NotFound
from memory.db.transactions import writing_locally
from memory.models import Scope
from memory.redaction import redact
from memory.scopes.names import parse_scope
from memory.validation import clean_label

MAX_NAME_CHARS = 64
TOKEN_PREFIX = "hx_"
SEEN_PRECISION = timedelta(minutes=1)
LISTED_FOR = timedelta(days=400)


@dataclass
class RightsChanges:
    count: int = 0


def agent_name(text: str) -> str:
    """Normalise a name to one spelling, so that "Claude Code" and "claude-code" are one agent."""
    name = re.sub(r"[^\w.]+", "-", redact(text).text.lower()).strip("-")[:MAX_NAME_CHARS]
    if not name or name == OWNER:
        raise InvalidInput(f"`name` must be a name other than `{OWNER}`.", "Use the agent's own, such as cursor.")
    return name


def issue_token(
    *, caller: Caller, name: str, default_scope: str = "", label: str = "", limits: Limits = UNLIMITED
) -> tuple[Token, str]:
    """Create a token and return it, which is the only time that it exists in clear."""
    token = f"{TOKEN_PREFIX}{secrets.token_urlsafe(32)}"
    scope = default_scope and parse_scope(default_scope)
    label = clean_label(label, field="label")
    _unless_revoked(agent_name(name))
    rights = limits.as_stored(caller)  # Last of the checks, since it creates the scopes that are new.
    with writing_locally():
        stored = Token.objects.create(
            agent=enrolled(name), digest=token_digest(token), default_scope=scope, label=label, **rights
        )
    return stored, token


def rights_changes() -> int:
    """Count changes of rights. What a token was found to allow holds for as long as the count stays the same."""
    return runtime.get(RightsChanges).count


@contextmanager
def _changing_rights() -> Iterator[None]:
    with revocations.recorded():
        yield
    runtime.get(RightsChanges).count += 1


def reinstate_revocations() -> None:
    """Take away again whatever a restored store gives back, and forget what tokens allowed in the store before it."""
    if revocations.are_undone():
        with revocations.recorded():
            revocations.apply()
    runtime.get(RightsChanges).count += 1


def delete_token(token_id: int) -> None:
    with _changing_rights():
        if not Token.objects.filter(pk=token_id).delete()[0]:
            raise NotFound("No token has that number.", "`helix agents` lists them.")


def set_limits(*, caller: Caller, name: str, limits: Limits, budget: Budget | None = None) -> None:
    """Replace an agent's limits, and with them its budget if one is given.

    They bind the agent's shim, its hooks and all of its tokens, and may be set before it first connects.
    """
    name, rights = agent_name(name), limits.as_stored(caller)
    with _changing_rights():
        Agent.objects.update_or_create(name=name, defaults=rights)
        if budget:
            budget.save()


def on_saving_scope(instance: Scope, **_: object) -> None:
    for old in Scope.objects.filter(pk=instance.pk).exclude(name=instance.name).values_list("name", flat=True):
        follow_rename(old=old, new=instance.name)


def follow_rename(old: str, new: str, **_: object) -> None:
    """Point tokens at their default scope's new name, or they would start a new scope under the old one."""
    with _changing_rights():
        Token.objects.filter(default_scope=old).update(default_scope=new)


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def enrolled(name: str) -> Agent:
    name = agent_name(name)
    if (agent := _unless_revoked(name)) is None:
        with writing_locally():
            agent = Agent.objects.get_or_create(name=name)[0]
    return agent


def _unless_revoked(name: str) -> Agent | None:
    agent = Agent.objects.filter(name=name).first()
    if agent and agent.revoked:
        raise Forbidden(f"The agent {name} was revoked.", f"The owner can undo that with `helix agents allow {name}`.")
    return agent


def mark_seen(agent: Agent, *, is_local: bool = False) -> None:
    now, is_news = timezone.now(), is_local and not agent.is_local
    if is_news or agent.last_seen is None or now - agent.last_seen > SEEN_PRECISION:
        way = {"is_local": True} if is_local else {}
        with writing_locally():
            Agent.objects.filter(pk=agent.pk).update(first_seen=agent.first_seen or now, last_seen=now, **way)


def drop_long_gone() -> None:
    """Delete agents that have not been seen for a long time.

    A shim enrols whatever name its client gives. One that the owner has set something for is always kept.
    """
    with writing_locally():
        untouched = Agent.objects.filter(revoked=False, read_only=False, scopes__isnull=True, tokens=None)
        untouched.filter(last_seen__lt=timezone.now() - LISTED_FOR).delete()


def set_revoked(*, name: str, revoked: bool) -> None:
    """Revoke an agent, or allow it again.

    Revoking deletes the agent's tokens, and stops the shim from enrolling under that name.
    """
    with _changing_rights():
        agent = Agent.objects.filter(name=agent_name(name)).first()
        if agent is None:
            raise NotFound("No agent has that name.", "`helix agents` lists them.")
        Agent.objects.filter(pk=agent.pk).update(revoked=revoked)
        if revoked:
            agent.tokens.all().delete()
