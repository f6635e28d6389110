"""Sends requests to a model server that the settings name."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse, PoolManager, Retry

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


@contextmanager
def post_json(
    url: str, body: object, *, headers: dict[str, str], timeout: float, retries: "Retry | bool" = False
) -> Iterator["BaseHTTPResponse"]:
    """Post to this address without following redirects, so that text and keys go nowhere else.

    A network failure, also while the response is being read, raises `OSError`.
    """
    from urllib3.exceptions import HTTPError

    try:
        with _pool_for(url) as pool:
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


def _pool_for(url: str) -> "PoolManager":
    """Use the system's proxy, except for this machine and the hosts in NO_PROXY."""
    import urllib3

    target = urlsplit(url)
    proxy = getproxies().get(target.scheme)
    if not proxy or target.hostname in _LOOPBACK or proxy_bypass(target.netloc):
        return urllib3.PoolManager()
    address = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=unquote(address.auth)) if address.auth else None
    return urllib3.ProxyManager(address.url, proxy_headers=login)
