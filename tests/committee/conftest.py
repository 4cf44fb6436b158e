from contextlib import ExitStack

import pytest

from tests.committee.network import Network


@pytest.fixture
def deploy(tmp_path):
    """Deploys a committee on Anvil: `deploy(size=4, cooldown=0)`."""
    with ExitStack() as networks:
        yield lambda size=4, **seconds: networks.enter_context(Network(tmp_path, size, **seconds))


@pytest.fixture
def network(deploy):
    return deploy()


@pytest.fixture
def as_user(verifyme, monkeypatch):
    """Runs a command with one member's config, key and state folder."""

    def run(member, *arguments):
        with monkeypatch.context() as patch:
            for name, value in member.variables.items():
                patch.setenv(name, value)
            return verifyme(*arguments)

    return run
