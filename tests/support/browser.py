"""Chromium on a daemon's dashboard. The benchmarks use it too."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.provision import chromium


@contextmanager
def launched():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=["--disable-quic"])
        yield browser
        browser.close()


def signed_in(browser, helix, **options):
    """A new browser profile that has followed a sign-in link."""
    context = browser.new_context(base_url=helix.url, **{"viewport": {"width": 1360, "height": 850}, **options})
    context.request.get(helix.api("POST", "/daemon/signin-link")["url"])
    return context
