"""Undoes what a clock that ran ahead has done, once it is right again."""

import datetime

from oracle.core.errors import ConfigError
from oracle.ledger.clock import latest_event, wind_back
from oracle.ledger.schema import now
from oracle.worker import intake
from oracle.worker.alerts import Alerts
from oracle.worker.context import WorkerChain, WorkerContext

# Workers that share a ledger may differ by this much.
_TOLERANCE = datetime.timedelta(minutes=5)


def mend_times(context: WorkerContext, chain: WorkerChain, alerts: Alerts) -> None:
    latest = latest_event(context.ledger)
    if latest is None or (ahead := latest - now()) <= _TOLERANCE:
        return
    # A development chain's time says nothing, as it follows our own clock or is set at will.
    if not chain.is_development and (true_time := chain.last_block_time()) - now() > _TOLERANCE:
        raise ConfigError(
            f"This machine's clock is behind: {chain.name} has a block of {true_time:%Y-%m-%d %H:%M} UTC. "
            "Set the clock."
        )
    with context.ledger.write() as connection:
        wind_back(connection, ahead)
        for served in context.feeds:
            intake.list_again(connection, served.feed, served.policy.max_age)
    alerts.raise_once(
        "clock",
        f"An earlier run's clock was ahead, at {latest:%Y-%m-%d %H:%M} UTC. Its waits are set right, and "
        "posts that it took for too old are checked now. Keep the clock in time, for example with NTP.",
    )
