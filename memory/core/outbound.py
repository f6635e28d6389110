"""Requests to a model server that the settings name."""

from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, OpenerDirector, ProxyHandler, build_opener

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def opener_for(url: str) -> OpenerDirector:
    """Text and keys go to that address and nowhere else, and those for this machine never through a proxy."""
    return build_opener(_NoRedirects, ProxyHandler({} if urlsplit(url).hostname in _LOOPBACK else None))
