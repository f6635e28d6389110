"""Records each call. The caller pays for one append; the worker does the rest, a few seconds later."""

import hashlib
import logging
import re
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import DatabaseError
from django.utils import timezone

from mcp_bridge.models import Activity, Agent, Touch
from memory.core import runtime
from memory.core.caller import Caller
from memory.core.errors import HelixError, explain
from memory.db.bulk import insert_rows
from memory.db.transactions import writing_locally
from memory.index.terms import query_terms
from memory.jobs import priority
from memory.redaction import redact
from memory.scopes.resolve import view_for

logger = logging.getLogger(__name__)

MAX_ENTRIES = 20_000
MAX_IDS = 100
BATCH = 200
TOOL_PREFIX = "memory_"
# Only arguments that a successful call has shown to be numbers or closed choices.
_PLAIN_INPUTS = ("k", "limit", "budget_tokens", "type", "types")
_QUESTIONS = ("query", "task", "situation", "subject")
_ID = re.compile(r"[0-9a-z]{12}")


@dataclass
class Call:
    caller: Caller
    action: str
    writes: bool
    at: datetime = field(default_factory=timezone.now)
    arguments: dict[str, Any] = field(default_factory=dict)
    ids: Sequence[str] = ()
    error: str = ""
    milliseconds: float = 0.0
    entry: Activity | None = None


_Scopes = dict[str, tuple[str, str]]


class Unsaved(deque[Call]):
    def __init__(self) -> None:
        super().__init__(maxlen=MAX_ENTRIES)


@contextmanager
def recording(caller: Caller, action: str, *, writes: bool = False) -> Iterator[Call]:
    call, started = Call(caller, action, writes), time.perf_counter()
    try:
        yield call
    except Exception as error:
        call.error = explain(error).code
        raise
    finally:
        call.milliseconds = (time.perf_counter() - started) * 1000
        wanted = {*_PLAIN_INPUTS, *_QUESTIONS, "scope"}
        call.arguments = {name: value for name, value in call.arguments.items() if name in wanted}
        runtime.get(Unsaved).append(call)


def flush_gently() -> None:
    """Save the log from the worker, building entries before taking the write lock and letting callers go first."""
    scopes: _Scopes = {}
    for number, call in enumerate(list(runtime.get(Unsaved))):
        if number % 10 == 0:
            priority.yield_to_callers()
        call.entry = _entry(call, scopes)
    flush()


def flush() -> None:
    """Save the recorded calls, as every reader of the log must first.

    A store that cannot be written loses entries, but reads do not fail.
    """
    unsaved = runtime.get(Unsaved)
    try:
        while unsaved:
            with writing_locally():  # Taken first, so that entries are stored in order whichever thread flushes.
                _store([unsaved.popleft() for _ in range(min(BATCH, len(unsaved)))])
    except (DatabaseError, HelixError):
        unsaved.clear()
        logger.warning("activity was not recorded")


def erase_purged(sender: object, *, ids: Sequence[str], **_: object) -> None:
    """Erase purged memories from the log.

    The hash of a question that found the memory goes too, since the question may have quoted it.
    """
    flush()
    for start in range(0, len(ids), BATCH):
        with writing_locally():
            touches = Touch.objects.filter(memory_id__in=ids[start : start + BATCH])
            Activity.objects.filter(touches__in=touches).update(intent="")
            touches.delete()


def _store(calls: list[Call]) -> None:
    if not calls:
        return
    scopes: _Scopes = {}
    entries = [call.entry or _entry(call, scopes) for call in calls]
    Activity.objects.bulk_create(entries)
    touches = [
        {"activity_id": entry.pk, "memory_id": memory_id}
        for call, entry in zip(calls, entries, strict=True)
        for memory_id in list(dict.fromkeys(filter(_ID.fullmatch, call.ids)))[:MAX_IDS]
    ]
    insert_rows(Touch, touches)
    for agent, at in {call.caller.agent: call.at for call in calls if call.action.startswith(TOOL_PREFIX)}.items():
        Agent.objects.filter(name=agent).update(last_used=at)
    Activity.objects.filter(pk__lte=entries[-1].pk - MAX_ENTRIES).delete()


def _scope_of(call: Call) -> tuple[str, str]:
    """Return the uid and the name of a call's scope.

    Both are empty for a scope that was refused or holds nothing yet.
    """
    with suppress(HelixError):
        view = view_for(call.caller, call.arguments.get("scope", ""))
        return next(((scope.uid, scope.name) for scope in view.scopes.values() if scope.name == view.name), ("", ""))
    return "", ""


def _entry(call: Call, scopes: _Scopes) -> Activity:
    place = repr((call.caller, call.arguments.get("scope")))
    scope_uid, scope_name = scopes[place] = scopes.get(place) or _scope_of(call)
    teaches = call.action.startswith(TOOL_PREFIX) and not call.error
    inputs = {name: call.arguments[name] for name in _PLAIN_INPUTS if name in call.arguments}
    if "types" in inputs:
        inputs["types"] = sorted({name.lower() for name in inputs["types"]})
    if "scope" in call.arguments and scope_name:
        inputs["scope"] = scope_name
    return Activity(
        at=call.at,
        agent=call.caller.agent,
        action=call.action,
        writes=call.writes,
        scope=scope_uid,
        error=call.error,
        milliseconds=round(call.milliseconds, 2),
        inputs=inputs if teaches else None,
        intent=_intent(call) if teaches and not call.writes else "",
    )


def _intent(call: Call) -> str:
    """Hash a call's question, ignoring word order, endings and filler words."""
    question = next((call.arguments[name] for name in _QUESTIONS if name in call.arguments), "")
    terms = sorted(set(query_terms(redact(question).text)))
    return hashlib.sha256(" ".join(terms).encode(errors="replace")).hexdigest()[:12] if terms else ""
