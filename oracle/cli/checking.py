"""What the commands that judge share: saying who gets the text, and what was down."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from oracle.cli.asking import unsettled_code
from oracle.cli.output import emit, note
from oracle.cli.verdicts import outcome_json, print_outcome
from oracle.core.evidence import Passage
from oracle.core.job import Outcome, OutcomeKind
from oracle.core.ports import Party
from oracle.evidence.documents import read_documents
from oracle.wiring.checks import Checker


def read_evidence(paths: Sequence[Path] | None) -> tuple[Passage, ...] | None:
    return tuple(read_documents(*paths)) if paths else None


def print_checked(checker: Checker, outcome: Outcome, *, json: bool) -> int:
    """Print one claim's outcome, and give the exit code."""
    if json:
        emit(outcome_json(outcome))
        warn_of_failures(outcome, set())
    else:
        print_outcome(outcome, checker.chain)
    if outcome.reused and outcome.settlement:
        note("This verdict was reached earlier, and no judge was asked. Add --again for a new round.")
    if outcome.kind is OutcomeKind.PENDING:
        note("Run the same command again for the committee's verdict.")
    return 0 if outcome.kind in (OutcomeKind.SETTLED, OutcomeKind.JUDGED) else unsettled_code(outcome.request)


def say_who_gets_the_text(checker: Checker, *, searches: bool, subject: str = "claim") -> None:
    judges = recipients(checker.pipeline.panel.judges)
    providers = recipients(checker.pipeline.researcher.providers if searches else ())
    if providers:
        note(f"Searches for the {subject} go to {providers}.")
    if judges:
        note(f"The {subject} and its evidence go to {judges}.")
    if checker.chain and checker.publishes:
        note(f"The claim is published on {checker.chain.name}, and each operator searches for itself.")
    elif not providers and not judges:
        note(f"The {subject} and its evidence stay on this machine.")


def warn_of_failures(outcome: Outcome, warned: set[str]) -> None:
    """Say what was down while this claim was judged, each with its fix, and each once."""
    for failure in outcome.record.failures if outcome.record and not outcome.reused else ():
        if failure not in warned:
            warned.add(failure)
            note(failure, "yellow")


def recipients(parties: Iterable[Party]) -> str:
    return ", ".join(dict.fromkeys(f"{party.name} at {party.host}" for party in parties if party.host))
