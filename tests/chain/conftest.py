from contextlib import ExitStack, closing

import pytest

from oracle.chain.plans import CommitteePlan
from oracle.config.environment import Environment
from oracle.ledger import Ledger
from oracle.wiring.chain import deploy_contracts, open_chain
from tests.chain.support import settings_for
from tests.fakes.anvil import KEYS, Anvil
from tests.fakes.rpc import RpcProxy


@pytest.fixture
def env(home):
    return Environment({"VERIFYME_HOME": str(home), "VERIFYME_PRIVATE_KEY": KEYS[0]})


@pytest.fixture
def ledger(home):
    with closing(Ledger(home)) as ledger:
        yield ledger


@pytest.fixture
def anvil():
    with Anvil() as anvil:
        yield anvil


@pytest.fixture
def proxy(anvil):
    with RpcProxy(anvil.url) as proxy:
        yield proxy


@pytest.fixture
def deployed(anvil, env, ledger):
    """A committee of one on Anvil. Deploying it took the key's first nonce."""
    reader, _ = deploy_contracts(settings_for(anvil.url), env, ledger, CommitteePlan())
    with closing(reader):
        yield reader


@pytest.fixture
def connect(deployed, proxy, env, ledger):
    """Opens a client through the proxy, with the given `[chain]` settings."""
    with ExitStack() as clients:

        def connect(rpc_url=proxy.url, **chain):
            settings = settings_for(rpc_url, **{"confirm_timeout": "60s", **chain})
            return clients.enter_context(closing(open_chain(settings, env, ledger)))

        yield connect
