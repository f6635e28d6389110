"""Sends requests to a server that the settings name."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse, PoolManager, Retry

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_NUMBER = re.compile(r"\s*\d+(?:\.\d+)?\s*")
MAX_DELAY_SECONDS = 86400.0


@contextmanager
def post_json(
    url: str, body: object, *, headers: dict[str, str], timeout: float, retries: "Retry | bool" = False
) -> Iterator["BaseHTTPResponse"]:
    """Post to this address without following redirects, so that text and keys go nowhere else.

    A network failure, also while the response is being read, raises `OSError`.
    """
    from urllib3.exceptions import HTTPError

    try:
        with pool_for(url) as pool:
            response = pool.request(
                "POST",
                url,
                body=json.dumps(body).encode(),
                headers={"Content-Type": "application/json", **headers},
                timeout=timeout,
                retries=retries,
                redirect=False,
                preload_content=False,
            )
            with response:
                yield response
    except HTTPError as error:
        raise ConnectionError(type(error).__name__) from None


def pool_for(url: str, **options: Any) -> "PoolManager":
    """Use the system's proxy, except for this machine and the hosts in NO_PROXY."""
    import urllib3

    target = urlsplit(url)
    proxy = getproxies().get(target.scheme)
    if not proxy or target.hostname in _LOOPBACK or proxy_bypass(target.netloc):
        return urllib3.PoolManager(**options)
    address = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=unquote(address.auth)) if address.auth else None
    return urllib3.ProxyManager(address.url, proxy_headers=login, **options)


def asked_delay(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that a response asks to be left alone for, up to a day, if it says."""
    after = headers.get("retry-after", "")
    for value, unit in ((headers.get("retry-after-ms", ""), 0.001), (after, 1)):
        if _NUMBER.fullmatch(value):
            return min(float(value) * unit, MAX_DELAY_SECONDS)
    try:
        moment = parsedate_to_datetime(after)
    except (ValueError, OverflowError):
        return None
    until = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)  # One of HTTP's date forms has no zone.
    return min(max(until.total_seconds(), 0), MAX_DELAY_SECONDS)
