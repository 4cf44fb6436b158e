"""The request service and the audit, from the settings."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from oracle.chain.client import ChainClient
from oracle.chain.networks import wei_of
from oracle.committee.allowance import RequestTerms
from oracle.committee.audit import Rejudge, audit
from oracle.committee.findings import Audit
from oracle.committee.records import RecordFile, named_record
from oracle.committee.service import RequestService
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.errors import InputError
from oracle.core.ports import Panel
from oracle.ledger import Ledger
from oracle.ledger.spend import Spend
from oracle.ledger.unpaid import UnpaidWork
from oracle.ledger.verdicts import Verdicts, record_path
from oracle.pipeline import Pipeline, judge_claim
from oracle.wiring.chain import read_chain
from oracle.wiring.ledger import ledger_if_any
from oracle.wiring.lookup import rounds_of_transaction
from oracle.wiring.pipeline import build_rules


def build_request_service(
    settings: Settings,
    ledger: Ledger,
    chain: ChainClient,
    pipeline: Pipeline,
    ensure_budget: Callable[[], None] = lambda: None,
) -> RequestService:
    return RequestService(
        chain,
        pipeline,
        Verdicts(ledger),
        UnpaidWork(ledger),
        _request_terms(settings),
        ensure_budget=ensure_budget,
        retry_seconds=settings.chain.poll.total_seconds(),
    )


def _request_terms(settings: Settings) -> RequestTerms:
    chain = settings.chain
    caps = {
        Spend.TOKENS: settings.worker.daily_tokens,
        Spend.SEARCHES: settings.evidence.daily_searches,
        Spend.FEES_GWEI: None
        if chain.max_daily_fees_eth is None
        else wei_of(chain.max_daily_fees_eth) // 10**9,
    }
    return RequestTerms(
        wei_of(chain.min_request_fee_eth),
        wei_of(chain.max_daily_unpaid_eth),
        {kind: cap for kind, cap in caps.items() if cap is not None},
    )


def run_audit(
    settings: Settings,
    env: Environment,
    claim_or_hash: str,
    record: str | Path | RecordFile | None = None,
    *,
    round: int | None = None,
    panel: Panel | None = None,
) -> Audit:
    """Audit with this machine's chain and records. `record` is a file or a URL; a `panel` judges again.

    The URL may be a private one, so never pass one that a stranger chose.
    """
    local, rejudge = partial(local_record, settings, env), build_rejudge(settings, panel)
    named = named_record(record) if isinstance(record, str | Path) else record
    with closing(read_chain(settings, env)) as chain:
        if settled := rounds_of_transaction(settings, env, chain, claim_or_hash):
            if settled[1:]:
                raise InputError(
                    f"That transaction settled {len(settled)} verdicts. `verifyme show` lists them: "
                    "audit one by its claim."
                )
            claim_or_hash, round = settled[0][0], round or settled[0][1]
        return audit(chain, claim_or_hash, named, round=round, local=local, rejudge=rejudge)


def local_record(settings: Settings, env: Environment, record_hash: str) -> RecordFile | None:
    if (path := record_path(env.home, record_hash)).exists():
        return named_record(path)
    with ledger_if_any(settings, env) as ledger:
        stored = Verdicts(ledger).record(record_hash) if ledger else None
    return RecordFile(stored.data, "the ledger") if stored else None


def build_rejudge(settings: Settings, panel: Panel | None) -> Rejudge | None:
    if panel is None:
        return None
    return lambda theirs: judge_claim(theirs.claim, theirs.evidence, panel, build_rules(settings))
