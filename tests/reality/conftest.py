import pytest

from scripts.market_contracts import PUBLISHED, deploy_reality
from tests.fakes.anvil import Anvil
from tests.reality.world import OWNER, World
from tests.support import missing_tool
from tests.worker.conftest import launcher  # noqa: F401


@pytest.fixture(scope="session")
def published():
    if not (PUBLISHED / "pins").exists():
        missing_tool("the bytecode of reality.eth")


@pytest.fixture(scope="session")
def chain(published):
    with Anvil() as anvil:
        yield anvil


@pytest.fixture
def world(request, chain, verifyme, monkeypatch):
    """A new contract, of version 3.2 unless the test gives another, and the chain's time put back after."""
    snapshot = chain.rpc("evm_snapshot")
    contracts = deploy_reality(chain.rpc, OWNER, getattr(request, "param", "3.2"))
    with World(chain, *contracts, verifyme, monkeypatch) as made:
        yield made
    chain.rpc("evm_setAutomine", True)
    chain.rpc("anvil_dropAllTransactions")
    chain.rpc("evm_revert", snapshot)
