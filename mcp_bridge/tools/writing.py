"""Implements the tools that write: each calls a service and shapes its result."""

from collections.abc import Sequence
from dataclasses import replace

from memory.core.caller import Caller
from memory.core.errors import InvalidInput
from memory.extraction.extractor import NOTHING_DURABLE
from memory.recall.cards import Card, cards
from memory.recall.packing import brief
from memory.recall.similar import similar_to
from memory.redaction import reports_removals
from memory.services import forgetting, linking, remember, review, slices
from memory.validation import parse_type

_PINNED = "Pinned memories stay until the user agrees, in `helix review`."
_IF_LASTING = "If it is a lasting fact, save it with memory_note"


@reports_removals
def write(
    caller: Caller, *, content: str, type: str = "", scope: str = "", source: str = "", replaces: Sequence[str] = ()
) -> Card:
    caller = replace(caller, in_own_words=not caller.is_owner)
    if not type:
        outcome = slices.observe(caller=caller, text=content, scope=scope, source=source, replaces=replaces)
        # The gate misses some terse facts, and only the writer knows whether this was one.
        reason = f"{outcome.reason}. {_IF_LASTING}" if outcome.reason == NOTHING_DURABLE else outcome.reason
        return {"ids": outcome.ids, "status": outcome.status} | ({"reason": reason} if reason else {})
    stored = remember.remember(
        caller=caller,
        text=content,
        type=parse_type(type),
        scope=scope,
        source=source,
        replaces=replaces,
        field="content",
    )
    return {"ids": [stored.id], "status": "stored"}


@reports_removals
def note(caller: Caller, *, text: str, scope: str = "", replaces: Sequence[str] = ()) -> Card:
    stored = remember.remember(caller=caller, text=text, scope=scope, replaces=replaces)
    similar = brief(cards(similar_to(stored.id)))
    return {"id": stored.id, "similar": similar} if similar else {"id": stored.id}


def forget(caller: Caller, *, id: Sequence[str] = (), query: str = "", scope: str = "") -> Card:
    if bool(id) == bool(query):
        raise InvalidInput("Give either `id` or `query`.", "Use `id` when you have it. Nothing was removed.")
    if id:
        removed, in_review = review.forget_or_ask(caller=caller, ids=id, scope=scope)
        result = forgetting.Forgetting(removed, [], in_review)
    else:
        result = forgetting.forget_matching(caller=caller, query=query, scope=scope)
    reply: Card = {"removed": result.removed}
    if result.in_review:
        reply |= {"in_review": result.in_review, "notice": _PINNED}
    if result.candidates:
        reply["candidates"] = brief(cards([hit.memory for hit in result.candidates]))
    return reply


@reports_removals
def relate(caller: Caller, *, from_id: str, to_id: str, relation: str) -> Card:
    return {"id": linking.relate(caller=caller, from_id=from_id, to_id=to_id, relation=relation)}


@reports_removals
def learn(caller: Caller, *, trigger: str, steps: Sequence[str], scope: str = "") -> Card:
    return {"id": remember.learn(caller=caller, trigger=trigger, steps=steps, scope=scope).id}
