"""What is known about a chain from its id."""

from decimal import Decimal

EMBEDDED_CHAIN_ID = 1337
_DEVELOPMENT_IDS = (EMBEDDED_CHAIN_ID, 31337)
_NAMES = {1: "Ethereum mainnet", 11155111: "Sepolia"}
_EXPLORERS = {1: "https://etherscan.io", 11155111: "https://sepolia.etherscan.io"}


def is_development(chain_id: int) -> bool:
    return chain_id in _DEVELOPMENT_IDS


def chain_name(chain_id: int) -> str:
    return _NAMES.get(chain_id) or f"{'development ' * is_development(chain_id)}chain {chain_id}"


def known_explorer(chain_id: int) -> str | None:
    return _EXPLORERS.get(chain_id)


def wei_of(ether: float) -> int:
    """By its decimal digits, as a product of floats would be off by some wei."""
    return int(Decimal(str(ether)) * 10**18)


def ether(wei: int) -> str:
    """An amount for people to read."""
    return f"{wei / 10**18:.9f}".rstrip("0").rstrip(".") + " ETH"


def gwei(wei: int) -> str:
    return f"{wei / 10**9:,.3f}".rstrip("0").rstrip(".") + " gwei"


class NamedChain:
    """How a chain is shown to people. `host` is None for the embedded chain."""

    def __init__(self, chain_id: int, host: str | None, explorer_url: str | None = None) -> None:
        self.chain_id = chain_id
        self.host = host
        self.name = chain_name(chain_id) if host else "the embedded chain"
        self.is_development = is_development(chain_id)
        self._explorer_url = explorer_url

    def tx_url(self, tx_hash: str | None) -> str | None:
        return f"{self._explorer_url.rstrip('/')}/tx/{tx_hash}" if self._explorer_url and tx_hash else None


class UnusedChain(NamedChain):
    """The embedded chain before its first use. Reading it creates nothing."""

    scope = "unused"

    def __init__(self) -> None:
        super().__init__(EMBEDDED_CHAIN_ID, None)

    def read(self, query_hash: str, round: int | None = None) -> None:
        """It has no verdicts."""

    def close(self) -> None:
        """It holds nothing open."""
