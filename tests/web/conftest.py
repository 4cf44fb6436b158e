import pytest

from tests.web.browser import chromium, new_tab
from tests.web.support import serving


@pytest.fixture
def web(ledger):
    with serving(ledger) as client:
        yield client


@pytest.fixture
def either_web(either_ledger):
    with serving(either_ledger) as client:
        yield client


# No wider, as Playwright keeps an event loop running in this thread, and other tests start their own.
@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def tab(browser):
    with new_tab(browser) as page:
        yield page
