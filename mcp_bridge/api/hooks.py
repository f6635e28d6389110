from django.http import HttpRequest
from ninja import Field, Router, Schema

from mcp_bridge.hooks import service
from memory.api.common import caller_of

router = Router(tags=["hooks"])


class HookIn(Schema):
    session: str = Field("", description="The conversation's id, so that it is told nothing twice.")
    prompt: str | None = Field(None, description="Null at the start of a conversation.")
    fresh: bool = Field(False, description="The conversation was cleared or compacted.")
    capture: bool = Field(False, description="Also learn from the prompt.")


class HookOut(Schema):
    context: str


@router.post("/hooks", response=HookOut)
def answer_hook(request: HttpRequest, body: HookIn) -> dict[str, str]:
    """The text to add to an agent's conversation, which is often none."""
    caller = caller_of(request)
    context = service.context_for(caller, session=body.session, prompt=body.prompt, fresh=body.fresh)
    if body.capture:  # Afterwards, or the prompt would be recalled as its own answer.
        service.capture(caller, body.prompt or "")
    return {"context": context}
