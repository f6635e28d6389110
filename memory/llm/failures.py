"""Decides from a provider's error when to try again. Its own words are never kept, as they may quote the prompt."""

import re
from collections.abc import Mapping
from datetime import timedelta

from django.utils import timezone

from memory.core.outbound import asked_delay

BRIEF_SECONDS = 1.0
MINUTE = 60.0
HOUR = 3600.0
DAY = 86400.0
# Gemini's daily quotas start again at midnight Pacific time, which is never later than this in UTC.
QUOTA_RESET_HOUR = 8

_RETRY_DELAY = re.compile(r'"retryDelay"\s*:\s*"(\d+(?:\.\d+)?)s"')
_DAILY_QUOTA = re.compile(r'"quotaId"\s*:\s*"[^"]*PerDay')


class Failure(Exception):
    """Pauses a provider for `pause` seconds. A short pause is waited out, for one more try."""

    def __init__(self, reason: str, *, pause: float) -> None:
        super().__init__(reason)
        self.pause = pause


def failure_for(status: int, headers: Mapping[str, str], body: str) -> Failure:
    """Classify an error response. The body is searched as text, since Gemini sometimes wraps it in a list."""
    if "insufficient_quota" in body or "credit_balance_exhausted" in body or status == 402:
        return Failure("The account is out of credit.", pause=DAY)
    if status == 429 and _DAILY_QUOTA.search(body):
        return Failure("Its daily quota is used up.", pause=_until_quota_reset())
    if status == 429:
        return Failure("It is over its rate limit.", pause=_delay(headers, body, otherwise=MINUTE))
    if status in (401, 403) or "API_KEY_INVALID" in body:
        return Failure(f"It refused the key ({status}). Check it, then restart the daemon.", pause=HOUR)
    if status == 404:
        return Failure("It does not know that model or address (404). Check both in `helix config`.", pause=HOUR)
    if status >= 500 or status in (408, 409):
        return Failure(f"It answered {status}.", pause=_delay(headers, body, otherwise=BRIEF_SECONDS))
    return Failure(f"It refused the request ({status}). Check that the model can answer in JSON.", pause=10 * MINUTE)


def _delay(headers: Mapping[str, str], body: str, *, otherwise: float) -> float:
    if (delay := asked_delay(headers)) is not None:
        return delay
    in_body = _RETRY_DELAY.search(body)
    return min(float(in_body[1]), DAY) if in_body else otherwise


def _until_quota_reset() -> float:
    now = timezone.now()
    reset_today = now.replace(hour=QUOTA_RESET_HOUR, minute=0, second=0)
    return ((reset_today - now) % timedelta(days=1)).total_seconds()
