"""A real Chromium, for the report's tests and its benchmark."""

import shutil
from contextlib import contextmanager

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_QUIET = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET) as browser:
        yield browser


def open_report(page, path):
    page.goto(path.as_uri())
    settled(page)


def settled(page):
    """Wait until the explorer, if there is one, has drawn everything."""
    page.wait_for_selector("[aria-busy=true]", state="detached")
