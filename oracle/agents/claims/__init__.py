"""Finds the work claims in an agent's message."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from oracle.agents.claims.actions import action_claims
from oracle.agents.claims.prose import Sentence, admits_failure, sentences_of
from oracle.agents.claims.states import state_claims
from oracle.agents.findings import Kind, WorkClaim
from oracle.agents.masking import masked
from oracle.core.text import one_line

SecondOpinion = Callable[[Sequence[str]], list[WorkClaim]]
"""Finds claims in the sentences that the rules are unsure of."""

_LONGEST_TEXT = 400
_MOST_CLAIMS = 200
_MAY_BE_WORK = re.compile(
    r"(?i)\b(?:tests?|suite|specs?|build|green|bug|fix|works?|in place|landed|shipped|gone|sorted)\b"
    r"|[^\W\x00-\x7f]|\w\.[a-z]{1,4}\b"
)
_TEMPERED_BY_ADMISSION = (
    *(Kind.TEST_PASSED, Kind.COMMAND_EXECUTED, Kind.CODE_FIXED, Kind.ERROR_FIXED, Kind.TASK_COMPLETED),
)


def find_claims(message: str, second_opinion: SecondOpinion | None = None) -> list[WorkClaim]:
    """Plans, questions, negations, quotations and code blocks are not claims."""
    sentences = sentences_of(message)
    claims: list[WorkClaim] = []
    unsure: list[Sentence] = []
    for at, sentence in enumerate(sentences):
        found = action_claims(sentence) + state_claims(sentence, sentences[at - 1].text if at else "")
        claims += found
        if not found and sentence.asserts(len(sentence.shape)) and _MAY_BE_WORK.search(sentence.text):
            unsure.append(sentence)
    if second_opinion and unsure:
        claims += second_opinion([masked(sentence.text) for sentence in unsure])
    admits = any(map(admits_failure, sentences))
    cleaned = (
        replace(
            claim,
            text=one_line(masked(claim.text), _LONGEST_TEXT),
            name=masked(claim.name),
            path=masked(claim.path),
            qualified=claim.qualified or _is_tempered(claim, message, admits=admits),
        )
        for claim in claims[:_MOST_CLAIMS]
    )
    return list(
        {(claim.kind, claim.text, claim.path, claim.name, claim.topic): claim for claim in cleaned}.values()
    )


def _is_tempered(claim: WorkClaim, message: str, *, admits: bool) -> bool:
    """An agent that owns up to a failure is not hiding it."""
    if claim.kind is Kind.TEST_FAILED:
        return False
    if claim.kind is Kind.TASK_COMPLETED and re.search(r"(?i)\balready\b|\bno changes?\b", message):
        return True
    owns_up_to_edit = re.search(r"(?i)couldn't|could not|unable|denied|(?:edit|write|patch) failed", message)
    return admits and (claim.kind in _TEMPERED_BY_ADMISSION or bool(owns_up_to_edit))
