"""Serves routes about the daemon itself."""

import os
import signal
from dataclasses import asdict
from typing import Any, Literal

from django.conf import settings
from django.http import HttpRequest
from ninja import Field, Router, Schema

from helix_sdk.version import VERSION
from helix_site.daemon import store, team
from helix_site.web import signin
from helix_site.web.auth import Access
from memory.core import identity
from memory.core.errors import InvalidInput
from memory.db import members
from memory.db.backend import backend
from memory.diagnostics import health
from memory.index import space
from memory.jobs import tasks
from memory.services import membership
from strands import keys, live, monitor
from strands.sync import runner

router = Router(tags=["daemon"])
_even_locked = Access(while_locked=True)


class Team(Schema):
    database: str = Field(description="Its host and name.")
    member: str
    members: list[str]
    uses_other_model: bool = Field(description="Whether the team embeds with another model than this home is set to.")


class DaemonStatus(Schema):
    url: str
    pid: int
    version: str
    home: str
    key_protection: keys.Protection
    state: Literal["ok", "degraded", "locked"]
    memories: int | None = Field(None, description="Active ones, in every scope. Null while locked.")
    notes: int | None = Field(None, description="Those of them that are no passage of a file.")
    pending: int = Field(0, description="Background work that will finish by itself.")
    unembedded: int = 0
    failed_jobs: int = 0
    strand_version: int = 0
    embedding_space: str = ""
    download: float | None = Field(None, description="How much of the model has arrived, while it is downloading.")
    notices: list[str] = []
    team: Team | None = Field(None, description="Null for a personal strand.")


class Passphrase(Schema):
    passphrase: str


class Database(Schema):
    url: str


class TeammateIn(Schema):
    name: str


class Link(Schema):
    url: str


@router.get("/status", response=DaemonStatus, auth=_even_locked)
def get_status(request: HttpRequest) -> dict[str, Any]:
    if live.obstacle():
        live.require_ready()
    report = _report() if live.is_ready() else {"state": "locked", "notices": [str(live.Locked())]}
    return {
        "url": f"http://127.0.0.1:{request.get_port()}",
        "pid": os.getpid(),
        "version": VERSION,
        "home": str(settings.HELIX_HOME.path),
        "key_protection": keys.last_known_protection(settings.HELIX_HOME),
        "team": _team() if backend.is_team and live.is_ready() else None,
        **report,
    }


@router.post("/daemon/unlock", response={204: None}, auth=_even_locked)
def unlock(request: HttpRequest, body: Passphrase) -> None:
    if not body.passphrase:
        raise InvalidInput("`passphrase` is blank.", "Give the store's passphrase.")
    store.unlock(body.passphrase)


@router.post("/daemon/expect-database", response={204: None}, auth=_even_locked)
def expect_database(request: HttpRequest, body: Database) -> None:
    """Check that the daemon was started with this HELIX_DATABASE_URL. It never connects to it."""
    team.require_database(body.url)


@router.post("/daemon/stop", response={204: None}, auth=_even_locked)
def stop(request: HttpRequest) -> None:
    signal.raise_signal(signal.SIGTERM)


@router.post("/daemon/signin-link", response=Link)
def new_signin_link(request: HttpRequest) -> dict[str, str]:
    return {"url": signin.new_link(int(request.get_port()))}


@router.post("/team/remove", response={204: None})
def remove_teammate(request: HttpRequest, body: TeammateIn) -> None:
    """Remove a member of a team's strand. Only dropping their database role keeps them from reading it."""
    membership.set_removed(body.name, is_removed=True)


@router.post("/team/readmit", response={204: None})
def readmit_teammate(request: HttpRequest, body: TeammateIn) -> None:
    membership.set_removed(body.name, is_removed=False)


def _team() -> Team:
    return Team(
        database=team.database_label(),
        member=identity.own().name,
        members=members.present(),
        uses_other_model=space.mismatch() is not None,
    )


def _report() -> dict[str, Any]:
    report = health.report()
    broken = [f"Sync through {name} is not working: see `helix sync status`." for name in runner.failures()]
    return {
        **asdict(report),
        "state": "degraded" if monitor.problems() else report.state,
        "pending": len(tasks.running()) if monitor.current().is_stuck else report.pending,
        "notices": report.notices + monitor.notices() + broken,
    }
