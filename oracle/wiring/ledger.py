"""The ledger, from the settings."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.ledger.database import SQLITE_FILE, Ledger


def open_ledger(settings: Settings, env: Environment) -> Ledger:
    return Ledger(env.home, settings.ledger.url, lease_seconds=settings.ledger.lease.total_seconds())


@contextmanager
def ledger_if_any(settings: Settings, env: Environment) -> Iterator[Ledger | None]:
    """For readers of the chain, who may have no ledger and should not be given one."""
    if settings.ledger.url is None and not (env.home / SQLITE_FILE).exists():
        yield None
        return
    with closing(open_ledger(settings, env)) as ledger:
        yield ledger
