"""`Oracle`: checking, reading and auditing verdicts from Python."""

import asyncio
import datetime
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from oracle.api.plugins import Feed, Judge, Search
from oracle.api.resolutions import Resolution
from oracle.api.resources import Resources
from oracle.api.results import Result
from oracle.api.scans import Scan, document_from
from oracle.committee.findings import Audit
from oracle.core.claim import Claim
from oracle.core.errors import ConfigError, InputError, OutageError
from oracle.core.evidence import Passage
from oracle.core.job import Job, Outcome, OutcomeKind
from oracle.core.text import one_line

Place = str | os.PathLike[str]
Given = Passage | Place | Iterable[Passage | Place]


class Verdict(Result):
    """`reused` means that no judge was asked this time. `claim` is None where only its hash is known."""

    record_path: Path | None
    reused: bool


class Oracle:
    """The same config, state folder and rules as the command. Safe from many threads and tasks.

    `judges` take the panel's first seats, and `search` and `feed` replace those of the config.
    Nothing is opened before it is needed, and `close` or `with` releases it all.
    """

    def __init__(
        self,
        config: Place | None = None,
        *,
        home: Place | None = None,
        judges: Sequence[Judge] = (),
        search: Sequence[Search] | None = None,
        feed: Feed | None = None,
    ) -> None:
        self._resources = Resources(
            Path(config) if config else None, Path(home) if home else None, judges, search, feed
        )

    def check(
        self,
        claim: str,
        *,
        evidence: Given | None = None,
        claim_date: datetime.date | None = None,
        again: bool = False,
        settle: bool = True,
        offline: bool = False,
    ) -> Verdict:
        """Judge a claim and settle the verdict. `evidence`, as passages or paths, replaces the search.

        Raises `OutageError` while there is no answer yet; the same call later goes on from there.
        """
        job = Job(Claim(_text(claim), _day(claim_date)), _passages(evidence), again)
        outcome = self._resources.pipeline(settle=settle, offline=offline, fresh=again).check(job)
        if outcome.pending:
            cause = outcome.request.cause if outcome.request else "operators are voting"
            raise OutageError(f"No quorum has settled the claim: {cause}. Check it again later.")
        if outcome.kind is OutcomeKind.OUTAGE:
            from oracle.worker.endings import what_was_down

            raise OutageError(what_was_down(outcome.record))
        return _verdict(outcome)

    def scan(
        self,
        document: str | os.PathLike[str] | None = None,
        *,
        url: str | None = None,
        evidence: Given | None = None,
        again: bool = False,
        settle: bool = False,
        offline: bool = False,
    ) -> Scan:
        """Check every claim of a text (a str), a file (a Path) or the page at `url`.

        Raises `OutageError` while a claim has no answer; the same call later goes on from there.
        """
        from oracle.wiring.scans import Scanner

        resources, read, given = self._resources, document_from(document, url), _passages(evidence)
        pipeline = resources.pipeline(settle=settle, offline=offline, fresh=again)
        scanner = Scanner(resources.settings, resources.ledger(), pipeline, read, given)
        findings = scanner.check_all(again=again)
        return Scan.of(read, findings, scanner.report(findings))

    def resolve(
        self,
        question: str,
        *,
        outcomes: Sequence[str] = (),
        type: str | None = None,
        rules: str = "",
        sources: Sequence[str] = (),
        after: datetime.date | str | None = None,
        evidence: Given | None = None,
        offline: bool = False,
    ) -> Resolution:
        """Answer a market's question afresh, on no chain. `evidence` replaces the search and the sources.

        Raises `OutageError` where judges or searches were down.
        """
        from oracle.markets.asking import question_from
        from oracle.markets.resolving import Resolver

        asked = question_from(
            question, outcomes=outcomes, type=type, rules=rules, sources=sources, after=after
        )
        pipeline = self._resources.pipeline(settle=False, offline=offline, fresh=True)
        resolution = Resolver(pipeline).resolve(asked, _passages(evidence))
        if resolution.is_outage:
            raise OutageError(" ".join(resolution.reasons))
        return Resolution.of(resolution, self._resources.env.home)

    def verdict(self, claim: str, *, round: int | None = None) -> Verdict | None:
        """The chain's verdict on a claim or a query hash; None if it has none. It needs no key."""
        from oracle.wiring.lookup import look_up

        found = look_up(self._resources.settings, self._resources.env, _text(claim), round)
        return _verdict(found.outcome, claim=found.text) if found.outcome else None

    def audit(self, claim: str, *, record: Place | None = None, round: int | None = None) -> Audit:
        """Check a round's records against the chain. A mismatch is a finding, and raises nothing.

        A question is audited by its record's hash, with no chain.
        `record` is a file or a URL, which is fetched even from a private network: take none from strangers.
        """
        from oracle.wiring.questions import audit_claim_or_question

        named = Path(record) if isinstance(record, os.PathLike) else record
        return audit_claim_or_question(
            self._resources.settings, self._resources.env, _text(claim), named, round=round
        )

    def run_once(self) -> list[Verdict]:
        """One run of the worker. Gives the verdicts on posts and queued claims. What fails stays queued."""
        report = self._resources.run_once()
        if report.errors:
            kind = ConfigError if report.exit_code == ConfigError.exit_code else OutageError
            raise kind(" ".join(report.errors))
        outcomes = (entry.outcome for entry in report.entries)
        return [_verdict(outcome) for outcome in outcomes if outcome and outcome.settlement]

    async def acheck(
        self,
        claim: str,
        *,
        evidence: Given | None = None,
        claim_date: datetime.date | None = None,
        again: bool = False,
        settle: bool = True,
        offline: bool = False,
    ) -> Verdict:
        """`check` on a thread. Cancelling stops the wait, and not the check."""
        return await asyncio.to_thread(
            self.check,
            claim,
            evidence=evidence,
            claim_date=claim_date,
            again=again,
            settle=settle,
            offline=offline,
        )

    async def ascan(
        self,
        document: str | os.PathLike[str] | None = None,
        *,
        url: str | None = None,
        evidence: Given | None = None,
        again: bool = False,
        settle: bool = False,
        offline: bool = False,
    ) -> Scan:
        return await asyncio.to_thread(
            self.scan, document, url=url, evidence=evidence, again=again, settle=settle, offline=offline
        )

    async def aresolve(
        self,
        question: str,
        *,
        outcomes: Sequence[str] = (),
        type: str | None = None,
        rules: str = "",
        sources: Sequence[str] = (),
        after: datetime.date | str | None = None,
        evidence: Given | None = None,
        offline: bool = False,
    ) -> Resolution:
        return await asyncio.to_thread(
            self.resolve,
            question,
            outcomes=outcomes,
            type=type,
            rules=rules,
            sources=sources,
            after=after,
            evidence=evidence,
            offline=offline,
        )

    async def averdict(self, claim: str, *, round: int | None = None) -> Verdict | None:
        return await asyncio.to_thread(self.verdict, claim, round=round)

    async def aaudit(self, claim: str, *, record: Place | None = None, round: int | None = None) -> Audit:
        return await asyncio.to_thread(self.audit, claim, record=record, round=round)

    async def arun_once(self) -> list[Verdict]:
        return await asyncio.to_thread(self.run_once)

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self.close)


