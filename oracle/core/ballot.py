"""From a judge's reply to the ballot that counts."""

from collections.abc import Sequence
from dataclasses import dataclass

from oracle.core.evidence import Passage
from oracle.core.formats import RECORD_FORMAT
from oracle.core.quotes import Quote, find_quote
from oracle.core.reply import Answer, GarbledReplyError, ReadAnswer, Reply, parse_opinion, read_claim_answer


@dataclass(frozen=True, slots=True)
class Ballot:
    """One judge's answer, or its failure: then `answer` is None and `error` says why.

    `unquoted_answer` is the TRUE or FALSE that the judge gave without a real quote. `missing`, `queries`
    and `conflict` are those of a judge that abstained. `outcome` and its `unit` are for a question.
    """

    judge: str
    answer: Answer | None
    confidence: int = 0
    key_facts: tuple[str, ...] = ()
    quotes: tuple[Quote, ...] = ()
    invented_quotes: tuple[str, ...] = ()
    explanation: str = ""
    unquoted_answer: Answer | None = None
    error: str | None = None
    down: bool = False
    missing: str = ""
    queries: tuple[str, ...] = ()
    conflict: bool = False
    outcome: str | None = None
    unit: str = ""

    @property
    def abstains(self) -> bool:
        """Whether the judge itself said UNVERIFIABLE."""
        return self.answer is Answer.UNVERIFIABLE and not self.unquoted_answer and not self.outcome


def cast_ballot(
    reply: Reply,
    passages: Sequence[Passage],
    *,
    require_quotes: bool = True,
    format: int = RECORD_FORMAT,
    read_answer: ReadAnswer = read_claim_answer,
) -> Ballot:
    """Read the reply and check its quotes. TRUE or FALSE with no real quote counts as UNVERIFIABLE."""
    if reply.error is not None:
        return Ballot(reply.judge, None, error=reply.error, down=reply.down)
    try:
        opinion = parse_opinion(reply.text, format, read_answer)
    except GarbledReplyError as error:
        return Ballot(reply.judge, None, error=str(error))

    found = {quoted: find_quote(quoted, passages, format) for quoted in opinion.quotes}
    real = tuple(dict.fromkeys(quote for quote in found.values() if quote))
    invented = tuple(quoted for quoted, quote in found.items() if not quote)
    if require_quotes and opinion.answer.is_firm and not real:
        said = opinion.outcome or opinion.answer
        return Ballot(
            reply.judge,
            Answer.UNVERIFIABLE,
            invented_quotes=invented,
            explanation=f"Answered {said} without a real quote from the evidence.",
            unquoted_answer=opinion.answer,
        )
    says_what_is_missing = format > 1 and not opinion.answer.is_firm
    return Ballot(
        reply.judge,
        opinion.answer,
        opinion.confidence,
        opinion.key_facts,
        real,
        invented,
        opinion.explanation,
        missing=opinion.missing if says_what_is_missing else "",
        queries=opinion.queries if says_what_is_missing else (),
        conflict=opinion.conflict and says_what_is_missing,
        outcome=opinion.outcome,
    )
