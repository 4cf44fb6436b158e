"""A verdict as programs get it, in Python and over HTTP. The keys are those of `verifyme check --json`."""

import datetime
from dataclasses import replace
from typing import Self

from pydantic import BaseModel, ConfigDict, Field

from oracle.core.consensus import Reason
from oracle.core.error_kinds import error_kind
from oracle.core.job import Outcome
from oracle.core.reply import Answer
from oracle.core.report import encode_report
from oracle.judges.missing import MissingKind, what_is_missing


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)


class Ballot(Value):
    """One judge's answer, null if the judge failed. `quotes` are only those that stand in a passage."""

    judge: str
    answer: Answer | None
    confidence: int
    quotes: tuple[str, ...]
    explanation: str
    error: str | None


class Source(Value):
    url: str | None
    title: str | None


class Searched(Value):
    provider: str
    query: str
    results: int
    error: str | None
    look: int = Field(1, description="2 if it was made after the panel abstained.")


class Vote(Value):
    operator: str
    record_hash: str


class Settlement(Value):
    """One round on chain, with the votes that made it. Both they and `tx_hash` need its logs."""

    chain_id: int
    consumer: str
    tx_hash: str | None
    round: int
    block_number: int
    settled_at: datetime.datetime
    votes: tuple[Vote, ...]


class Result(Value):
    """A verdict. Ballots and sources are this operator's own, and empty where only others judged."""

    claim: str | None
    query_hash: str
    answer: Answer
    confidence: int
    model_count: int
    rejected: bool
    reason: Reason | None
    explanation: str
    missing: str | None = Field(None, description="For UNVERIFIABLE: what is open, and what would settle it.")
    missing_kind: MissingKind | None = None
    ruling: bool = Field(False, description="Whether people decided it, and no judge.")
    note: str | None = Field(None, description="The operator's note, if it has corrected the claim.")
    ballots: tuple[Ballot, ...]
    sources: tuple[Source, ...] = Field(description="All that the judges saw, the quoted ones first.")
    searches: tuple[Searched, ...]
    report: str = Field(description="The ABI-encoded verdict.")
    record_hash: str | None
    settlement: Settlement | None

    @classmethod
    def of(cls, outcome: Outcome, **more: object) -> Self:
        verdict, record, settlement = outcome.verdict, outcome.record, outcome.settlement
        query_hash = settlement.query_hash if settlement else outcome.claim.query_hash
        seen = [*(passage for _, passage in record.citations), *record.evidence.passages] if record else []
        counted = settlement.votes[0].record_hash if settlement and settlement.votes else None
        missing = what_is_missing(outcome.supporting_record)

        def shown(error: str | None) -> str | None:
            # A record of format 1 holds the whole text, with hosts and accounts.
            return error_kind(error).value if error and record and record.format == 1 else error

        values = {
            "claim": outcome.claim.text,
            "query_hash": query_hash,
            **{name: getattr(verdict, name) for name in verdict.__dataclass_fields__},
            "explanation": supporting.explanation if (supporting := outcome.supporting_record) else "",
            "missing": missing and missing.text,
            "missing_kind": missing and missing.kind,
            "ruling": outcome.is_ruling,
            "note": outcome.correction and outcome.correction.note,
            "ballots": [
                {name: getattr(ballot, name) for name in Ballot.model_fields}
                | {"quotes": [quote.text for quote in ballot.quotes], "error": shown(ballot.error)}
                for ballot in (record.ballots if record else ())
            ],
            "sources": list({(passage.url, passage.title): passage for passage in seen}.values()),
            "searches": [
                replace(search, error=shown(search.error))
                for search in (record.evidence.searches if record else ())
            ],
            "report": "0x" + encode_report(query_hash, verdict).hex(),
            "record_hash": record.record_hash if record else counted,
            "settlement": settlement,
        }
        return cls.model_validate(values | more)
