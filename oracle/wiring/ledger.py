"""The ledger, from the settings."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import Claim
from oracle.core.job import Outcome
from oracle.core.settlement import Settlement
from oracle.ledger.database import SQLITE_FILE, Ledger
from oracle.ledger.verdicts import Verdicts


def open_ledger(settings: Settings, env: Environment, *, many_threads: bool = False) -> Ledger:
    lease_seconds = settings.ledger.lease.total_seconds()
    return Ledger(env.home, settings.ledger.url, lease_seconds=lease_seconds, many_threads=many_threads)


@contextmanager
def ledger_if_any(settings: Settings, env: Environment) -> Iterator[Ledger | None]:
    """For readers of the chain, who may have no ledger and should not be given one."""
    if settings.ledger.url is None and not (env.home / SQLITE_FILE).exists():
        yield None
        return
    with closing(open_ledger(settings, env)) as ledger:
        yield ledger


def recall_round(
    settings: Settings, env: Environment, scope: str, query_hash: str, round: int
) -> Settlement | None:
    with ledger_if_any(settings, env) as ledger:
        return Verdicts(ledger).recall(scope, query_hash, round) if ledger else None


def with_own_record(
    settings: Settings, env: Environment, scope: str, settlement: Settlement, text: str | None
) -> tuple[Outcome, str | None]:
    """A round with what this machine's ledger knows of it, and the claim's text if anyone gave it."""
    record = path = None
    with ledger_if_any(settings, env) as ledger:
        if ledger:
            verdicts = Verdicts(ledger)
            text = text or verdicts.claim_text(settlement.query_hash)
            record = verdicts.record_behind(scope, settlement)
            path = verdicts.path_of(record) if record else None
    claim = Claim(text or settlement.query_hash)
    return Outcome.settled(claim, settlement, record, path, reused=True), text
