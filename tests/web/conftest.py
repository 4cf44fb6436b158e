import pytest

from tests.web.support import serving


@pytest.fixture
def web(ledger):
    with serving(ledger) as client:
        yield client


@pytest.fixture
def either_web(either_ledger):
    with serving(either_ledger) as client:
        yield client
