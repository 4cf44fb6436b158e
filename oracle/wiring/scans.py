"""What a scan works with: who reads the document, the keys of its jobs, and the cap on what it spends."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from oracle import __version__
from oracle.config.environment import Environment
from oracle.config.settings import Settings
from oracle.core.claim import Claim
from oracle.core.errors import InputError, OutageError
from oracle.core.evidence import Passage
from oracle.core.job import Job, digest
from oracle.core.post import Post
from oracle.documents.blocks import read_blocks
from oracle.documents.findings import Finding, Mark, count_marks, false_first
from oracle.documents.hosted import reworded
from oracle.documents.reading import Document, other_than
from oracle.documents.report import render_report
from oracle.documents.rules import find_sentences, without_unnamed
from oracle.documents.scanning import check_claims
from oracle.files import read_text, write_durably
from oracle.judges.hosted import HostedJudge
from oracle.judges.reader import HostedReader
from oracle.ledger import Ledger
from oracle.ledger.batches import current_pass, finish_pass
from oracle.ledger.spend import Spend, add_spend
from oracle.pipeline import Pipeline
from oracle.pipeline.runner import BatchRunner
from oracle.wiring.pipeline import build_pipeline

log = logging.getLogger(__name__)


class Scanner:
    """One document's scan. Making it finds the claims by rules, and spends nothing."""

    def __init__(
        self,
        settings: Settings,
        ledger: Ledger,
        pipeline: Pipeline,
        document: Document,
        given: Sequence[Passage] | None,
    ) -> None:
        self._settings, self._ledger, self.document = settings, ledger, document
        is_paid = any(judge.host for judge in pipeline.panel.judges)
        self._pipeline = replace(pipeline, before_spending=self._ensure_tokens) if is_paid else pipeline
        self._given = None if given is None else other_than(document, given)
        self._blocks = read_blocks(document.text, is_converted=document.is_converted)
        self.sentences = find_sentences(self._blocks)
        if any(s.claims for s in self.sentences) and given is None and not pipeline.researcher.providers:
            raise InputError(
                "There is nothing to search. Give the document's sources as evidence (--evidence PATH), "
                'or add a [[search]] with provider = "folder" to the config.'
            )
        hosted = (judge for judge in pipeline.panel.judges if isinstance(judge, HostedJudge))
        judge = None if settings.extract.method == "local" else next(hosted, None)
        self.reader = judge and HostedReader(judge, timeout_seconds=settings.panel.timeout_seconds)

    def finish_reading(self) -> None:
        """Have the hosted judge reword the claims, if there is one."""
        if self.reader:
            self.sentences = reworded(self.sentences, self._ask_reader)
        if self._pipeline.chain:
            self.sentences = list(map(without_unnamed, self.sentences))

    def check(self, *, again: bool = False) -> Iterator[Finding]:
        """A verdict on given evidence holds until that changes. One on a search holds until the scan ends."""
        pipeline, given = self._pipeline, self._given
        fingerprint = digest(
            __version__,
            pipeline.chain.scope if pipeline.chain else None,
            [judge.name for judge in pipeline.panel.judges],
            pipeline.rules,
            self._settings.evidence,
            (self.document, self._settings.search) if given is None else given,
        )
        number = current_pass(self._ledger, fingerprint)
        if again:
            finish_pass(self._ledger, fingerprint, number)
            number += 1
        # As the post that a claim came from, the document and its mirrors are kept out of the search.
        itself = Post("", content=self.document.text, url=self.document.url)

        def job_for(claim: Claim) -> Job:
            return Job(claim, given, again, f"scan {digest(fingerprint, number, claim)}", itself)

        is_finished = True
        with BatchRunner(pipeline, self._settings.panel.max_concurrency) as runner:
            for finding in check_claims(self.sentences, job_for, runner):
                is_finished &= finding.mark is not Mark.UNFINISHED
                yield finding
        if is_finished and given is None and pipeline.chain is None:
            finish_pass(self._ledger, fingerprint, number)

    def check_all(self, *, again: bool = False) -> list[Finding]:
        """For a caller that shows no progress. Raises `OutageError` unless every claim has a verdict."""
        self.finish_reading()
        findings = list(self.check(again=again))
        if left := [finding for finding in findings if finding.mark is Mark.UNFINISHED]:
            raise OutageError(
                f"{len(left):,} of {len(findings):,} claims have no verdict yet. {left[0].reason} "
                "Scan it again to go on."
            )
        return findings

    def report(self, findings: Sequence[Finding], links: Mapping[str, str] | None = None) -> str:
        return render_report(self.document.name, self._blocks, self.sentences, findings, links or {})

    def _ensure_tokens(self) -> None:
        if self._pipeline.tokens_left() <= 0:
            raise OutageError("Today's worker.daily_tokens are spent. Raise it, or wait for midnight UTC.")

    def _ask_reader(self, instructions: str, text: str, fields: dict[str, dict[str, Any]]) -> str | None:
        """The reply is kept, so that a scan that goes on has the same claims, and pays for them once."""
        assert self.reader, "Only a scan with a reader asks one."
        path = self._ledger.home / "readings" / f"{digest(self.reader.name, instructions, text)}.txt"
        if path.exists():
            return read_text(path)
        if self._pipeline.tokens_left() <= 0:
            return None
        reply = self.reader.read(instructions, "document", text, fields)
        with self._ledger.write() as connection:
            add_spend(connection, Spend.TOKENS, reply.input_tokens + reply.output_tokens)
        if reply.error:
            log.warning("The rules read a part of the document in place of %s: %s", reply.judge, reply.error)
            return None
        write_durably(path, reply.text.encode(errors="replace"), mode=0o600)
        return reply.text


def scan_for_agent(
    settings: Settings, env: Environment, ledger: Ledger, text: str, evidence: Sequence[str] | None
) -> dict[str, Any]:
    """With no chain, as an agent must not spend the operator's gas, and brief, as a model reads it."""
    given = [Passage(source, title=f"source {at}") for at, source in enumerate(evidence or (), 1)]
    pipeline = build_pipeline(settings, env, ledger, None)
    findings = Scanner(settings, ledger, pipeline, Document(text), given or None).check_all()
    claims = [
        dict(zip(("start", "end"), finding.place, strict=True))
        | {"claim": finding.claim.text, "answer": finding.mark.value, "explanation": finding.reason}
        | {"quotes": list(map(asdict, finding.citations))}
        for finding in false_first(findings)
    ]
    return {"counts": {mark.value: count for mark, count in count_marks(findings).items()}, "claims": claims}
