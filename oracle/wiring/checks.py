"""What `check` works with: the pipeline with its ledger and chain, and the keys of a file's jobs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from oracle.claimfiles.rows import ClaimRow
from oracle.config.settings import load_config
from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.core.job import Job, digest
from oracle.ledger.batches import current_pass, finish_pass
from oracle.wiring.ledger import open_ledger
from oracle.wiring.pipeline import build_pipeline


@dataclass(frozen=True, slots=True)
class CheckOptions:
    config: Path | None
    again: bool
    settle: bool
    offline: bool


class Checker:
    """The pipeline, with its ledger and chain open and known to work before any judge is paid."""

    def __init__(self, options: CheckOptions) -> None:
        self.options = options
        self.settings, env = load_config(options.config)
        self.ledger = open_ledger(self.settings, env)
        self.chain, self.publishes = None, False
        if options.settle:
            from oracle.wiring.chain import open_chain

            self.chain = open_chain(self.settings, env, self.ledger)
            self.publishes = self.chain.requests.needs_quorum()
        if self.publishes and options.offline:
            raise InputError(
                "This committee has several operators, so settling would publish the claim on chain. "
                "Add --no-settle, or leave out --offline."
            )
        self.pipeline = build_pipeline(
            self.settings, env, self.ledger, self.chain, offline=options.offline, fresh=options.again
        )
        if self.chain:
            self.chain.ensure_ready()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ledger.close()


class FileJobs:
    """A row's key names its content and all that bears on its verdict, but not its line.

    So mending one row redoes no other, and a repeat is judged once. Asking to judge anew holds for one pass.
    """

    def __init__(self, checker: Checker, path: Path, given: tuple[Passage, ...] | None) -> None:
        self._ledger, self._options, self._given = checker.ledger, checker.options, given
        pipeline = checker.pipeline
        judges = [judge.name for judge in pipeline.panel.judges]
        providers = [provider.name for provider in pipeline.researcher.providers]
        scope = checker.chain.scope if checker.chain else None
        self._fingerprint = digest(
            path.resolve(), scope, judges, providers, pipeline.rules, given, self._options.again
        )
        self._pass = current_pass(self._ledger, self._fingerprint)

    def job(self, row: ClaimRow) -> Job | None:
        if row.claim is None:
            return None
        key = f"file {digest(self._fingerprint, self._pass, row.claim.question or row.claim, row.given)}"
        return Job(row.claim, self._given if row.given is None else row.given, self._options.again, key)

    def finish_pass(self) -> None:
        if self._options.again or not self._options.settle:
            finish_pass(self._ledger, self._fingerprint, self._pass)
