"""Serves the routes for the agents and the sources on this machine, as the daemon's own environment shows them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.http import HttpRequest
from ninja import Field, Router, Schema

from helix_sdk import errors as client_errors
from helix_sdk.connection import Connection
from mcp_bridge.connect import autostart
from mcp_bridge.connect.clients import client_named
from mcp_bridge.connect.connector import Choices, Connector, Outcome
from mcp_bridge.connect.machine import Machine
from mcp_bridge.connect.sources import FoundSource, find_sources
from mcp_bridge.connect.survey import FoundAgent, survey
from memory.api.common import caller_of
from memory.core.errors import InvalidInput
from memory.core.paths import chosen_path
from strands import live

router = Router(tags=["connections"])


class DisconnectIn(Schema):
    agent: str
    project: str = Field("", description="The full path of a project. Empty: the user's own config.")
    name: str = Field("", description="The name of this home's entry. Empty: the one that it has, else the default.")
    dry_run: bool = False


class ConnectIn(DisconnectIn):
    http: bool = False
    scope: str | None = Field(None, description="With `http`, the token's default scope. Null leaves it as it is.")
    hooks: bool = True
    capture: bool | None = Field(None, description="Learn from the user's prompts. Null leaves it as it is.")


class Autostart(Schema):
    enabled: bool


@router.get("/connections", response=list[FoundAgent])
def list_connections(request: HttpRequest) -> list[FoundAgent]:
    """List every agent that Helix can connect, installed or not."""
    return survey(live.current().home, Machine.current())


@router.post("/connections/connect", response=Outcome)
def connect_agent(request: HttpRequest, body: ConnectIn) -> Outcome:
    with _connector(body) as connector:
        return connector.connect(Choices(body.http, body.scope, body.hooks, body.capture, body.name))


@router.post("/connections/disconnect", response=Outcome)
def disconnect_agent(request: HttpRequest, body: DisconnectIn) -> Outcome:
    with _connector(body) as connector:
        return connector.disconnect(body.name)


@router.get("/autostart", response=Autostart)
def get_autostart(request: HttpRequest) -> dict[str, bool]:
    """Report whether the daemon starts at login."""
    return {"enabled": autostart.file_for(live.current().home, Machine.current()).exists()}


@router.put("/autostart", response={204: None})
def set_autostart(request: HttpRequest, body: Autostart) -> None:
    with _as_refusals():
        autostart.set_enabled(live.current().home, Machine.current(), enabled=body.enabled)


@router.get("/sources", response=list[FoundSource])
def list_sources(request: HttpRequest) -> list[FoundSource]:
    """List paths on this machine that are worth giving to `POST /ingest`."""
    folder = caller_of(request).folder
    return find_sources(Machine.current(), Path(folder) if folder else None)


@contextmanager
def _connector(body: DisconnectIn) -> Iterator[Connector]:
    # The connector also runs in the user's shell, so it asks for tokens as any client would.
    daemon, project = Connection(live.current().home), chosen_path(body.project) if body.project else None
    try:
        with _as_refusals():
            yield Connector(client_named(body.agent), daemon, Machine.current(), project, dry_run=body.dry_run)
    finally:
        daemon.close()


@contextmanager
def _as_refusals() -> Iterator[None]:
    try:
        yield
    except client_errors.HelixError as error:
        raise InvalidInput(error.message, error.hint) from None
