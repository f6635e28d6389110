"""Serves the route that agents' hooks call."""

from django.http import HttpRequest
from ninja import Field, Router, Schema

from mcp_bridge.hooks import service
from memory.api.common import caller_of

router = Router(tags=["hooks"])


class HookIn(Schema):
    session: str = Field("", description="The conversation's id, so that it is told nothing twice.")
    prompt: str | None = Field(None, description="Null at the start of a conversation.")
    fresh: bool = Field(False, description="The conversation was cleared or compacted.")
    learn: bool = Field(False, description="Also capture the prompt.")
    expires: float | None = Field(None, description="The Unix time after which the caller no longer waits.")


class HookOut(Schema):
    context: str


@router.post("/hooks", response=HookOut)
def answer_hook(request: HttpRequest, body: HookIn) -> dict[str, str]:
    """Return the text to add to an agent's conversation, which is often none."""
    return {"context": service.context_for(caller_of(request), **body.dict())}