def _verdict(outcome: Outcome, **more: object) -> Verdict:
    return Verdict.of(outcome, record_path=outcome.record_path, reused=outcome.reused, **more)


def _text(claim: object) -> str:
    if not isinstance(claim, str):
        raise InputError(f"claim is a {type(claim).__name__}. Give a str.")
    return claim


def _day(date: object) -> datetime.date | None:
    if date is not None and not isinstance(date, datetime.date):
        raise InputError(f"claim_date is a {type(date).__name__}. Give a datetime.date.")
    return date.date() if isinstance(date, datetime.datetime) else date


def _passages(evidence: Given | None) -> tuple[Passage, ...] | None:
    from oracle.evidence.documents import EvidenceReader

    if evidence is None:
        return None
    files = EvidenceReader()
    passages: list[Passage] = []
    is_one = isinstance(evidence, Passage | str | os.PathLike | dict)
    for given in evidence if isinstance(evidence, Iterable) and not is_one else [evidence]:
        if isinstance(given, Passage):
            passages.append(given)
        elif not isinstance(given, str | os.PathLike):
            raise InputError(f"evidence holds a {type(given).__name__}. Give Passage(text, url) or a path.")
        elif isinstance(given, str) and " " in given and not os.path.exists(given):  # noqa: PTH110
            # Unlike `Path.exists`, that does not fail on a text that is too long for a name.
            raise InputError(f"There is no file {one_line(given, 60)!r}. Give text as Passage(text).")
        else:
            passages += files.read(Path(given))
    return tuple(passages)
