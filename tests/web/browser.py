"""Debian's Chromium, which can look up no name."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support import missing_tool
from tests.web.support import TOKEN

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
NO_LOOKUPS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PHONE = {"width": 360, "height": 640}


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or missing_tool("Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=[*QUIET, NO_LOOKUPS, "--disable-gpu"]
        )
        expect.set_options(timeout=60_000)
        yield browser
        browser.close()


@contextmanager
def new_tab(browser):
    """With no cookie of any other."""
    with browser.new_page() as page:
        page.set_default_timeout(120_000)
        yield page


@contextmanager
def new_page():
    with chromium() as browser, new_tab(browser) as page:
        yield page


def sign_in(page, token=TOKEN):
    """On the page that asks for it."""
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()
