"""Remembers what each conversation has been told, so that it is told nothing twice."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field

from memory.core import runtime

MAX_CONVERSATIONS = 500


@dataclass
class Told:
    is_briefed: bool = False
    is_asked_to_save: bool = False
    shown: set[str] = field(default_factory=set)


class Conversations:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.recent: OrderedDict[tuple[str, str], Told] = OrderedDict()


def told_in(agent: str, session: str, *, fresh: bool = False) -> Told:
    """Return a conversation's record. With `fresh`, the conversation has lost whatever it was given before."""
    if not session:
        return Told()
    conversations, key = runtime.get(Conversations), (agent, session[:400])
    with conversations.lock:
        known = conversations.recent.pop(key, None)
        told = conversations.recent[key] = known if known and not fresh else Told()
        if len(conversations.recent) > MAX_CONVERSATIONS:
            conversations.recent.popitem(last=False)
    return told
