"""Sends one prompt to one provider, and lets urllib3 retry it once after a brief failure."""

import json
from collections.abc import Callable
from typing import Any, Self

from urllib3 import BaseHTTPResponse, Retry

from memory.core.outbound import post_json
from memory.llm.dialects import Prompt, Reply, call_for, reply_in
from memory.llm.failures import MINUTE, Failure, failure_for
from memory.llm.providers import Provider

TIMEOUT_SECONDS = 60
MAX_WAIT_SECONDS = 3.0
MAX_REPLY_BYTES = 1_000_000


class _BriefRetry(Retry):
    """Decides from the body too, since a 429 means either a short wait or an exhausted quota."""

    allow_retry: Callable[[Failure], bool]
    delay = 0.0

    def increment(  # type: ignore[override]
        self, method: str, url: str, response: BaseHTTPResponse | None = None, **details: Any
    ) -> Self:
        if response is None:
            return super().increment(method, url, **details)
        failure = _failure_in(response)
        if not self.total or failure.pause > MAX_WAIT_SECONDS or not self.allow_retry(failure):
            raise failure
        retry = super().increment(method, url, response, **details)
        retry.delay = failure.pause
        return retry

    def get_backoff_time(self) -> float:
        return self.delay


def send(provider: Provider, prompt: Prompt, *, allow_retry: Callable[[Failure], bool]) -> Reply:
    """Return the provider's reply or raise `Failure`. `allow_retry` is asked before a second request leaves."""
    call = call_for(provider, prompt)
    url = provider.url.rstrip("/") + call.path
    retry = _BriefRetry(
        total=1,
        connect=False,
        read=False,
        other=0,
        allowed_methods=["POST"],
        status_forcelist=range(400, 600),
        respect_retry_after_header=False,  # `Failure.pause` covers it, and providers' more exact delays too.
    )
    retry.allow_retry = allow_retry
    try:
        with post_json(url, call.body, headers=call.headers, timeout=TIMEOUT_SECONDS, retries=retry) as response:
            if response.status >= 300:
                raise _failure_in(response)
            return reply_in(provider, json.loads(response.read(MAX_REPLY_BYTES)))
    except OSError:
        raise Failure("It cannot be reached, or took too long.", pause=MINUTE) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise Failure("Its reply is not a chat completion. Check its address and key.", pause=MINUTE) from None


def _failure_in(response: BaseHTTPResponse) -> Failure:
    with response:
        body = response.read(MAX_REPLY_BYTES).decode(errors="replace")
    return failure_for(response.status, response.headers, body)
