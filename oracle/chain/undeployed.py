"""A chain on which we have a key and no contracts, as a worker that only serves reality.eth needs."""

import datetime
from collections.abc import Callable, Sequence
from typing import NoReturn

from oracle.chain.networks import NamedChain
from oracle.chain.sender import Sender
from oracle.core.errors import ConfigError
from oracle.core.settlement import Settlement, Vote


class NoDeploymentError(ConfigError):
    pass


class UndeployedChain(NamedChain):
    """Whatever needs our contracts fails with `missing`, which says how to deploy them."""

    scope = "undeployed"

    def __init__(self, sender: Sender, explorer_url: str | None, missing: str) -> None:
        self.sender, self.node, self.address = sender, sender.wallet.node, sender.wallet.address
        super().__init__(self.node.chain_id, self.node.host, explorer_url)
        self._missing = missing

    @property
    def guard(self) -> Callable[[], None]:
        return self.sender.wallet.guard

    @guard.setter
    def guard(self, guard: Callable[[], None]) -> None:
        self.sender.wallet.guard = guard

    def close(self) -> None:
        self.node.close()

    def balance_wei(self) -> int:
        return self.node.balance_wei(self.address)

    def last_block_time(self) -> datetime.datetime:
        return datetime.datetime.fromtimestamp(self.node.header().timestamp, datetime.UTC)

    def final_block(self) -> None:
        """There are no verdicts that a reorganisation could remove."""

    def ensure_ready(self) -> NoReturn:
        raise NoDeploymentError(self._missing)

    @property
    def requests(self) -> NoReturn:
        self.ensure_ready()

    @property
    def voting_window_seconds(self) -> NoReturn:
        self.ensure_ready()

    def read(self, query_hash: str, round: int | None = None) -> NoReturn:
        self.ensure_ready()

    confirmed = read

    def settle(self, votes: Sequence[Vote]) -> NoReturn:
        self.ensure_ready()

    def read_again(self, settlements: Sequence[Settlement]) -> NoReturn:
        self.ensure_ready()

    send_again = read_again
