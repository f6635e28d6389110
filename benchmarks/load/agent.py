"""Simulates one busy agent on the official MCP client."""

import asyncio
import subprocess
import time
from random import Random
from typing import Any

from benchmarks.load import facts
from benchmarks.load.ledger import Ledger
from tests.support.daemon import call

# Out of a hundred calls.
MIX = {
    "memory_search": 36,
    "memory_context": 8,
    "memory_about": 8,
    "memory_how": 6,
    "memory_list": 6,
    "memory_note": 16,
    "memory_write": 11,
    "memory_learn": 3,
    "memory_relate": 3,
    "memory_forget": 3,
}
MEAN_PAUSE_SECONDS = 0.5
CONVERSATION_SECONDS = (60, 180)
_CHATTER = "assistant: Running the tests now.\nuser: ok thanks\n"


class Agent:
    """Calls tools at random.

    Even ones go through a shim, which takes the scope from its repository. Odd ones use HTTP and name it.
    """

    def __init__(self, helix: Any, ledger: Ledger, number: int, *, project: str) -> None:
        self.name, self.scope = f"agent-{number}", f"project:{project}"
        self._helix, self._ledger, self._chance = helix, ledger, Random(number + 1)
        self._transport = "http" if number % 2 else "stdio"
        self._folder = helix.home.path.parent / project
        self._client: Any = None
        self._own: list[str] = []  # No other agent touches these, so nothing that it asks for is a fair refusal.
        subprocess.run(["git", "init", "--quiet", self._folder], check=True)

    async def work(self, until: float) -> None:
        """Call tools until the deadline.

        Each conversation has a new connection, so whatever a connection leaves behind adds up.
        """
        while time.monotonic() < until:
            ends = min(until, time.monotonic() + self._chance.uniform(*CONVERSATION_SECONDS))
            async with self._helix.mcp(self._transport, agent=self.name, cwd=self._folder) as self._client:
                await self._client.read_resource("helix://my-memory")
                while time.monotonic() < ends:
                    await asyncio.sleep(self._chance.expovariate(1 / MEAN_PAUSE_SECONDS))
                    [tool] = self._chance.choices(list(MIX), list(MIX.values()))
                    try:
                        await self._use(tool)
                    except Exception as error:
                        self._ledger.errors.append(f"{tool}: {error!r}")

    async def _use(self, tool: str) -> None:
        chance = self._chance
        match tool:
            case "memory_search":
                await self._call(tool, query=facts.question(chance))
            case "memory_context":
                await self._call(tool, task=facts.question(chance))
            case "memory_about":
                await self._call(tool, subject=facts.subject(chance))
            case "memory_how":
                await self._call(tool, situation=f"upgrading {facts.subject(chance)}")
            case "memory_list":
                await self._call(tool)
            case "memory_write":
                await self._pass_slice()
            case "memory_learn":
                trigger = f"upgrading {facts.subject(chance)} for {facts.name(chance)}"
                reply = await self._call(tool, trigger=trigger, steps=["Take a backup", "Upgrade", "Run the checks"])
                self._ledger.stored.append((reply["id"], trigger))
            case "memory_relate" if len(self._own) > 1:
                start, end = self._own.pop(), self._own.pop()
                await self._call(tool, from_id=start, to_id=end, relation="depends_on")
                self._ledger.related.append((start, end))
            case "memory_forget" if self._own:
                self._ledger.forgotten += (await self._call(tool, id=self._own.pop()))["removed"]
            case _:
                await self._note()

    async def _note(self) -> None:
        if self._chance.random() < 0.25:
            text = facts.contested(self._chance)
            reply = await self._call("memory_note", text=text)
            self._ledger.stored.append((reply["id"], text[-11:]))  # A duplicate may be answered with its other wording.
        else:
            text = facts.distinct(self._chance)
            reply = await self._call("memory_note", text=text)
            self._ledger.stored.append((reply["id"], text))
            self._own.append(reply["id"])

    async def _pass_slice(self) -> None:
        """Send a slice of conversation. A third are only chatter, and a third are long enough to be queued."""
        name = facts.name(self._chance)
        decision = f"user: We decided to use {facts.subject(self._chance)} for the {name} service.\n"
        text = self._chance.choice([_CHATTER, decision, _CHATTER * 50 + decision])
        reply = await self._call("memory_write", content=text)
        self._ledger.stored += [(memory_id, name) for memory_id in reply["ids"]]
        if reply["status"] == "queued":
            self._ledger.queued.append(name)

    async def _call(self, tool: str, **arguments: object) -> Any:
        self._ledger.calls[tool] += 1
        if self._transport == "http" and tool != "memory_relate":
            arguments["scope"] = self.scope
        return await call(self._client, tool, **arguments)
