"""Keeps what the owner has taken from agents in a file beside the store, so that no restore gives it back."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel

from mcp_bridge.models import Agent, Token
from memory.db.transactions import writing_locally
from strands.side_files import SideFile


class Restriction(BaseModel):
    revoked: bool
    read_only: bool
    scopes: list[str] | None


class Revocations(BaseModel):
    deleted_tokens: set[str] = set()  # Their digests.
    agents: dict[str, Restriction] = {}


_FILE = SideFile("revocations", Revocations)


@contextmanager
def recorded() -> Iterator[None]:
    """Change rights in one transaction, and write what was taken away before it commits."""
    with writing_locally():
        before = _digests()
        yield
        stored = _FILE.read() or Revocations()
        now = Revocations(deleted_tokens=stored.deleted_tokens | (before - _digests()), agents=_restrictions())
        if now != stored:
            _FILE.write(now)


def are_undone() -> bool:
    """Tell whether the store allows something that was taken away, as it may after a restore."""
    stored, held = _FILE.read() or Revocations(), _restrictions()
    return bool(stored.deleted_tokens & _digests()) or any(
        held.get(name) != each for name, each in stored.agents.items()
    )


def apply() -> None:
    stored = _FILE.read() or Revocations()
    Token.objects.filter(digest__in=stored.deleted_tokens & _digests()).delete()
    for name, restriction in stored.agents.items():
        Agent.objects.update_or_create(name=name, defaults=restriction.model_dump())


def _digests() -> set[str]:
    return set(Token.objects.values_list("digest", flat=True))


def _restrictions() -> dict[str, Restriction]:
    restricted = Agent.objects.exclude(revoked=False, read_only=False, scopes__isnull=True)
    return {agent.name: Restriction.model_validate(agent, from_attributes=True) for agent in restricted}
