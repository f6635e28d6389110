"""Joins the parts of a hook's reply, and logs it with as much of its occasion as the user has agreed to have kept."""

import time
from collections.abc import Sequence

from mcp_bridge.hooks.replies import Part, wrapped
from memory.core.caller import Caller
from memory.core.storable import storable
from memory.models import Occasion, SentReply
from memory.redaction import redact
from memory.scopes.reading import view_for_reading
from memory.services import reply_log
from memory.work import live
from memory.work.entries import conversation_key
from memory.work.speech import speech_in


def is_too_late(expires: float | None) -> bool:
    return expires is not None and time.time() > expires


def send(caller: Caller, parts: Sequence[Part], *, session: str, is_captured: bool, expires: float | None) -> str:
    """Return the text for the agent. Call it after capture has seen the event, which may make the turn private."""
    said = [part for part in parts if part.text]
    if not said:
        return ""
    text = wrapped(part.text for part in said)
    if is_too_late(expires):  # The agent never gets it.
        return text
    # A briefing that comes with a prompt's notes is shown under that prompt.
    trigger = next((part.trigger for part in said if part.trigger.occasion != Occasion.BRIEFING), said[0].trigger)
    is_private = is_captured and live.conversation(caller.agent, session).is_private_now
    if trigger.occasion == Occasion.PROMPT:
        speech = speech_in(trigger.subject)
        subject, is_private = speech.request, is_private or speech.is_private
    else:
        subject = redact(storable(trigger.subject)).text
    withheld = ""
    if trigger.occasion != Occasion.BRIEFING and (is_private or not is_captured):
        subject, withheld = "", SentReply.Withheld.PRIVATE if is_private else SentReply.Withheld.NO_CAPTURE
    offers = {
        memory_id: reply_log.Offer(occasion=part.trigger.occasion, cues=None if is_private else cues)
        for part in said
        for memory_id, cues in part.cues.items()
    }
    reply_log.record(
        view_for_reading(caller),
        text,
        offers,
        occasion=trigger.occasion,
        by_hook=True,
        conversation=conversation_key(session) if session else "",
        subject=subject,
        withheld=withheld,
    )
    return text
