"""Ways to look at, and set up, what the tools do not show."""

import json
from dataclasses import replace

from django.utils import timezone

from helix_site.preferences import services as preferences
from memory.core.caller import owner
from memory.core.vocabulary import MemoryType
from memory.history.commits import commit
from memory.history.projection import state_of
from memory.history.state import Origin
from memory.learning import drafts
from memory.recall.lookup import survivor_of
from memory.scopes.resolve import scope_for_writing, view_for
from memory.services import review
from memory.services.ingest import ingest


def judged_by_rules(store):
    """Quick, since it never starts the model process."""
    preferences.change({"judge_model": False})
    return store


def state(memory_id):
    return state_of(survivor_of(memory_id).id)


def said(text, *, ago, type=MemoryType.FACT, source="import", scope=""):
    """Stores what was said some time ago, as an import does."""
    with commit(actor="tester", action="ingest") as change:
        origin = Origin(source, "tester", timezone.now() - ago, "test", by_user=False)
        draft = drafts.Draft(text, type, scope_for_writing(owner(), scope), origin)
        return drafts.store(change, [draft], imported=True)[0].id


def rewrite(memory_id, **values):
    with commit(actor="tester", action="merge") as change:
        change.put(replace(state_of(memory_id), **values))


def ingest_lines(folder, texts, **choices):
    path = folder / "memories.jsonl"
    path.write_text("".join(json.dumps({"content": text}) + "\n" for text in texts))
    return ingest(caller=owner(), path=path, **choices)


def review_queue():
    return review.waiting(view_for(owner(), "*"), limit=50)


def cards(store, **arguments):
    return {card["id"]: card for card in store.tool("memory_list", limit=500, **arguments)["memories"]}
