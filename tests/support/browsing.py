"""Headless browsers for the tests of pages. A test module imports the fixtures `browser` and `visit`.

A test runs in Chromium, and with `@in_both_browsers` in Firefox too. EXACTMINES_BROWSER=firefox tries any test there.
"""

import os
import re
import shutil
from functools import partial
from pathlib import Path

import pytest

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}

# None is what an unmarked test asks for, so both kinds share one running browser.
in_both_browsers = pytest.mark.parametrize("browser", [None, "firefox"], ids=["default", "firefox"], indirect=True)

_FIREFOX_SETTINGS = {
    # With no proxy and no look-up of names, none of Firefox's own services can call home. Tests use 127.0.0.1.
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "dom.events.testing.asyncClipboard": True,  # Firefox has no permission for the clipboard to grant
}
_REFUSAL = re.compile(r"Failed to load resource: the server responded with a status of (\d+)")


def _do_without(reason):
    if os.environ.get("EXACTMINES_NEEDS_BROWSER"):
        pytest.fail(f"EXACTMINES_NEEDS_BROWSER is set, but {reason}", pytrace=False)
    pytest.skip(reason)


def _on_path(*names):
    return next(filter(None, map(shutil.which, names)), None)


def _chromium(playwright):
    if Path(playwright.chromium.executable_path).exists():
        return playwright.chromium.launch()
    if not (path := _on_path("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")):
        _do_without("there is no Chromium: run 'playwright install chromium', or put one on PATH")
    return playwright.chromium.launch(executable_path=path)


def _firefox(playwright):
    """The Firefox that users have, not Playwright's patched one. This channel drives it by WebDriver BiDi."""
    if not (path := _on_path("firefox-esr", "firefox")):
        _do_without("there is no Firefox on PATH")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=path, firefox_user_prefs=_FIREFOX_SETTINGS)


@pytest.fixture(scope="module")
def browser(request):
    """One a module, since Playwright keeps an event loop running that would break other tests' `asyncio.run`."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        _do_without("Playwright is not installed")
    name = getattr(request, "param", None) or os.environ.get("EXACTMINES_BROWSER", "chromium")
    launch = {"chromium": _chromium, "firefox": _firefox}[name]
    with sync_playwright() as playwright, launch(playwright) as launched:
        yield launched


def _fill_by_keys(page, field, text):
    """Over BiDi, Playwright fills a field by script, and no `change` follows as it would after typing."""
    page.locator(field).select_text()
    page.keyboard.press("Delete")
    page.keyboard.type(text)


def new_page(context):
    page = context.new_page()
    if context.browser.browser_type.name == "firefox":
        page.fill = partial(_fill_by_keys, page)
        page.set_default_timeout(45_000)  # each profile gets a window of its own, which is slow to open
    return page


def _new_profile(browser, device):
    if browser.browser_type.name == "firefox":
        return browser.new_context(**device)
    return browser.new_context(**device, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def visit(browser):
    """`visit(url)` opens a page in a fresh profile. Any error on its console fails the test.

    Chromium logs each refused request as an error, so a test lists the statuses that it means to provoke.
    """
    contexts, errors = [], []

    def open_page(url, *, device=DESKTOP, refusals=()):
        def heard(message):
            refusal = _REFUSAL.match(message.text)
            if message.type == "error" and not (refusal and int(refusal[1]) in refusals):
                errors.append(message.text)

        contexts.append(_new_profile(browser, device))
        page = new_page(contexts[-1])
        page.on("console", heard)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors, errors
