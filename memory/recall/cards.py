"""Formats a memory as agents see it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from memory.core import days, identity
from memory.core.caller import OWNER
from memory.core.packages import packages_in
from memory.core.procedures import parse_procedure
from memory.core.vocabulary import Relation, Status
from memory.db.bulk import fetch_among
from memory.db.raw import fetch
from memory.history.references import is_edited
from memory.models import CodeChange, Edge, Memory, Outdated, Provenance
from memory.recall.endings import ended_on
from memory.recall.replaced import replaced_by
from memory.recall.rows import memories_with_ids

Card = dict[str, Any]

QUOTED_CHARS = 240
EDITED = "by the user; the file has other words"


def cards(memories: Sequence[Memory]) -> list[Card]:
    marks = warnings_for_agents(memories)
    for memory_id, replaced in replaced_by(memories).items():
        marks.setdefault(memory_id, {})["replaced"] = replaced
    return [
        {
            "id": memory.id,
            "content": memory.content,
            "type": memory.type,
            "scope": memory.scope.name,
            "source": memory.source,
            "confidence": round(memory.confidence, 2),
            "updated": days.day_of(memory.updated_at).isoformat(),
            **marks.get(memory.id, {}),
        }
        for memory in memories
    ]


def procedure_cards(memories: Sequence[Memory]) -> list[Card]:
    marks = warnings_for_agents(memories, "memory_learn")
    return [
        {
            "id": memory.id,
            **vars(parse_procedure(memory.content)),
            "source": memory.source,
            "confidence": round(memory.confidence, 2),
            **marks.get(memory.id, {}),
        }
        for memory in memories
    ]


def warnings_for_agents(memories: Sequence[Memory], tool: str = "memory_note") -> dict[str, Card]:
    """Return the warnings, with the day said and the way to confirm a memory whose code has changed."""
    marks = warnings(memories)
    for memory in memories:
        if (said := days.day_of(memory.valid_from)) != days.day_of(memory.updated_at):
            marks.setdefault(memory.id, {})["said"] = said.isoformat()
        if "code_changed" in (mark := marks.get(memory.id, {})):
            mark["code_changed"] += f". If still true, {tool} it again"
    return marks


def warnings(memories: Sequence[Memory]) -> dict[str, Card]:
    """Return each memory's conflicts, its packages and the marks about its code, under their names in the contract."""
    conflicts = _conflicts(memories)
    marks: dict[str, Card] = {memory_id: {"conflicts_with": ids} for memory_id, ids in conflicts.items()}
    others = {other.id: other for other in memories_with_ids({each for ids in conflicts.values() for each in ids})}
    for memory_id, ids in conflicts.items():
        if passage := next((others[each] for each in ids if each in others and others[each].path), None):
            marks[memory_id]["file_says"] = (
                f"{passage.source}: {shorten(passage.content, QUOTED_CHARS, placeholder='…')}"
            )
    rows = [memory.row for memory in memories]
    reasons, changes, today = outdated_reasons(rows), _code_changes(rows), days.today()
    for memory in memories:
        if ended := ended_on(memory, today):
            marks.setdefault(memory.id, {})["ended"] = ended.isoformat()
        if memory.row in reasons:
            marks.setdefault(memory.id, {})["outdated"] = reasons[memory.row]
        if memory.row in changes:
            marks.setdefault(memory.id, {}).update(changes[memory.row])
    for memory_id, agent in _in_the_users_name(memories).items():
        marks.setdefault(memory_id, {})["via"] = agent
    for memory_id, fingerprint, stored in fetch_among(Memory, "id, fingerprint, attributes", "row", rows):
        attributes = json.loads(stored)
        if packages := packages_in(attributes):
            marks.setdefault(memory_id, {})["packages"] = sorted(packages)
        if is_edited(attributes, fingerprint):
            marks.setdefault(memory_id, {})["edited"] = EDITED
    return marks


def _in_the_users_name(memories: Sequence[Memory]) -> dict[str, str]:
    """Return the agent for each memory whose source is the user on that agent's word alone."""
    ids = {memory.row: memory.id for memory in memories if memory.source == OWNER}
    said = fetch_among(Provenance, "memory_id, agent, by_user", "memory_id", ids) if ids else []
    confirmed = {row for row, agent, by_user in said if by_user or agent == OWNER}
    return {ids[row]: agent for row, agent, _ in said if row not in confirmed}


def outdated_reasons(rows: Sequence[int]) -> dict[int, str]:
    marks = fetch_among(Outdated, "memory_id, reason, member", "memory_id", rows)
    return {row: reason for row, reason, member in marks if member == identity.own().device}


def _code_changes(rows: Sequence[int]) -> dict[int, Card]:
    stored = fetch_among(CodeChange, "memory_id, changed, renamed, member", "memory_id", rows)
    return {
        row: {name: text for name, text in (("code_changed", changed), ("renamed", renamed)) if text}
        for row, changed, renamed, member in stored
        if member == identity.own().device
    }


def _conflicts(memories: Sequence[Memory]) -> dict[str, list[str]]:
    if not memories:
        return {}
    table, marks = Memory._meta.db_table, ",".join(["%s"] * len(memories))
    # The empty suffix keeps the planner off the index on `relation`, which would read every conflict in the store.
    open_conflicts = (
        f"SELECT one.id, other.id FROM {Edge._meta.db_table} edge"
        f" JOIN {table} one ON one.row = edge.memory_id JOIN {table} other ON other.id = edge.target"
        " WHERE edge.relation || '' = %s AND one.status = %s AND other.status = one.status"
        " AND other.scope_id = one.scope_id AND (one.path = '' OR other.path = '') AND"
    )
    shared = [Relation.CONTRADICTS.value, Status.ACTIVE.value]
    pairs = fetch(
        f"{open_conflicts} edge.memory_id IN ({marks}) UNION {open_conflicts} edge.target IN ({marks})",
        [*shared, *(memory.row for memory in memories), *shared, *(memory.id for memory in memories)],
    )
    found = defaultdict(set)
    for one, other in pairs:
        found[one].add(other)
        found[other].add(one)
    return {memory.id: sorted(found[memory.id]) for memory in memories if memory.id in found}
