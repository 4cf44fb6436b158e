"""The resolver of questions and their audit, from the settings."""

import re
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import Claim, keccak_hex, parse_claim_or_hash
from oracle.core.errors import InputError, OutageError, VerifyMeError
from oracle.core.evidence import Passage
from oracle.core.ports import Panel, SearchProvider
from oracle.core.question import Question
from oracle.core.record import parse_record
from oracle.ledger import Ledger
from oracle.markets.resolving import Resolver
from oracle.wiring.judges import build_panel
from oracle.wiring.pipeline import build_pipeline

if TYPE_CHECKING:
    from oracle.committee.findings import Audit
    from oracle.committee.records import RecordFile


def build_resolver(
    settings: Settings,
    env: Environment,
    ledger: Ledger,
    *,
    offline: bool = False,
    panel: Panel | None = None,
    providers: Sequence[SearchProvider] | None = None,
    development_chain: bool = True,
) -> Resolver:
    """It passes over cached searches. `development_chain` is False where its answers go to a real chain."""
    panel = panel or build_panel(settings, env, offline=offline, development_chain=development_chain)
    return Resolver(
        build_pipeline(
            settings, env, ledger, None, offline=offline, fresh=True, panel=panel, providers=providers
        )
    )


def resolve_for_agent(
    settings: Settings,
    env: Environment,
    ledger: Ledger,
    question: Question,
    evidence: str | Sequence[str] | None,
) -> dict[str, Any]:
    """Brief, as a model reads it."""
    given = [Passage(text) for text in ([evidence] if isinstance(evidence, str) else evidence or ()) if text]
    resolution = build_resolver(settings, env, ledger).resolve(question, given or None)
    if resolution.is_outage:
        raise OutageError(" ".join(resolution.reasons))
    shown = ("status", "outcome", "unit", "confidence", "model_count", "unanimous", "reasons", "record_hash")
    citations = resolution.record.citations if resolution.record else []
    return {
        "question": question.text,
        "type": question.type,
        **{name: getattr(resolution, name) for name in shown},
        "quotes": [{"text": quote.text, "url": passage.url} for quote, passage in citations],
    }


def audit_claim_or_question(
    settings: Settings,
    env: Environment,
    subject: str,
    record: str | Path | None = None,
    *,
    round: int | None = None,
    panel: Panel | None = None,
) -> "Audit":
    """A question goes by its bond's transaction, its record's hash, or its own text with `record`."""
    from oracle.committee.records import named_record
    from oracle.markets.audit import audit_question
    from oracle.wiring.committee import build_rejudge, local_record, run_audit

    text, named_hash = parse_claim_or_hash(subject)
    ours = local_record(settings, env, named_hash) if text is None else None
    file = ours if record is None else named_record(record)
    if text is None and ours is None and (of_bond := _audit_if_bond(settings, env, named_hash, file, panel)):
        return of_bond
    about = _claim_in(file.data) if file else None
    # A record that is damaged past reading is still known by its hash.
    if file is None or not (about.question if about else ours):
        return run_audit(settings, env, subject, file if record else None, round=round, panel=panel)
    if about and text not in (None, about.text):
        raise InputError(
            f"This record is about another question: “{about.text}” Give that question, or its hash."
        )
    expected = named_hash if text is None else None
    return audit_question(file, record_hash=expected, rejudge=build_rejudge(settings, panel))


def _audit_if_bond(
    settings: Settings, env: Environment, tx_hash: str, file: "RecordFile | None", panel: Panel | None
) -> "Audit | None":
    from oracle.ledger.reality_logs import RealityLogs
    from oracle.markets.reality.audit import audit_bond, sent_bond
    from oracle.wiring.chain import open_node
    from oracle.wiring.committee import build_rejudge, local_record
    from oracle.wiring.ledger import ledger_if_any

    # A record that is named by its own hash needs no chain.
    if settings.chain.rpc_url is None or (file and keccak_hex(file.data) == tx_hash):
        return None
    with closing(open_node(settings.chain)) as node:
        if (bond := sent_bond(node, tx_hash)) is None:
            return None
        with ledger_if_any(settings, env) as ledger:
            return audit_bond(
                bond,
                lambda record_hash: file or local_record(settings, env, record_hash),
                RealityLogs(ledger, bond.contract.scope) if ledger else None,
                build_rejudge(settings, panel),
            )


def subject_of_record(path: Path) -> str:
    """What to audit a record's file as: the hash that it is named by, or else its claim or question."""
    from oracle.committee.records import named_record

    data = named_record(path).data
    about = _claim_in(data)
    if re.fullmatch(r"0x[0-9a-f]{64}", path.stem) and (about is None or about.question):
        return path.stem
    return parse_record(data).claim.text


def _claim_in(data: bytes) -> Claim | None:
    with suppress(VerifyMeError):
        return parse_record(data).claim
    return None
