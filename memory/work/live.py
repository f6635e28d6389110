"""Holds the conversations that are going on now."""

import threading
from collections import OrderedDict
from collections.abc import Callable

from django.utils import timezone

from memory.core import runtime
from memory.db.transactions import writing_locally
from memory.models import Conversation
from memory.work import entries
from memory.work.observer import Notebook, Observer
from memory.work.progress import Progress
from memory.work.transcripts import Transcript

MAX_LIVE = 100


class LiveConversation:
    """Hooks report a step at once, and the transcript reports every step in order. Each has its own observer."""

    def __init__(self, agent: str, key: str) -> None:
        self.key, self.lock = key, threading.Lock()
        record, hand_off = Conversation.objects.filter(id=key).first(), entries.hand_off_of(key)
        self.is_on_record = record is not None
        progress = Progress(**hand_off.details) if hand_off else Progress()
        self.notebook = Notebook(progress, is_private=bool(record and record.is_private))
        self.by_hooks, self.by_transcript = Observer(self.notebook), Observer(self.notebook)
        self.transcript = Transcript(agent, record.position if record else 0)
        self._saved = self._state()

    @property
    def is_private_now(self) -> bool:
        return self.notebook.is_private or self.by_hooks.is_private_turn or self.by_transcript.is_private_turn

    def save_position(self) -> None:
        if (state := self._state()) != self._saved:
            with writing_locally():
                Conversation(id=self.key, position=state[0], is_private=state[1], seen_at=timezone.now()).save()
            self._saved, self.is_on_record = state, True

    def _state(self) -> tuple[int, bool]:
        return self.transcript.position, self.notebook.is_private


class LiveConversations:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.recent: OrderedDict[str, LiveConversation] = OrderedDict()


def conversation(agent: str, session: str) -> LiveConversation:
    live, key = runtime.get(LiveConversations), entries.conversation_key(session)
    with live.lock:
        found = live.recent[key] = live.recent.get(key) or LiveConversation(agent, key)
        live.recent.move_to_end(key)
        if len(live.recent) > MAX_LIVE:
            live.recent.popitem(last=False)
    return found


def start_over(is_affected: Callable[[LiveConversation], bool]) -> None:
    """Clear what conversations have noted so far, or their next hand-off would bring back what was just removed."""
    live = runtime.get(LiveConversations)
    with live.lock:
        for each in filter(is_affected, live.recent.values()):
            each.notebook.progress = Progress()
            each.by_hooks = Observer(each.notebook, is_private_turn=each.by_hooks.is_private_turn)
            each.by_transcript = Observer(each.notebook, is_private_turn=each.by_transcript.is_private_turn)
