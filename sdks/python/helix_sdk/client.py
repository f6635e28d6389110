"""Implements the ten operations. Each takes and returns what the MCP tool of the same name does."""

import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any, Self, cast

from helix_sdk import replies
from helix_sdk.connection import Connection
from helix_sdk.errors import HelixError
from helix_sdk.home import Home
from helix_sdk.token_connection import TokenConnection


class Helix:
    """Reads and writes the memory as one agent.

    `Helix("my-agent")` finds or starts this user's daemon. `Helix(url=..., token=...)` uses a token instead.

    `folder` decides the scope of calls that name none; by default it is the current one. Safe to share between threads.
    """

    def __init__(
        self,
        agent: str = "python-sdk",
        *,
        home: Path | str | None = None,
        folder: Path | str = ".",
        url: str = "",
        token: str = "",
    ) -> None:
        where = str(Path(folder).absolute()) if os.fspath(folder) else ""
        self._connection: Connection
        if url or token:
            self._connection = TokenConnection(url, token, folder=where)
        elif agent.strip():
            self._connection = Connection(Home(home) if home else None, agent=agent, folder=where)
        else:
            raise HelixError("`agent` is blank.", "Give the name that its memories should carry.", code="invalid")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def search(
        self,
        query: str,
        *,
        scope: str = "",
        k: int | None = None,
        types: Sequence[str] = (),
        budget_tokens: int | None = None,
        as_of: date | str = "",
    ) -> replies.Found:
        moment = as_of if isinstance(as_of, str) else as_of.isoformat()
        asked = {"scope": scope, "k": k, "types": types, "budget_tokens": budget_tokens, "as_of": moment}
        return cast(replies.Found, self._call("search", query=query, **asked))

    def context(self, *, scope: str = "", budget_tokens: int | None = None, task: str = "") -> str:
        """Return a briefing in Markdown, for the start of a conversation."""
        return str(self._call("context", scope=scope, budget_tokens=budget_tokens, task=task)["context"])

    def write(
        self, content: str, *, type: str = "", scope: str = "", source: str = "", replaces: str = ""
    ) -> replies.Written:
        """Store text. Without `type`, `content` is a slice of conversation, of which Helix keeps what is lasting."""
        reply = self._call("write", content=content, type=type, scope=scope, source=source, replaces=replaces)
        return cast(replies.Written, reply)

    def note(self, text: str, *, scope: str = "", replaces: str = "") -> replies.Noted:
        return cast(replies.Noted, self._call("note", text=text, scope=scope, replaces=replaces))

    def forget(self, id: str = "", *, query: str = "", scope: str = "") -> replies.Forgotten:
        return cast(replies.Forgotten, self._call("forget", id=id, query=query, scope=scope))

    def list(self, *, scope: str = "", type: str = "", limit: int | None = None, cursor: str = "") -> replies.Page:
        return cast(replies.Page, self._call("list", scope=scope, type=type, limit=limit, cursor=cursor))

    def relate(self, from_id: str, to_id: str, relation: str) -> replies.Created:
        return cast(replies.Created, self._call("relate", from_id=from_id, to_id=to_id, relation=relation))

    def about(self, subject: str, *, scope: str = "", k: int | None = None) -> replies.About:
        return cast(replies.About, self._call("about", subject=subject, scope=scope, k=k))

    def how(self, situation: str, *, scope: str = "", k: int | None = None) -> replies.Procedures:
        return cast(replies.Procedures, self._call("how", situation=situation, scope=scope, k=k))

    def learn(self, trigger: str, steps: Sequence[str], *, scope: str = "") -> replies.Created:
        return cast(replies.Created, self._call("learn", trigger=trigger, steps=steps, scope=scope))

    def _call(self, name: str, **arguments: object) -> Any:
        return self._connection.api("POST", f"/tools/memory_{name}", arguments)
