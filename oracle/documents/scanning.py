"""Takes a document's claims through the pipeline."""

from collections.abc import Callable, Iterator, Sequence

from oracle.core.claim import Claim
from oracle.core.errors import OutageError
from oracle.core.job import Job, Outcome
from oracle.documents.findings import Finding
from oracle.documents.statements import Sentence
from oracle.pipeline.runner import BatchRunner


def distinct_claims(sentences: Sequence[Sentence]) -> list[Claim]:
    return list(dict.fromkeys(claim for sentence in sentences for claim in sentence.claims))


def check_claims(
    sentences: Sequence[Sentence], job_for: Callable[[Claim], Job], runner: BatchRunner
) -> Iterator[Finding]:
    """A finding for every claim, in the text's order. After a cap or an outage, the rest say so."""
    results = runner.run((claim, job_for(claim)) for claim in distinct_claims(sentences))
    known: dict[Claim, Outcome | str] = {}
    untried = "It was not tried, after an outage."
    for sentence in sentences:
        for statement in sentence.statements:
            if not isinstance(claim := statement.claim, Claim):
                continue
            if claim not in known:
                try:
                    checked = next(results, (claim, None))[1]
                except OutageError as error:
                    checked, untried = None, str(error)
                known[claim] = checked if isinstance(checked, Outcome) else str(checked or untried)
            if isinstance(result := known[claim], Outcome):
                yield Finding(sentence, statement.span, claim, result)
            else:
                yield Finding(sentence, statement.span, claim, None, result)
