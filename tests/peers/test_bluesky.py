"""The worker's tests on Bluesky, against Bluesky's own servers in place of the fake."""

import pytest

from tests.peers.bluesky_network import Gateway, bluesky_network
from tests.worker.conftest import deployed, launcher, world  # noqa: F401
from tests.worker.test_bluesky import *  # noqa: F403


@pytest.fixture(scope="module")
def network():
    with bluesky_network() as client:
        yield client


@pytest.fixture
def bluesky(network):
    with Gateway(network) as gateway:
        yield gateway
