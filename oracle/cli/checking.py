"""What checking one claim and checking many share: the set-up, and saying who gets the text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from oracle.cli.asking import unsettled_code
from oracle.cli.output import emit, note
from oracle.cli.verdicts import outcome_json, print_outcome
from oracle.config.settings import load_config
from oracle.core.errors import InputError
from oracle.core.evidence import Passage
from oracle.core.job import Job, Outcome
from oracle.core.ports import Party
from oracle.evidence.documents import read_documents
from oracle.wiring.ledger import open_ledger
from oracle.wiring.pipeline import build_pipeline

# After so many, a file's other rows are left for the next run.
MAX_OUTAGES_IN_A_ROW = 10


@dataclass(frozen=True, slots=True)
class Choices:
    config: Path | None
    again: bool
    settle: bool
    offline: bool
    json: bool


def read_evidence(paths: Sequence[Path] | None) -> tuple[Passage, ...] | None:
    return tuple(passage for path in paths for passage in read_documents(path)) if paths else None


class Checker:
    """The pipeline, with its ledger and chain open and known to work before any judge is paid."""

    def __init__(self, choices: Choices, *, searches: bool) -> None:
        self.choices = choices
        self.settings, env = load_config(choices.config)
        self.ledger = open_ledger(self.settings, env)
        self.chain, self._publishes = None, False
        if choices.settle:
            from oracle.wiring.chain import open_chain

            self.chain = open_chain(self.settings, env, self.ledger)
            self._publishes = self.chain.requests.needs_quorum()
        if self._publishes and choices.offline:
            raise InputError(
                "This committee has several operators, so settling would publish the claim on chain. "
                "Add --no-settle, or leave out --offline."
            )
        self.pipeline = build_pipeline(
            self.settings, env, self.ledger, self.chain, offline=choices.offline, fresh=choices.again
        )
        if self.chain:
            self.chain.ensure_ready()
        self._name_recipients(searches=searches)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ledger.close()

    def check_one(self, job: Job) -> int:
        """Check and print one claim, and give the exit code."""
        outcome = self.pipeline.check(job)
        if self.choices.json:
            emit(outcome_json(outcome))
            for failure in failures(outcome):
                note(failure, "yellow")
        elif self.chain and outcome.settlement:
            link = self.chain.tx_url(outcome.settlement.tx_hash)
            print_outcome(outcome, chain_name=self.chain.name, tx_url=link)
        else:
            print_outcome(outcome)
        if outcome.reused and outcome.settlement:
            note("This verdict was reached earlier, and no judge was asked. Add --again for a new round.")
        if outcome.pending and not outcome.has_lapsed:
            note("Run the same command again for the committee's verdict.")
        return unsettled_code(outcome.request) if outcome.is_outage or outcome.pending else 0

    def _name_recipients(self, *, searches: bool) -> None:
        judges = recipients(self.pipeline.panel.judges)
        providers = recipients(self.pipeline.researcher.providers if searches else ())
        if providers:
            note(f"Searches for the claim go to {providers}.")
        if judges:
            note(f"The claim and its evidence go to {judges}.")
        if self.chain and self._publishes:
            note(f"The claim is published on {self.chain.name}, and each operator searches for itself.")
        elif not providers and not judges:
            note("The claim and its evidence stay on this machine.")


def failures(outcome: Outcome) -> list[str]:
    """What was down while this claim was judged, each with its fix."""
    return outcome.record.failures if outcome.record and not outcome.reused else []


def recipients(parties: Iterable[Party]) -> str:
    return ", ".join(dict.fromkeys(f"{party.name} at {party.host}" for party in parties if party.host))
