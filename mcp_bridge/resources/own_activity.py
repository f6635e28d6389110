"""Builds the `my-*` resources: what the calling agent has done, as far as its view of the scopes reaches."""

import json
from collections import Counter, defaultdict
from itertools import groupby
from typing import Any

from django.db.models import Count, Max, QuerySet, Window
from django.db.models.functions import RowNumber

from mcp_bridge.activity import journal, reports
from mcp_bridge.models import Activity
from mcp_bridge.resources import shapes
from memory.core import identity
from memory.core.caller import Caller
from memory.core.procedures import parse_procedure
from memory.core.vocabulary import MemoryType, Status
from memory.db.transactions import writing_locally
from memory.models import Memory, Provenance
from memory.scopes.resolve import View, view_for

RECENT = 5
MAX_PLANS = 20
CALLS_PER_PLAN = 20
COMMON_SHARE = 0.25  # Of a tool's calls.


def categories(caller: Caller, scope: str) -> shapes.CategoriesResource:
    view = view_for(caller, scope)
    newest = _newest_of_each_type(caller.agent, view)
    memories = Memory.objects.in_bulk([row for _, _, row in newest])
    found = []
    for (kind, count), group in groupby(newest, key=lambda each: each[:2]):
        recent = [memories[row] for _, _, row in group if row in memories]
        keys, previews = [each.id for each in recent], [reports.preview(each.content) for each in recent]
        found.append(shapes.Category(name=kind, count=count, recent_keys=keys, recent_previews=previews))
    note = f"{caller.agent} has saved nothing in {view.name} yet."
    return {"categories": found} if found else {"categories": [], "note": note}


def defaults(caller: Caller, scope: str) -> shapes.DefaultsResource:
    by_tool = defaultdict(list)
    for tool, inputs in (
        _calls(caller, view_for(caller, scope)).filter(inputs__isnull=False).values_list("action", "inputs")
    ):
        by_tool[tool].append(inputs)
    ranked = [
        shapes.ToolDefaults(name=tool, count=len(calls), common_inputs=_common(calls))
        for tool, calls in sorted(by_tool.items(), key=lambda item: (-len(item[1]), item[0]))
    ]
    return {"tools": ranked} if ranked else {"tools": [], "note": f"{caller.agent} has no calls on record here."}


def plans(caller: Caller, scope: str) -> shapes.PlansResource:
    view = view_for(caller, scope)
    calls = _calls(caller, view).exclude(intent="")
    recurring = calls.values_list("intent").annotate(count=Count("pk"), last=Max("at")).filter(count__gt=1)
    found = []
    for intent, count, last in recurring.order_by("-count", "-last")[:MAX_PLANS]:
        latest = list(calls.filter(intent=intent).order_by("-pk")[:CALLS_PER_PLAN])
        answers = _answers(latest, view)
        procedures = [memory for memory in answers if memory.type == MemoryType.PROCEDURE][:RECENT]
        plan = shapes.Plan(
            intent=intent,
            count=count,
            tools=[tool for tool, _ in Counter(call.action for call in latest).most_common()],
            procedures=[
                {"id": each.id, "trigger": reports.preview(parse_procedure(each.content).trigger)}
                for each in procedures
            ],
            memories=[memory.id for memory in answers[:RECENT]],
            last_seen=last.isoformat(timespec="seconds"),
        )
        found.append(plan)
    return {"plans": found} if found else {"plans": [], "note": f"{caller.agent} has asked nothing twice here."}


def clear_defaults(agent: str) -> None:
    _blank(agent, inputs=None)


def clear_plans(agent: str) -> None:
    _blank(agent, intent="")


def _newest_of_each_type(agent: str, view: View) -> list[tuple[str, int, int]]:
    """Return the type, the type's count and the row of each recent memory.

    It is one query, since each would read all provenance.
    """
    own = {"member": name} if (name := identity.own().name) else {}
    saved = Provenance.objects.filter(agent=agent, **own).values("memory_id")
    ranked = Memory.objects.filter(scope__in=view.scopes, status=Status.ACTIVE, row__in=saved).annotate(
        total=Window(Count("row"), partition_by="type"), age=Window(RowNumber(), partition_by="type", order_by="-row")
    )
    return list(ranked.filter(age__lte=RECENT).order_by("-total", "type", "-row").values_list("type", "total", "row"))


def _blank(agent: str, **fields: object) -> None:
    """Clear these fields in one agent's activity, or in everyone's if none is named.

    The calls themselves stay in the owner's log.
    """
    journal.flush()
    with writing_locally():
        (Activity.objects.filter(agent=agent) if agent else Activity.objects.all()).update(**fields)


def _calls(caller: Caller, view: View) -> QuerySet[Activity]:
    journal.flush()
    # A call made before its scope existed has none, so it may have been another token's, beyond this one's limit.
    unplaced = [""] if caller.scopes is None else []
    uids = [each.uid for each in view.scopes.values()]
    return Activity.objects.filter(agent=caller.agent, scope__in=[*unplaced, *uids])


def _common(calls: list[Any]) -> dict[str, Any]:
    counts = Counter((name, json.dumps(value)) for inputs in calls for name, value in inputs.items())
    common: dict[str, Any] = {}
    for (name, value), count in counts.most_common():
        if count >= COMMON_SHARE * len(calls):
            common.setdefault(name, json.loads(value))
    return common


def _answers(calls: list[Activity], view: View) -> list[Memory]:
    """Return the memories that these calls returned and that still hold, the most often returned first."""
    counts = Counter(each for ids in reports.ids_by_entry(calls).values() for each in ids)
    found = {memory.id: memory for memory in Memory.objects.filter(id__in=counts)}
    ranked = [found[each] for each, _ in counts.most_common() if each in found]
    return [memory for memory in ranked if memory.scope_id in view.scopes and memory.status == Status.ACTIVE]
