"""One request to one provider."""

import json
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request

from memory.core.outbound import opener_for
from memory.llm.dialects import Prompt, Reply, call_for, reply_in
from memory.llm.failures import MINUTE, Failure, failure_for
from memory.llm.providers import Provider

TIMEOUT_SECONDS = 60
MAX_REPLY_BYTES = 1_000_000


def send(provider: Provider, prompt: Prompt) -> Reply:
    call = call_for(provider, prompt)
    headers = {"Content-Type": "application/json", **call.headers}
    try:
        request = Request(provider.url.rstrip("/") + call.path, json.dumps(call.body).encode(), headers)
        try:
            with opener_for(provider.url).open(request, timeout=TIMEOUT_SECONDS) as response:
                return reply_in(provider, json.loads(response.read(MAX_REPLY_BYTES)))
        except HTTPError as error:
            with error:
                body = error.read(MAX_REPLY_BYTES).decode(errors="replace")
            raise failure_for(error.code, error.headers, body) from None
    except (OSError, HTTPException):
        raise Failure("It cannot be reached, or took too long.", rest=MINUTE) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise Failure("Its reply is not a chat completion. Check its address and key.", rest=MINUTE) from None
