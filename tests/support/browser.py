"""Chromium on a daemon's dashboard. The benchmarks use it too."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.provision import chromium

# Chromium would otherwise look up its maker's services.
_ARGUMENTS = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]


@contextmanager
def launched():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=_ARGUMENTS)
        yield browser
        browser.close()


def signed_in(browser, helix, **options):
    """A new browser profile that has followed a sign-in link."""
    context = browser.new_context(base_url=helix.url, **{"viewport": {"width": 1360, "height": 850}, **options})
    context.request.get(helix.api("POST", "/daemon/signin-link")["url"])
    return context
