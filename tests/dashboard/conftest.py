import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.dashboard.site import serving
from tests.support.needs import program


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def site(tmp_path):
    with serving(tmp_path) as site:
        yield site


@pytest.fixture
def page(browser):
    """It fails the test on a script's error, a breach of the policy, or a request to another host."""
    page, faults = browser.new_context().new_page(), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda line: re.search("Security Policy|Trusted", line.text) and faults.append(line))
    page.on("request", lambda sent: "://127.0.0.1:" in sent.url or faults.append(sent.url))
    yield page
    page.context.close()
    assert not faults
