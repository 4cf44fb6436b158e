"""The ledger, from the settings."""

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.ledger import Ledger


def open_ledger(settings: Settings, env: Environment) -> Ledger:
    return Ledger(env.home, settings.ledger.url, lease_seconds=settings.ledger.lease.total_seconds())
